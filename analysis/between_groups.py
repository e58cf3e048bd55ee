"""The Kruskal-Wallis test, corrected for ties, with its exact p-value."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, combinations

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import chdtrc

from analysis.errors import NotComputable
from analysis.rank_result import RankResult
from analysis.ranks import Floats, Integers, doubled_ranks, finite_numbers
from analysis.resampling import monte_carlo_p, reaches

MAX_EXACT_ASSIGNMENTS = 1_000_000


@dataclass(frozen=True)
class Kruskal(RankResult):
    epsilon_squared: float


def kruskal(groups: Iterable[ArrayLike]) -> Kruskal:
    """Compare independent groups. Empty ones are left out."""
    samples = sorted((sample for sample in map(finite_numbers, groups) if len(sample)), key=len)
    if len(samples) < 2:
        raise NotComputable("The test needs at least two groups with someone in them.")
    sizes = np.array([len(sample) for sample in samples])
    n = int(sizes.sum())
    centred = doubled_ranks(np.concatenate(samples)) - (n + 1)
    spread = int((centred**2).sum())
    if spread == 0:
        raise NotComputable("Everyone has the same score, so there is nothing to rank.")

    def draw_scores(generator: np.random.Generator, count: int) -> Floats:
        return _scores(generator.permuted(np.broadcast_to(centred, (count, n)), axis=1), sizes)

    observed = float(_scores(centred[np.newaxis], sizes)[0])
    statistic = (n - 1) * observed / spread
    countable = math.factorial(n) // math.prod(map(math.factorial, sizes.tolist())) <= MAX_EXACT_ASSIGNMENTS
    return Kruskal(
        n=n,
        statistic=statistic,
        df=len(samples) - 1,
        p_asymptotic=float(chdtrc(len(samples) - 1, statistic)),
        p_exact=float(reaches(_all_scores(centred, sizes), observed).mean()) if countable else None,
        p_monte_carlo=None if countable else monte_carlo_p(draw_scores, observed),
        epsilon_squared=statistic / (n - 1),
    )


def _scores(assignments: Integers, sizes: Integers) -> Floats:
    """For each row of ranks laid out group by group, the part of the statistic that varies."""
    sums = np.add.reduceat(assignments, np.cumsum(sizes) - sizes, axis=1).astype(np.float64)
    scores: Floats = (sums**2 / sizes).sum(axis=1)
    return scores


def _all_scores(centred: Integers, sizes: Integers) -> Floats:
    """The score of every assignment. The last and largest group is whatever the others leave."""
    pools = centred[np.newaxis]
    scores, dealt = np.zeros(1), np.zeros(1)
    for index, size in enumerate(sizes[:-1]):
        places = range(pools.shape[1])
        picks = np.fromiter(chain.from_iterable(combinations(places, size)), np.int32).reshape(-1, size)
        sums = pools[:, picks].sum(axis=2)
        scores = (scores[:, np.newaxis] + sums**2 / size).ravel()
        dealt = (dealt[:, np.newaxis] + sums).ravel()
        if index < len(sizes) - 2:
            rests = np.array([np.delete(places, pick) for pick in picks])
            pools = pools[:, rests].reshape(len(scores), -1)
    all_scores: Floats = scores + dealt**2 / sizes[-1]
    return all_scores
