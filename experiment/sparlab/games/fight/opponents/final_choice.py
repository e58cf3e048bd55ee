"""Which first action is played when the search has ended.

Each rule takes the first of equals among the root's nodes, which are shuffled or in the listed order, as `ties` says.
"""

from collections.abc import Iterable

import numpy as np

EVEN_SCORE = 0.5
# Means that differ only by rounding are tied. One HP of a million changes a score by 5e-7.
TIE_DECIMALS = 12
MAX_RANK = 12  # half of the choices on the ground


def most_visited(visits: np.ndarray) -> int:
    return int(visits.argmax())


def nearest_even(means: np.ndarray) -> int:
    """Equation 4 of Demediuk et al. (2019)."""
    return int(np.abs(means - EVEN_SCORE).round(TIE_DECIMALS).argmin())


def at_rank(means: np.ndarray, rank: int) -> int:
    """So many places above the middle one, or above the weaker of two middle ones, as far as the list goes."""
    scores = means.round(TIE_DECIMALS)
    place = min(max((len(scores) - 1) // 2 + rank, 0), len(scores) - 1)
    return int((scores == np.sort(scores)[place]).argmax())


def rank_after(own_leads: Iterable[int]) -> int:
    """From the middle, one up for each time that it was behind, and one down for each time that it was ahead."""
    rank = 0
    for lead in own_leads:
        rank = min(max(rank + (lead < 0) - (lead > 0), -MAX_RANK), MAX_RANK)
    return rank
