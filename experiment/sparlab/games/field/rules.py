"""What a protocol can set for the field."""

from collections.abc import Mapping
from typing import Self

from pydantic import model_validator

from sparlab.gamekit.game import Rounds, Rules
from sparlab.gamekit.settings import Settings
from sparlab.games.field.engine.settings import FieldSettings

# With this much, nobody is knocked out in a round that is timed.
TIMING_HP = 1000


class FieldRules(FieldSettings, Rules):
    rounds: Rounds = 7  #: crossings in a game

    @model_validator(mode="after")
    def _require_time_to_cross(self) -> Self:
        if self.round_seconds < self.crossing_seconds:
            raise ValueError("'round_seconds' is under 'crossing_seconds', so nobody could arrive. Change one of them")
        return self

    @property
    def opponents(self) -> Mapping[str, Settings]:
        return self.controllers

    def under_load(self, seconds: float) -> Self:
        crowded = {"monster_counts": (max(self.monster_counts),), "crossing_seconds": seconds, "strike_damage": 0}
        return self.model_copy(update=crowded | {"round_seconds": seconds, "max_hp": TIMING_HP})
