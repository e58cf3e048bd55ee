"""Parts of a landscape at dusk."""

import numpy as np

from sparlab.gamekit import theme
from sparlab.gamekit.canvas import Canvas
from sparlab.gamekit.geometry import Rect, pair

RIDGE_FOOT = 606


def paint_ridge(canvas: Canvas, base: float, height: float, colour: theme.Colour, seed: int) -> None:
    random, xs = np.random.default_rng(seed), np.arange(0, theme.WIDTH + 4, 4)
    octaves = (np.interp(xs, np.linspace(0, theme.WIDTH, n), random.random(n)) * 7 / n for n in (7, 18, 53, 140))
    crest = xs + 1j * (base - height * (sum(octaves) - 0.4))
    canvas.polygon([*crest, theme.WIDTH + RIDGE_FOOT * 1j, RIDGE_FOOT * 1j], colour)


def paint_pine(canvas: Canvas, foot: complex, height: float, colour: theme.Colour) -> None:
    for tier in range(4):
        top, half = foot - 1j * height * (1.2 - 0.22 * tier), height * (0.13 + 0.05 * tier)
        canvas.polygon([top, top + half + 0.42j * height, top - half + 0.42j * height], colour)


def paint_lantern(canvas: Canvas, centre: complex, size: float = 1) -> None:
    for radius in range(70, 22, -3):
        canvas.circle(centre, radius * size, (255, 190, 110, 4))
    canvas.box(Rect(0, 0, 20 * size, 62 * size).move_to(center=pair(centre)), (30, 22, 32), radius=2)
    canvas.ellipse(centre, (20 + 27j) * size, (244, 186, 116))
    canvas.ellipse(centre, (10 + 26j) * size, (255, 222, 160), (214, 146, 90), 1)
