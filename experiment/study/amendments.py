"""Once people have taken part, the design changes only with an acknowledgement, which the report shows."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Row, select

from experiment.errors import InputError
from experiment.fight import load_character
from experiment.opponents.own import sources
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


def changes_since(earlier: list[Design], later: Design) -> list[str]:
    return list(dict.fromkeys(change for design in earlier for change in differences(design, later)))


def unacknowledged_changes(study: Study) -> list[str]:
    return changes_since(agreed_designs(study.database), study.design)


def with_changes(heading: str, changes: list[str], *cures: str) -> str:
    more = [f"and {len(changes) - MAX_CHANGES_SHOWN} more"] * (len(changes) > MAX_CHANGES_SHOWN)
    return "\n".join(["\n  ".join([heading, *changes[:MAX_CHANGES_SHOWN], *more]), *cures])


def rival_amendments(agreed: list[Design]) -> str | None:
    """The conflict in words, if stations have amended the design in different ways."""
    if agreed and (changes := changes_since(agreed[1:], agreed[0])):
        return with_changes(
            "Conflict about the design: two stations amended it in different ways. The later differs in:",
            changes,
            f"On one station, make {PROTOCOL_FILE} what it should be and use 'sparlab amend' with --reason. Then sync.",
        )
    return None


def require_acknowledged(study: Study) -> None:
    agreed = agreed_designs(study.database)
    if changes := changes_since(agreed, study.design):
        raise InputError(
            rival_amendments(agreed)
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


def _holds_character(folder: Path, design: Design) -> bool:
    try:
        return design.has_character(load_character(folder))
    except InputError:
        return False


def _holds_text(folder: Path, file: str, text: str) -> bool:
    try:
        return sources.Shelf(folder).read(file) == text
    except InputError:
        return False


def restore(folder: Path) -> list[Path]:
    """Put the agreed design back, and return where the files that it replaces have gone."""
    if not (designs := agreed_designs(Database(folder / DATABASE_FILE))):
        raise InputError("Nobody has taken part yet, so there is no stored design to restore.")
    if conflict := rival_amendments(designs):
        raise InputError(conflict)
    agreed, moved = designs[0], []

    def move_aside(path: Path) -> None:
        if path.exists():
            moved.append(path.rename(path.with_stem(f"{path.stem}-replaced-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}")))

    character, named = agreed.game.character, agreed.protocol.game.character_folder
    if character and named and not _holds_character(folder / named, agreed):
        # The path may have come through a hub, so it must not lead anywhere else on this PC.
        if folder.resolve() not in (folder / named).resolve().parents:
            raise InputError(f"The character in {folder / named} is not the study's. Copy the right one there.")
        move_aside(folder / named)
        character.save(folder / named)
    code = agreed.protocol.opponent_sources
    for file, text in code.items():
        if not _holds_text(folder, file, text):
            move_aside(folder / file)
            sources.save({file: text}, folder)
    # Files that have been added since, and that this code would import.
    for file in sorted(agreed.with_code_from(folder).protocol.opponent_sources.keys() - code.keys()):
        move_aside(folder / file)
    if not _holds_text(folder, PROTOCOL_FILE, agreed.protocol_text):
        move_aside(folder / PROTOCOL_FILE)
        write_whole(folder / PROTOCOL_FILE, agreed.protocol_text)
    return moved
