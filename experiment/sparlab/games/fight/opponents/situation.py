"""A fight as a researcher's own opponent is shown it, from its own side."""

import numpy as np

from sparlab.gamekit.kernels import inlined, kernel
from sparlab.gamekit.records import Record, record
from sparlab.games.fight.engine.bodies import centre, copy_fight, distance_between
from sparlab.games.fight.engine.names import FLOOR
from sparlab.games.fight.opponents.choices import list_choices
from sparlab.games.fight.opponents.playout import play_out

# All as wide as Python's, so that sums in a compiled function do not wrap round.
STATUS = record(
    hp=np.int64,
    energy=np.int64,
    x=np.int64,
    height=np.int64,
    speed_x=np.int64,
    speed_y=np.int64,
    state=np.int64,
    action=np.int64,
    timer=np.int64,
    has_control=np.bool_,
    faces_right=np.bool_,
    combo=np.int64,
    attacks=np.int64,
    contacts=np.int64,
)
SITUATION = record(own=STATUS, other=STATUS, distance=np.int64, frame=np.int64, frames_left=np.int64, max_hp=np.int64)
OUTCOME = record(before=SITUATION, after=SITUATION)


@inlined
def _describe_fighter(status: Record, fighter: Record) -> None:
    status.hp = max(0, fighter.hp)
    status.energy = fighter.energy
    status.x = centre(fighter)
    status.height = FLOOR - fighter.y - fighter.body.bottom
    status.speed_x = fighter.speed_x
    status.speed_y = fighter.speed_y
    status.state = fighter.state
    status.action = fighter.action
    status.timer = fighter.timer
    status.has_control = fighter.control
    status.faces_right = fighter.faces_right
    status.combo = fighter.combo
    status.attacks = fighter.attacks
    status.contacts = fighter.attacks_connected


@inlined
def describe(situation: Record, fight: Record, side: int, max_hp: int) -> None:
    _describe_fighter(situation.own, fight.fighters[side])
    _describe_fighter(situation.other, fight.fighters[1 - side])
    situation.distance = distance_between(fight)
    situation.frame = fight.frame
    situation.frames_left = fight.frame_limit - fight.frame
    situation.max_hp = max_hp


@kernel
def describe_into(situations: np.ndarray, fights: np.ndarray, side: int, max_hp: int) -> None:
    describe(situations[0], fights[0], side, max_hp)


@kernel
def list_choices_into(choices: np.ndarray, fights: np.ndarray, side: int) -> None:
    list_choices(choices[0], fights[0], side)


@kernel
def play_plans(starts: np.ndarray, lookaheads: np.ndarray, frames: int, ends: np.ndarray) -> None:
    lookahead = lookaheads[0]
    copy_fight(starts[0], lookahead.fight)
    play_out(lookahead, frames, True)
    copy_fight(lookahead.fight, ends[0])
