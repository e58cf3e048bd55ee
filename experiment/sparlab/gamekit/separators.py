"""Commas and points in a command's numbers. A comma may part values, group thousands or start decimals."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import get_origin

from sparlab.errors import InputError

LEADING_GROUP = r"[-+]?[1-9]\d{0,2}"
GROUPED_BY_POINTS = rf"{LEADING_GROUP}(\.\d{{3}})+"
MAX_ROUND_STEP = 10  # the ratio of neighbours such as 50,200


@dataclass(frozen=True)
class Parameter:
    name: str
    annotation: object
    allows: Callable[[str], bool]

    @property
    def is_whole(self) -> bool:
        """A researcher's parameter with a whole default also takes fractions."""
        return self.annotation in (int, int | float) or get_origin(self.annotation) is tuple

    def set_to(self, values: Iterable[str]) -> str:
        """With the name before each value, no comma stands between digits."""
        return ",".join(f"{self.name}={value}" for value in values)


def require_one_reading(parameter: Parameter, values: list[str]) -> None:
    """The values are those that were typed with only commas between them."""
    if parameter.annotation in (str, bool):
        return
    meant = {
        "if commas group thousands": _with_thousands(parameter, values),
        "if a comma starts decimals": _with_decimals(parameter, values),
    }
    cures = [f"{parameter.set_to(reading)} {case}" for case, reading in meant.items() if reading != values]
    if cures:
        raise InputError(
            f"{parameter.name}={','.join(values)} can be read in more than one way. "
            f"Write {', '.join(cures)}, or {parameter.set_to(values)} for a sweep of {len(values)} values."
        )
    if parameter.is_whole:
        for number in "+".join(values).split("+"):
            _require_plain_point(parameter, number)


def _require_plain_point(parameter: Parameter, number: str) -> None:
    if re.fullmatch(GROUPED_BY_POINTS, number):
        cure = f"{parameter.name}={number.replace('.', '')} if points group thousands"
        if number.count(".") == 1 and parameter.allows(fraction := _decimal(*number.split("."))):
            cure += f", or {parameter.name}={fraction} if the point starts decimals"
        raise InputError(f"{parameter.name}={number} can be read in more than one way. Write {cure}.")


def _with_thousands(parameter: Parameter, values: list[str]) -> list[str]:
    """The values, joined wherever a comma can group thousands."""
    read, is_grouping = values[:1], False
    for before, value in pairwise(values):
        can_lead = re.fullmatch(LEADING_GROUP, before) and not _is_round_step(parameter, before, value)
        is_grouping = bool(
            (can_lead or (is_grouping and before.isdecimal()))
            and re.fullmatch(r"\d{3}(\.\d+)?", value)
            # Nobody lists a value as 000, so that is a group even beyond the limits.
            and (value.startswith("0") or parameter.allows(read[-1] + value))
        )
        read.append(read.pop() + value if is_grouping else value)
    return read


def _with_decimals(parameter: Parameter, values: list[str]) -> list[str]:
    """The values, joined wherever a comma can start decimals."""
    if parameter.annotation is int or _is_series(values):
        return values
    read, has_decimals = values[:1], False
    for before, value in pairwise(values):
        number = _decimal(before.replace(".", ""), value)
        has_decimals = bool(
            not has_decimals
            and re.fullmatch(rf"[-+]?\d+|{GROUPED_BY_POINTS}", before)
            and re.fullmatch(r"\d+(e-?\d+)?", value)
            and not _is_round_step(parameter, before, value)
            and parameter.allows(number)
        )
        read[-1:] = [number] if has_decimals else [read[-1], value]
    return read


def _decimal(whole: str, decimals: str) -> str:
    """Never with three decimals, which would look like thousands again."""
    if not decimals.isdecimal():
        return f"{whole}.{decimals}"
    decimals = decimals.rstrip("0")
    return f"{whole}.{decimals}0" if len(decimals) == 3 else f"{whole}.{decimals}".removesuffix(".")


def _is_round_step(parameter: Parameter, before: str, after: str) -> bool:
    """Such as 10,30 or 50,200, which are everyday sweeps and far-fetched as 10.30 or 50200."""
    if not re.fullmatch(r"[1-9]\d*0", after):
        return False
    if before == "0":
        return parameter.is_whole
    if not re.fullmatch(r"-?[1-9]\d*0", before):
        return False
    smaller, larger = sorted((abs(float(before)), float(after)))
    return larger <= MAX_ROUND_STEP * smaller


def _is_series(values: list[str]) -> bool:
    """Three or more numbers in order, such as 3,9,27. Decimal commas give a zigzag, such as 0,5,1,5."""
    try:
        steps = [after - before for before, after in pairwise(map(float, values))]
    except ValueError:
        return False
    return len(steps) > 1 and (min(steps) > 0 or max(steps) < 0)
