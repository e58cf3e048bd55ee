"""The controls on the field, and what a monster looks like in each state."""

from sparlab.gamekit import theme
from sparlab.gamekit.art import keycaps
from sparlab.gamekit.geometry import Rect
from sparlab.gamekit.keys import Key
from sparlab.gamekit.look import Screen
from sparlab.gamekit.theme import BODY_WIDTH
from sparlab.games.field.engine.monster import State
from sparlab.games.field.scene import beast
from sparlab.games.field.texts import FieldTexts


class Legend:
    height = keycaps.HEADER_HEIGHT + 166

    def __init__(self, screen: Screen[FieldTexts]) -> None:
        self._screen = screen

    def draw(self, top: float) -> None:
        canvas, texts = self._screen.canvas, self._screen.texts
        card = Rect(theme.MARGIN, top, BODY_WIDTH, self.height)
        canvas.box(card, theme.PANEL, radius=12)
        keycaps.draw_controls(self._screen, card, {(Key.A, Key.B, Key.C): texts.move_strike}, texts.field_goal)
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
        canvas, posture = self._screen.canvas, beast.POSTURES[state]
        canvas.ellipse(feet, 52 + 8j, theme.RAISED)
        beast.Painter(canvas, lambda spot: feet + spot.conjugate(), posture).whole()
        beast.draw_sign(canvas, state, feet + (posture.shoulder + posture.head).conjugate() + beast.SIGN_HEIGHT)
