"""Places on a screen of 1280 x 720, with y downward. A point is a complex number, x + y * 1j, or a pair."""

from typing import NamedTuple

from sparlab.gamekit import theme

Pair = tuple[float, float]
# Where each anchor lies, in shares of the width and the height.
ANCHORS = {"topleft": (0, 0), "midtop": (0.5, 0), "topright": (1, 0), "midleft": (0, 0.5), "center": (0.5, 0.5)}
ANCHORS |= {"midright": (1, 0.5), "bottomleft": (0, 1), "midbottom": (0.5, 1), "bottomright": (1, 1)}


def pair(place: complex) -> Pair:
    return place.real, place.imag


class Rect(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    @property
    def centerx(self) -> float:
        return self.left + self.width / 2

    @property
    def centery(self) -> float:
        return self.top + self.height / 2

    @property
    def center(self) -> Pair:
        return self.centerx, self.centery

    def move(self, by: Pair) -> "Rect":
        return Rect(self.left + by[0], self.top + by[1], self.width, self.height)

    def move_to(self, **anchor: Pair) -> "Rect":
        """Such as `center=(x, y)`."""
        ((name, (x, y)),) = anchor.items()
        return Rect(x - ANCHORS[name][0] * self.width, y - ANCHORS[name][1] * self.height, self.width, self.height)

    def inflate(self, across: float, down: float) -> "Rect":
        return Rect(self.left - across / 2, self.top - down / 2, self.width + across, self.height + down)

    def contains(self, place: Pair) -> bool:
        return self.left <= place[0] < self.right and self.top <= place[1] < self.bottom


SCREEN = Rect(0, 0, theme.WIDTH, theme.HEIGHT)
