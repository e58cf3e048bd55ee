"""Smooth shapes and text at the screen's own resolution.

A point is a complex number, x + y * 1j, on a screen of 1280 x 720 with y downward.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import FRect, Rect, Surface

from experiment.screen import raster, theme
from experiment.screen.lettering import Lettering, Paragraph
from experiment.screen.theme import Colour

Points = Sequence[complex] | NDArray[Any]

SCREEN = FRect(0, 0, theme.WIDTH, theme.HEIGHT)
CAPTION_SIZE, SMALL_CAPTION_SIZE = 17, 14
# With its corners rounded, this octagon is a circle of radius 1, to within 0.3%.
_RING = np.exp(2j * np.pi * np.arange(8) / 8) / math.cos(math.pi / 8)


def point(pair: Sequence[float]) -> complex:
    return complex(pair[0], pair[1])


def pair(place: complex) -> tuple[float, float]:
    return place.real, place.imag


@lru_cache(maxsize=1024)
def _packed(colour: Colour | None) -> int:
    if colour is None:
        return 0
    red, green, blue, opacity = (*colour, raster.OPAQUE)[:4]
    return opacity << 24 | red << 16 | green << 8 | blue


class Canvas:
    """It notes what each frame touches, because copying all the pixels of a large screen takes most of a frame."""

    def __init__(self, window_pixels: tuple[int, int], lettering: Lettering) -> None:
        self.lettering = lettering
        self.scale = min(window_pixels[0] / theme.WIDTH, window_pixels[1] / theme.HEIGHT)
        width, height = (max(2, round(side * self.scale)) for side in SCREEN.size)
        self.surface = Surface((width, height), 0, 32, raster.COLOUR_MASKS)
        self._scratch = raster.new_scratch(width, height)
        self._clip = (0, 0, width, height)
        self._backdrop: Surface | None = None
        self._drawn: list[Rect] = []
        self._changed: list[Rect] = []
        self.clear(theme.BACKGROUND)

    def clear(self, colour: Colour) -> None:
        self._backdrop = None
        self._drawn, self._changed = [], [self.surface.fill(colour)]

    def snapshot(self) -> Surface:
        return self.surface.copy()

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
        whole = self._clip
        self.surface.set_clip(self._in_pixels(area))
        self._clip = (*self.surface.get_clip().topleft, *self.surface.get_clip().bottomright)
        try:
            yield
        finally:
            self.surface.set_clip(None)
            self._clip = whole

    def polygon(self, corners: Points, fill: Colour | None, outline: Colour | None = None, width: float = 2) -> None:
        self._draw(corners, raster.STRAIGHT, fill, outline, width)

    def blob(self, corners: Points, fill: Colour | None, outline: Colour | None = None, width: float = 2) -> None:
        """A polygon with its corners rounded off. A corner that is given twice stays sharp."""
        self._draw(corners, raster.ROUNDED, fill, outline, width)

    def line(self, points: Points, colour: Colour, width: float) -> None:
        self._draw(points, raster.OPEN, None, colour, width)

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
        self._touch(self.surface.fill((level, level, level), self._in_pixels(area), pygame.BLEND_RGB_MULT))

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
        image = self._lettered(text, size, colour, bold, within)
        place = image.get_rect(**{name: (x * self.scale, y * self.scale) for name, (x, y) in anchor.items()})
        if shadow:
            drop = math.ceil(self._font_pixels(size) / 18)
            dark = self._lettered(text, size, theme.OUTLINE, bold, within)
            self._touch(self.surface.blit(dark, place.move(drop, drop)))
        self._touch(self.surface.blit(image, place))
        return FRect([number / self.scale for number in place])

    def write_lines(
        self, paragraph: Paragraph, x: float, top: float, colour: Colour = theme.TEXT, *, centred: bool = False
    ) -> None:
        for index, line in enumerate(paragraph.lines):
            middle = top + (index + 0.5) * paragraph.pitch
            if -paragraph.pitch < middle < theme.HEIGHT + paragraph.pitch:
                anchor: dict[str, Any] = {"center" if centred else "midleft": (x, middle)}
                self.write(line, paragraph.size, colour, bold=paragraph.bold, within=paragraph.width, **anchor)

    def write_caption(self, text: str, within: float, x: float, middle: float, *, centred: bool = False) -> None:
        """In a row that is 30 high. What is too long for one line takes two in smaller type."""
        lines, size = [text], CAPTION_SIZE
        if self.lettering.width(text, size, False) > within:
            size = SMALL_CAPTION_SIZE
            first, *others = self.lettering.wrap(text, size, within)
            lines = [first.rstrip(), "".join(others)] if others else [first]
        for index, line in enumerate(lines):
            anchor: dict[str, Any] = {
                "center" if centred else "midleft": (x, middle + size * (index + (1 - len(lines)) / 2))
            }
            self.write(line, size, within=within, **anchor)

    def written_width(self, text: str, size: float) -> float:
        return self.lettering.pixels_across(text, self._font_pixels(size), False) / self.scale

    def _font_pixels(self, size: float) -> int:
        return max(1, round(size * self.scale))

    def _lettered(self, text: str, size: float, colour: Colour, bold: bool, within: float) -> Surface:
        image = self.lettering.render(text, self._font_pixels(size), colour, bold)
        # Letters are whole pixels wide, so a long line can come out wider than it was measured.
        room = math.ceil(within * self.scale)
        return image if image.width <= room else pygame.transform.smoothscale(image, (room, image.height))

    def _in_pixels(self, area: FRect) -> Rect:
        return Rect([round(number * self.scale) for number in area])

    def _draw(self, corners: Points, kind: int, fill: Colour | None, outline: Colour | None, width: float) -> None:
        # Not kept, because nothing can be copied to or from a surface while an array looks at it.
        pixels = pygame.surfarray.pixels2d(self.surface).T
        points, colours = np.ascontiguousarray(corners, complex), (_packed(fill), _packed(outline))
        left, top, right, bottom = raster.draw_shape(
            pixels, self._scratch, self._clip, self.scale, points, kind, *colours, float(width)
        )
        self._touch(Rect(left, top, right - left, bottom - top))

    def _touch(self, area: Rect) -> None:
        if (overlapped := area.collidelist(self._drawn)) < 0:
            self._drawn.append(area)
        else:
            self._drawn[overlapped] = area.union(self._drawn[overlapped])
