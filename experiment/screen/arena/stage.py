"""The scenery, and where the game's coordinates lie on the screen."""

from functools import lru_cache

import numpy as np
from pygame import FRect, Surface

from experiment.fight.names import FLOOR, STAGE_WIDTH
from experiment.screen import theme
from experiment.screen.canvas import Canvas, pair

ZOOM = 1.2
FLOOR_Y = 664
WALL_WIDTH = (theme.WIDTH - STAGE_WIDTH * ZOOM) / 2
DECK_Y = 606
SKY = ((0, (22, 26, 60)), (230, (66, 58, 108)), (410, (166, 108, 132)), (520, (222, 156, 136)))
DECK = ((DECK_Y, (98, 70, 72)), (theme.HEIGHT, (146, 104, 80)))


def to_screen(place: complex) -> complex:
    return complex(WALL_WIDTH, FLOOR_Y) + (place - FLOOR * 1j) * ZOOM


@lru_cache(maxsize=1)
def stage_picture(canvas: Canvas) -> Surface:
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


def paint_gradient(canvas: Canvas, stops: tuple[tuple[int, theme.Colour], ...], top: float, bottom: float) -> None:
    rows = np.arange(round(top * canvas.scale), round(bottom * canvas.scale))
    heights, colours = zip(*stops, strict=True)
    shades = np.column_stack([np.interp(rows / canvas.scale, heights, part) for part in zip(*colours, strict=True)])
    for row, shade in zip(rows.tolist(), shades.round().astype(int).tolist(), strict=True):
        canvas.surface.fill(shade, (0, row, canvas.surface.width, 1))


def _paint_sky(canvas: Canvas) -> None:
    paint_gradient(canvas, SKY, 0, DECK_Y)
    for x, y, brightness in np.random.default_rng(3).random((70, 3)):
        star = complex(x * theme.WIDTH, y * 260)
        canvas.circle(star, 0.6 + 0.7 * brightness, theme.faded(theme.WHITE, 0.7 * brightness * (1 - y)))
    moon = 930 + 268j
    for radius in range(130, 56, -3):
        canvas.circle(moon, radius, (255, 220, 200, 3))
    canvas.circle(moon, 56, (240, 216, 204))
    for centre, width in ((1010 + 306j, 150), (880 + 324j, 110), (330 + 300j, 170), (450 + 322j, 120)):
        canvas.ellipse(centre, complex(width, 7), (176, 128, 156, 110))


def paint_ridge(canvas: Canvas, base: float, height: float, colour: theme.Colour, seed: int) -> None:
    random, xs = np.random.default_rng(seed), np.arange(0, theme.WIDTH + 4, 4)
    octaves = (np.interp(xs, np.linspace(0, theme.WIDTH, n), random.random(n)) * 7 / n for n in (7, 18, 53, 140))
    canvas.polygon(
        [*(xs + 1j * (base - height * (sum(octaves) - 0.4))), theme.WIDTH + DECK_Y * 1j, DECK_Y * 1j], colour
    )


def _paint_pagoda(canvas: Canvas, foot: complex, colour: theme.Colour) -> None:
    for storey in range(4):
        eaves, half = foot - (52 + 34 * storey) * 1j, 54 - 7 * storey
        canvas.box(FRect(eaves.real - half * 0.52, eaves.imag - 2, half * 1.04, 70), colour)
        roof = [half - 8j, half - 8j, half * 0.8 + 3j, -half * 0.8 + 3j, -half - 8j, -half - 8j, -half * 0.45 - 6j]
        canvas.blob(eaves + np.array([*roof, -24j, -24j, half * 0.45 - 6j]), colour)
    canvas.line([foot - 170j, foot - 204j], colour, 3)
    for storey in range(4):
        canvas.box(FRect(foot.real - 4, foot.imag - 46 - 34 * storey, 8, 10), (214, 160, 140))


def paint_pine(canvas: Canvas, foot: complex, height: float, colour: theme.Colour) -> None:
    for tier in range(4):
        top, half = foot - 1j * height * (1.2 - 0.22 * tier), height * (0.13 + 0.05 * tier)
        canvas.polygon([top, top + half + 0.42j * height, top - half + 0.42j * height], colour)


def _paint_terrace(canvas: Canvas) -> None:
    railing = (80, 66, 104)
    for top in (DECK_Y - 54, DECK_Y - 26):
        canvas.box(FRect(0, top, theme.WIDTH, 6), railing)
    for x in range(80, theme.WIDTH, 112):
        canvas.box(FRect(x - 5, DECK_Y - 64, 10, 68), railing, radius=2)
    paint_gradient(canvas, DECK, DECK_Y, theme.HEIGHT)
    for board in range(-12, 13):
        far, near = (complex(theme.WIDTH / 2 + board * gap, y) for gap, y in ((58, DECK_Y), (84, theme.HEIGHT)))
        canvas.line([far, near], (60, 40, 48, 90), 1.3)
    canvas.box(FRect(0, DECK_Y - 2, theme.WIDTH, 5), (70, 54, 78))


def _paint_pillar(canvas: Canvas, face: float, outward: int) -> None:
    def band(start: float, end: float, top: float, bottom: float, colour: theme.Colour) -> None:
        area = FRect(face + outward * start, top, outward * (end - start), bottom - top)
        area.normalize()
        canvas.box(area, colour)

    band(0, WALL_WIDTH, 0, FLOOR_Y, (66, 34, 46))
    band(0, 12, 0, FLOOR_Y, (104, 52, 56))
    band(44, WALL_WIDTH, 0, FLOOR_Y, (50, 28, 42))
    for top in (150, 596):
        band(0, WALL_WIDTH, top, top + 9, (140, 104, 70))
    band(-4, WALL_WIDTH, FLOOR_Y - 22, FLOOR_Y + 12, (52, 46, 62))
    lantern = complex(face + outward * 30, 268)
    canvas.line([lantern - 108j, lantern], (30, 22, 32), 2)
    paint_lantern(canvas, lantern)


def paint_lantern(canvas: Canvas, centre: complex, size: float = 1) -> None:
    for radius in range(70, 22, -3):
        canvas.circle(centre, radius * size, (255, 190, 110, 4))
    canvas.box(FRect(0, 0, 20 * size, 62 * size).move_to(center=pair(centre)), (30, 22, 32), radius=2)
    canvas.ellipse(centre, (20 + 27j) * size, (244, 186, 116))
    canvas.ellipse(centre, (10 + 26j) * size, (255, 222, 160), (214, 146, 90), 1)
