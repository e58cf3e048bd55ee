"""Copies of a station's database, in a folder beside it. They are numbered, as the PC's clock may be wrong."""

import re
from collections.abc import Collection
from datetime import UTC, datetime
from pathlib import Path

from sparlab.store.database import Database, StoreError
from sparlab.store.disk import put_in_place

FOLDER = "backups"
KEPT = 5
UNFINISHED = ".partial"


def _folder(database: Database) -> Path:
    return database.path.with_name(FOLDER)


def _number(path: Path) -> int:
    found = re.match(r"study-n(\d+)", path.name)
    return int(found[1]) if found else 0


def back_up(database: Database) -> Path:
    """Older backups go only once the new one is whole and sound."""
    folder = _folder(database)
    folder.mkdir(exist_ok=True)
    earlier = sorted(folder.glob("study-*.sqlite"), key=lambda path: (_number(path), path.name), reverse=True)
    number = 1 + max(map(_number, earlier), default=0)
    # With the letter, it sorts after the names that are only a date.
    path = folder / f"study-n{number:06}-{datetime.now(UTC):%Y%m%d-%H%M%S}.sqlite"
    unfinished = path.with_suffix(UNFINISHED)
    try:
        database.copy_to(unfinished)
        if not Database(unfinished).is_sound():
            raise StoreError(f"{database.path} is damaged. Keep it, and go on from the last file by name in {folder}.")
        # Older versions of SQLite do not sync the copy.
        put_in_place(unfinished, path)
    finally:
        for leftover in folder.glob(f"*{UNFINISHED}*"):
            leftover.unlink()
    for old in earlier[KEPT - 1 :]:
        old.unlink()
    return path


def knows_any(path: Path, enrolments: Collection[str]) -> bool:
    """By its bytes, which also works for a file that is damaged or has another schema."""
    content = path.read_bytes()
    return any(enrolment.encode("ascii") in content for enrolment in enrolments)


def backups_of(database: Database, enrolments: Collection[str]) -> list[Path]:
    return [
        path for path in sorted(_folder(database).glob("study-*")) if path.is_file() and knows_any(path, enrolments)
    ]
