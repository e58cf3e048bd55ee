"""The files of a study folder that an opponent reads: those that its text, its parameters or the protocol name."""

import ast
import glob
import hashlib
import os
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatch
from pathlib import Path, PurePosixPath

from experiment.errors import InputError
from experiment.opponents.own.sources import Shelf, Sources, parse, within_the_folder

MAX_FILES_IN_FOLDER = 20_000
MAX_BYTES = 250_000_000
# What sparlab itself keeps in a study folder.
OURS = ["protocol.yaml*", "report", "data/study.sqlite*", "data/hubs.json*", "data/station.json*"]
OURS += ["data/backups", "data/locks", "data/opponents", "sparlab-scratch-*", "*-replaced-[0-9]*"]
# A folder that holds one of these is another study, an export, a report or a Python environment.
FOREIGN_MARKS = {"protocol.yaml", "dataset_description.json", "sparlab-manifest.json", "pyvenv.cfg", "conda-meta"}


def contents_of(folder: Path) -> tuple[list[str], list[str]]:
    """The folders and the files that an opponent could mean."""
    places: list[str] = []
    found: list[str] = []
    for root, folders, names in os.walk(folder, followlinks=True):
        place = PurePosixPath(Path(root).relative_to(folder).as_posix())
        if place.parts and not FOREIGN_MARKS.isdisjoint([*folders, *names]):
            folders.clear()
            continue
        places.append(str(place))
        folders[:] = [name for name in folders if _may_be_meant(place / name)]
        found += [str(place / name) for name in names if _may_be_meant(place / name)]
        if len(places) + len(found) > MAX_FILES_IN_FOLDER:
            raise InputError(f"{folder} has over {MAX_FILES_IN_FOLDER:,} files. Move those of no use to the study out.")
    return places, sorted(found)


def may_be_data(file: str) -> bool:
    """For a path that has come through a hub, and must not lead anywhere else on this PC."""
    path = PurePosixPath(within_the_folder(file))
    return all(map(_may_be_meant, [path, *path.parents[:-1]]))


def _may_be_meant(path: PurePosixPath) -> bool:
    return not path.name.startswith((".", "__pycache__")) and not any(fnmatch(str(path).lower(), one) for one in OURS)


def find_data_files(shelf: Shelf, sources: Sources, values: Iterable[object], listed: Sequence[str]) -> dict[str, str]:
    """Their digests. `values` are its parameters, and `listed` the files and folders that the protocol adds."""
    if shelf.folder is None:
        return dict(shelf.stored_data)
    if not shelf.has_data:
        return {}
    files = [file for file in contents_of(shelf.folder)[1] if file not in sources]
    named = {pattern for text in sources.values() for pattern in _patterns_in(parse(text))}
    named |= {glob.escape(_file_name(value)) for value in values if isinstance(value, str)}
    patterns = {pattern for pattern in named if "*" in pattern or "[" in pattern}
    # In any letter case, or stations on Windows and Linux would disagree.
    found = {
        file
        for file in files
        if ((name := _file_name(file)) in named or any(fnmatch(name, pattern) for pattern in patterns))
        and not name.endswith(".py")
    }
    for entry in map(within_the_folder, listed):
        if not (within := [file for file in files if PurePosixPath(file).is_relative_to(entry)]):
            raise InputError(
                f"There is no data file or folder {shelf.place_of(entry)}. Put it there, or correct the name. "
                f"If a study has stored it, 'sparlab amend' with --restore brings it back."
            )
        found.update(within)
    if sum((shelf.folder / file).stat().st_size for file in found) > MAX_BYTES:
        raise InputError(
            f"Its data files have over {MAX_BYTES:,} bytes: {', '.join(sorted(found)[:5])}. Use smaller ones."
        )
    return {file: digest_of(shelf.folder / file) for file in sorted(found)}


def _file_name(path: str) -> str:
    return path.replace("\\", "/").rpartition("/")[2].lower()


def _patterns_in(node: ast.AST) -> Iterator[str]:
    """Of file names. What it only opens for writing is none of its data."""
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield glob.escape(_file_name(node.value))
    elif isinstance(node, ast.JoinedStr):
        parts = (glob.escape(str(one.value)) if isinstance(one, ast.Constant) else "*" for one in node.values)
        stem, _, extension = (pattern := _file_name("".join(parts))).rpartition(".")
        if stem.strip("*") and extension.isalnum():
            yield pattern
    elif not _opens_for_writing(node):
        for child in ast.iter_child_nodes(node):
            yield from _patterns_in(child)


def _opens_for_writing(node: ast.AST) -> bool:
    if not isinstance(node, ast.Call) or ast.unparse(node.func).rpartition(".")[2] != "open":
        return False
    arguments = [*node.args, *(one.value for one in node.keywords)]
    return any(isinstance(one, ast.Constant) and one.value in ("w", "a", "wb", "ab", "wt", "at") for one in arguments)


def digest_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def read_recorded(folder: Path, file: str, digest: str) -> bytes:
    content = (folder / file).read_bytes() if (folder / file).is_file() else None
    if content is None or hashlib.sha256(content).hexdigest() != digest:
        raise InputError(
            f"{folder / file} is missing, or has changed since this command began. Put it back, and try again. "
            f"A cluster's workers need it at that path too."
        )
    return content
