"""Finding participants by their IDs, and enrolling new ones."""

import hashlib
import re
from collections.abc import Iterable
from random import SystemRandom

from sqlalchemy import Connection, select

from sparlab.errors import InputError, UnknownParticipant
from sparlab.store import schema
from sparlab.study import ids
from sparlab.study.folder import OpenStudy
from sparlab.study.roll import Enrolled, read_roll
from sparlab_analysis.advice import action, option


def id_digest(study_key: str, typed: str) -> str:
    """What is kept of an erased ID: enough to know it again, so that it is never given to anyone else."""
    spelt = ids.as_issued(typed) or ids.plain(typed)
    return hashlib.sha256(ascii([study_key, spelt.lower()]).encode("ascii")).hexdigest()


def study_keys(connection: Connection) -> set[str]:
    """Its own, and those of the folders that have joined it."""
    return {key for table in (schema.study, schema.joined_studies) for key in connection.scalars(select(table.c.id))}


def erased_enrolments(connection: Connection, typed: str) -> list[str]:
    table, digests = schema.erasures.c, [id_digest(key, typed) for key in study_keys(connection)]
    return list(connection.scalars(select(table.enrolment).where(table.id_digest.in_(digests))))


def look_up(connection: Connection, typed: str) -> Enrolled | None:
    spellings = [one for one in (ids.plain(typed), ids.as_issued(typed)) if one and one.isascii()]
    return next((person for spelling in spellings for person in read_roll(connection, spelling)), None)


def find_participant(study: OpenStudy, typed: str) -> Enrolled:
    with study.database.reading() as connection:
        if person := look_up(connection, typed):
            return person
        if erased := erased_enrolments(connection, typed):
            markers = select(schema.erasures.c.wiped).where(schema.erasures.c.enrolment.in_(erased))
            state = "their data has been erased" if all(connection.scalars(markers)) else "their erasure is unfinished"
            raise UnknownParticipant(f"{ids.plain(typed)} has withdrawn, and {state}.")
    # No "did you mean": the nearest ID belongs to someone else.
    if ids.is_mistyped(typed):
        raise UnknownParticipant(
            f"{typed!r} has a typo: its check character does not fit. {action('status')} lists the IDs."
        )
    raise UnknownParticipant(
        f"Nobody in {study.folder} has the ID {typed!r}. {action('status')} lists the IDs. If they began on another "
        f"station, sync that one and then this one. {action('run')} with {option('new')} enrols someone."
    )


def require_unused(connection: Connection, participant: str) -> None:
    if known := look_up(connection, participant):
        raise InputError(
            f"{known.participant} is already enrolled, and an ID is never given twice. "
            f"To go on with them, use {action('run')} without {option('new')}; for someone else, choose another ID."
        )
    if erased_enrolments(connection, participant):
        raise InputError(f"{participant} was the ID of someone whose data has been erased. Choose another.")


def unused_id(study: OpenStudy, wanted: str | None) -> str:
    """The researcher's own ID once it has been checked, or else a fresh one."""
    participant = ids.issue_id(ids.PERSON, SystemRandom()) if wanted is None else ids.plain(wanted)
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,39}", participant):
        raise InputError(
            f"{wanted!r} cannot be an ID. Use up to 40 of A-Z, a-z, 0-9, '_', '.' and '-', starting with "
            f"a letter or digit; or leave the ID out, and sparlab issues one."
        )
    with study.database.reading() as connection:
        require_unused(connection, participant)
    if wanted is not None and (ids.as_issued(wanted) or ids.is_mistyped(wanted)):
        raise InputError(
            f"{participant} has the form of an ID that sparlab issues. If it comes from another station, "
            f"sync and leave out {option('new')}. For someone new, leave out the ID."
        )
    return participant


def enrol(study: OpenStudy, people: Iterable[Enrolled]) -> None:
    with study.database.writing() as connection:
        for person in people:
            require_unused(connection, person.participant)
            row = {"participant": person.participant, "enrolment": person.enrolment}
            connection.execute(schema.participants.insert(), row | study.signature())
