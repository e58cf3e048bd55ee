"""The controls on the field, and what a monster looks like in each state."""

from pygame import FRect

from experiment.field import State
from experiment.keys import Key
from experiment.screen import keycaps, theme
from experiment.screen.meadow import beast
from experiment.screen.sheet import BODY_WIDTH
from experiment.screen.window import Window


class Legend:
    height = keycaps.HEADER_HEIGHT + 166

    def __init__(self, window: Window) -> None:
        self._window = window

    def draw(self, top: float) -> None:
        canvas, texts = self._window.canvas, self._window.texts
        card = FRect(theme.MARGIN, top, BODY_WIDTH, self.height)
        canvas.box(card, theme.PANEL, radius=12)
        keycaps.draw_controls(self._window, card, {(Key.A, Key.B, Key.C): texts.move_strike}, texts.field_goal)
        meanings = {
            State.LOITER: texts.monster_loiters,
            State.BOUNDARY_1: texts.monster_stares,
            State.ATTACK: texts.monster_attacks,
            State.BOUNDARY_2: texts.monster_waits,
            State.RETURN: texts.monster_returns,
        }
        pitch = card.width / len(meanings)
        for index, (state, meaning) in enumerate(meanings.items()):
            feet = complex(card.left + (index + 0.5) * pitch, card.bottom - 46)
            self._draw_monster(state, feet)
            canvas.write_caption(meaning, pitch - 16, feet.real, card.bottom - 22, centred=True)

    def _draw_monster(self, state: State, feet: complex) -> None:
        canvas, posture = self._window.canvas, beast.POSTURES[state]
        canvas.ellipse(feet, 52 + 8j, theme.RAISED)
        beast.Painter(canvas, lambda spot: feet + spot.conjugate(), posture).whole()
        beast.draw_sign(canvas, state, feet + (posture.shoulder + posture.head).conjugate() + beast.SIGN_HEIGHT)
