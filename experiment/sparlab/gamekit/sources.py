"""The texts of researchers' Python files. Nothing here runs them."""

import ast
import io
import tokenize
import warnings
from collections.abc import Mapping
from functools import lru_cache
from importlib.util import decode_source
from pathlib import Path, PureWindowsPath

from sparlab.errors import InputError
from sparlab_analysis.advice import action

MAX_FILES = 500
MAX_FILE_BYTES = 1_000_000


def missing(what: str, path: Path) -> InputError:
    cure = f"Put it there, or correct the name. If a study has stored it, {action('restore')} brings it back."
    return InputError(f"There is no {what} {path}. {cure}")


def read(path: Path) -> str:
    # In this letter case, as `import` demands also where the disk does not.
    if not path.is_file() or path.name not in (one.name for one in path.parent.iterdir()):
        raise missing("file", path)
    if path.stat().st_size > MAX_FILE_BYTES:
        raise InputError(f"{path} is over {MAX_FILE_BYTES:,} bytes. Move its data to a file of their own.")
    try:
        return decode_source(path.read_bytes())
    except (SyntaxError, UnicodeError):
        raise InputError(f"{path} is not UTF-8 text. Save it again with the encoding set to UTF-8.") from None


def holds(path: Path, text: str) -> bool:
    try:
        return read(path) == text
    except InputError:
        return False


def within_the_folder(typed: str) -> str:
    path = PureWindowsPath(typed)  # which takes both slashes
    if path.anchor or ".." in path.parts:
        raise InputError(f"{typed} is outside the study folder, and other stations would lack it. Move it inside.")
    return path.as_posix()


@lru_cache(maxsize=MAX_FILES)
def parse(text: str) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):  # they are given when it runs
        return ast.parse(text)


def parse_or_explain(text: str, place: Path) -> ast.Module:
    try:
        return parse(text)
    except SyntaxError as error:
        raise InputError(f"{place}, line {error.lineno or 1}: {error.msg}. Correct the Python there.") from None
    except (ValueError, RecursionError, MemoryError):
        raise InputError(f"{place} is not Python that can be read. Save it again as plain UTF-8 text.") from None


def is_same_program(one: str, other: str) -> bool:
    """Comments and layout make no difference."""
    return one == other or ast.dump(parse(one)) == ast.dump(parse(other))


def save(sources: Mapping[str, str], folder: Path) -> None:
    for file, text in sources.items():
        declared, _ = tokenize.detect_encoding(io.BytesIO(text.encode("utf-8")).readline)
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        (folder / file).write_text(text, encoding=declared)
