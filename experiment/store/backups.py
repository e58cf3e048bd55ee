"""Copies of a station's database, in a folder beside it."""

from collections.abc import Collection
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import text

from experiment.store.database import Database, StoreError

FOLDER = "backups"
KEPT = 5
UNFINISHED = ".partial"


def _folder(database: Database) -> Path:
    return database.path.with_name(FOLDER)


def back_up(database: Database) -> Path:
    """Older backups go only once the new one is whole and sound."""
    folder = _folder(database)
    folder.mkdir(exist_ok=True)
    path = folder / f"study-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}.sqlite"
    unfinished = path.with_suffix(UNFINISHED)
    try:
        database.copy_to(unfinished)
        if Database(unfinished).rows(text("PRAGMA quick_check"))[0][0] != "ok":
            raise StoreError(f"{database.path} is damaged. Keep it, and go on from the newest file in {folder}.")
        unfinished.replace(path)
    finally:
        for leftover in folder.glob(f"*{UNFINISHED}*"):
            leftover.unlink()
    # Not simply the last by name: the PC's clock may have been set back.
    for old in sorted(set(folder.glob("study-*.sqlite")) - {path}, reverse=True)[KEPT - 1 :]:
        old.unlink()
    return path


def drop_backups_of(database: Database, enrolments: Collection[str]) -> None:
    """Put a new backup in place of those that know any of these enrolments."""
    # By their bytes, which also works for a file that is damaged or has another schema.
    keys = [enrolment.encode("ascii") for enrolment in enrolments]
    files = sorted(path for path in _folder(database).glob("study-*") if path.is_file())
    holding = [path for path in files if any(map(path.read_bytes().__contains__, keys))]
    if holding:
        back_up(database)
    for path in holding:
        path.unlink(missing_ok=True)
