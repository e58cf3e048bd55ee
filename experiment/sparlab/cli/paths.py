"""`~` and patterns in paths. Windows' shells hand them on as they are typed."""

import glob
from collections.abc import Callable
from functools import wraps
from pathlib import Path

from sparlab.errors import InputError
from sparlab.paths import at_home


def matching(typed: str) -> list[str]:
    """A name that exists is no pattern."""
    if Path(typed).exists():
        return [typed]
    # Brackets are more often part of a name, as in 'logs [old]/*.json', than a choice of characters.
    for pattern in (typed.replace("[", "[[]"), typed):
        if found := glob.glob(pattern, recursive=True):  # noqa: PTH207 (Path.glob takes no absolute pattern)
            return sorted(found)
    if "*" in typed or "?" in typed:
        raise InputError(f"Nothing matches {typed}. Check the folder and the pattern.")
    return [typed]


def only_match(path: Path) -> Path:
    first, *others = matching(str(path))
    if others:
        raise InputError(f"{path} matches {1 + len(others)} files, such as {first} and {others[0]}. Name one.")
    return Path(first)


def expanding_paths(command: Callable[..., None]) -> Callable[..., None]:
    """Every path may start with `~`, and one in a list may be a pattern."""

    @wraps(command)
    def run(**arguments: object) -> None:
        command(**{name: _expanded(value) for name, value in arguments.items()})

    return run


def _expanded(value: object) -> object:
    match value:
        case Path():
            return Path(at_home(str(value)))
        case [Path(), *_]:
            return [Path(found) for path in value for found in matching(at_home(str(path)))]
    return value
