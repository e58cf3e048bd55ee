"""log and tanh from + - * / alone. Each system's own differ in the last bit, which is enough to change a move."""

import math

import numpy as np

from sparlab.gamekit.kernels import inlined

TABLED_COUNTS = 8192
# Beyond this, the nearest float to tanh is 1.
SATURATED = 20.0
# ln 2 in two parts, of which the first is short enough to be multiplied without rounding.
LN2_HEAD, LN2_TAIL = 6.93147180369123816490e-01, 1.90821492927058770002e-10
# The method for tanh and these coefficients are those of Sun's fdlibm, on which glibc's tanh is built too.
Q1, Q2, Q3 = -3.33333333333331316428e-02, 1.58730158725481460165e-03, -7.93650757867487942473e-05
Q4, Q5 = 4.00821782732936239552e-06, -2.01099218183624371326e-07


def _nearest_logs() -> list[float]:
    """In whole numbers of 2^-100, by ln(n) - ln(n - 1) = 2 artanh(1 / (2n - 1))."""
    one, total, logs = 1 << 100, 0, [-math.inf, 0.0]
    for odd in range(3, 2 * TABLED_COUNTS - 1, 2):
        term, power = 2 * one // odd, 1
        while term:
            total, term, power = total + term // power, term // odd**2, power + 2
        logs.append(total / one)
    return logs


_LOGS = np.array(_nearest_logs())


@inlined
def log_of_count(count: int) -> float:
    if count < TABLED_COUNTS:
        return float(_LOGS[count])
    halvings = 1
    while count >> halvings >= TABLED_COUNTS:
        halvings += 1
    rounded_down = count >> halvings << halvings
    ratio = (count - rounded_down) / (count + rounded_down)
    return float(_LOGS[count >> halvings] + (halvings * _LOGS[2] + 2 * (ratio + ratio * ratio * ratio / 3)))


@inlined
def tanh(x: float) -> float:
    size = min(abs(x), SATURATED)
    grown = _exp_minus_one(2 * size if size >= 1 else -2 * size)
    return math.copysign(1 - 2 / (grown + 2) if size >= 1 else grown / (grown + 2), x)


@inlined
def _exp_minus_one(x: float) -> float:
    """From -2 to 0, and from 2 to 40. It takes out powers of two, and approximates what is left by a fraction."""
    twos = int(x * (1 / (LN2_HEAD + LN2_TAIL)) + math.copysign(0.5, x))
    head, tail = x - twos * LN2_HEAD, twos * LN2_TAIL
    rest = head - tail
    lost = (head - rest) - tail
    half_square = rest * (0.5 * rest)
    fourth = half_square * half_square
    series = (1 + half_square * Q1) + fourth * (Q2 + half_square * Q3) + fourth * fourth * (Q4 + half_square * Q5)
    divisor = 3 - series * (0.5 * rest)
    correction = half_square * ((series - divisor) / (6 - rest * divisor))
    small = rest - ((rest * (correction - lost) - lost) - half_square)  # e^rest - 1
    scale = float(1 << abs(twos))
    if twos > 0:
        return ((1 - 1 / scale) + small) * scale
    return (1 + small) / scale - 1 if twos < -1 else small / scale - (1 - 1 / scale)
