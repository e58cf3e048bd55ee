"""Exact Wilcoxon signed-rank tests between conditions, and Holm's correction."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from analysis.ranks import TIE_TOLERANCE, Floats, doubled_ranks


@dataclass(frozen=True)
class Pair:
    first: int
    second: int
    n_nonzero: int
    statistic: float  # the sum of the ranks of the positive differences, first minus second
    p_exact: float
    p_holm: float
    rank_biserial: float | None


def holm(p_values: Sequence[float]) -> list[float]:
    adjusted = [0.0] * len(p_values)
    highest = 0.0
    for place, index in enumerate(np.argsort(p_values, kind="stable")):
        highest = max(highest, min(1.0, (len(p_values) - place) * p_values[index]))
        adjusted[index] = highest
    return adjusted


def signed_rank_pairs(table: Floats) -> tuple[Pair, ...]:
    """Two-sided tests of every pair of columns: zeros dropped, mid-ranks, conditional on the ties."""
    pairs = [_signed_rank(table, first, second) for first, second in combinations(range(table.shape[1]), 2)]
    adjusted = holm([pair.p_exact for pair in pairs])
    return tuple(replace(pair, p_holm=p_holm) for pair, p_holm in zip(pairs, adjusted, strict=True))


def _signed_rank(table: Floats, first: int, second: int) -> Pair:
    differences = table[:, first] - table[:, second]
    differences = differences[np.abs(differences) >= TIE_TOLERANCE]
    ranks = doubled_ranks(np.abs(differences))
    positive, negative = int(ranks[differences > 0].sum()), int(ranks[differences < 0].sum())

    # The distribution is symmetric, so only the chances of sums up to the smaller one are needed.
    chances = np.zeros(min(positive, negative) + 1)
    chances[0] = 1
    for rank in ranks:
        chances[rank:] += chances[:-rank].copy()
        chances /= 2
    p_exact = min(1.0, 2 * float(chances.sum()))
    effect = (positive - negative) / (positive + negative) if len(ranks) else None
    return Pair(first, second, len(ranks), positive / 2, p_exact, p_exact, effect)
