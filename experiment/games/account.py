"""What reports and exports show of a game's rounds, and in which words."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    import pandas as pd

KEYS = "as a sum of A 1, B 2, C 4, up 8, right 16, down 32, left 64"
PARTICIPANT_KEYS = f"The participant's keys on the frame, {KEYS}."
PARTICIPANT_HP = "The participant's HP after the frame, or at the end of the round. Never below 0."


class Wording(NamedTuple):
    label: str
    description: str


@dataclass(frozen=True)
class Count:
    """Something that a report describes without testing it: a mean over rounds, or a share."""

    label: str
    amount: Callable[["pd.DataFrame"], "pd.Series"]  # from a table of rounds' results, and their `max_hp`
    is_share: bool = False
    out_of: str | None = None  # the result that counts the trials, if a round is not just one


@dataclass(frozen=True)
class Account:
    noun: str  # for a condition
    results: dict[str, str]  # what each result of a round means, for the codebook
    measures: dict[str, Wording]  # those that its rules name. A game's value is the mean of its rounds'.
    # How well the participant stands, from their HP and the opponent's, as numbers or as columns.
    standing: Callable[[Any, Any], Any]
    skill: Wording  # of the mean standing at the end of a round
    course: Wording  # of the standing over the time of a round
    counts: dict[str, Count]
    about_counts: str
