"""Estimates with 95% confidence intervals."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

CONFIDENCE = 0.95


@dataclass(frozen=True)
class Estimate:
    value: float
    interval: tuple[float, float] | None


def mean_with_interval(values: ArrayLike) -> Estimate:
    """Student's t. Values that are all the same say nothing about their spread, and get no interval."""
    sample = np.asarray(values, float)
    if np.ptp(sample) == 0:
        return Estimate(float(sample[0]), None)
    low, high = stats.t.interval(CONFIDENCE, len(sample) - 1, sample.mean(), stats.sem(sample))
    return Estimate(float(sample.mean()), (float(low), float(high)))


def share_with_interval(count: int, total: int) -> Estimate:
    """Wilson's score interval, which holds near 0 and 1 too."""
    low, high = stats.binomtest(count, total).proportion_ci(CONFIDENCE, method="wilson")
    return Estimate(count / total, (float(low), float(high)))
