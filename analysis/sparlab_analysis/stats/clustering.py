"""k-means groups on one measure or several, and how far to trust them.

scikit-learn is imported where it is used: that takes a second, and allocating can do without it.
"""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from sparlab_analysis.errors import NotComputable
from sparlab_analysis.stats.ranks import Floats, Integers, all_tied, finite_numbers, tie_classes
from sparlab_analysis.stats.resampling import SEED

STARTS = 200
STARTS_IN_A_RESAMPLE = 10
STABILITY_RESAMPLES = 100
# Beyond this, resamples are no larger. That can only understate the stability.
MAX_RESAMPLE_SIZE = 1000


@dataclass(frozen=True)
class SkillGroups:
    labels: list[int]  # in the order of the values; 0 has the lowest centre
    centres: list[float]
    within_ss: float


@dataclass(frozen=True)
class Quality:
    silhouettes: Floats  # of each participant
    stability: float


def cluster(table: Floats, k: int) -> Integers:
    """The k-means group of each row. Groups are numbered by their mean in the first column, from the lowest."""
    return _fit(_standardised(table), k, STARTS)[0]


def cluster_quality(table: Floats, labels: Integers) -> Quality:
    """Stability is the mean adjusted Rand index between these groups and those found in bootstrap resamples."""
    k = int(labels.max()) + 1
    if len(table) <= k:
        raise NotComputable("Their quality cannot be judged until there are more participants than groups.")
    from sklearn.metrics import adjusted_rand_score, pairwise_distances_argmin, silhouette_samples

    points, generator, agreements = _standardised(table), np.random.default_rng(SEED), []
    for _ in range(STABILITY_RESAMPLES):
        resample = generator.choice(points, min(len(points), MAX_RESAMPLE_SIZE))
        with suppress(NotComputable):  # a small resample may lack k different people
            centres = _fit(resample, k, STARTS_IN_A_RESAMPLE)[1]
            agreements.append(adjusted_rand_score(labels, pairwise_distances_argmin(points, centres)))
    if not agreements:
        raise NotComputable("There are too few participants for each group to judge their stability.")
    return Quality(silhouette_samples(points, labels), float(np.mean(agreements)))


def _standardised(table: Floats) -> Floats:
    """Otherwise the measure with the largest unit would decide alone. A single measure needs no scaling."""
    if table.shape[1] == 1 or not len(table):
        return table
    spreads = [np.inf if all_tied(column) else column.std() for column in table.T]
    return np.asarray(((table - table.mean(axis=0)) / spreads).round(9))


def _fit(points: Floats, k: int, starts: int) -> tuple[Integers, Floats]:
    if points.shape[1] == 1:
        exact = skill_groups(points[:, 0], k)
        return np.array(exact.labels), np.array(exact.centres)[:, np.newaxis]
    if (distinct := len(np.unique(points, axis=0))) < k:
        raise NotComputable(f"{k} groups need at least {k} participants who differ, and the data has {distinct}.")
    from sklearn.cluster import KMeans

    model = KMeans(k, n_init=starts, random_state=SEED).fit(points)
    order = np.lexsort(model.cluster_centers_.round(9).T[::-1])
    return np.argsort(order)[model.labels_], model.cluster_centers_[order]


def skill_groups(values: ArrayLike, k: int) -> SkillGroups:
    """k-means in one dimension, solved exactly: the usual iterative method often stops at a local optimum."""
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
