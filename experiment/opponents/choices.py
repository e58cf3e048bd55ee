"""The actions that a search considers for a fighter."""

import numpy as np

from experiment.compiled import Record, inlined, record
from experiment.fight import Action, State

_ATTACKS = [Action.THROW_A, Action.THROW_B, *(action for action in Action if action >= Action.STAND_A)]

GROUND_CHOICES = np.array(
    [
        *(attack for attack in _ATTACKS if not attack.name.startswith("AIR")),
        Action.STAND_GUARD,
        Action.CROUCH_GUARD,
        Action.FORWARD_WALK,
        Action.DASH,
        Action.BACK_STEP,
        Action.JUMP,
        Action.FOR_JUMP,
        Action.BACK_JUMP,
    ],
    np.uint8,
)
AIR_CHOICES = np.array([*(attack for attack in _ATTACKS if attack.name.startswith("AIR")), Action.AIR_GUARD], np.uint8)
MAX_CHOICES = max(len(GROUND_CHOICES), len(AIR_CHOICES))

CHOICES = record(count=np.int32, actions=(np.uint8, MAX_CHOICES))


@inlined
def list_choices(choices: Record, fight: Record, side: int) -> None:
    fighter, character = fight.fighters[side], fight.characters[side]
    choices.count = 0
    for action in AIR_CHOICES if fighter.state == State.AIR else GROUND_CHOICES:
        if fighter.energy >= -character.moves[action].start_energy:
            choices.actions[choices.count] = action
            choices.count += 1
    if choices.count == 0:
        choices.actions[0] = Action.STAND.value
        choices.count = 1
