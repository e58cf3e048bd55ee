"""What every game takes in: a mask of keys, sixty times a second."""

from enum import IntEnum

FRAMES_PER_SECOND = 60


class Key(IntEnum):
    """The bits of a key mask. Directions are those of the screen."""

    A = 1
    B = 2
    C = 4
    UP = 8
    RIGHT = 16
    DOWN = 32
    LEFT = 64


ALL_KEYS = sum(Key)


def frames_in(seconds: float) -> int:
    return round(seconds * FRAMES_PER_SECOND)
