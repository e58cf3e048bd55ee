"""The text of an opponent's file, and of the files beside it that it imports. Nothing here runs them."""

import ast
import io
import sys
import tokenize
import warnings
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from importlib.util import decode_source
from pathlib import Path, PurePosixPath, PureWindowsPath

from experiment.errors import InputError

MAX_FILES = 500
MAX_FILE_BYTES = 1_000_000
# A study folder may well have a script of such a name, which no opponent means to import.
NEVER_BESIDE = {*sys.stdlib_module_names, "experiment"}

# By path within the study folder, with forward slashes.
Sources = Mapping[str, str]


@dataclass(frozen=True)
class Shelf:
    """Where files are read from: a folder, or else what a database has stored. Only a folder's are ever run."""

    folder: Path | None = None
    stored: Sources = field(default_factory=dict)
    stored_data: Mapping[str, str] = field(default_factory=dict)  # the digests of data files
    has_data: bool = True  # whether the folder's data files count

    def place_of(self, file: str) -> str:
        return str(self.folder / file) if self.folder else file

    def has(self, file: str) -> bool:
        if not self.folder:
            return file in self.stored
        # In this letter case, as `import` demands also where the disk does not.
        path = self.folder / file
        return path.is_file() and path.name in (one.name for one in path.parent.iterdir())

    def read(self, file: str) -> str:
        if not self.has(file):
            raise InputError(
                f"There is no file {self.place_of(file)}. Put it there, or correct the name. If a study has stored it, "
                f"'sparlab amend' with --restore brings it back."
            )
        if not self.folder:
            return self.stored[file]
        path = self.folder / file
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"{path} is over {MAX_FILE_BYTES:,} bytes. Move its data to a file of their own.")
        try:
            return decode_source(path.read_bytes())
        except (SyntaxError, UnicodeError):
            raise InputError(f"{path} is not UTF-8 text. Save it again with the encoding set to UTF-8.") from None


def within_the_folder(typed: str) -> str:
    path = PureWindowsPath(typed)  # which takes both slashes
    if path.anchor or ".." in path.parts:
        raise InputError(f"{typed} is outside the study folder, and other stations would lack it. Move it inside.")
    return path.as_posix()


def gather(shelf: Shelf, starts: Sequence[str]) -> dict[str, str]:
    """These files, and all that they import from their own folders."""
    sources: dict[str, str] = {}
    waiting = deque((file, PurePosixPath(file).parent) for file in starts)
    while waiting:
        name, root = waiting.popleft()
        if name in sources:
            continue
        if len(sources) == MAX_FILES:
            raise InputError(f"{starts[0]} imports over {MAX_FILES} files. Install its libraries with pip instead.")
        sources[name] = shelf.read(name)
        tree = _parse_or_explain(sources[name], shelf.place_of(name))
        for start in dict.fromkeys([root, PurePosixPath(starts[0]).parent]):
            imported = dict.fromkeys(_imported_files(tree, PurePosixPath(name).parent, start))
            waiting.extend((one, root) for one in imported if shelf.has(one))
    return sources


@lru_cache(maxsize=MAX_FILES)
def parse(text: str) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):  # they are given when it runs
        return ast.parse(text)


def _parse_or_explain(text: str, place: str) -> ast.Module:
    try:
        return parse(text)
    except SyntaxError as error:
        raise InputError(f"{place}, line {error.lineno or 1}: {error.msg}. Correct the Python there.") from None
    except (ValueError, RecursionError, MemoryError):
        raise InputError(f"{place} is not Python that can be read. Save it again as plain UTF-8 text.") from None


def is_same_program(one: str, other: str) -> bool:
    """Comments and layout make no difference."""
    return one == other or ast.dump(parse(one)) == ast.dump(parse(other))


def save(sources: Sources, folder: Path) -> None:
    for file, text in sources.items():
        declared, _ = tokenize.detect_encoding(io.BytesIO(text.encode("utf-8")).readline)
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        (folder / file).write_text(text, encoding=declared)


def _imported_files(tree: ast.Module, package: PurePosixPath, root: PurePosixPath) -> Iterator[str]:
    """Those that its import statements could mean."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            start, names = root, [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.level <= max(0, len(package.parts) - len(root.parts)):
            start = [root, package, *package.parents][node.level]
            names = [".".join(filter(None, [node.module, alias.name])) for alias in node.names]
        else:
            continue
        for parts in (name.removesuffix(".*").split(".") for name in names if name != "*"):
            if start != root or parts[0] not in NEVER_BESIDE:
                for path in (start.joinpath(*parts[:count]) for count in range(1, len(parts) + 1)):
                    yield from (f"{path}.py", f"{path}/__init__.py")
