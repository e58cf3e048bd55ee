"""A monster's states, after section 3.1 of Kim and Kim (2015). settings.py has their numbers.

    loiter      the player comes in range                -> boundary 1
    boundary 1  they stay in range for the delay         -> attack
                they leave it                            -> loiter
    attack      they get out of the shrinking range      -> boundary 2
    boundary 2  they come back, and stay for the delay   -> attack
                they keep away for the wait              -> return
    return      it is home                               -> loiter
    any         it is struck                             -> attack, at the maximum range; or defeated

The controllers share all of this. They differ only in how they judge the delay and the range.
"""

from enum import StrEnum, auto
from random import Random

from sparlab.gamekit.keys import frames_in
from sparlab.games.field.engine.ground import PIXEL, Place, draw, step_of
from sparlab.games.field.engine.settings import MonsterSettings

# A chasing monster closes in to this share of its bite's reach.
CLOSEST = 0.7


class State(StrEnum):
    LOITER = auto()
    BOUNDARY_1 = auto()
    ATTACK = auto()
    BOUNDARY_2 = auto()
    RETURN = auto()
    DEFEATED = auto()


class Monster:
    def __init__(self, settings: MonsterSettings, home: Place, level_difference: int, seed: int) -> None:
        self.settings = settings
        self.home = self.place = home
        self.level_difference = level_difference  # its own level minus the player's
        self.hp = settings.hp
        self.state = State.LOITER
        self.range = 0
        self.switches = self.bites = self.hits = 0
        self.wind_up = 0  # frames until its bite lands
        self._random = Random(seed)
        self._delay = frames_in(settings.delay_seconds)
        self._frames_in_range = self._frames_waited = self._frames_shrunk = 0
        self._frames_held = 0  # in which it can neither chase nor bite
        self._full_range = 0  # of the present attack
        self._settle()

    @property
    def damage(self) -> int:
        return max(1, self.settings.bite_damage + self.settings.damage_per_level * self.level_difference)

    def act(self, player: Place) -> None:
        """Live for one frame."""
        distance = self.place.distance_to(player)
        match self.state:
            case State.LOITER if distance <= self.range:
                self.state = State.BOUNDARY_1
            case State.LOITER:
                self._wander()
            case State.BOUNDARY_1 if distance > self.range:
                self._settle()
            case State.BOUNDARY_1 | State.BOUNDARY_2 if distance <= self.range:
                self._stare(distance)
            case State.ATTACK if distance > self.range:
                self.state, self.wind_up = State.BOUNDARY_2, 0
                self._frames_in_range = self._frames_waited = self._frames_held = 0
            case State.ATTACK:
                self._shrink_range()
                self._chase_and_bite(player, distance)
            case State.BOUNDARY_2:
                self._wait()
            case State.RETURN if self.place == self.home:
                self._settle()
            case State.RETURN:
                self.place = self.place.toward(self.home, step_of(self.settings.return_speed))

    def take_strike(self, damage: int) -> None:
        self.hp, self.wind_up = max(0, self.hp - damage), 0
        if self.hp == 0:
            self.state, self.range = State.DEFEATED, 0
        else:
            self._attack()
            self._frames_held = max(self._frames_held, frames_in(self.settings.stagger_seconds))

    def _settle(self) -> None:
        self.state, self._frames_in_range = State.LOITER, 0
        self._scale_range(self.settings.judge(1, 0, self.level_difference).range)
        self._plan_a_walk()

    def _scale_range(self, factor: float) -> None:
        self.range = max(1, round(self.settings.range * PIXEL * factor))
        self._full_range = max(1, round(self.settings.max_range * PIXEL * factor))

    def _plan_a_walk(self) -> None:
        radius = self.settings.home_radius * PIXEL
        spot = Place(*(along + draw(self._random, -radius, radius) for along in self.home))
        self._target = self.home.toward(spot, radius).on_the_field()
        self._frames_to_rest = draw(self._random, 0, frames_in(self.settings.rest_seconds))

    def _wander(self) -> None:
        if self.place != self._target:
            self.place = self.place.toward(self._target, step_of(self.settings.loiter_speed))
        elif self._frames_to_rest:
            self._frames_to_rest -= 1
        else:
            self._plan_a_walk()

    def _stare(self, distance: int) -> None:
        self._frames_in_range += 1
        self._frames_waited = 0
        judged = self.settings.judge(distance / self.range, self._frames_in_range / self._delay, self.level_difference)
        # In boundary 2 the range stays where it had shrunk to, or it would catch the player who has just got out.
        if self.state is State.BOUNDARY_1:
            self._scale_range(judged.range)
        if self._frames_in_range + 0.5 >= self._delay * judged.delay:
            self._attack()

    def _attack(self) -> None:
        self.switches += self.state is not State.ATTACK
        self.state, self.range, self._frames_shrunk = State.ATTACK, self._full_range, 0

    def _shrink_range(self) -> None:
        settings, frames = self.settings, frames_in(self.settings.shrink_seconds)
        self._frames_shrunk = min(frames, self._frames_shrunk + 1)
        in_all = self._full_range * (settings.max_range - settings.min_range) // settings.max_range
        self.range = self._full_range - in_all * self._frames_shrunk // frames

    def _chase_and_bite(self, player: Place, distance: int) -> None:
        settings, reach = self.settings, self.settings.bite_reach * PIXEL
        if self._frames_held:
            self._frames_held -= 1
            return
        # It slows down to bite, so the player can get away.
        step = step_of(settings.wind_up_speed if self.wind_up else settings.chase_speed)
        self.place = self.place.toward(player, min(step, max(0, distance - round(CLOSEST * reach))))
        is_in_reach = self.place.distance_to(player) <= reach
        if self.wind_up == 1:
            self.bites += 1
            self.hits += is_in_reach
            self._frames_held = frames_in(settings.recovery_seconds)
        if self.wind_up:
            self.wind_up -= 1
        elif is_in_reach:
            self.wind_up = frames_in(settings.wind_up_seconds)

    def _wait(self) -> None:
        self._frames_in_range = 0
        self._frames_waited += 1
        if self._frames_waited >= frames_in(self.settings.wait_seconds):
            self.state = State.RETURN
