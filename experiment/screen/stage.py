"""The scenery, and where the game's coordinates lie on the screen."""

import math

import pygame
from pygame import Vector2

from experiment.fight.names import FLOOR, STAGE_WIDTH
from experiment.screen import theme

ZOOM = 1.2
FLOOR_Y = 664
WALL_WIDTH = round((theme.WIDTH - STAGE_WIDTH * ZOOM) / 2)
HORIZON_Y = 612


def to_screen(x: float, y: float) -> Vector2:
    return Vector2(WALL_WIDTH + x * ZOOM, FLOOR_Y + (y - FLOOR) * ZOOM)


def paint_stage() -> pygame.Surface:
    """A terrace at dusk. The pillars stand where the walls are."""
    # Twice the size and then halved, for smooth edges.
    width, height, horizon = 2 * theme.WIDTH, 2 * theme.HEIGHT, 2 * HORIZON_Y
    picture = pygame.Surface((width, height))
    for y in range(horizon):
        picture.fill(theme.mix((26, 32, 66), (168, 124, 138), (y / horizon) ** 1.5), (0, y, width, 1))
    pygame.draw.circle(picture, (226, 208, 196), (1890, 470), 74)
    for base, swell, colour, phase in ((850, 130, (104, 92, 128), 0.4), (1010, 80, (78, 74, 110), 2.6)):
        ridge = [
            (x, base - swell * (math.sin(x / 330 + phase) * 0.7 + abs(math.sin(x / 170 + 2 * phase)) * 0.45))
            for x in range(0, width + 8, 8)
        ]
        pygame.draw.polygon(picture, colour, [*ridge, (width, horizon), (0, horizon)])

    railing = (56, 52, 82)
    for top in (horizon - 120, horizon - 60):
        picture.fill(railing, (0, top, width, 12))
    for x in range(160, width, 224):
        picture.fill(railing, (x - 10, horizon - 142, 20, 142))
    for y in range(horizon, height):
        picture.fill(theme.mix((84, 62, 62), (132, 98, 76), (y - horizon) / (height - horizon)), (0, y, width, 1))
    for board in range(-12, 13):
        pygame.draw.line(
            picture, (76, 55, 54), (width / 2 + board * 116, horizon), (width / 2 + board * 160, height), 3
        )

    for left in (0, width - 2 * WALL_WIDTH):
        picture.fill((52, 32, 42), (left, 0, 2 * WALL_WIDTH, 2 * FLOOR_Y + 16))
        picture.fill((70, 42, 50), (left + 26, 0, 2 * WALL_WIDTH - 64, 2 * FLOOR_Y + 16))
        picture.fill((38, 34, 46), (left, 2 * FLOOR_Y - 50, 2 * WALL_WIDTH, 70))
    return pygame.transform.smoothscale(picture, (theme.WIDTH, theme.HEIGHT)).convert()
