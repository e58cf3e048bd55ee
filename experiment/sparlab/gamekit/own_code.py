"""A researcher's code for one opponent, with the files that it needs. Only a folder's code is ever run."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from sparlab.errors import InputError
from sparlab.gamekit import sources
from sparlab.gamekit.data_files import DataFiles

# mine.py, mine.py:gentle or mine.py:gentle:lead=20. On Windows a path has a colon of its own.
REFERENCE = re.compile(r"(?P<opponent>(?P<file>.+?\.py)(?::\s*(?P<name>\w+))?)(?::(?P<rest>.*))?")
# In a protocol, the keys for files that it imports or reads, and that cannot be found out beforehand.
IMPORTS, DATA_FILES = "imports", "data_files"


@dataclass(frozen=True)
class OwnCode:
    """Paths are within the study folder, with forward slashes."""

    name: str  # of the opponent
    reference: str
    sources: dict[str, str] = field(default_factory=dict)
    data_files: dict[str, str] = field(default_factory=dict)  # their digests
    definition: dict[str, Any] | None = None  # what the game found on loading it, if it has
    folder: Path | None = None  # None if it comes from a database
    is_recorded: bool = True  # if so, it runs in a private copy of these files, and may use no others

    @property
    def file(self) -> str:
        return sources.within_the_folder(split_reference(self.reference)[0])


@dataclass(frozen=True)
class Shelf:
    """Where a protocol's files come from."""

    folder: Path | None = None
    known: Sequence[OwnCode] = ()  # that has been loaded before, or stored
    may_run: bool = False  # whether code that is not known may be loaded, to find out about it
    has_data: bool = True  # whether data files count
    is_study: bool = True


# Loads the code in a process of its own, records each further file that it imports, and gives its definition.
Examine = Callable[[OwnCode, Callable[[str], None]], dict[str, Any]]


def split_reference(reference: str) -> tuple[str, str | None]:
    if not (found := REFERENCE.fullmatch(reference)) or found["rest"]:
        raise InputError("Write 'base' like mine.py:gentle, and give each parameter a line of its own.")
    return found["file"], found["name"]


def read_code(shelf: Shelf, name: str, entry: Mapping[str, Any], examine: Examine) -> OwnCode:
    code = OwnCode(name, str(entry["base"]), folder=shelf.folder, is_recorded=shelf.is_study)
    earlier = [one for one in shelf.known if (one.name, one.reference) == (name, code.reference)]
    if (folder := shelf.folder) is None:
        # One without a name has the files of all a study's opponents, as schema 0005 and earlier stored them.
        return replace(next(iter(earlier or shelf.known), code), name=name, reference=code.reference)
    imports, listed = (one if isinstance(one := entry.get(key) or [], list) else [one] for key in (IMPORTS, DATA_FILES))
    if not all(isinstance(one, str) and one.endswith(".py") for one in imports):
        raise InputError(f"Under '{IMPORTS}', list Python files of the study folder, like [lib/network.py].")
    if shelf.has_data and not all(isinstance(one, str) for one in listed):
        raise InputError(f"Under '{DATA_FILES}', list files or folders of the study folder, like [models].")
    data = DataFiles(folder, code.data_files, entry.values(), listed) if shelf.has_data and shelf.is_study else None

    def record(file: str) -> None:
        if len(code.sources) == sources.MAX_FILES:
            raise InputError(f"{code.file} imports over {sources.MAX_FILES} files. Install its libraries with pip.")
        code.sources[file] = sources.read(folder / file)
        tree = sources.parse_or_explain(code.sources[file], folder / file)
        if data:
            data.add_named_in(file, tree)

    alike = [one for one in earlier if _is_in(folder, one)]
    same = next((one for one in alike if one.definition), None)
    likeliest = same if shelf.may_run else same or next(iter([*alike, *earlier]), None)
    for file in dict.fromkeys([code.file, *map(sources.within_the_folder, imports), *(likeliest or code).sources]):
        record(file)
    if same or not shelf.may_run:
        return replace(code, definition=same.definition if same else None)
    return replace(code, definition=examine(code, record))


def _is_in(folder: Path, code: OwnCode) -> bool:
    try:
        return all(sources.is_same_program(sources.read(folder / file), text) for file, text in code.sources.items())
    except (InputError, SyntaxError, ValueError):
        return False
