"""A study folder: protocol.yaml says what happens, data/study.sqlite holds what happened."""

from dataclasses import dataclass
from pathlib import Path

from experiment.errors import InputError
from experiment.protocol import Protocol
from experiment.store import Database, Pilot
from experiment.study.continuity import require_continuity
from experiment.study.design import PROTOCOL_FILE, Design

DATABASE_FILE = Path("data", "study.sqlite")
REPORT_FOLDER = "report"


@dataclass(frozen=True)
class Study:
    folder: Path
    design: Design
    database: Database

    @property
    def protocol(self) -> Protocol:
        return self.design.protocol

    @property
    def simulated(self) -> bool:
        return self.database.pilot is not None


def open_study(folder: Path) -> Study:
    """A folder that holds only a protocol is a study with no data yet."""
    design, path = Design.from_folder(folder), folder / DATABASE_FILE
    if not path.exists() and (any(path.parent.glob("*")) or (folder / REPORT_FOLDER).exists()):
        raise InputError(
            f"The study's database, {path}, is missing. Put it back; or, to start again with no data, "
            f"move the '{DATABASE_FILE.parent}' and '{REPORT_FOLDER}' folders away."
        )
    database = Database(path)
    require_continuity(design, database)
    return Study(folder, design, database)


def create_study(folder: Path, protocol_text: str, *, pilot: Pilot | None = None) -> None:
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Name a folder for the study.")
    for name in (PROTOCOL_FILE, DATABASE_FILE, REPORT_FOLDER):
        if (folder / name).exists():
            raise InputError(f"{folder} already holds {name}, and nothing is overwritten. Choose another folder.")
    # The database goes first: with only a protocol, a pilot's folder would pass for a real study.
    Database(folder / DATABASE_FILE, create_as=pilot)
    (folder / PROTOCOL_FILE).write_text(protocol_text, encoding="utf-8")
