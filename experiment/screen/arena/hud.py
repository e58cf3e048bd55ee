"""HP, energy, the clock, round marks, and a word for what has just happened."""

import math
from dataclasses import dataclass

import numpy as np
from pygame import FRect

from experiment.fight import FRAMES_PER_SECOND, P1, P2, Action, Round
from experiment.fight.names import MAX_ENERGY
from experiment.protocol.texts import Texts, fill, minutes_and_seconds
from experiment.screen import theme
from experiment.screen.arena.animation import HURT
from experiment.screen.arena.cues import BLOWS, Cue, Happening
from experiment.screen.arena.figure import Painter
from experiment.screen.arena.sight import Sight
from experiment.screen.canvas import Canvas
from experiment.session.bout import Billing

# Across, these are distances from the side's own edge of the screen.
PORTRAIT = 66 + 58j
HP_BAR = FRect(112, 38, 456, 26)
ENERGY_BAR = FRect(130, 74, 200, 10)
SLANT = 0.35
FRAME = (14, 14, 28)
EMPTY = (44, 42, 68)
TRAIL = (255, 240, 214)
TRAIL_WAITS_FRAMES = 30
TRAIL_SHARE_PER_FRAME = 0.006
CALL_FRAMES = 55
MAX_ROUND_MARKS = 7
LAST_SECONDS = 10
BOLT = np.array([2 - 8j, -5 + 1j, -0.5 + 1j, -2 + 8j, 5 - 1.5j, 0.5 - 1.5j])


def round_name(texts: Texts, billing: Billing) -> str:
    return texts.practice if billing.in_practice else fill(texts.round, number=billing.round)


def _mirrored(side: int, place: complex) -> complex:
    return place if side == P1 else theme.WIDTH - place.conjugate()


def _draw_bar(canvas: Canvas, side: int, bar: FRect, start: float, end: float, colour: theme.Colour) -> None:
    """The part of a slanted bar between two shares of its length."""
    if end > start:
        corners = [(start, bar.top), (end, bar.top), (end, bar.bottom), (start, bar.bottom)]
        slanted = (complex(bar.left + share * bar.width + SLANT * (bar.centery - y), y) for share, y in corners)
        canvas.polygon([_mirrored(side, corner) for corner in slanted], colour)


def _write(canvas: Canvas, side: int, text: str, size: int, colour: theme.Colour, at: complex, *, inward: bool) -> None:
    place, anchor = _mirrored(side, at), "midleft" if (side == P1) == inward else "midright"
    canvas.write(text, size, colour, bold=True, shadow=True, within=380, **{anchor: (place.real, place.imag)})


@dataclass
class _Side:
    trail: float
    trail_waits: int = 0
    combo: int = 0
    call: str = ""
    call_age: int = CALL_FRAMES


class Hud:
    def __init__(self, texts: Texts, live: Round, billing: Billing, names: tuple[str, str]) -> None:
        self._texts, self._live, self._billing, self._names = texts, live, billing, names
        self._sides = [_Side(live.hp(side) / live.setup.max_hp) for side in (P1, P2)]
        self._ultimate_costs = [
            -int(one["moves"][Action.STAND_D_DF_FC]["start_energy"]) for one in live.fight["characters"]
        ]

    def follow(self, before: Sight, cues: list[Cue]) -> None:
        for side, state in enumerate(self._sides):
            state.call_age += 1
            state.trail_waits -= 1
            if state.trail_waits < 0:
                state.trail = max(self._live.hp(side) / self._live.setup.max_hp, state.trail - TRAIL_SHARE_PER_FRAME)
        for cue in cues:
            self._notice(cue, was_reeling=before.fighters[cue.side].action in HURT)

    def draw_fixed_parts(self, canvas: Canvas) -> None:
        middle = theme.WIDTH / 2
        plaque = middle + np.array([-62 + 14j, 62 + 14j, 44 + 78j, -44 + 78j])
        canvas.polygon(plaque, FRAME, theme.mix(FRAME, theme.ACCENT, 0.6))
        name = round_name(self._texts, self._billing)
        canvas.write(name, 16, theme.ACCENT, bold=True, shadow=True, within=150, center=(middle, 93))
        for side in (P1, P2):
            for bar in (HP_BAR, ENERGY_BAR):
                _draw_bar(canvas, side, bar.inflate(7, 6), 0, 1, FRAME)
                _draw_bar(canvas, side, bar, 0, 1, EMPTY)
            canvas.polygon(_mirrored(side, complex(ENERGY_BAR.left - 14, ENERGY_BAR.centery)) + BOLT, theme.ENERGY)
            _write(canvas, side, self._names[side], 18, theme.TEXT, complex(HP_BAR.left + 4, 21), inward=True)
            self._draw_portrait(canvas, side)

    def draw(self, canvas: Canvas, sight: Sight) -> None:
        frames_left = self._live.setup.frame_limit - self._live.frames_played
        seconds, middle = math.ceil(frames_left / FRAMES_PER_SECOND), theme.WIDTH / 2
        clock = minutes_and_seconds(frames_left) if self._billing.in_practice else str(seconds)
        colour = theme.ALERT if seconds <= LAST_SECONDS else theme.TEXT
        canvas.write(clock, 42, colour, bold=True, within=84, center=(middle, 45))
        for side, (fighter, state) in enumerate(zip(sight.fighters, self._sides, strict=True)):
            share, colour = fighter.hp / self._live.setup.max_hp, theme.SIDE_COLOURS[side]
            _draw_bar(canvas, side, HP_BAR, share, state.trail, TRAIL)
            _draw_bar(canvas, side, HP_BAR, 0, share, colour)
            gloss = FRect(HP_BAR.left + 3, HP_BAR.top, HP_BAR.width, 8)
            _draw_bar(canvas, side, gloss, 0, share, theme.mix(colour, theme.WHITE, 0.3))
            _write(canvas, side, str(fighter.hp), 18, theme.TEXT, complex(HP_BAR.right - 4, 21), inward=False)
            self._draw_energy(canvas, side, max(0, fighter.energy))
            self._draw_round_marks(canvas, side)
            if state.call_age < CALL_FRAMES:
                slide = 16 * max(0, 1 - state.call_age / 5)
                # In practice the list of moves takes the sky.
                place = complex(84 - slide, 400 if self._billing.in_practice else 140)
                _write(canvas, side, state.call, 26, theme.ACCENT, place, inward=True)

    def _notice(self, cue: Cue, *, was_reeling: bool) -> None:
        """A call appears on the side of whoever has earned it."""
        own, other, texts = self._sides[cue.side], self._sides[1 - cue.side], self._texts
        if cue.happening in (Happening.GUARD, Happening.ULTIMATE):
            own.call, own.call_age = texts.guard if cue.happening is Happening.GUARD else texts.ultimate, 0
        elif cue.happening in BLOWS:
            own.trail_waits = TRAIL_WAITS_FRAMES
            other.combo = other.combo + 1 if was_reeling else 1
            combo = fill(texts.combo, number=other.combo) if other.combo > 1 else ""
            if call := {Happening.THROW: texts.throw, Happening.KNOCK_DOWN: texts.knock_down}.get(cue.happening, combo):
                other.call, other.call_age = call, 0

    def _draw_portrait(self, canvas: Canvas, side: int) -> None:
        centre, colour = _mirrored(side, PORTRAIT), theme.SIDE_COLOURS[side]
        canvas.circle(centre, 38, theme.mix(colour, FRAME, 0.45), FRAME, 8)
        canvas.circle(centre, 37, None, colour, 2.5)
        Painter(canvas, side, lambda shape: _mirrored(side, PORTRAIT + 4j + 1.25 * shape.conjugate())).head(0, 1)

    def _draw_energy(self, canvas: Canvas, side: int, energy: int) -> None:
        cost = self._ultimate_costs[side]
        colour = theme.ACCENT if 0 < cost <= energy else theme.ENERGY
        _draw_bar(canvas, side, ENERGY_BAR, 0, energy / MAX_ENERGY, colour)
        if 0 < cost < MAX_ENERGY:
            _draw_bar(canvas, side, ENERGY_BAR, cost / MAX_ENERGY - 0.012, cost / MAX_ENERGY, FRAME)
        place = complex(ENERGY_BAR.right + 12, ENERGY_BAR.centery)
        _write(canvas, side, f"{self._texts.energy} {energy}", 14, colour, place, inward=True)

    def _draw_round_marks(self, canvas: Canvas, side: int) -> None:
        rounds, live = self._billing.rounds_in_game or 0, self._live
        margins = [*self._billing.earlier_margins, live.hp(P1) - live.hp(P2) if live.over else 0]
        wins = sum(margin > 0 if side == P1 else margin < 0 for margin in margins)
        last = complex(HP_BAR.right - 14, ENERGY_BAR.centery + 2)
        if rounds > MAX_ROUND_MARKS:
            canvas.circle(_mirrored(side, last), 6.5, theme.ACCENT, FRAME)
            _write(canvas, side, f"{wins}", 16, theme.ACCENT, last - 14, inward=False)
            return
        for mark in range(rounds):
            inside, rim = (theme.ACCENT, FRAME) if mark < wins else (FRAME, theme.SOFT_TEXT)
            canvas.circle(_mirrored(side, last - 17 * mark), 6.5, inside, rim, 1.4)
