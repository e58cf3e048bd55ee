"""Large words on a band across the screen."""

from sparlab.gamekit import theme
from sparlab.gamekit.canvas import Canvas
from sparlab.gamekit.geometry import Rect


def draw_banner(canvas: Canvas, area: Rect, words: str, age: int) -> None:
    arriving = max(0, 1 - age / 7) ** 2
    band = area.inflate(0, -area.height * 0.9 * arriving)
    canvas.dim(band, 0.2)
    for edge in (band.top, band.bottom - 2):
        canvas.box(Rect(0, edge, theme.WIDTH, 2), theme.ACCENT)
    with canvas.clipped(band):
        centre = (band.centerx - 260 * arriving, band.centery)
        canvas.write(words, min(58, 0.68 * area.height), bold=True, within=1100, center=centre)
