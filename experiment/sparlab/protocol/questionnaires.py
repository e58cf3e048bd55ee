"""The section `questionnaires` of protocol.yaml."""

import re
import unicodedata
from typing import Annotated, Literal

from pydantic import Field, PrivateAttr

from sparlab.errors import InputError
from sparlab.gamekit.sections import ANY_CASE, Label, Name, Section, Words
from sparlab.protocol.reading import Reading
from sparlab.protocol.scales import Option, Points, Scale, ScaleEnds, as_numbered, counted_from_one

MAX_NUMBER = 999_999_999
# The keys that only one type of item has.
OWN_KEYS = {
    "likert": {"scale", "reverse"},
    "choice": {"options"},
    "number": {"min", "max", "decimals"},
    "text": {"max_length"},
}


class Item(Section):
    id: Name  #: unique in the protocol
    text: Words  #: the question
    type: Annotated[Literal["likert", "choice", "number", "text"], ANY_CASE] = "likert"  #: of answer
    required: bool = True  #: `false` adds "Prefer not to answer", and lets a text stay empty
    scale: Scale | None = None  #: likert: in place of the questionnaire's
    reverse: bool = False  #: likert: mirrors the scale for scoring
    options: list[Option] = Field(default=[], max_length=100)  #: choice: at least two
    min: float = Field(default=0, ge=-MAX_NUMBER, le=MAX_NUMBER)  #: number: the least
    max: float = Field(default=999, ge=-MAX_NUMBER, le=MAX_NUMBER)  #: number: the most
    decimals: int = Field(default=0, ge=0, le=6)  #: number: digits after the point
    max_length: int = Field(default=1000, ge=1, le=10_000)  #: text: in characters

    def spell(self, number: float) -> str:
        """A number as this item shows and stores it."""
        return f"{number:z.{self.decimals}f}"

    def number_in(self, typed: str) -> str | None:
        """As it is stored, if it is one that this item takes."""
        found = re.fullmatch(r"-?[0-9]+(?:\.([0-9]+))?", typed)
        if found and len(found[1] or "") <= self.decimals and self.min <= float(typed) <= self.max:
            return self.spell(float(typed))
        return None

    def text_in(self, typed: str) -> str:
        """Without what cannot be stored or shown."""
        return "".join(one for one in typed if unicodedata.category(one) not in ("Cc", "Cs"))


class Factor(Section):
    label: Label  #: in the report
    items: list[Name] = Field(min_length=1)  #: Likert items; the score is their mean, and missing if one was declined
    reverse: list[Name] | None = None  #: the items that it mirrors, in place of their own `reverse`
    ideal: float | None = None  #: a point on the scale; the report adds the distance from it


class Questionnaire(Section):
    title: Label  #: heads the page
    text: Words | None = None  #: shown above the items
    source: Label | None = None  #: where the items come from, for the report's Method
    scale: Scale | None = None  #: of its Likert items
    shuffle: bool = False  #: a seeded order of items, new for each participant and each time
    items: list[Item] = Field(min_length=1, max_length=500)  #: in order
    factors: dict[Name, Factor] = {}  #: by name
    _counts_from_one: bool = PrivateAttr(default=False)

    def model_post_init(self, reading: object) -> None:
        """In the first format of protocols, that was so whatever numbers the labels gave."""
        self._counts_from_one = isinstance(reading, Reading) and reading.is_first_format

    def points(self, item: Item) -> Points:
        """Of a Likert item."""
        return self.points_of(item.scale or self.scale)

    def points_of(self, scale: Scale | None) -> Points:
        if isinstance(scale, ScaleEnds):
            return dict.fromkeys(scale.numbers, "") | {scale.numbers[0]: scale.low, scale.numbers[-1]: scale.high}
        return (as_numbered(scale) if scale and not self._counts_from_one else None) or counted_from_one(scale or [])

    def items_of(self, factor: Factor) -> list[Item]:
        """With `reverse` as the factor has it."""
        items = [item for item in self.items if item.id in factor.items]
        if factor.reverse is None:
            return items
        return [item.model_copy(update={"reverse": item.id in factor.reverse}) for item in items]

    def stored(self, item: Item, value: str | None) -> str | None:
        """An answer as it is stored. None declines the item. Raises InputError for one that the item does not take."""
        if value is None and not item.required:
            return None
        typed = str(value or "")
        match item.type:
            case "likert":
                taken = typed if typed in map(str, self.points(item)) else None
            case "choice":
                taken = typed if typed in item.options else None
            case "number":
                taken = item.number_in(typed)
            case "text":
                taken = text if len(text := item.text_in(typed).strip()) <= item.max_length else None
        if not taken:
            raise InputError(f"The item {item.id!r} cannot take {value!r:.60}. It is {self.coding(item)}.")
        return taken

    def coding(self, item: Item) -> str:
        """What a stored value of the item means."""
        match item.type:
            case "likert":
                return "; ".join(
                    f"{point}".replace("-", "−") + (f" = {words}" if words else "")
                    for point, words in self.points(item).items()
                )
            case "choice":
                return f"one of: {'; '.join(item.options)}"
            case "number":
                return f"a number from {item.spell(item.min)} to {item.spell(item.max)}"
            case "text":
                return "free text"
