"""What a version of sparlab makes of a protocol's text. It is stored with the text, so an upgrade changes no design."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict

from experiment.opponents import BUILT_IN
from experiment.protocol.games import DEFAULT_RULES
from experiment.settings import Settings

# In format 1, every scale counted from 1, `007` unquoted was the text "7", and data files were no part of a design.
FORMAT = 2


def kind_of(opponent: Settings) -> str:
    return type(opponent).__name__.removesuffix("Settings")


class Reading(BaseModel):
    model_config = ConfigDict(frozen=True)

    format: int
    defaults: dict[str, dict[str, Any]]  # the parameters of the fight's built-in opponents, by name
    editions: dict[str, int]  # by kind of opponent, for those that are past their first

    @classmethod
    def present(cls) -> Self:
        built_in = [one for rules in DEFAULT_RULES.values() for one in rules.opponents.values()]
        return cls(
            format=FORMAT,
            defaults={name: one.model_dump(mode="json") for name, one in BUILT_IN.items() if one.parameters},
            editions={kind_of(one): one.edition for one in built_in if one.edition > 1},
        )

    @property
    def is_first_format(self) -> bool:
        return self.format == 1

    def edition_of(self, opponent: Settings) -> int:
        return self.editions.get(kind_of(opponent), 1)
