"""HP, energy, the clock, round marks, and a word for what has just happened."""

from dataclasses import dataclass

import numpy as np

from sparlab.gamekit import theme
from sparlab.gamekit.art import gauges
from sparlab.gamekit.art.gauges import FRAME, LIFE_BAR, LifeBar, draw_bar, mirrored, write
from sparlab.gamekit.canvas import Canvas
from sparlab.gamekit.geometry import Rect
from sparlab.gamekit.rounds import Billing
from sparlab.gamekit.sounds import Sound
from sparlab.gamekit.texts import fill
from sparlab.games.fight.engine.names import MAX_ENERGY, P1, P2, Action
from sparlab.games.fight.engine.round import Round
from sparlab.games.fight.scene.animation import HURT
from sparlab.games.fight.scene.cues import BLOWS, Cue
from sparlab.games.fight.scene.sight import Sight
from sparlab.games.fight.texts import FightTexts

ENERGY_BAR = Rect(130, 74, 200, 10)
CALL_FRAMES = 55
MAX_ROUND_MARKS = 7
BOLT = np.array([2 - 8j, -5 + 1j, -0.5 + 1j, -2 + 8j, 5 - 1.5j, 0.5 - 1.5j])


@dataclass
class _Side:
    life_bar: LifeBar
    combo: int = 0
    call: str = ""
    call_age: int = CALL_FRAMES


class Hud:
    def __init__(self, texts: FightTexts, live: Round, billing: Billing, names: tuple[str, str]) -> None:
        self._texts, self._live, self._billing, self._names = texts, live, billing, names
        self.round_name = texts.practice if billing.in_practice else fill(texts.round, number=billing.round)
        self._sides = [_Side(LifeBar(side, live.hp(side), live.setup.max_hp)) for side in (P1, P2)]
        self._ultimate_costs = [
            -int(one["moves"][Action.STAND_D_DF_FC]["start_energy"]) for one in live.fight["characters"]
        ]

    def follow(self, before: Sight, cues: list[Cue]) -> None:
        for side, state in enumerate(self._sides):
            state.call_age += 1
            state.life_bar.follow(self._live.hp(side))
        for cue in cues:
            self._notice(cue, was_reeling=before.fighters[cue.side].action in HURT)

    def draw_fixed_parts(self, canvas: Canvas) -> None:
        gauges.draw_plaque(canvas, self.round_name)
        for side in (P1, P2):
            for bar in (LIFE_BAR, ENERGY_BAR):
                gauges.draw_empty_bar(canvas, side, bar)
            canvas.polygon(mirrored(side, complex(ENERGY_BAR.left - 14, ENERGY_BAR.centery)) + BOLT, theme.ENERGY)
            write(canvas, side, self._names[side], 18, theme.TEXT, gauges.NAME, inward=True)
            gauges.draw_portrait(canvas, side)

    def draw(self, canvas: Canvas, sight: Sight) -> None:
        frames_left = self._live.setup.frame_limit - self._live.frames_played
        gauges.draw_clock(canvas, frames_left, in_minutes=self._billing.in_practice)
        for side, (fighter, state) in enumerate(zip(sight.fighters, self._sides, strict=True)):
            state.life_bar.draw(canvas)
            self._draw_energy(canvas, side, max(0, fighter.energy))
            self._draw_round_marks(canvas, side)
            if state.call_age < CALL_FRAMES:
                slide = 16 * max(0, 1 - state.call_age / 5)
                # In practice the list of moves takes the sky.
                place = complex(84 - slide, 400 if self._billing.in_practice else 140)
                write(canvas, side, state.call, 26, theme.ACCENT, place, inward=True)

    def _notice(self, cue: Cue, *, was_reeling: bool) -> None:
        """A call appears on the side of whoever has earned it."""
        own, other, texts = self._sides[cue.side], self._sides[1 - cue.side], self._texts
        if cue.sound in (Sound.GUARD, Sound.ULTIMATE):
            own.call, own.call_age = texts.guard if cue.sound is Sound.GUARD else texts.ultimate, 0
        elif cue.sound in BLOWS:
            own.life_bar.hold_trail()
            other.combo = other.combo + 1 if was_reeling else 1
            combo = fill(texts.combo, number=other.combo) if other.combo > 1 else ""
            blow = texts.knock_down if cue.knocks_down else texts.throw if cue.sound is Sound.THROW else ""
            if call := blow or combo:
                other.call, other.call_age = call, 0

    def _draw_energy(self, canvas: Canvas, side: int, energy: int) -> None:
        cost = self._ultimate_costs[side]
        colour = theme.ACCENT if 0 < cost <= energy else theme.ENERGY
        draw_bar(canvas, side, ENERGY_BAR, 0, energy / MAX_ENERGY, colour)
        if 0 < cost < MAX_ENERGY:
            draw_bar(canvas, side, ENERGY_BAR, cost / MAX_ENERGY - 0.012, cost / MAX_ENERGY, FRAME)
        place = complex(ENERGY_BAR.right + 12, ENERGY_BAR.centery)
        write(canvas, side, f"{self._texts.energy} {energy}", 14, colour, place, inward=True)

    def _draw_round_marks(self, canvas: Canvas, side: int) -> None:
        rounds, live = self._billing.rounds_in_game or 0, self._live
        margins = [one["participant_hp"] - one["opponent_hp"] for one in self._billing.earlier]
        margins.append(live.hp(P1) - live.hp(P2) if live.over else 0)
        wins = sum(margin > 0 if side == P1 else margin < 0 for margin in margins)
        last = complex(LIFE_BAR.right - 14, ENERGY_BAR.centery + 2)
        if rounds > MAX_ROUND_MARKS:
            canvas.circle(mirrored(side, last), 6.5, theme.ACCENT, FRAME)
            write(canvas, side, f"{wins}", 16, theme.ACCENT, last - 14, inward=False)
            return
        for mark in range(rounds):
            inside, rim = (theme.ACCENT, FRAME) if mark < wins else (FRAME, theme.SOFT_TEXT)
            canvas.circle(mirrored(side, last - 17 * mark), 6.5, inside, rim, 1.4)
