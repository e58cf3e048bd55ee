"""What scenes draw on. Each front end supplies the abstract methods, at its screen's own resolution."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import AbstractContextManager
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sparlab.gamekit import theme
from sparlab.gamekit.geometry import Pair, Rect
from sparlab.gamekit.theme import Colour

Points = Sequence[complex] | NDArray[Any]
Picture = Any  # a snapshot, which only its canvas can use
Stops = Sequence[tuple[float, Colour]]  # heights, and the colours there
CAPTION_SIZE, SMALL_CAPTION_SIZE = 17, 14
# With its corners rounded, this octagon is a circle of radius 1, to within 0.3%.
_RING = np.exp(2j * np.pi * np.arange(8) / 8) / math.cos(math.pi / 8)


class Edge(IntEnum):
    STRAIGHT = 0
    ROUNDED = 1
    OPEN = 2


class Canvas(ABC):
    @abstractmethod
    def clear(self, colour: Colour) -> None: ...

    @abstractmethod
    def snapshot(self) -> Picture: ...

    @abstractmethod
    def start_from(self, backdrop: Picture) -> None:
        """Wipe the canvas to one of its snapshots."""

    @abstractmethod
    def clipped(self, area: Rect) -> AbstractContextManager[None]: ...

    @abstractmethod
    def shape(self, corners: Points, edge: Edge, fill: Colour | None, outline: Colour | None, width: float) -> None: ...

    @abstractmethod
    def gradient(self, stops: Stops, top: float, bottom: float) -> None:
        """Across the whole screen."""

    @abstractmethod
    def dim(self, area: Rect, brightness: float) -> None: ...

    @abstractmethod
    def text_width(self, text: str, size: float, bold: bool = False) -> float: ...

    @abstractmethod
    def wrap(self, text: str, size: int, width: float) -> list[str]: ...

    @abstractmethod
    def letter(self, text: str, size: float, colour: Colour, bold: bool, shadow: bool, room: float, **at: Pair) -> Rect:
        """What `write` has sized."""

    def write(
        self,
        text: str,
        size: float,
        colour: Colour = theme.TEXT,
        *,
        bold: bool = False,
        shadow: bool = False,
        within: float = theme.WIDTH,
        **anchor: Pair,
    ) -> Rect:
        """One line, placed by an anchor of its rectangle, such as `center=(x, y)`, and shrunk to fit `within`."""
        size *= min(1, within / max(1, self.text_width(text, size, bold)))
        return self.letter(text, size, colour, bold, shadow, within, **anchor)

    def write_caption(self, text: str, within: float, x: float, middle: float, *, centred: bool = False) -> None:
        """In a row that is 30 high. What is too long for one line takes two in smaller type."""
        lines, size = [text], CAPTION_SIZE
        if self.text_width(text, size) > within:
            size = SMALL_CAPTION_SIZE
            first, *others = self.wrap(text, size, within)
            lines = [first.rstrip(), "".join(others)] if others else [first]
        for index, line in enumerate(lines):
            y = middle + size * (index + (1 - len(lines)) / 2)
            anchor: dict[str, Any] = {"center" if centred else "midleft": (x, y)}
            self.write(line, size, within=within, **anchor)

    def polygon(self, corners: Points, fill: Colour | None, outline: Colour | None = None, width: float = 2) -> None:
        self.shape(corners, Edge.STRAIGHT, fill, outline, width)

    def blob(self, corners: Points, fill: Colour | None, outline: Colour | None = None, width: float = 2) -> None:
        """A polygon with its corners rounded off. A corner that is given twice stays sharp."""
        self.shape(corners, Edge.ROUNDED, fill, outline, width)

    def line(self, points: Points, colour: Colour, width: float) -> None:
        self.shape(points, Edge.OPEN, None, colour, width)

    def circle(
        self, centre: complex, radius: float, fill: Colour | None, outline: Colour | None = None, width: float = 2
    ) -> None:
        self.blob(centre + radius * _RING, fill, outline, width)

    def ellipse(
        self, centre: complex, radii: complex, fill: Colour | None, outline: Colour | None = None, width: float = 2
    ) -> None:
        self.blob(centre + radii.real * _RING.real + 1j * radii.imag * _RING.imag, fill, outline, width)

    def box(self, area: Rect, fill: Colour | None, outline: Colour | None = None, *, radius: float = 0) -> None:
        corners = []
        left, top, right, bottom = area.left, area.top, area.right, area.bottom
        for x, y, heading in ((left, top, 1), (right, top, 1j), (right, bottom, -1), (left, bottom, -1j)):
            corners += [complex(x, y) + 2 * radius * heading * turn for turn in (1j, 0, 1)]
        self.blob(corners, fill, outline)
