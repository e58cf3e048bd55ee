"""The error for whatever a user can put right."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches


class InputError(Exception):
    """Bad input. The message names cause and cure, and is shown without a traceback."""


class OpponentFailure(InputError):
    """A researcher's opponent has raised, stalled or crashed. Its round cannot go on."""


def closest(word: str, choices: Iterable[str]) -> str | None:
    """The choice that the word is probably a misspelling of."""
    by_folded = {choice.casefold(): choice for choice in choices}
    return next((by_folded[one] for one in get_close_matches(word.casefold(), by_folded, n=1, cutoff=0.7)), None)


def suggest(word: str, choices: Collection[str]) -> str:
    """The cure for a name that is not among the choices."""
    if guess := closest(word, choices):
        return f"Did you mean {guess!r}?"
    return f"Use one of: {', '.join(dict.fromkeys(choices))}." if choices else "None is defined."
