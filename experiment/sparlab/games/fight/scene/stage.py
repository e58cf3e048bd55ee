"""The scenery, and where the game's coordinates lie on the screen."""

from functools import lru_cache

import numpy as np

from sparlab.gamekit import theme
from sparlab.gamekit.art.scenery import RIDGE_FOOT, paint_lantern, paint_pine, paint_ridge
from sparlab.gamekit.canvas import Canvas, Picture
from sparlab.gamekit.geometry import Rect
from sparlab.games.fight.engine.names import FLOOR, STAGE_WIDTH

ZOOM = 1.2
FLOOR_Y = 664
WALL_WIDTH = (theme.WIDTH - STAGE_WIDTH * ZOOM) / 2
DECK_Y = RIDGE_FOOT
SKY = ((0, (22, 26, 60)), (230, (66, 58, 108)), (410, (166, 108, 132)), (520, (222, 156, 136)))
DECK = ((DECK_Y, (98, 70, 72)), (theme.HEIGHT, (146, 104, 80)))


def to_screen(place: complex) -> complex:
    return complex(WALL_WIDTH, FLOOR_Y) + (place - FLOOR * 1j) * ZOOM


@lru_cache(maxsize=1)
def stage_picture(canvas: Canvas) -> Picture:
    """A terrace at dusk, hazy so that the fighters stand out. The pillars are where the walls are."""
    canvas.clear(theme.BACKGROUND)
    _paint_sky(canvas)
    paint_ridge(canvas, 462, 92, (142, 106, 140), seed=11)
    paint_ridge(canvas, 500, 58, (122, 96, 134), seed=4)
    _paint_pagoda(canvas, 268 + 520j, (100, 84, 126))
    paint_ridge(canvas, 540, 30, (100, 84, 126), seed=8)
    for x, height in ((150, 60), (182, 44), (388, 40), (1010, 48), (1046, 70), (1086, 54), (1130, 40)):
        paint_pine(canvas, complex(x, 548), height, (100, 84, 126))
    _paint_terrace(canvas)
    _paint_pillar(canvas, WALL_WIDTH, outward=-1)
    _paint_pillar(canvas, theme.WIDTH - WALL_WIDTH, outward=1)
    return canvas.snapshot()


def _paint_sky(canvas: Canvas) -> None:
    canvas.gradient(SKY, 0, DECK_Y)
    for x, y, brightness in np.random.default_rng(3).random((70, 3)):
        star = complex(x * theme.WIDTH, y * 260)
        canvas.circle(star, 0.6 + 0.7 * brightness, theme.faded(theme.WHITE, 0.7 * brightness * (1 - y)))
    moon = 930 + 268j
    for radius in range(130, 56, -3):
        canvas.circle(moon, radius, (255, 220, 200, 3))
    canvas.circle(moon, 56, (240, 216, 204))
    for centre, width in ((1010 + 306j, 150), (880 + 324j, 110), (330 + 300j, 170), (450 + 322j, 120)):
        canvas.ellipse(centre, complex(width, 7), (176, 128, 156, 110))


def _paint_pagoda(canvas: Canvas, foot: complex, colour: theme.Colour) -> None:
    for storey in range(4):
        eaves, half = foot - (52 + 34 * storey) * 1j, 54 - 7 * storey
        canvas.box(Rect(eaves.real - half * 0.52, eaves.imag - 2, half * 1.04, 70), colour)
        roof = [half - 8j, half - 8j, half * 0.8 + 3j, -half * 0.8 + 3j, -half - 8j, -half - 8j, -half * 0.45 - 6j]
        canvas.blob(eaves + np.array([*roof, -24j, -24j, half * 0.45 - 6j]), colour)
    canvas.line([foot - 170j, foot - 204j], colour, 3)
    for storey in range(4):
        canvas.box(Rect(foot.real - 4, foot.imag - 46 - 34 * storey, 8, 10), (214, 160, 140))


def _paint_terrace(canvas: Canvas) -> None:
    railing = (80, 66, 104)
    for top in (DECK_Y - 54, DECK_Y - 26):
        canvas.box(Rect(0, top, theme.WIDTH, 6), railing)
    for x in range(80, theme.WIDTH, 112):
        canvas.box(Rect(x - 5, DECK_Y - 64, 10, 68), railing, radius=2)
    canvas.gradient(DECK, DECK_Y, theme.HEIGHT)
    for board in range(-12, 13):
        far, near = (complex(theme.WIDTH / 2 + board * gap, y) for gap, y in ((58, DECK_Y), (84, theme.HEIGHT)))
        canvas.line([far, near], (60, 40, 48, 90), 1.3)
    canvas.box(Rect(0, DECK_Y - 2, theme.WIDTH, 5), (70, 54, 78))


def _paint_pillar(canvas: Canvas, face: float, outward: int) -> None:
    def band(start: float, end: float, top: float, bottom: float, colour: theme.Colour) -> None:
        canvas.box(Rect(face + min(outward * start, outward * end), top, end - start, bottom - top), colour)

    band(0, WALL_WIDTH, 0, FLOOR_Y, (66, 34, 46))
    band(0, 12, 0, FLOOR_Y, (104, 52, 56))
    band(44, WALL_WIDTH, 0, FLOOR_Y, (50, 28, 42))
    for top in (150, 596):
        band(0, WALL_WIDTH, top, top + 9, (140, 104, 70))
    band(-4, WALL_WIDTH, FLOOR_Y - 22, FLOOR_Y + 12, (52, 46, 62))
    lantern = complex(face + outward * 30, 268)
    canvas.line([lantern - 108j, lantern], (30, 22, 32), 2)
    paint_lantern(canvas, lantern)
