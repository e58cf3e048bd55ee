"""The section `game` of protocol.yaml. Its `name` decides which other keys, opponents and measures there are."""

from abc import abstractmethod
from collections.abc import Mapping
from math import inf
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import BeforeValidator, Discriminator, Field, Tag, model_validator

from experiment.errors import suggest
from experiment.field import FieldSettings
from experiment.opponents import BUILT_IN
from experiment.protocol.parts import Section
from experiment.protocol.texts import CommonTexts, FieldTexts, FightTexts
from experiment.settings import Settings

Rounds = Annotated[int, Field(ge=1, le=99)]
# With this much, nobody is knocked out in a round that is timed.
TIMING_HP = 1000


class GameRules(Section):
    # The results of a round that `analysis.measures` can name, and what skill is called.
    measures: ClassVar[tuple[str, ...]]
    skill: ClassVar[str]
    texts: ClassVar[type[CommonTexts]]  # those that its participants can see

    name: str
    rounds: Rounds = 3
    round_seconds: float = Field(default=60, ge=1, le=3600)
    max_hp: int = Field(default=400, ge=1, le=1_000_000)

    @property
    @abstractmethod
    def opponents(self) -> Mapping[str, Settings]:
        """The built-in ones. Practice is against `idle` unless it names another."""

    @property
    def character_folder(self) -> str | None:
        return None

    def under_load(self, seconds: float) -> Self:
        """For a round that lasts this long, and asks as much of a PC as any round does."""
        return self.model_copy(update={"round_seconds": seconds, "max_hp": TIMING_HP})


class FightRules(GameRules):
    measures = ("ahdtg",)
    skill = "hp_difference"
    texts = FightTexts

    name: Literal["fight"] = "fight"
    character: str | None = None

    @property
    def opponents(self) -> Mapping[str, Settings]:
        return BUILT_IN

    @property
    def character_folder(self) -> str | None:
        return self.character


class FieldRules(FieldSettings, GameRules):
    measures = ("switches", "attack_seconds", "hits", "seconds", "strikes", "defeated")
    skill = "hp_left"
    texts = FieldTexts

    name: Literal["field"] = "field"
    rounds: Rounds = 7

    @model_validator(mode="after")
    def _require_time_to_cross(self) -> Self:
        readable = vars(self)
        if readable.get("round_seconds", inf) < readable.get("crossing_seconds", 0):
            raise ValueError("'round_seconds' is under 'crossing_seconds', so nobody could arrive. Change one of them")
        return self

    @property
    def opponents(self) -> Mapping[str, Settings]:
        return self.controllers

    def under_load(self, seconds: float) -> Self:
        crowded = {"monster_counts": (max(self.monster_counts),), "crossing_seconds": seconds, "strike_damage": 0}
        return super().under_load(seconds).model_copy(update=crowded)


DEFAULT_RULES: dict[str, GameRules] = {rules.name: rules for rules in (FightRules(), FieldRules())}


def _with_a_name(section: object) -> object:
    if not isinstance(section, dict):
        return section
    likeliest = max(DEFAULT_RULES.values(), key=lambda rules: len(section.keys() & type(rules).model_fields))
    if "name" not in section and likeliest.name != "fight":
        raise ValueError(f"These are settings of another game than the fight. Add 'name: {likeliest.name}' to them")
    name = str(section.get("name", "fight")).lower()
    if name not in DEFAULT_RULES:
        raise ValueError(f"There is no game named {section['name']!r}. {suggest(name, DEFAULT_RULES)}")
    return {**section, "name": name}


def _tag(section: Any) -> str:
    return f"<{section['name'] if isinstance(section, dict) else getattr(section, 'name', 'fight')}>"


AnyRules = Annotated[
    Annotated[FightRules, Tag("<fight>")] | Annotated[FieldRules, Tag("<field>")],
    Discriminator(_tag),
    BeforeValidator(_with_a_name),
]
