"""The monster field, as the rest of sparlab meets it."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Any

from sparlab.gamekit.declaration import Account
from sparlab.gamekit.game import Game, PlayedRounds
from sparlab.gamekit.rounds import Frames, LiveRound, Results, RoundPlan, StartRound
from sparlab.gamekit.settings import Settings
from sparlab.games.field.account import account_of
from sparlab.games.field.method import describe
from sparlab.games.field.rounds import FieldRound
from sparlab.games.field.rules import FieldRules
from sparlab.games.field.texts import FieldTexts

if TYPE_CHECKING:
    from sparlab.gamekit.look import Look, Screen


class Field(Game[FieldRules]):
    name = "field"
    example = "kim2015"
    rules_type, texts_type = FieldRules, FieldTexts
    translations = Path(__file__).with_name("texts.toml")
    pairs_conditions = True

    @property
    def played_rules(self) -> dict[str, Any]:
        return self.rules.model_dump(exclude={"monster"})  # its numbers show in the controllers

    @property
    def account(self) -> Account:
        return account_of(max(self.rules.monster_counts))

    def method(self, opponents: Mapping[str, Settings], devices: str) -> Iterator[str]:
        return describe(self.rules, opponents, devices)

    def rounds_against(
        self, opponent: Settings, earlier: PlayedRounds = (), keeps_files_in: Path | None = None
    ) -> AbstractContextManager[StartRound]:
        return nullcontext(partial(FieldRound, self.rules, opponent))

    def replay(self, opponent: Settings, plan: RoundPlan, frames: Frames) -> LiveRound:
        return FieldRound(self.rules, opponent, plan)

    def look(self, screen: "Screen[Any]") -> "Look":
        from sparlab.games.field.scene.meadow import Meadow  # slow to import

        return Meadow(screen)

    def impressions(self, rounds: Sequence[Results]) -> dict[str, float]:
        """The weights are invented."""
        harm = 1 - fmean(one["participant_hp"] for one in rounds) / self.rules.max_hp
        pressure = fmean(one["attack_seconds"] / one["seconds"] for one in rounds)
        switches, hits = (sum(one[name] for one in rounds) for name in ("switches", "hits"))
        return {
            "enjoyment": 0.8 * pressure + 0.5 * fmean(one["arrived"] for one in rounds) - harm - 0.3,
            "difficulty": math.tanh(2 * harm) + 0.6 * pressure - 0.8,
            "believability": 1.8 * min(1, hits / switches if switches else 0) - 0.9,
        }


GAME = Field
