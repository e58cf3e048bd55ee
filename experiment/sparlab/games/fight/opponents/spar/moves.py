"""Spar's choices, and their keys. Unlike the other searchers, it can wait, and it holds a walk, dash or guard."""

import numpy as np

from sparlab.gamekit.kernels import inlined, kernel
from sparlab.games.fight.engine.names import JUMPS, Action
from sparlab.games.fight.opponents.choices import AIR_CHOICES, ATTACKS, GROUND_CHOICES, is_among
from sparlab.games.fight.opponents.keystrokes import COMMAND_KEYS, COMMAND_LENGTHS

# The keys for these give some other action.
_MISNAMED = (Action.AIR_FA, Action.AIR_FB, Action.AIR_GUARD)
GROUND_MOVES = np.array([*GROUND_CHOICES, Action.STAND], np.uint8)
AIR_MOVES = np.array([*(action for action in AIR_CHOICES if action not in _MISNAMED), Action.AIR], np.uint8)

STILL = is_among(Action.STAND, Action.STAND_GUARD, Action.CROUCH_GUARD)
HELD = STILL | is_among(Action.AIR, Action.FORWARD_WALK, Action.DASH)
ATTACKING = is_among(*ATTACKS)
EVASIVE = is_among(*JUMPS, Action.BACK_STEP)


@inlined
def frames_of(action: int, hold_frames: int) -> int:
    return max(int(COMMAND_LENGTHS[action]), hold_frames if HELD[action] else 0)


@inlined
def keys_at(action: int, step: int, faces_right: int, goes_on: bool) -> int:
    """A held action keeps the last keys of its command, and needs no others if it `goes_on` from before."""
    last = COMMAND_LENGTHS[action] - 1
    return int(COMMAND_KEYS[action, faces_right, last if goes_on and HELD[action] else min(step, last)])


@kernel
def keys_of(action: int, hold_frames: int, faces_right: int, goes_on: bool) -> list[int]:
    return [keys_at(action, step, faces_right, goes_on) for step in range(frames_of(action, hold_frames))]
