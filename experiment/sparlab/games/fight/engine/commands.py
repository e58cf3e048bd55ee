"""From keys to the action that they ask for.

Directions are digits of the numeric keypad: 6 forward, 4 back, 8 up, 2 down, 5 neutral. The *trail* is
the recent directions with repeats merged and neutrals left out. It is kept one hexadecimal digit a
direction, newest last, so that the motion down, down-forward, forward reads 0x236. The history holds
it as if the fighter faced right.
"""

import numpy as np

from sparlab.gamekit.kernels import inlined
from sparlab.gamekit.keys import Key
from sparlab.gamekit.records import Record
from sparlab.games.fight.engine.names import Action, State
from sparlab.games.fight.engine.state import TRAIL_LENGTH

HISTORY_FRAMES = 30
NEUTRAL = 5
BUTTONS = Key.A | Key.B | Key.C

MIRRORED = np.array([0, 3, 2, 1, 6, 5, 4, 9, 8, 7], np.uint8)
DIRECTION_OF_KEYS = np.array(
    [
        NEUTRAL + (bool(keys & Key.RIGHT) - bool(keys & Key.LEFT)) + 3 * (bool(keys & Key.UP) - bool(keys & Key.DOWN))
        for keys in range(128)
    ],
    np.uint8,
)


def _by_direction(otherwise: Action, held: dict[int, Action]) -> np.ndarray:
    return np.array([held.get(direction, otherwise) for direction in range(10)], np.uint8)


# Each attack on B directly follows its twin on A.
GROUND_ATTACKS = _by_direction(
    Action.STAND_A, {2: Action.CROUCH_A, 3: Action.CROUCH_FA, 4: Action.THROW_A, 6: Action.STAND_FA}
)
AIR_ATTACKS = _by_direction(Action.AIR_A, {2: Action.AIR_DA, 6: Action.AIR_FA, 8: Action.AIR_UA})
GROUND_MOVEMENT = _by_direction(
    Action.STAND,
    {
        1: Action.CROUCH_GUARD,
        2: Action.CROUCH,
        4: Action.STAND_GUARD,
        6: Action.FORWARD_WALK,
        7: Action.BACK_JUMP,
        8: Action.JUMP,
        9: Action.FOR_JUMP,
    },
)


@inlined
def forget_keys(history: Record) -> None:
    history.keys = 0
    history.direction = NEUTRAL
    history.trail = 0


@inlined
def record_keys(history: Record, keys: int, frame: int) -> int:
    """Add a frame of keys to the history, and return the buttons that have just gone down."""
    pressed: int = keys & ~history.keys & BUTTONS
    direction = DIRECTION_OF_KEYS[keys & 127]
    if direction != NEUTRAL:
        if direction != history.direction:
            history.trail = (history.trail & 0xFFF) << 4 | direction
            history.neutral_gaps = (history.neutral_gaps & 0b111) << 1 | (history.direction == NEUTRAL)
            for run in range(TRAIL_LENGTH - 1, 0, -1):
                history.run_last_frames[run] = history.run_last_frames[run - 1]
        history.run_last_frames[0] = frame
    history.keys = keys
    history.direction = direction
    return pressed


@inlined
def _trail_ends(fighter: Record, motion: int, length: int, frame: int) -> bool:
    as_stored = 0
    for run in range(length):
        direction = motion >> 4 * run & 0xF
        as_stored |= (direction if fighter.faces_right else int(MIRRORED[direction])) << 4 * run
    history = fighter.history
    return bool(
        history.trail & ((1 << 4 * length) - 1) == as_stored
        and frame - history.run_last_frames[length - 1] < HISTORY_FRAMES
    )


@inlined
def _attack_on_a(fighter: Record, holding: int, frame: int) -> int:
    in_air = fighter.state == State.AIR
    if _trail_ends(fighter, 0x236, 3, frame):
        return Action.AIR_D_DF_FA.value if in_air else Action.STAND_D_DF_FA.value
    # Quirk: in the longer form, no neutral may come before the third direction from the end.
    if _trail_ends(fighter, 0x623, 3, frame) or (
        _trail_ends(fighter, 0x6323, 4, frame) and not fighter.history.neutral_gaps & 0b100
    ):
        return Action.AIR_F_D_DFA.value if in_air else Action.STAND_F_D_DFA.value
    if _trail_ends(fighter, 0x214, 3, frame):
        return Action.AIR_D_DB_BA.value if in_air else Action.STAND_D_DB_BA.value
    return int(AIR_ATTACKS[holding] if in_air else GROUND_ATTACKS[holding])


@inlined
def requested_action(fighter: Record, pressed: int, frame: int) -> int:
    """What the keys ask for, once this frame's are in the history."""
    direction = fighter.history.direction
    holding = direction if fighter.faces_right else MIRRORED[direction]
    in_air = fighter.state == State.AIR
    if pressed & Key.C and not in_air:
        return Action.STAND_D_DF_FC.value if _trail_ends(fighter, 0x236, 3, frame) else Action.STAND.value
    if pressed & (Key.A.value | Key.B.value):
        return _attack_on_a(fighter, holding, frame) + (1 if pressed & Key.B else 0)
    if in_air:
        return Action.AIR_GUARD.value if holding == 4 else Action.AIR.value
    if holding == 6 and _trail_ends(fighter, 0x66, 2, frame):
        return Action.DASH.value
    if holding == 4 and _trail_ends(fighter, 0x44, 2, frame):
        return Action.BACK_STEP.value
    return int(GROUND_MOVEMENT[holding])
