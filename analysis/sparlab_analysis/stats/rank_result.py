"""What the Friedman and Kruskal-Wallis tests both report."""

from dataclasses import dataclass

from sparlab_analysis.stats.intervals import Estimate


@dataclass(frozen=True)
class RankResult:
    n: int
    statistic: float
    df: int
    p_asymptotic: float
    p_exact: float | None
    p_monte_carlo: float | None  # given when the exact count is out of reach
    effect: Estimate
