"""A simulated participant on the field. It sees where monsters stand and whether they attack, as a person does."""

from random import Random

from sparlab.gamekit.keys import Key
from sparlab.games.field.engine.crossing import Crossing
from sparlab.games.field.engine.ground import HEIGHT, PIXEL
from sparlab.games.field.engine.monster import State

# Between two decisions, for no skill and for all of it.
SLOWEST_FRAMES, QUICKEST_FRAMES = 26, 12
LOOK_AHEAD, BERTH = 320 * PIXEL, 130 * PIXEL
MAX_PAUSING_SHARE = 0.3


class Walker:
    def __init__(self, crossing: Crossing, seed: int, *, skill: float, fighting: float, patience: float) -> None:
        """Each trait is from 0 to 1: how often it steers round a monster, stands to fight, and stops to look."""
        self._crossing, self._random = crossing, Random(seed)
        self._skill, self._patience = skill, patience
        self._stands_to_fight = self._random.random() < fighting
        self._keys, self._frames_to_go = 0, self._reaction_frames()

    def keys(self) -> int:
        self._frames_to_go -= 1
        if self._frames_to_go <= 0:
            self._keys, self._frames_to_go = self._decide(), self._reaction_frames()
        return self._keys

    def _reaction_frames(self) -> int:
        usual = SLOWEST_FRAMES + (QUICKEST_FRAMES - SLOWEST_FRAMES) * self._skill
        return round(usual * self._random.uniform(0.6, 1.4))

    def _decide(self) -> int:
        crossing, place, chance = self._crossing, self._crossing.place, self._random.random
        nearest = crossing.nearest_monster()
        is_attacked = nearest is not None and nearest.state is State.ATTACK
        if self._stands_to_fight and crossing.in_reach() and chance() < (0.8 if is_attacked else 0.4):
            return Key.A
        if not is_attacked and chance() < MAX_PAUSING_SHARE * self._patience:
            return 0
        ahead = [one.place for one in crossing.monsters if one.hp and 0 < one.place.x - place.x < LOOK_AHEAD]
        if (in_the_way := [one for one in ahead if abs(one.y - place.y) < BERTH]) and chance() < self._skill:
            first = min(in_the_way)
            goes_above = first.y > BERTH and (place.y < first.y or first.y > HEIGHT - BERTH)
            return Key.RIGHT | (Key.UP if goes_above else Key.DOWN)
        return Key.RIGHT
