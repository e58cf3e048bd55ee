"""The keys that a computer player presses when it names an action."""

import numpy as np

from sparlab.gamekit.keys import Key
from sparlab.games.fight.engine.names import Action

LONGEST_COMMAND = 3

# Keypad directions, one a frame; a button goes down with the last. Any other action is one neutral frame.
_MOVEMENT = {
    "FORWARD_WALK": "6",
    "DASH": "656",
    "BACK_STEP": "454",
    "CROUCH": "2",
    "JUMP": "8",
    "FOR_JUMP": "9",
    "BACK_JUMP": "7",
    "STAND_GUARD": "4",
    "CROUCH_GUARD": "1",
    "AIR_GUARD": "7",  # quirk: never guards
}
_ATTACKS = {
    "STAND_": "5",
    "AIR_": "5",
    "CROUCH_": "2",
    "AIR_D": "2",
    "THROW_": "4",
    "STAND_F": "6",
    "CROUCH_F": "3",
    "AIR_U": "8",
    "AIR_F": "9",  # quirk: gives the plain air attack
    "STAND_D_DF_F": "236",
    "AIR_D_DF_F": "236",
    "STAND_F_D_DF": "623",
    "AIR_F_D_DF": "623",
    "STAND_D_DB_B": "214",
    "AIR_D_DB_B": "214",
}


def direction_keys(direction: int, faces_right: bool) -> int:
    """The key mask of a keypad direction, in which 6 is forward."""
    row, column = divmod(direction - 1, 3)
    back, forward = (Key.LEFT, Key.RIGHT) if faces_right else (Key.RIGHT, Key.LEFT)
    return (Key.DOWN, 0, Key.UP)[row] | (back, 0, forward)[column]


def _command(action: Action, faces_right: bool) -> list[int]:
    stem, button = action.name[:-1], action.name[-1]
    is_attack = stem in _ATTACKS and button in "ABC"
    directions = _ATTACKS[stem] if is_attack else _MOVEMENT.get(action.name, "5")
    keys = [direction_keys(int(direction), faces_right) for direction in directions]
    if is_attack:
        keys[-1] |= Key[button]
    return keys


COMMAND_LENGTHS = np.array([len(_command(action, True)) for action in Action], np.uint8)
# By action, facing (0 left, 1 right) and frame.
COMMAND_KEYS = np.array(
    [[[*_command(action, right), 0, 0][:LONGEST_COMMAND] for right in (False, True)] for action in Action],
    np.uint8,
)


def keys_for(action: int, faces_right: bool) -> list[int]:
    """One key mask a frame."""
    keys: list[int] = COMMAND_KEYS[action, int(faces_right), : COMMAND_LENGTHS[action]].tolist()
    return keys
