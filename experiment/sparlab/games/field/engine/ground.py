"""The ground, and moving on it. Places are whole thousandths of a pixel, so that a replay is exact."""

from math import isqrt
from random import Random
from typing import NamedTuple

from sparlab.gamekit.keys import FRAMES_PER_SECOND

PIXEL = 1000
WIDTH, HEIGHT = 1160 * PIXEL, 480 * PIXEL
GOAL_X = 1120 * PIXEL
# Homes keep clear of the start and the goal, and leave no safe lane along an edge.
HOMES_X, HOMES_Y = (270 * PIXEL, 1020 * PIXEL), (40 * PIXEL, 440 * PIXEL)
CANDIDATE_HOMES = 6


class Place(NamedTuple):
    x: int
    y: int  # downward

    def distance_to(self, other: "Place") -> int:
        return isqrt((other.x - self.x) ** 2 + (other.y - self.y) ** 2)

    def toward(self, other: "Place", step: int) -> "Place":
        """A negative step leads away."""
        if (distance := self.distance_to(other)) <= max(0, step):
            return other
        return Place(self.x + (other.x - self.x) * step // distance, self.y + (other.y - self.y) * step // distance)

    def on_the_field(self) -> "Place":
        return Place(min(WIDTH, max(0, self.x)), min(HEIGHT, max(0, self.y)))


START = Place(40 * PIXEL, HEIGHT // 2)


def step_of(pixels_a_second: int) -> int:
    return pixels_a_second * PIXEL // FRAMES_PER_SECOND


def draw(random: Random, low: int, high: int) -> int:
    """A whole number, ends included. Python promises the same sequence in every version only for `random()`."""
    return low + int(random.random() * (high - low + 1))


def next_home(random: Random, homes: list[Place]) -> Place:
    """The roomiest of a few random places. So a field with one more monster keeps the others where they were."""
    candidates = [Place(draw(random, *HOMES_X), draw(random, *HOMES_Y)) for _ in range(CANDIDATE_HOMES)]
    return max(candidates, key=lambda place: min(map(place.distance_to, homes), default=0))
