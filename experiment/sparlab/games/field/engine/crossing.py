"""One crossing: keys in, state out. All chance comes from the seed."""

import math
from itertools import combinations
from random import Random

from sparlab.gamekit.keys import FRAMES_PER_SECOND, Key, frames_in
from sparlab.gamekit.seeds import derive_seed
from sparlab.games.field.engine.ground import GOAL_X, PIXEL, START, Place, draw, next_home
from sparlab.games.field.engine.monster import Monster, State
from sparlab.games.field.engine.settings import FieldSettings, MonsterSettings

STRIKING_KEYS = Key.A | Key.B | Key.C
# Attackers that are nearer each other than this make way, by this much a frame.
ELBOW_ROOM, SIDESTEP = 44 * PIXEL, PIXEL


def _lay_out(field: FieldSettings, controller: MonsterSettings, count: int, seed: int) -> list[Monster]:
    """Homes, levels and walks depend on the seed alone, and not on the controller."""
    random, monsters = Random(derive_seed(seed, "layout")), list[Monster]()
    for number in range(count):
        home = next_home(random, [one.home for one in monsters])
        level = field.monster_levels[draw(random, 0, len(field.monster_levels) - 1)]
        monsters.append(Monster(controller, home, level - field.player_level, derive_seed(seed, "walks", number)))
    return monsters


class Crossing:
    def __init__(
        self, field: FieldSettings, controller: MonsterSettings, monster_count: int, seed: int, frame_limit: int
    ) -> None:
        self.field = field
        self.frame_limit = frame_limit
        self.monsters = _lay_out(field, controller, monster_count, seed)
        self.place = START
        self.hp = field.max_hp
        self.frames_played = self.frames_under_attack = self.strikes = 0
        self.striking = 0  # frames until the player can move again
        self._step = math.ceil((GOAL_X - START.x) / frames_in(field.crossing_seconds))
        self._diagonal_step = math.isqrt(self._step**2 // 2)

    @property
    def arrived(self) -> bool:
        return self.hp > 0 and self.place.x >= GOAL_X

    @property
    def over(self) -> bool:
        return self.hp == 0 or self.place.x >= GOAL_X or self.frames_played >= self.frame_limit

    @property
    def defeated(self) -> int:
        return sum(one.state is State.DEFEATED for one in self.monsters)

    def level_of(self, monster: Monster) -> int:
        return self.field.player_level + monster.level_difference

    def outcomes(self) -> dict[str, float]:
        """What the paper's Tables 1 to 3 count."""
        return {
            "switches": sum(one.switches for one in self.monsters),
            "attack_seconds": self.frames_under_attack / FRAMES_PER_SECOND,
            "hits": sum(one.hits for one in self.monsters),
        }

    def nearest_monster(self) -> Monster | None:
        standing = (one for one in self.monsters if one.hp)
        return min(standing, key=lambda one: one.place.distance_to(self.place), default=None)

    def in_reach(self) -> Monster | None:
        """The monster that a strike would hit."""
        nearest = self.nearest_monster()
        return nearest if nearest and nearest.place.distance_to(self.place) <= self.field.strike_reach * PIXEL else None

    def advance(self, keys: int) -> None:
        """Play one frame: first the player, then each monster."""
        if self.over:
            raise ValueError(f"The crossing ended after {self.frames_played} frames.")
        self.striking = max(0, self.striking - 1)
        if not self.striking:
            if keys & STRIKING_KEYS:
                self._strike()
            else:
                self._walk(keys)
        for monster in self.monsters:
            hits = monster.hits
            monster.act(self.place)
            if monster.hits > hits:
                self.hp = max(0, self.hp - monster.damage)
        attackers = [one for one in self.monsters if one.state is State.ATTACK]
        for one, other in combinations(attackers, 2):
            if one.place.distance_to(other.place) < ELBOW_ROOM:
                other.place = other.place.toward(one.place, -SIDESTEP).on_the_field()
        self.frames_under_attack += bool(attackers)
        self.frames_played += 1

    def _walk(self, keys: int) -> None:
        """Monsters do not block the way, so a straight crossing always takes the same time."""
        across = bool(keys & Key.RIGHT) - bool(keys & Key.LEFT)
        down = bool(keys & Key.DOWN) - bool(keys & Key.UP)
        step = self._diagonal_step if across and down else self._step
        self.place = Place(self.place.x + across * step, self.place.y + down * step).on_the_field()

    def _strike(self) -> None:
        self.strikes += 1
        self.striking = frames_in(self.field.strike_seconds)
        if target := self.in_reach():
            target.take_strike(self.field.strike_damage)
