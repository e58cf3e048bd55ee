"""The monster field, as a study meets it. A round is one crossing, and the opponent is the monsters' controller."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from statistics import fmean
from typing import cast

from experiment.field import Crossing, MonsterSettings
from experiment.field.ground import PIXEL
from experiment.field.walker import Walker
from experiment.games.field_account import ACCOUNT, frame_columns
from experiment.games.interface import Frame, Game, LiveRound, Results, RoundPlan, StartRound
from experiment.keys import FRAMES_PER_SECOND
from experiment.opponents import SimulatedPlayerSettings
from experiment.protocol.games import FieldRules
from experiment.settings import Settings
from experiment.store.details import as_details


class FieldRound(LiveRound):
    def __init__(self, rules: FieldRules, controller: Settings, plan: RoundPlan) -> None:
        count = rules.monsters_in(plan.number)
        self.crossing = Crossing(rules, cast(MonsterSettings, controller), count, plan.seed, plan.frame_limit(rules))
        self._frames: list[Frame] = []

    def advance(self, keys: int) -> None:
        crossing, monsters = self.crossing, self.crossing.monsters
        crossing.advance(keys)
        details = {
            "x": crossing.place.x // PIXEL,
            "y": crossing.place.y // PIXEL,
            "monster_state": [one.state for one in monsters],
            "monster_x": [one.place.x // PIXEL for one in monsters],
            "monster_y": [one.place.y // PIXEL for one in monsters],
            "monster_range": [one.range // PIXEL for one in monsters],
            "monster_hp": [one.hp for one in monsters],
            "monster_level": [crossing.level_of(one) for one in monsters],
        }
        hp = (crossing.hp, sum(one.hp for one in monsters))
        self._frames.append((self.frames_played, *hp, keys, None, None, as_details(details)))
        self.frames_played, self.over = crossing.frames_played, crossing.over

    def frames_from(self, first: int) -> list[Frame]:
        return self._frames[first:]

    def results(self) -> Results:
        crossing = self.crossing
        return {
            "frames": crossing.frames_played,
            "participant_hp": crossing.hp,
            "opponent_hp": sum(one.hp for one in crossing.monsters),
            "monsters": len(crossing.monsters),
            **crossing.outcomes(),
            "arrived": int(crossing.arrived),
            "seconds": crossing.frames_played / FRAMES_PER_SECOND,
            "strikes": crossing.strikes,
            "defeated": crossing.defeated,
        }

    def stand_in(self, traits: SimulatedPlayerSettings, seed: int) -> Callable[[], int]:
        return Walker(self.crossing, seed, skill=traits.skill, fighting=traits.mashing, patience=traits.patience).keys


class Field(Game):
    account = ACCOUNT
    pairs_conditions = True
    rules: FieldRules

    def rounds_against(
        self, opponent: Settings, earlier: Sequence[tuple[RoundPlan, list[Frame]]] = ()
    ) -> AbstractContextManager[StartRound]:
        return nullcontext(partial(FieldRound, self.rules, opponent))

    def replay(self, opponent: Settings, plan: RoundPlan, frames: list[Frame]) -> LiveRound:
        return FieldRound(self.rules, opponent, plan)

    def frame_columns(self) -> dict[str, str]:
        return frame_columns(max(self.rules.monster_counts))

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

    def method(self, opponents: Mapping[str, Settings], devices: str) -> Iterator[str]:
        from experiment.games.field_method import describe  # slow to import, and of no use to a session

        return describe(self.rules, opponents, devices)
