"""The parts of a display above a round: life bars, portraits and the clock."""

import math

import numpy as np

from sparlab.gamekit import theme
from sparlab.gamekit.art.figure import Painter
from sparlab.gamekit.canvas import Canvas
from sparlab.gamekit.geometry import Rect
from sparlab.gamekit.keys import FRAMES_PER_SECOND
from sparlab.gamekit.texts import minutes_and_seconds

# Across, these are distances from the side's own edge of the screen.
PORTRAIT = 66 + 58j
LIFE_BAR = Rect(112, 38, 456, 26)
NAME = complex(LIFE_BAR.left + 4, 21)
SLANT = 0.35
FRAME = (14, 14, 28)
EMPTY = (44, 42, 68)
TRAIL = (255, 240, 214)
TRAIL_WAITS_FRAMES = 30
TRAIL_SHARE_PER_FRAME = 0.006
LAST_SECONDS = 10
MIDDLE = theme.WIDTH / 2


def mirrored(side: int, place: complex) -> complex:
    return place if side == theme.LEFT else theme.WIDTH - place.conjugate()


def draw_bar(canvas: Canvas, side: int, bar: Rect, start: float, end: float, colour: theme.Colour) -> None:
    """The part of a slanted bar between two shares of its length."""
    if end > start:
        corners = [(start, bar.top), (end, bar.top), (end, bar.bottom), (start, bar.bottom)]
        slanted = (complex(bar.left + share * bar.width + SLANT * (bar.centery - y), y) for share, y in corners)
        canvas.polygon([mirrored(side, corner) for corner in slanted], colour)


def draw_empty_bar(canvas: Canvas, side: int, bar: Rect) -> None:
    draw_bar(canvas, side, bar.inflate(7, 6), 0, 1, FRAME)
    draw_bar(canvas, side, bar, 0, 1, EMPTY)


def write(canvas: Canvas, side: int, text: str, size: int, colour: theme.Colour, at: complex, *, inward: bool) -> None:
    place, anchor = mirrored(side, at), "midleft" if (side == theme.LEFT) == inward else "midright"
    canvas.write(text, size, colour, bold=True, shadow=True, within=380, **{anchor: (place.real, place.imag)})


def draw_medallion(canvas: Canvas, side: int) -> None:
    centre, colour = mirrored(side, PORTRAIT), theme.SIDE_COLOURS[side]
    canvas.circle(centre, 38, theme.mix(colour, FRAME, 0.45), FRAME, 8)
    canvas.circle(centre, 37, None, colour, 2.5)


def draw_portrait(canvas: Canvas, side: int) -> None:
    draw_medallion(canvas, side)
    Painter(canvas, side, lambda shape: mirrored(side, PORTRAIT + 4j + 1.25 * shape.conjugate())).head(0, 1)


def draw_plaque(canvas: Canvas, round_name: str) -> None:
    plaque = MIDDLE + np.array([-62 + 14j, 62 + 14j, 44 + 78j, -44 + 78j])
    canvas.polygon(plaque, FRAME, theme.mix(FRAME, theme.ACCENT, 0.6))
    canvas.write(round_name, 16, theme.ACCENT, bold=True, shadow=True, within=150, center=(MIDDLE, 93))


def draw_clock(canvas: Canvas, frames_left: int, *, in_minutes: bool) -> None:
    seconds = math.ceil(frames_left / FRAMES_PER_SECOND)
    clock = minutes_and_seconds(frames_left) if in_minutes else str(seconds)
    colour = theme.ALERT if seconds <= LAST_SECONDS else theme.TEXT
    canvas.write(clock, 42, colour, bold=True, within=84, center=(MIDDLE, 45))


class LifeBar:
    """The life that was just lost stays on it for a moment."""

    def __init__(self, side: int, life: int, full: int) -> None:
        self._side, self._life, self._full = side, life, full
        self._trail, self._trail_waits = life / full, 0

    def follow(self, life: int) -> None:
        self._trail_waits -= 1
        if self._trail_waits < 0 and life == self._life:
            self._trail = max(life / self._full, self._trail - TRAIL_SHARE_PER_FRAME)
        self._life = life

    def hold_trail(self) -> None:
        self._trail_waits = TRAIL_WAITS_FRAMES

    def draw(self, canvas: Canvas) -> None:
        side, share, colour = self._side, self._life / self._full, theme.SIDE_COLOURS[self._side]
        draw_bar(canvas, side, LIFE_BAR, share, self._trail, TRAIL)
        draw_bar(canvas, side, LIFE_BAR, 0, share, colour)
        gloss = Rect(LIFE_BAR.left + 3, LIFE_BAR.top, LIFE_BAR.width, 8)
        draw_bar(canvas, side, gloss, 0, share, theme.mix(colour, theme.WHITE, 0.3))
        write(canvas, side, str(self._life), 18, theme.TEXT, complex(LIFE_BAR.right - 4, NAME.imag), inward=False)
