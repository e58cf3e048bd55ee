"""The meadow, and where the field's places lie on the screen."""

from functools import lru_cache

import numpy as np

from sparlab.gamekit import theme
from sparlab.gamekit.art import scenery
from sparlab.gamekit.canvas import Canvas, Picture
from sparlab.gamekit.theme import SHADOW
from sparlab.games.field.engine.ground import GOAL_X, HEIGHT, PIXEL, START, Place

CORNER = 60 + 192j
HORIZON = 158
SKY = ((0, (22, 26, 60)), (70, (66, 58, 108)), (120, (166, 108, 132)), (HORIZON, (222, 156, 136)))
GRASS = ((HORIZON, (62, 78, 96)), (300, (60, 92, 90)), (theme.HEIGHT, (58, 100, 84)))
EARTH = (146, 116, 92)
STONE, MOSSY = (132, 126, 140), (84, 92, 100)
FLAGSTONE = np.array([-1 - 1j, -1j, 1 - 1j, 1, 1 + 1j, 1j, -1 + 1j, -1])
TUFT = np.array([-6, -7 - 8j, -2 - 3j, -11j, 2 - 3j, 8 - 8j, 6])
CHEVRON = np.array([-9 - 13j, 1 - 13j, 11, 1 + 13j, -9 + 13j, 1])


def to_screen(place: Place) -> complex:
    return CORNER + complex(*place) / PIXEL


@lru_cache(maxsize=1)
def meadow_picture(canvas: Canvas) -> Picture:
    """Below the fighters' terrace, on the same evening. The lanterns are where the crossing ends."""
    canvas.clear(theme.BACKGROUND)
    canvas.gradient(SKY, 0, HORIZON)
    scenery.paint_ridge(canvas, 140, 34, (142, 106, 140), seed=11)
    scenery.paint_ridge(canvas, 152, 20, (100, 84, 126), seed=8)
    canvas.gradient(GRASS, HORIZON, theme.HEIGHT)
    random = np.random.default_rng(5)
    for x, height in zip(random.uniform(0, theme.WIDTH, 46), random.uniform(20, 42, 46), strict=True):
        scenery.paint_pine(canvas, complex(x, HORIZON + 3), height, (54, 62, 90))
    _paint_path(canvas, random)
    _paint_plants(canvas, random)
    start, goal = to_screen(START), to_screen(Place(GOAL_X, 0)).real
    _paint_paving(canvas, random, start.real + 36, outward=-1)
    _paint_paving(canvas, random, goal, outward=1)
    for x in (goal - 78, goal - 52, goal - 26):
        canvas.polygon(complex(x, start.imag) + CHEVRON, theme.faded(theme.ACCENT, 0.55))
    for y in np.linspace(0, HEIGHT / PIXEL, 4):
        _paint_lantern(canvas, complex(theme.WIDTH - 42, CORNER.imag + y + 6))
    return canvas.snapshot()


def paint_den(canvas: Canvas, home: Place, radius: float) -> None:
    """Trodden grass, where a monster loiters."""
    for share in (1, 0.8, 0.55):
        canvas.ellipse(to_screen(home), complex(radius + 26, 0.8 * radius + 14) * share, theme.faded(EARTH, 0.08))


def _paint_path(canvas: Canvas, random: np.random.Generator) -> None:
    xs, middle = np.arange(-40, theme.WIDTH + 80, 40), to_screen(START).imag
    for half_width in (40, 30):
        upper, lower = (xs + 1j * (middle + side * half_width + random.normal(0, 4, len(xs))) for side in (-1, 1))
        canvas.blob(np.concatenate([upper, lower[::-1]]), theme.faded(EARTH, 0.26))


def _paint_plants(canvas: Canvas, random: np.random.Generator) -> None:
    for x, y, kind in random.random((230, 3)):
        foot = complex(x * theme.WIDTH, HORIZON + 16 + y * (theme.HEIGHT - HORIZON))
        if abs(foot.imag - to_screen(START).imag) < 44:
            canvas.ellipse(foot, (3 + 2j) * (0.6 + kind), theme.faded(STONE, 0.8))
        elif kind < 0.14:
            canvas.circle(foot, 2, (226, 190, 200, 170))
        else:
            canvas.polygon(foot + TUFT * (0.6 + 0.5 * y), (40, 70, 72, 150) if kind < 0.6 else (96, 136, 106, 120))


def _paint_paving(canvas: Canvas, random: np.random.Generator, edge: float, outward: int) -> None:
    for y in range(HORIZON + 20, theme.HEIGHT + 14, 27):
        across = 0.0
        while across < 150:
            half = random.uniform(15, 27)
            centre = complex(edge + outward * (across + half), y + random.uniform(-2, 2))
            stone = centre + half * FLAGSTONE.real + 11j * FLAGSTONE.imag + random.normal(0, 1.3, (8, 2)) @ [1, 1j]
            canvas.blob(stone + 2.5j, theme.faded(theme.OUTLINE, 0.3))
            canvas.blob(stone, theme.mix(STONE, MOSSY, round(random.uniform(0.1, 0.7), 1)))
            across += 2 * half + 4


def _paint_lantern(canvas: Canvas, foot: complex) -> None:
    canvas.ellipse(foot, 14 + 4j, SHADOW)
    canvas.line([foot, foot - 40j], (30, 22, 32), 4)
    scenery.paint_lantern(canvas, foot - 52j, 0.6)
