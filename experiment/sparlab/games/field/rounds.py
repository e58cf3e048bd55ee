"""The field's rounds, as a study meets them. Each is one crossing, and the opponent is the monsters' controller."""

from collections.abc import Callable
from typing import Any, cast

from sparlab.gamekit.keys import FRAMES_PER_SECOND
from sparlab.gamekit.rounds import Frames, LiveRound, Results, RoundPlan, Traits
from sparlab.gamekit.settings import Settings
from sparlab.games.field.engine.crossing import Crossing
from sparlab.games.field.engine.ground import PIXEL
from sparlab.games.field.engine.settings import MonsterSettings
from sparlab.games.field.engine.walker import Walker
from sparlab.games.field.rules import FieldRules


class FieldRound(LiveRound):
    def __init__(self, rules: FieldRules, controller: Settings, plan: RoundPlan) -> None:
        count = rules.monsters_in(plan.number)
        self.crossing = Crossing(rules, cast(MonsterSettings, controller), count, plan.seed, plan.frame_limit)
        self._frames: list[dict[str, Any]] = []

    def advance(self, keys: int) -> None:
        crossing, monsters = self.crossing, self.crossing.monsters
        crossing.advance(keys)
        frame = {
            "participant_hp": crossing.hp,
            "opponent_hp": sum(one.hp for one in monsters),
            "participant_keys": keys,
            "x": crossing.place.x // PIXEL,
            "y": crossing.place.y // PIXEL,
            "monster_state": [one.state for one in monsters],
            "monster_x": [one.place.x // PIXEL for one in monsters],
            "monster_y": [one.place.y // PIXEL for one in monsters],
            "monster_range": [one.range // PIXEL for one in monsters],
            "monster_hp": [one.hp for one in monsters],
            "monster_level": [crossing.level_of(one) for one in monsters],
        }
        self._frames.append(frame)
        self.frames_played, self.over = crossing.frames_played, crossing.over

    def frames_from(self, first: int) -> Frames:
        frames = self._frames[first:]
        return {name: [frame[name] for frame in frames] for name in next(iter(frames), ())}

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

    def stand_in(self, traits: Traits, seed: int) -> Callable[[], int]:
        return Walker(self.crossing, seed, skill=traits.skill, fighting=traits.haste, patience=traits.patience).keys
