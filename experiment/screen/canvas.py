"""Smooth shapes and text at the screen's own resolution.

A point is a complex number, x + y * 1j, on a screen of 1280 x 720 with y downward. Shapes are filled by
Matplotlib's Agg renderer, because pygame's have stepped edges. Both draw on the same pixels.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache
from typing import Any

import numpy as np
import pygame
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox
from numpy.typing import NDArray
from pygame import FRect, Rect, Surface

from experiment.screen import theme
from experiment.screen.lettering import Lettering, Paragraph
from experiment.screen.theme import Colour

Points = Sequence[complex] | NDArray[Any]

SCREEN = FRect(0, 0, theme.WIDTH, theme.HEIGHT)
# With its corners rounded, this octagon is a circle of radius 1, to within 0.3%.
_RING = np.exp(2j * np.pi * np.arange(8) / 8) / math.cos(math.pi / 8)


def point(pair: Sequence[float]) -> complex:
    return complex(pair[0], pair[1])


def pair(place: complex) -> tuple[float, float]:
    return place.real, place.imag


@cache
def _rounding(corners: int) -> tuple[NDArray[np.complex128], NDArray[np.uint8]]:
    """Weights and path codes for a closed curve that runs from each side's middle to the next one's."""
    each = np.eye(corners)
    middles = (each + np.roll(each, -1, axis=0)) / 2
    weights = np.vstack([middles[-1:], np.stack([each, middles], axis=1).reshape(-1, corners), middles[-1:]])
    return weights.astype(complex), np.array([Path.MOVETO, *[Path.CURVE3] * 2 * corners, Path.CLOSEPOLY], np.uint8)


@cache
def _straight(corners: int) -> NDArray[np.uint8]:
    return np.array([Path.MOVETO, *[Path.LINETO] * (corners - 1), Path.CLOSEPOLY], np.uint8)


@lru_cache(maxsize=1024)
def _as_rgba(colour: Colour) -> tuple[float, float, float, float]:
    red, green, blue, opacity = (part / 255 for part in (*colour, 255)[:4])
    return red, green, blue, opacity


class Canvas:
    """It notes what each frame touches, because copying all the pixels of a large screen takes most of a frame."""

    def __init__(self, window_pixels: tuple[int, int], lettering: Lettering) -> None:
        self.lettering = lettering
        self.scale = min(window_pixels[0] / theme.WIDTH, window_pixels[1] / theme.HEIGHT)
        width, height = (max(1, round(side * self.scale)) for side in SCREEN.size)
        self._agg = RendererAgg(width, height, dpi=72)
        self._to_pixels = Affine2D().scale(self.scale, -self.scale).translate(0, height)
        self._pen = lru_cache(maxsize=512)(self._new_pen)
        self._clip: tuple[int, ...] | None = None
        self._backdrop: Surface | None = None
        self._drawn: list[Rect] = []
        self._changed: list[Rect] = []
        self.surface = pygame.image.frombuffer(self._agg.buffer_rgba(), (width, height), "RGBA")
        self.surface.set_alpha(None)
        self.clear(theme.BACKGROUND)

    def clear(self, colour: Colour) -> None:
        self._backdrop = None
        self._drawn, self._changed = [], [self.surface.fill(colour)]

    def snapshot(self) -> Surface:
        picture = self.surface.copy()
        picture.set_alpha(None)
        return picture

    def start_from(self, backdrop: Surface) -> None:
        """Wipe the canvas to one of its snapshots."""
        stale = self._drawn if backdrop is self._backdrop else [self.surface.get_rect()]
        self.surface.blits([(backdrop, area, area) for area in stale], doreturn=False)
        self._changed += stale
        self._backdrop, self._drawn = backdrop, []

    def take_changes(self) -> list[Rect]:
        """The pixels that may differ from when this was last called."""
        changed, self._changed = self._changed + self._drawn, []
        return changed

    @contextmanager
    def clipped(self, area: FRect) -> Iterator[None]:
        self.surface.set_clip(self._pixels(area))
        self._clip = tuple(self.surface.get_clip())
        try:
            yield
        finally:
            self.surface.set_clip(None)
            self._clip = None

    def polygon(self, corners: Points, fill: Colour | None, outline: Colour | None = None, width: float = 2) -> None:
        self._draw(np.array([*corners, corners[0]], complex), _straight(len(corners)), fill, outline, width)

    def blob(self, corners: Points, fill: Colour | None, outline: Colour | None = None, width: float = 2) -> None:
        """A polygon with its corners rounded off. A corner that is given twice stays sharp."""
        weights, codes = _rounding(len(corners))
        self._draw(weights.dot(corners), codes, fill, outline, width)

    def line(self, points: Points, colour: Colour, width: float) -> None:
        self._draw(np.array(points, complex), None, None, colour, width)

    def circle(
        self, centre: complex, radius: float, fill: Colour | None, outline: Colour | None = None, width: float = 2
    ) -> None:
        self.blob(centre + radius * _RING, fill, outline, width)

    def ellipse(
        self, centre: complex, radii: complex, fill: Colour | None, outline: Colour | None = None, width: float = 2
    ) -> None:
        self.blob(centre + radii.real * _RING.real + 1j * radii.imag * _RING.imag, fill, outline, width)

    def box(self, area: FRect, fill: Colour | None, outline: Colour | None = None, *, radius: float = 0) -> None:
        corners = []
        for corner, heading in ((area.topleft, 1), (area.topright, 1j), (area.bottomright, -1), (area.bottomleft, -1j)):
            corners += [point(corner) + 2 * radius * heading * turn for turn in (1j, 0, 1)]
        self.blob(corners, fill, outline)

    def dim(self, area: FRect, brightness: float) -> None:
        level = round(255 * brightness)
        self._touch(self.surface.fill((level, level, level), self._pixels(area), pygame.BLEND_RGB_MULT))

    def write(
        self,
        text: str,
        size: float,
        colour: Colour = theme.TEXT,
        *,
        bold: bool = False,
        shadow: bool = False,
        within: float = theme.WIDTH,
        **anchor: tuple[float, float],
    ) -> FRect:
        """One line, placed by an attribute of its rectangle, such as `center=(x, y)`, and shrunk to fit `within`."""
        size *= min(1, within / max(1, self.lettering.width(text, size, bold)))
        pixels = max(1, round(size * self.scale))
        image = self.lettering.render(text, pixels, colour, bold)
        place = image.get_rect(**{name: (x * self.scale, y * self.scale) for name, (x, y) in anchor.items()})
        if shadow:
            drop = math.ceil(pixels / 18)
            dark = self.lettering.render(text, pixels, theme.OUTLINE, bold)
            self._touch(self.surface.blit(dark, place.move(drop, drop)))
        self._touch(self.surface.blit(image, place))
        return FRect([number / self.scale for number in place])

    def write_lines(
        self, paragraph: Paragraph, x: float, top: float, colour: Colour = theme.TEXT, *, centred: bool = False
    ) -> None:
        for index, line in enumerate(paragraph.lines):
            middle = top + (index + 0.5) * paragraph.pitch
            if -paragraph.pitch < middle < theme.HEIGHT + paragraph.pitch:
                if centred:
                    self.write(line, paragraph.size, colour, bold=paragraph.bold, center=(x, middle))
                else:
                    self.write(line, paragraph.size, colour, bold=paragraph.bold, midleft=(x, middle))

    def _pixels(self, area: FRect) -> Rect:
        return Rect([round(number * self.scale) for number in area])

    def _new_pen(self, colour: Colour | None, width: float, clip: tuple[int, ...] | None) -> GraphicsContextBase:
        pen = self._agg.new_gc()
        pen.set_snap(False)
        pen.set_capstyle("round")
        pen.set_linewidth(width * self.scale if colour else 0)
        pen.set_foreground(_as_rgba(colour or theme.OUTLINE))
        if clip:
            left, top, across, down = clip
            pen.set_clip_rectangle(Bbox.from_bounds(left, self.surface.height - top - down, across, down))
        return pen

    def _draw(
        self,
        points: NDArray[np.complex128],
        codes: NDArray[np.uint8] | None,
        fill: Colour | None,
        outline: Colour | None,
        width: float,
    ) -> None:
        vertices = points.view(float).reshape(-1, 2)
        pen = self._pen(outline, width, self._clip)
        self._agg.draw_path(pen, Path(vertices, codes), self._to_pixels, _as_rgba(fill) if fill else None)
        xs, ys = (vertices.T * self.scale).tolist()
        margin = width * self.scale / 2 + 2
        left, top = min(xs) - margin, min(ys) - margin
        self._touch(Rect(left, top, max(xs) + margin + 1 - left, max(ys) + margin + 1 - top))

    def _touch(self, area: Rect) -> None:
        if (overlapped := area.collidelist(self._drawn)) < 0:
            self._drawn.append(area)
        else:
            self._drawn[overlapped] = area.union(self._drawn[overlapped])
