"""Large words on a band across the screen."""

from pygame import FRect

from experiment.screen import theme
from experiment.screen.canvas import Canvas

BANNER = FRect(0, 262, theme.WIDTH, 100)


def draw_banner(canvas: Canvas, words: str, age: int) -> None:
    arriving = max(0, 1 - age / 7) ** 2
    band = BANNER.inflate(0, -BANNER.height * 0.9 * arriving)
    canvas.dim(band, 0.2)
    for edge in (band.top, band.bottom - 2):
        canvas.box(FRect(0, edge, theme.WIDTH, 2), theme.ACCENT)
    with canvas.clipped(band):
        canvas.write(words, 58, bold=True, within=1100, center=(band.centerx - 260 * arriving, band.centery))
