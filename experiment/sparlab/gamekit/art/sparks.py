"""Effects that last a few frames."""

import cmath
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from sparlab.gamekit import theme
from sparlab.gamekit.canvas import Canvas

STAR = np.exp(1j * np.pi * np.arange(16) / 8) * np.tile([1, 0.34, 0.66, 0.36, 0.92, 0.32, 0.6, 0.34], 2)
SPARKS = [cmath.rect(length, angle) for angle, length in enumerate((1, 0.8, 1.15, 0.9, 1.1, 0.75), 1)]


@dataclass
class Effect:
    paint: Callable[[Canvas, "Effect", float], None]
    size: float
    frames: int
    place: complex  # on the screen
    age: int = 0

    def draw(self, canvas: Canvas) -> None:
        self.paint(canvas, self, self.age / self.frames)


def paint_star(canvas: Canvas, effect: Effect, progress: float) -> None:
    size = effect.size * (0.7 + 0.5 * progress)
    if progress < 0.6:
        star = STAR * cmath.rect(size, effect.place.real)
        canvas.polygon(effect.place + star, theme.ACCENT, (214, 70, 40), 2.5)
        canvas.polygon(effect.place + star * 0.58, theme.WHITE)
    for spark in SPARKS:
        ray = spark * effect.size * (0.7 + 1.1 * progress)
        canvas.line([effect.place + ray, effect.place + ray * (1.3 - 0.25 * progress)], theme.ACCENT, 3)


def aged(effects: list[Effect]) -> list[Effect]:
    """Those that are left a frame later."""
    for effect in effects:
        effect.age += 1
    return [effect for effect in effects if effect.age < effect.frames]
