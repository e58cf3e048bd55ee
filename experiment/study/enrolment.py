"""Participants' IDs."""

import re
import secrets
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy import select

from experiment.errors import InputError
from experiment.store import now, schema
from experiment.study.folder import Study

# No vowels, so no words; nothing that is easily misread.
ID_ALPHABET = "3479CDFHJKMNPRTWX"
ID_LENGTH = 6


def enrolled_ids(study: Study) -> list[str]:
    table = schema.participants
    query = select(table.c.participant).order_by(table.c.enrolled_at, table.c.participant)
    return [row.participant for row in study.database.rows(query)]


def _plain(typed: str) -> str:
    # A Japanese input method types full-width letters and digits.
    return unicodedata.normalize("NFKC", typed).strip()


def _enrolled_as(study: Study, typed: str) -> str | None:
    return next((known for known in enrolled_ids(study) if known.lower() == _plain(typed).lower()), None)


def find_participant(study: Study, typed: str) -> str:
    # No "did you mean": the nearest ID belongs to someone else.
    if (known := _enrolled_as(study, typed)) is None:
        raise InputError(
            f"Nobody in {study.folder} has the ID {typed!r}. "
            f"'sparlab status' lists the IDs, and 'sparlab run' with --new enrols someone."
        )
    return known


def unused_id(study: Study, wanted: str | None) -> str:
    """The researcher's own ID once it has been checked, or else a fresh one."""
    if wanted is None:
        issued = "P-" + "".join(secrets.choice(ID_ALPHABET) for _ in range(ID_LENGTH))
        return unused_id(study, None) if _enrolled_as(study, issued) else issued
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,39}", _plain(wanted)):
        raise InputError(
            f"{wanted!r} cannot be an ID. Use up to 40 of A-Z, a-z, 0-9, '_', '.' and '-', starting with "
            f"a letter or digit; or leave the ID out, and sparlab issues one."
        )
    if known := _enrolled_as(study, wanted):
        raise InputError(
            f"{known} is already enrolled. Leave out --new to go on with them, or give a new participant another ID."
        )
    return _plain(wanted)


def enrol(study: Study, participant: str) -> None:
    with study.database.writing() as connection:
        connection.execute(schema.participants.insert().values(participant=participant, enrolled_at=now()))


@contextmanager
def claim(study: Study, participant: str) -> Iterator[None]:
    """Keep other processes from running this participant. The claim ends with the process, however that ends."""
    # In hexadecimal, because an ID such as "con" cannot be a file name on Windows.
    lock = FileLock(study.database.path.with_name("locks") / f"{participant.lower().encode('ascii').hex()}.lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise InputError(f"{participant} is in a session right now. Finish or close that one first.") from None
    try:
        yield
    finally:
        lock.release()
        # Its name spells the ID, which must not outlast someone who declines.
        with suppress(OSError):
            Path(lock.lock_file).unlink()
