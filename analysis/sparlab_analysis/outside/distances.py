"""Finding scores that lie far from all others."""

from itertools import product

import numpy as np
from numpy.typing import NDArray

Values = NDArray[np.float64]

MIN_OTHERS = 3
# More different values than this are a second kind of people, not codes or slips.
MAX_FAR_VALUES, MAX_FAR_VALUES_SHARE = 4, 0.05
GAPS_TRIED = 4
# A gap is far at some times the range of the other scores: fewer times the more of them show that range,
# and more if they trail off on that side.
OTHERS, TIMES_THE_RANGE, MAX_SKEW = (3, 5, 9, 30, 100, 400), (15, 8, 4, 2.2, 1.4, 1), 3
# Below zero, if the others are never negative.
TIMES_THE_RANGE_IF_NEGATIVE = (3, 2.4, 1.2, 0.4, 0.2, 0.1)
# People who rate alike have not shown how long the scale is.
SHORTEST_SCALE, WIDEST_STEP_ON_A_SCALE, LONGEST_SCALE = 4, 6, 10
ENOUGH_TO_SHOW_A_SCALE, MIN_AT_AN_END, SHARE_AT_AN_END = 14, 4, 0.1


def far_values(values: Values) -> set[float]:
    """Those beyond a wide gap. Codes can hide each other, so both ends are cut at once, at each of the widest gaps."""
    ordered = np.sort(values[~np.isnan(values)])
    total, gaps = len(ordered), np.diff(ordered)
    reach = max(0, total - 1) // 2  # the far ones are fewer than half

    def widest(first: int, last: int) -> list[int]:
        return [first + int(index) + 1 for index in np.argsort(-gaps[first:last], kind="stable")[:GAPS_TRIED]]

    cuts = product([0, *widest(0, reach)], [total, *widest(total - 1 - reach, total - 1)])
    for start, end in sorted(cuts, key=lambda cut: cut[1] - cut[0]):
        others, far = ordered[start:end], set(map(float, [*ordered[:start], *ordered[end:]]))
        if (
            len(others) >= max(MIN_OTHERS, total - reach)
            and len(far) <= max(MAX_FAR_VALUES, MAX_FAR_VALUES_SHARE * total)
            and (start == 0 or _is_far_below(ordered[start - 1], others))
            and (end == total or _is_far_above(ordered[end], others))
        ):
            return far
    return set()


def _is_far_above(value: float, others: Values) -> bool:
    gap, spread = value - others[-1], _spread(others)
    # Many scores at the very top show where the scale ends.
    has_ceiling = np.sum(others == others[-1]) >= max(MIN_AT_AN_END, SHARE_AT_AN_END * len(others))
    is_shown = len(others) >= ENOUGH_TO_SHOW_A_SCALE and others[-1] - others[0] >= SHORTEST_SCALE
    if has_ceiling and is_shown and gap >= spread:
        return True
    middle = np.median(others)
    above, below = others[-1] - middle, middle - others[0]
    skew = MAX_SKEW if above > MAX_SKEW * below else max(1, above / below) if below else 1
    times = float(np.interp(len(others), OTHERS, TIMES_THE_RANGE) * skew)
    return bool(gap > min(times, max(TIMES_THE_RANGE)) * spread)


def _is_far_below(value: float, others: Values) -> bool:
    gap = others[0] - value
    if value < 0 <= others[0] and value.is_integer():
        if gap <= WIDEST_STEP_ON_A_SCALE:  # -1 among ratings that count from 1
            return bool(len(others) >= ENOUGH_TO_SHOW_A_SCALE and others[0] == 1 and 4 < others[-1] <= LONGEST_SCALE)
        # A long tail on the other side says nothing about this one.
        spread = min(_spread(others), max(2 * (np.median(others) - others[0]), SHORTEST_SCALE))
        return bool(gap > np.interp(len(others), OTHERS, TIMES_THE_RANGE_IF_NEGATIVE) * spread)
    is_a_rating = value >= 0 and others[-1] <= LONGEST_SCALE
    return not is_a_rating and _is_far_above(-value, -others[::-1])


def _spread(others: Values) -> float:
    if not others.any():
        return np.inf  # zeros show no scale at all
    if (others == others.round()).all():
        shortest = SHORTEST_SCALE * np.gcd.reduce(others.astype(np.int64))  # a scale may go in steps of 25
    else:
        largest = abs(others).max()
        shortest = largest if len(np.unique(others)) <= 2 else min(SHORTEST_SCALE, largest)
    return float(max(others[-1] - others[0], shortest))
