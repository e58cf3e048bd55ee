"""What a protocol can set for the fight."""

from collections.abc import Mapping
from typing import Self

from pydantic import Field

from sparlab.gamekit.game import Rules
from sparlab.gamekit.sections import Section
from sparlab.gamekit.settings import Settings
from sparlab.games.fight.engine.names import MAX_ENERGY
from sparlab.games.fight.opponents.settings import BUILT_IN

# With this much, nobody is knocked out in a round that is timed.
TIMING_HP = 1000


class FightRules(Rules):
    max_hp: int = Field(default=400, ge=1, le=1_000_000)  #: each side's at the start of a round
    character: str | None = None  #: a folder in the study's, for both sides; by default, Kai

    @property
    def opponents(self) -> Mapping[str, Settings]:
        return BUILT_IN

    def under_load(self, seconds: float) -> Self:
        return self.model_copy(update={"round_seconds": seconds, "max_hp": TIMING_HP})


class Practice(Section):
    energy: int = Field(default=MAX_ENERGY, ge=0, le=MAX_ENERGY)  #: at the start, so that every move can be tried
