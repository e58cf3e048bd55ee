"""A Likert scale. Each point has one number, which is shown, pressed, stored and reported."""

import re
from itertools import pairwise
from typing import Annotated, Self

from pydantic import BeforeValidator, ConfigDict, Discriminator, Field, Tag, model_validator

from experiment.protocol.parts import Label, Section

MAX_POINTS = 11
MAX_POINT = 999
# "3", "-1", or a number with its words: "0 = never", "5: always", "1. Disagree".
_NUMBERED = re.compile(r"(?P<number>[-+]?\d+(?:[.,]\d+)?)(?:\s*(?:[=:]|[.)]\s|\s[-–]\s)\s*(?=[^\d\s])|$)", re.ASCII)
_AS_ASCII = str.maketrans("０１２３４５６７８９＋－−＝：．）\u3000", "0123456789+--=:.) ")

# From each point's number to its words, which may be none, in the order shown.
Points = dict[int, str]


class ScaleEnds(Section):
    model_config = ConfigDict(populate_by_name=True)

    from_: int = Field(default=1, alias="from", ge=-MAX_POINT, le=MAX_POINT)
    to: int | None = Field(default=None, ge=-MAX_POINT, le=MAX_POINT)
    points: int | None = Field(default=None, ge=2, le=MAX_POINTS)
    low: Label
    high: Label

    @model_validator(mode="after")
    def _require_a_length(self) -> Self:
        if not {"from_", "to", "points"} <= vars(self).keys():
            return self
        if (self.to is None) == (self.points is None):
            raise ValueError("Give either 'from' and 'to', or 'points'")
        if not 2 <= len(self.numbers) <= MAX_POINTS:
            raise ValueError(f"A scale has 2 to {MAX_POINTS} points. Make 'to' 1 to {MAX_POINTS - 1} more than 'from'")
        return self

    @property
    def numbers(self) -> range:
        return range(self.from_, self.from_ + (self.points or 0) if self.to is None else self.to + 1)


def _as_words(label: object) -> object:
    """The first format of protocols kept no spelling of True and False."""
    return str(label) if isinstance(label, bool) else label


Option = Annotated[Label, BeforeValidator(_as_words)]
Scale = Annotated[
    Annotated[list[Option], Field(min_length=2, max_length=MAX_POINTS), Tag("<labels>")]
    | Annotated[ScaleEnds, Tag("<ends>")],
    Discriminator(lambda scale: "<ends>" if isinstance(scale, dict | ScaleEnds) else "<labels>"),
]


def counted_from_one(labels: list[str]) -> Points:
    return {point: "" if label == str(point) else label for point, label in enumerate(labels, 1)}


def as_numbered(labels: list[str]) -> Points | None:
    """By the numbers that the labels give, or from 1 if they give none. None if those numbers make no scale."""
    numbers, words = zip(*map(_number_and_words, labels), strict=True)
    given = {place: number for place, number in enumerate(numbers) if number is not None}
    if not all(number.is_integer() and abs(number) <= MAX_POINT for number in given.values()):
        return None
    if len(given) == len(labels):
        directions = {(one < other) - (one > other) for one, other in pairwise(given.values())}
        return dict(zip(map(int, given.values()), words, strict=True)) if directions in ({1}, {-1}) else None
    for step in (1, -1):
        if len(starts := {number - step * place for place, number in given.items()} or {1}) == 1:
            return {int(min(starts)) + step * place: text for place, text in enumerate(words)}
    return None


def _number_and_words(label: str) -> tuple[float | None, str]:
    found = _NUMBERED.match(label.translate(_AS_ASCII))
    return (float(found["number"].replace(",", ".")), label[found.end() :]) if found else (None, label)


def mirrored(points: Points) -> dict[int, int]:
    return dict(zip(points, reversed(points), strict=True))


def in_words(points: Points) -> str:
    return ", ".join(f"{number} {words}".strip() for number, words in points.items())
