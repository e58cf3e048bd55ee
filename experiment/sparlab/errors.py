"""The errors that a user can put right. All are an `InputError`."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches
from importlib.util import find_spec

from sparlab_analysis.errors import InputError as InputError


class ProtocolError(InputError):
    """The protocol has mistakes. The message lists them with their lines."""


class DesignChanged(InputError):
    """People have taken part, and the study's files differ from their design."""


class UnknownParticipant(InputError):
    """Nobody has this ID, or their data has been erased."""


class NotDue(InputError):
    """The participant cannot begin this session now."""


class StaleTask(InputError):
    """A result was handed in for a task that is not the participant's next."""


class InConflict(InputError):
    """Stations disagree, and that must be settled first."""


class Busy(InputError):
    """Another process is using the participant or the station."""


class ErasureUnfinished(InputError):
    """Some erased data is still on the station. Each later use of the study tries to remove it."""


class OpponentFailure(InputError):
    """A researcher's opponent has raised, stalled or crashed. Its round cannot go on."""


def require_extra(extra: str, module: str, needed_for: str) -> None:
    if not find_spec(module):
        raise InputError(
            f'{needed_for} needs an extra. In sparlab\'s folder, install it with: pip install ".[{extra}]"'
        )


def closest(word: str, choices: Iterable[str]) -> str | None:
    """The choice that the word is probably a misspelling of."""
    by_folded = {choice.casefold(): choice for choice in choices}
    return next((by_folded[one] for one in get_close_matches(word.casefold(), by_folded, n=1, cutoff=0.7)), None)


def suggest(word: str, choices: Collection[str]) -> str:
    """The cure for a name that is not among the choices."""
    if guess := closest(word, choices):
        return f"Did you mean {guess!r}?"
    return f"Use one of: {', '.join(dict.fromkeys(choices))}." if choices else "None is defined."
