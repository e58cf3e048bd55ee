"""Once people have taken part, the design changes only with an acknowledgement, which the report shows."""

from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import Connection, func, select

from experiment.errors import InputError
from experiment.store import Database, new_key, schema
from experiment.study.design import PROTOCOL_FILE, Design, stored_design
from experiment.study.differences import differences
from experiment.study.folder import DATABASE_FILE, Study, write_protocol

MAX_CHANGES_SHOWN = 12


def _agreed_digest(connection: Connection) -> str | None:
    amendments, sessions = schema.amendments.c, schema.sessions.c
    newest = select(amendments.protocol).order_by(amendments.sequence.desc(), amendments.recorded_at.desc())
    first = select(sessions.protocol).order_by(sessions.started_at, sessions.participant)
    digest: str | None = connection.scalar(newest.limit(1)) or connection.scalar(first.limit(1))
    return digest


def agreed_design(database: Database) -> Design | None:
    """That of the newest amendment, or else of the first session."""
    with database.reading() as connection:
        digest = _agreed_digest(connection)
    return stored_design(database, digest) if digest else None


def unacknowledged_changes(study: Study) -> list[str]:
    agreed = agreed_design(study.database)
    return differences(agreed, study.design) if agreed else []


def require_acknowledged(study: Study) -> None:
    if changes := unacknowledged_changes(study):
        if len(changes) > MAX_CHANGES_SHOWN:
            changes[MAX_CHANGES_SHOWN:] = [f"and {len(changes) - MAX_CHANGES_SHOWN} more"]
        raise InputError(
            "\n  ".join(
                [f"People have taken part, and {study.folder / PROTOCOL_FILE} differs from their design:", *changes]
            )
            + "\nIf you made this change and mean it, use 'sparlab amend' with --reason; the report will show it."
            + "\nIf not, or if the design was amended on another station, use 'sparlab amend' with --restore."
        )


def amend(study: Study, reason: str) -> list[str]:
    """Acknowledge the present protocol, and return what it changes."""
    if not (changes := unacknowledged_changes(study)):
        raise InputError("There is nothing to acknowledge: the design is unchanged, or nobody has taken part yet.")
    with study.database.writing() as connection:
        sequence = 1 + (connection.scalar(select(func.max(schema.amendments.c.sequence))) or 0)
        row = {"amendment": new_key(), "sequence": sequence, "changes": "\n".join(changes), "reason": reason}
        row["protocol"] = study.design.store(connection)
        connection.execute(schema.amendments.insert(), row | study.signature())
    return changes


def restore(folder: Path) -> list[Path]:
    """Put the agreed design back, and return where the files that it replaces have gone."""
    if (agreed := agreed_design(Database(folder / DATABASE_FILE))) is None:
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
    write_protocol(folder, agreed.protocol_text)
    return moved
