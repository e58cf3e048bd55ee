"""Ranks that take floating-point noise for a tie, not for a difference."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sparlab_analysis.errors import NotComputable

TIE_TOLERANCE = 1e-9

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]


def finite_numbers(values: ArrayLike) -> Floats:
    try:
        numbers = np.asarray(values, np.float64)
    except (TypeError, ValueError):
        raise NotComputable("The values must be numbers, in rows of equal length.") from None
    if not np.isfinite(numbers).all():
        raise NotComputable("Some values are missing or infinite.")
    return numbers


def tie_classes(values: Floats) -> Integers:
    """For each value, the number of distinct values below it."""
    order = np.argsort(values, kind="stable")
    classes = np.zeros(len(values), np.int64)
    classes[order[1:]] = np.cumsum(np.diff(values[order]) >= TIE_TOLERANCE)
    return classes


def all_tied(values: Floats) -> bool:
    return not tie_classes(values).any()


def doubled_ranks(values: Floats) -> Integers:
    """Twice the mid-ranks. They are whole numbers, so exact tests can count with them."""
    classes = tie_classes(values)
    sizes = np.bincount(classes)
    doubled: Integers = (2 * np.cumsum(sizes) - sizes + 1)[classes]
    return doubled
