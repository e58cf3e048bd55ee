"""k-means in one dimension, solved exactly: the usual iterative method often stops at a local optimum."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from sparlab_analysis.errors import NotComputable
from sparlab_analysis.stats.ranks import Floats, Integers, finite_numbers, tie_classes


@dataclass(frozen=True)
class SkillGroups:
    labels: list[int]  # in the order of the values; 0 has the lowest centre
    centres: list[float]
    within_ss: float


def skill_groups(values: ArrayLike, k: int) -> SkillGroups:
    numbers = finite_numbers(values)
    classes = tie_classes(numbers)
    distinct = len(np.unique(classes))
    if not 1 <= k <= distinct:
        raise NotComputable(f"{k} groups need at least {k} different values, and the data has {distinct}.")
    labels = np.searchsorted(_best_starts(numbers - numbers.mean(), classes, k), classes, side="right") - 1
    centres = np.bincount(labels, numbers) / np.bincount(labels)
    return SkillGroups(labels.tolist(), centres.tolist(), float(((numbers - centres[labels]) ** 2).sum()))


def _best_starts(centred: Floats, classes: Integers, k: int) -> list[int]:
    """The first tie class of each group, by dynamic programming over the sorted classes.

    Least squares within groups is most squares between them, and that needs only counts and sums.
    """
    counts = np.concatenate([[0], np.bincount(classes).cumsum()])
    sums = np.concatenate([[0], np.bincount(classes, centred).cumsum()])
    best = np.full((k + 1, len(counts)), -np.inf)
    best[0, 0] = 0
    last_start = np.zeros(best.shape, np.int64)
    for end in range(1, len(counts)):
        candidates = best[:-1, :end] + (sums[end] - sums[:end]) ** 2 / (counts[end] - counts[:end])
        best[1:, end], last_start[1:, end] = candidates.max(axis=1), candidates.argmax(axis=1)
    starts = [len(counts) - 1]
    for groups in range(k, 0, -1):
        starts.insert(0, int(last_start[groups, starts[0]]))
    return starts[:-1]
