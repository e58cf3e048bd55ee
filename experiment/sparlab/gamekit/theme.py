"""Sizes and colours. Places are given on a screen of 1280 x 720, whatever the window's pixels."""

from functools import lru_cache

WIDTH, HEIGHT = 1280, 720
MARGIN = 120
BODY_WIDTH = WIDTH - 2 * MARGIN
# The participant's side of the screen, and the opponent's.
LEFT, RIGHT = 0, 1

# Red, green, blue and, if there is a fourth number, opacity; each from 0 to 255.
Colour = tuple[int, ...]

BACKGROUND = (19, 24, 36)
PANEL = (31, 39, 56)
RAISED = (47, 58, 81)
OUTLINE = (11, 13, 21)
TEXT = (238, 242, 248)
SOFT_TEXT = (160, 173, 196)
ACCENT = (255, 205, 84)
ALERT = (255, 133, 118)
ENERGY = (120, 224, 200)
WHITE = (255, 255, 255)
SHADOW = (24, 14, 30, 105)

# Blue and orange stay apart with every common kind of colour blindness.
SIDE_COLOURS = ((66, 146, 244), (246, 128, 40))


@lru_cache(maxsize=1024)
def mix(first: Colour, second: Colour, share: float) -> Colour:
    return tuple(round(one + (other - one) * share) for one, other in zip(first, second, strict=True))


def faded(colour: Colour, opacity: float) -> Colour:
    return (*colour[:3], round(255 * min(1.0, max(0.0, opacity))))
