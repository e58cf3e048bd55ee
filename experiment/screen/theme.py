"""Sizes and colours. Everything is drawn at one size, and scaled to the window."""

WIDTH, HEIGHT = 1280, 720
MARGIN = 120

Colour = tuple[int, int, int]

BACKGROUND = (19, 24, 36)
PANEL = (31, 39, 56)
RAISED = (47, 58, 81)
OUTLINE = (11, 13, 21)
TEXT = (238, 242, 248)
SOFT_TEXT = (160, 173, 196)
ACCENT = (255, 205, 84)
ALERT = (255, 133, 118)

# Blue and orange stay apart with every common kind of colour blindness.
SIDE_COLOURS = ((74, 154, 245), (240, 126, 48))


def mix(first: Colour, second: Colour, share: float) -> Colour:
    red, green, blue = (round(one + (other - one) * share) for one, other in zip(first, second, strict=True))
    return red, green, blue
