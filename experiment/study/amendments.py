"""Once people have taken part, the design changes only with an acknowledgement, which the report shows."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Row, select

from experiment.errors import InputError
from experiment.store import Database, new_key, schema
from experiment.study.design import PROTOCOL_FILE, Design, stored_design
from experiment.study.differences import differences
from experiment.study.folder import DATABASE_FILE, Study, write_whole

MAX_CHANGES_SHOWN = 12


def _in_force(connection: Connection) -> list[Row[Any]]:
    """The amendments that no other follows: the newest, or several if stations amended without syncing."""
    table = schema.amendments.c
    rows = connection.execute(select(schema.amendments).order_by(table.recorded_at.desc(), table.amendment)).all()
    followed = {key for row in rows for key in row.follows.split()}
    return [row for row in rows if row.amendment not in followed]


def agreed_designs(database: Database) -> list[Design]:
    """Those of the amendments in force, or else that of the first session."""
    sessions = schema.sessions.c
    first = select(sessions.protocol).order_by(sessions.started_at, sessions.participant).limit(1)
    with database.reading() as connection:
        digests = [row.protocol for row in _in_force(connection)] or list(connection.scalars(first))
    return [stored_design(database, digest) for digest in digests]


def unacknowledged_changes(study: Study) -> list[str]:
    changes = (change for agreed in agreed_designs(study.database) for change in differences(agreed, study.design))
    return list(dict.fromkeys(changes))


def with_changes(heading: str, changes: list[str], *cures: str) -> str:
    more = [f"and {len(changes) - MAX_CHANGES_SHOWN} more"] * (len(changes) > MAX_CHANGES_SHOWN)
    return "\n".join(["\n  ".join([heading, *changes[:MAX_CHANGES_SHOWN], *more]), *cures])


def rival_amendments(database: Database) -> str | None:
    """The conflict in words, if stations have amended the design in different ways."""
    designs = agreed_designs(database)
    if changes := [change for other in designs[1:] for change in differences(other, designs[0])]:
        return with_changes(
            "Conflict about the design: two stations amended it in different ways. The later differs in:",
            changes,
            f"On one station, make {PROTOCOL_FILE} what it should be and use 'sparlab amend' with --reason. Then sync.",
        )
    return None


def require_acknowledged(study: Study) -> None:
    if changes := unacknowledged_changes(study):
        raise InputError(
            rival_amendments(study.database)
            or with_changes(
                f"People have taken part, and {study.folder / PROTOCOL_FILE} differs from their design:",
                changes,
                "If you made this change and mean it, use 'sparlab amend' with --reason; the report will show it.",
                "If not, or if the design was amended on another station, use 'sparlab amend' with --restore.",
            )
        )


def amend(study: Study, reason: str) -> list[str]:
    """Acknowledge the present protocol, and return what it changes."""
    if not (changes := unacknowledged_changes(study)):
        raise InputError("There is nothing to acknowledge: the design is unchanged, or nobody has taken part yet.")
    with study.database.writing() as connection:
        earlier = _in_force(connection)
        row = {
            "amendment": new_key(),
            "sequence": 1 + max((one.sequence for one in earlier), default=0),
            "protocol": study.design.store(connection),
            "follows": " ".join(one.amendment for one in earlier),
            "changes": "\n".join(changes),
            "reason": reason,
        }
        connection.execute(schema.amendments.insert(), row | study.signature())
    return changes


def restore(folder: Path) -> list[Path]:
    """Put the agreed design back, and return where the files that it replaces have gone."""
    database = Database(folder / DATABASE_FILE)
    if conflict := rival_amendments(database):
        raise InputError(conflict)
    if (agreed := next(iter(agreed_designs(database)), None)) is None:
        raise InputError("Nobody has taken part yet, so there is no stored design to restore.")
    moved = []

    def move_aside(path: Path) -> None:
        if path.exists():
            moved.append(path.rename(path.with_stem(f"{path.stem}-replaced-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}")))

    if (character := agreed.protocol.game.character) and not agreed.has_character_in(folder / character):
        # The path may have come through a hub, so it must not lead anywhere else on this PC.
        if folder.resolve() not in (folder / character).resolve().parents:
            raise InputError(f"The character in {folder / character} is not the study's. Copy the right one there.")
        move_aside(folder / character)
        agreed.character.save(folder / character)
    move_aside(folder / PROTOCOL_FILE)
    write_whole(folder / PROTOCOL_FILE, agreed.protocol_text)
    return moved
