"""The error for whatever a user can put right."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(Exception):
    """Bad input. The message names cause and cure, and is shown without a traceback."""


def suggest(word: str, choices: Iterable[str]) -> str:
    """The cure for a name that is not among the choices."""
    by_folded = {choice.casefold(): choice for choice in choices}
    for closest in get_close_matches(word.casefold(), by_folded, n=1, cutoff=0.7):
        return f"Did you mean {by_folded[closest]!r}?"
    return f"Use one of: {', '.join(by_folded.values())}." if by_folded else "None is defined."
