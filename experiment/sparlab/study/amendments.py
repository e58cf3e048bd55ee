"""Once people have taken part, the design changes only with an acknowledgement, which the report shows."""

from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Row, select

from sparlab.errors import DesignChanged, InputError
from sparlab.store import Database, new_key, schema
from sparlab.study.continuity import find_breaks, require_continuity
from sparlab.study.design import PROTOCOL_FILE, Design, stored_design
from sparlab.study.differences import changed_files, differences
from sparlab.study.folder import DATABASE_FILE, OpenStudy, open_study
from sparlab_analysis.advice import action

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


def unacknowledged_changes(study: OpenStudy) -> list[str]:
    return changes_since(agreed_designs(study.database), study.design)


def with_changes(heading: str, changes: list[str], *cures: str) -> str:
    more = [f"and {len(changes) - MAX_CHANGES_SHOWN} more"] if len(changes) > MAX_CHANGES_SHOWN else []
    return "\n".join(["\n  ".join([heading, *changes[:MAX_CHANGES_SHOWN], *more]), *cures])


def rival_amendments(agreed: list[Design]) -> str | None:
    """The conflict in words, if stations have amended the design in different ways."""
    if agreed and (changes := changes_since(agreed[1:], agreed[0])):
        return with_changes(
            "Conflict about the design: two stations amended it in different ways. The later differs in:",
            changes,
            f"On one station, make {PROTOCOL_FILE} what it should be and use {action('amend')}. Then sync.",
        )
    return None


def require_acknowledged(study: OpenStudy) -> None:
    agreed = agreed_designs(study.database)
    if changes := changes_since(agreed, study.design):
        files = f"{study.folder / PROTOCOL_FILE}, with its files"
        raise DesignChanged(
            rival_amendments(agreed)
            or _upgrade_in_words(study, agreed, changes)
            or with_changes(
                f"People have taken part, and {files}, differs from their design:",
                changes,
                f"If you made this change and mean it, use {action('amend')}; the report will show it.",
                f"If not, or if the design was amended on another station, use {action('restore')}.",
            )
        )


def _upgrade_in_words(study: OpenStudy, agreed: list[Design], changes: list[str]) -> str | None:
    """If the files are as they were, and it is sparlab that has changed."""
    try:
        if changes_since(agreed, _as_read_then(study.folder, agreed[0], study.design)):
            return None
    except InputError:
        return None
    return with_changes(
        "People have taken part under another version of sparlab, and this one would change their design:",
        changes,
        f"To keep built-in opponents' parameters as they were, use {action('restore')}.",
        f"To accept the changes, use {action('amend')}; the report will show them.",
    )


def _as_read_then(folder: Path, then: Design, known: Design) -> Design:
    return Design.from_folder(folder, known=list(known.code.values()), reading=then.protocol.reading)


def note_definitions(study: OpenStudy) -> None:
    """Up to schema 0005, what own opponents are was not stored. It is added once the same code has been loaded."""
    table, now = schema.protocols, study.design
    query = select(table).where(table.c.programs.is_(None), table.c.opponent_sources.is_not(None))
    for row in study.database.rows(query):
        then = Design.from_row(row)
        references = [{name: code.reference for name, code in one.code.items()} for one in (then, now)]
        if references[0] == references[1] and not changed_files(then, now):
            with study.database.writing() as connection:
                connection.execute(table.update().filter_by(digest=row.digest), {"programs": now.programs})


def open_as_agreed(folder: Path) -> OpenStudy:
    """For all that only reads or keeps the data. Neither an edit nor an upgrade changes what it means."""
    if not (folder / DATABASE_FILE).is_file():
        return open_study(folder)
    database = Database(folder / DATABASE_FILE)
    if not (agreed := agreed_designs(database)):
        return open_study(folder)
    try:
        design = agreed[0] if agreed[0].is_in(folder) else _as_read_then(folder, agreed[0], agreed[0])
        study = OpenStudy(folder, design, database)
        require_continuity(study.design, database)
        require_acknowledged(study)
    except InputError as error:
        # Stations that never amended can have begun under different protocols. Then only the folder's may hold it all.
        design = open_study(folder).design if find_breaks(agreed[0], database) else agreed[0]
        return OpenStudy(folder, design, database, edits=str(error))
    return study


def amend(study: OpenStudy, reason: str) -> list[str]:
    """Acknowledge the present protocol, and return what it changes."""
    if not (changes := unacknowledged_changes(study)):
        raise InputError("There is nothing to acknowledge: the design is unchanged, or nobody has taken part yet.")
    study.design.store_data_files(study.database)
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
