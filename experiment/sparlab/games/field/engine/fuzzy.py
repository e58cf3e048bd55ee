"""Fuzzy sets over one input, and the weighted mean that turns their memberships back into a number."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Annotated, Self

from pydantic import Field, model_validator

from sparlab.gamekit.settings import Settings

Peaks = Annotated[tuple[Annotated[float, Field(ge=-1000, le=1000)], ...], Field(min_length=2, max_length=9)]
Factors = tuple[Annotated[float, Field(ge=0.01, le=100)], ...]


def memberships(peaks: Sequence[float], value: float) -> list[float]:
    """Triangles that fall to 0 at their neighbours' peaks; the outer two stay at 1 beyond their own. They sum to 1."""
    passed = [min(1.0, max(0.0, (value - low) / (high - low))) for low, high in pairwise(peaks)]
    return [before - after for before, after in pairwise([1.0, *passed, 0.0])]


def _blend(peaks: Sequence[float], factors: Sequence[float], value: float) -> float:
    # Not `sum`, which rounds differently since Python 3.12: a replay must be the same on every PC.
    blended = 0.0
    for degree, factor in zip(memberships(peaks, value), factors, strict=True):
        blended += degree * factor
    return blended


class FuzzyInput(Settings):
    """A set for each peak, with the rule "if the input is in this set, multiply the delay by this factor"."""

    peaks: Peaks  #: one for each set, rising
    delay: Factors  #: each set's factor on it

    @model_validator(mode="after")
    def _require_a_factor_for_each_set(self) -> Self:
        if any(high <= low for low, high in pairwise(self.peaks)):
            raise ValueError("The 'peaks' must rise from left to right. Put them in order, each once")
        for name, numbers in self:
            if len(numbers) != len(self.peaks):
                raise ValueError(f"There are {len(self.peaks)} 'peaks'. Give '{name}' one factor for each")
        return self

    def on_delay(self, value: float) -> float:
        return _blend(self.peaks, self.delay, value)


class FuzzyInputOfRange(FuzzyInput):
    """Its sets have a rule for the range too."""

    range: Factors  #: each set's factor on it

    def on_range(self, value: float) -> float:
        return _blend(self.peaks, self.range, value)
