"""The files of a study folder that an opponent reads: those that its text, its parameters or the protocol name."""

import ast
import glob
import hashlib
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatch
from pathlib import Path, PurePosixPath

from sparlab.errors import InputError
from sparlab.gamekit.sources import missing, within_the_folder

MAX_FILES_IN_FOLDER = 20_000
MAX_BYTES = 250_000_000
# What sparlab itself keeps in a study folder.
OURS = ["protocol.yaml*", "report", "data/study.sqlite*", "data/hubs.json*", "data/station.json*"]
OURS += ["data/backups", "data/locks", "data/opponents", "sparlab-scratch-*", "*-replaced-[0-9]*"]
NEVER_MEANT = {"__pycache__", ".git", ".hg", ".svn"}
# What writes the file that it is given. So does `open`, in these modes.
WRITERS = {"write_text", "write_bytes", "basicConfig", "FileHandler", "savetxt", "to_csv"}
WRITING_MODES = ("w", "a", "wb", "ab", "wt", "at")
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
    return path.name.lower() not in NEVER_MEANT and not any(fnmatch(str(path).lower(), one) for one in OURS)


class DataFiles:
    """Fills `digests`. `values` are an opponent's parameters, and `listed` the files and folders that it adds."""

    def __init__(self, folder: Path, digests: dict[str, str], values: Iterable[object], listed: Sequence[str]) -> None:
        self._folder, self._digests, self._bytes = folder, digests, 0
        self._files = contents_of(folder)[1]
        self._texts = [value for value in values if isinstance(value, str)]
        for entry in map(within_the_folder, listed):
            if not (within := [file for file in self._files if PurePosixPath(file).is_relative_to(entry)]):
                raise missing("data file or folder", folder / entry)
            self._add(within)
        self._add_named({glob.escape(_file_name(text)) for text in self._texts})

    def add_named_in(self, file: str, tree: ast.Module) -> None:
        constants = (node.value for node in ast.walk(tree) if isinstance(node, ast.Constant))
        _require_inside(self._folder, file, [*constants, *self._texts])
        self._add_named(set(_patterns_in(tree, _outputs_in(tree))))

    def _add_named(self, named: set[str]) -> None:
        """In any letter case, or stations on Windows and Linux would disagree."""
        patterns = {pattern for pattern in named if "*" in pattern or "[" in pattern}
        self._add(
            file
            for file in self._files
            if ((name := _file_name(file)) in named or any(fnmatch(name, pattern) for pattern in patterns))
            and not name.endswith(".py")
        )

    def _add(self, files: Iterable[str]) -> None:
        new = [file for file in files if file not in self._digests]
        self._bytes += sum((self._folder / file).stat().st_size for file in new)
        if self._bytes > MAX_BYTES:
            raise InputError(f"Its data files have over {MAX_BYTES:,} bytes: {', '.join(new[:5])}. Use smaller ones.")
        self._digests.update({file: digest_of(self._folder / file) for file in new})


def _file_name(path: str) -> str:
    return path.replace("\\", "/").rpartition("/")[2].lower()


def _require_inside(folder: Path, file: str, values: Iterable[object]) -> None:
    """From its private copy, a path that leads out of the study folder would silently lead nowhere."""
    for typed in (one for one in values if isinstance(one, str) and re.match(r"\.\.[/\\].*\w", one)):
        path = os.path.normpath((folder / file).parent / typed.replace("\\", "/"))
        if not Path(path).is_relative_to(os.path.normpath(folder)) and os.path.exists(path):  # noqa: PTH110
            raise InputError(f"{file} names {typed}, outside the study folder. Move it inside, to be recorded.")


def _outputs_in(tree: ast.AST) -> set[str]:
    """The variables that are only ever written to as files."""
    uses = Counter(_variables_in(tree))
    written = Counter(name for node in ast.walk(tree) if _writes(node) for name in _variables_in(node))
    return {name for name, count in written.items() if count >= uses[name]}


def _variables_in(tree: ast.AST) -> Iterator[str]:
    variables = (node for node in ast.walk(tree) if isinstance(node, ast.Name | ast.Attribute))
    return (ast.unparse(node) for node in variables if isinstance(node.ctx, ast.Load))


def _patterns_in(node: ast.AST, outputs: set[str]) -> Iterator[str]:
    """Of file names. What it only writes, such as a log, is none of its data."""
    if isinstance(node, ast.Assign) and outputs.issuperset(map(ast.unparse, node.targets)):
        return
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield glob.escape(_file_name(node.value))
    elif isinstance(node, ast.JoinedStr):
        parts = (glob.escape(str(one.value)) if isinstance(one, ast.Constant) else "*" for one in node.values)
        stem, _, extension = (pattern := _file_name("".join(parts))).rpartition(".")
        if stem.strip("*") and extension.isalnum():
            yield pattern
    elif not _writes(node):
        for child in ast.iter_child_nodes(node):
            yield from _patterns_in(child, outputs)


def _writes(node: ast.AST) -> bool:
    if not isinstance(node, ast.Call):
        return False
    name, arguments = ast.unparse(node.func).rpartition(".")[2], [*node.args, *(one.value for one in node.keywords)]
    has_mode = any(isinstance(one, ast.Constant) and one.value in WRITING_MODES for one in arguments)
    return name in WRITERS or (name == "open" and has_mode)


def digest_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def holds(path: Path, digest: str) -> bool:
    return path.is_file() and digest_of(path) == digest


def read_recorded(folder: Path, file: str, digest: str) -> bytes:
    content = (folder / file).read_bytes() if (folder / file).is_file() else None
    if content is None or hashlib.sha256(content).hexdigest() != digest:
        raise InputError(
            f"{folder / file} is missing, or has changed since this command began. Put it back, and try again. "
            f"A cluster's workers need it at that path too."
        )
    return content
