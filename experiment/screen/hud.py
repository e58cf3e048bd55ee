"""HP, energy, the timer and the round."""

import math

import pygame

from experiment.fight import FRAMES_PER_SECOND, P1, P2
from experiment.fight.names import MAX_ENERGY
from experiment.protocol.texts import fill, minutes_and_seconds
from experiment.screen import theme
from experiment.screen.window import Window
from experiment.session.bout import Bout

BAR_WIDTH = 470
BAR_MARGIN = 84
ENERGY_COLOUR = (120, 224, 200)
TRAIL_SHARE_PER_FRAME = 0.002
MAX_ROUND_MARKS = 9


def round_name(window: Window, bout: Bout) -> str:
    if bout.billing.in_practice:
        return window.texts.practice
    return fill(window.texts.round, number=bout.billing.round)


class Hud:
    def __init__(self, window: Window, bout: Bout) -> None:
        self._window = window
        self._bout = bout
        self._trails = [1.0, 1.0]

    def draw(self) -> None:
        window, live = self._window, self._bout.live
        for side in (P1, P2):
            self._draw_side(side)
        frames_left = live.setup.frame_limit - live.frames_played
        in_practice = self._bout.billing.in_practice
        clock = minutes_and_seconds(frames_left) if in_practice else str(math.ceil(frames_left / FRAMES_PER_SECOND))
        middle = theme.WIDTH // 2
        window.lettering.write(window.canvas, clock, 46, bold=True, center=(middle, 52))
        window.lettering.write(
            window.canvas, round_name(window, self._bout), 18, theme.ACCENT, bold=True, center=(middle, 92)
        )

    def _draw_side(self, side: int) -> None:
        canvas, lettering, texts = self._window.canvas, self._window.lettering, self._window.texts
        live, billing = self._bout.live, self._bout.billing

        def box(from_edge: float, top: int, width: float, height: int) -> pygame.Rect:
            left = BAR_MARGIN + from_edge
            return pygame.Rect(left if side == P1 else theme.WIDTH - left - round(width), top, round(width), height)

        def write(text: str, size: int, colour: theme.Colour, from_edge: int, y: int, *, inward: bool = True) -> None:
            anchor = "midleft" if (side == P1) == inward else "midright"
            lettering.write(canvas, text, size, colour, bold=True, **{anchor: (box(from_edge, 0, 0, 0).left, y)})

        share = live.hp(side) / live.setup.max_hp
        self._trails[side] = max(share, self._trails[side] - TRAIL_SHARE_PER_FRAME)
        pygame.draw.rect(canvas, theme.OUTLINE, box(-3, 39, BAR_WIDTH + 6, 32), border_radius=5)
        canvas.fill(theme.TEXT, box(0, 42, BAR_WIDTH * self._trails[side], 26))
        canvas.fill(theme.SIDE_COLOURS[side], box(0, 42, math.ceil(BAR_WIDTH * share), 26))
        write(texts.you if side == P1 else texts.opponent, 19, theme.TEXT, 0, 23)
        write(str(live.hp(side)), 19, theme.TEXT, BAR_WIDTH, 23, inward=False)

        energy = max(0, int(live.fight["fighters"][side]["energy"]))
        pygame.draw.rect(canvas, theme.OUTLINE, box(-3, 77, 206, 16), border_radius=4)
        canvas.fill(ENERGY_COLOUR, box(0, 80, 200 * energy / MAX_ENERGY, 10))
        write(f"{texts.energy} {energy}", 15, ENERGY_COLOUR, 212, 85)

        if (billing.rounds_in_game or 0) <= MAX_ROUND_MARKS:
            wins = sum(margin > 0 if side == P1 else margin < 0 for margin in billing.earlier_margins)
            for mark in range(billing.rounds_in_game or 0):
                centre = box(BAR_WIDTH - 8 - 18 * mark, 85, 0, 0).topleft
                pygame.draw.aacircle(canvas, theme.ACCENT if mark < wins else theme.OUTLINE, centre, 7)
