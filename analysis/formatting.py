"""Numbers as a paper prints them."""

from analysis.findings import Summary

ABSENT = "–"


def number(value: float | None, decimals: int = 2) -> str:
    return ABSENT if value is None else f"{value:z.{decimals}f}".replace("-", "−")


def mean_and_sd(summary: Summary, decimals: int = 2) -> str:
    mean = number(summary.mean, decimals)
    return mean if summary.sd is None else f"{mean} ± {number(summary.sd, decimals)}"


def p_value(p: float | None) -> str:
    if p is None:
        return ABSENT
    if p < 0.001:
        return "< .001"
    # A p just under a threshold gets more digits, or it would read ".050*".
    decimals = next((places for places in range(3, 8) if stars(round(p, places)) == stars(p)), 8)
    return f"{p:.{decimals}f}".removeprefix("0")


def stars(p: float | None) -> str:
    return "" if p is None or p >= 0.05 else "*" if p >= 0.01 else "**"
