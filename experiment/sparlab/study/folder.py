"""A study folder: protocol.yaml says what happens, data/study.sqlite holds what happened."""

import platform
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from sparlab.errors import DesignChanged, InputError
from sparlab.protocol.loading import Check
from sparlab.protocol.model import Protocol
from sparlab.store import Database, Identity, now
from sparlab.store.disk import put_in_place
from sparlab.study.continuity import require_continuity
from sparlab.study.design import PROTOCOL_FILE, Design, known_code, protocol_file_in
from sparlab.study.mirrors import require_unmirrored

DATABASE_FILE = Path("data", "study.sqlite")
REPORT_FOLDER = "report"


@dataclass(frozen=True)
class OpenStudy:
    folder: Path
    design: Design
    database: Database
    # If the folder's files are not the design that was agreed: why. `design` is then the agreed one.
    edits: str | None = None

    @property
    def protocol(self) -> Protocol:
        return self.design.protocol

    @property
    def simulated(self) -> bool:
        return self.database.identity.pilot is not None

    @property
    def station(self) -> str:
        return f"{platform.node()} ({'/'.join(self.folder.resolve().parts[1:][-2:])})"

    @property
    def opponents_folder(self) -> Path:
        """For the files that own opponents write, with a folder for each participant."""
        return self.database.path.with_name("opponents")

    def require_no_edits(self) -> None:
        if self.edits:
            raise DesignChanged(self.edits)

    def signature(self) -> dict[str, str]:
        return {"recorded_at": now(), "station": self.station}


def new_database(folder: Path, identity: Identity) -> Database:
    """Or the one that is already there."""
    (folder / DATABASE_FILE).parent.mkdir(parents=True, exist_ok=True)
    return Database(folder / DATABASE_FILE, create_as=identity)


def open_study(folder: Path, more_checks: Iterable[Check] = (), *, may_run: bool = False) -> OpenStudy:
    """A folder that holds only a protocol is a study with no data yet. With `may_run`, own opponents are loaded."""
    path = protocol_file_in(folder).parent / DATABASE_FILE
    database = Database(path) if path.exists() else None
    known = known_code(database) if database and not may_run else []
    design = Design.from_folder(folder, more_checks, known=known, may_run=may_run)
    if not database and (any(path.parent.glob("*")) or (folder / REPORT_FOLDER).exists()):
        raise InputError(
            f"The study's database, {path}, is missing. Put it back, or copy the newest backup there; or, to start "
            f"again with no data, move the '{DATABASE_FILE.parent}' and '{REPORT_FOLDER}' folders away."
        )
    if not database:
        require_unmirrored(folder)
        database = new_database(folder, Identity(from_protocol_alone=True))
    require_continuity(design, database)
    return OpenStudy(folder, design, database)


def require_room(folder: Path, names: Iterable[str | Path]) -> None:
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Name a folder.")
    for name in names:
        if (folder / name).exists():
            raise InputError(f"{folder} already holds {name}, and nothing is overwritten. Choose another folder.")


def create_study(folder: Path, protocol_text: str) -> None:
    require_room(folder, (PROTOCOL_FILE, DATABASE_FILE, REPORT_FOLDER))
    require_unmirrored(folder)
    new_database(folder, Identity())
    write_whole(folder / PROTOCOL_FILE, protocol_text)


def write_whole(path: Path, text: str) -> None:
    """Or not at all, whenever the power fails."""
    unfinished = path.with_name(f"{path.name}.partial")
    unfinished.write_text(text, encoding="utf-8")
    put_in_place(unfinished, path)
