"""What a researcher's code is given, as plain Python values. docs/own-opponents.md describes it for them."""

import operator
from collections.abc import Iterable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from sparlab.errors import suggest
from sparlab.gamekit.records import Record, boxed, new_record
from sparlab.games.fight.engine.names import ACTIONS, Action, State
from sparlab.games.fight.engine.player import SNAPSHOT_DELAY_FRAMES
from sparlab.games.fight.engine.round import Setup
from sparlab.games.fight.engine.state import FIGHT
from sparlab.games.fight.opponents.choices import CHOICES
from sparlab.games.fight.opponents.playout import LOOKAHEAD, roll_forward
from sparlab.games.fight.opponents.settings import MAX_PLAN_ACTIONS
from sparlab.games.fight.opponents.situation import SITUATION, describe_into, list_choices_into, play_plans

MAX_SIMULATED_FRAMES = 1_000_000

# An action, its name, or several of them.
Plan = Action | str | Iterable[Action | str]


class Fighter(NamedTuple):
    """The fields of STATUS."""

    hp: int
    energy: int
    x: int
    height: int
    speed_x: int
    speed_y: int
    state: State
    action: Action
    timer: int
    has_control: bool
    faces_right: bool
    combo: int
    attacks: int
    contacts: int


class Projectile(NamedTuple):
    is_own: bool
    x: int
    speed_x: int
    action: Action


def _fighter(values: tuple[Any, ...]) -> Fighter:
    fighter = Fighter(*values)
    return fighter._replace(state=State(fighter.state), action=ACTIONS[fighter.action])


def as_action(action: object) -> Action:
    if isinstance(action, Action):
        return action
    if isinstance(action, str) and action.upper() in Action.__members__:
        return Action[action.upper()]
    raise ValueError(f"{action!r:.100} is no action. {suggest(str(action)[:100], Action.__members__)}")


class Moment:
    """A SITUATION."""

    def __init__(self, situation: Record) -> None:
        own, other, self.distance, self.frame, self.frames_left, self.max_hp = situation.item()
        self.own, self.other = _fighter(own), _fighter(other)


class Simulator:
    """For one side of one round."""

    def __init__(self, setup: Setup, side: int) -> None:
        self.side, self._max_hp = side, setup.max_hp
        self._blank = boxed(setup.new_fight()).view(np.uint8)
        self._choices = new_record(CHOICES)
        self._situation, self._lookahead = new_record(SITUATION), new_record(LOOKAHEAD)
        self._lookahead["fight"] = setup.new_fight()
        self._plans = self._lookahead["plans"]

    def describe(self, fights: np.ndarray) -> Record:
        describe_into(boxed(self._situation), fights, self.side, self._max_hp)
        return self._situation

    def choices(self, fights: np.ndarray) -> list[Action]:
        list_choices_into(boxed(self._choices), fights, self.side)
        return [ACTIONS[one] for one in self._choices["actions"][: self._choices["count"]].tolist()]

    def carry_on(self, fights: np.ndarray, frames: int) -> np.ndarray:
        ends = self._new_fights()
        roll_forward(fights, ends, frames)
        return ends

    def play(self, fights: np.ndarray, own: Plan, other: Plan, frames: int) -> np.ndarray:
        if not 0 <= operator.index(frames) <= MAX_SIMULATED_FRAMES:
            raise ValueError(f"frames is {frames}. Simulate from 0 to {MAX_SIMULATED_FRAMES:,}.")
        for side, plan in ((self.side, own), (1 - self.side, other)):
            actions = [as_action(one) for one in ([plan] if isinstance(plan, int | str) else plan)]
            if len(actions) > MAX_PLAN_ACTIONS:
                raise ValueError(f"A plan has up to {MAX_PLAN_ACTIONS} actions. Simulate again from where it ends.")
            self._plans["actions"][side, : len(actions)] = actions
            self._plans["length"][side] = len(actions)
        ends = self._new_fights()
        play_plans(fights, boxed(self._lookahead), int(frames), ends)
        return ends

    def _new_fights(self) -> np.ndarray:
        # As bytes, since NumPy copies records field by field.
        return self._blank.copy().view(FIGHT)


class Position(Moment):
    """A moment that can be played on from."""

    def __init__(self, simulator: Simulator, fights: np.ndarray) -> None:
        super().__init__(simulator.describe(fights))
        self._simulator, self._fights = simulator, fights

    @cached_property
    def choices(self) -> list[Action]:
        return self._simulator.choices(self._fights)

    @cached_property
    def projectiles(self) -> list[Projectile]:
        fight = self._fights[0]
        return [
            Projectile(owner == self._simulator.side, int((box[0] + box[1]) / 2), speed_x, ACTIONS[action])
            for box, speed_x, _, _, owner, action in fight["projectiles"][: fight["projectile_count"]].tolist()
        ]

    def simulate(self, own: Plan = (), other: Plan = (), frames: int = 60) -> "Position":
        return Position(self._simulator, self._simulator.play(self._fights, own, other, frames))


class View(Position):
    """The delayed snapshot, and the two things that are known without delay."""

    def __init__(self, simulator: Simulator, snapshot: Record, round_number: int, *, can_act: bool) -> None:
        super().__init__(simulator, simulator.carry_on(boxed(snapshot), 0))
        self.round, self.can_act = round_number, can_act

    @cached_property
    def now(self) -> Position:
        """A guess at the present, the same as the search's."""
        return Position(self._simulator, self._simulator.carry_on(self._fights, SNAPSHOT_DELAY_FRAMES))
