"""The controls and the character's moves. In practice, each move is ticked off when it has been performed."""

from typing import NamedTuple

import numpy as np
from pygame import FRect

from experiment.fight import Action, Character
from experiment.fight.names import JUMPS
from experiment.keys import Key
from experiment.protocol.texts import Texts
from experiment.screen import keycaps, theme
from experiment.screen.arena.hud import BOLT
from experiment.screen.arena.sight import Fighter
from experiment.screen.arena.strikes import Technique, strikes_of
from experiment.screen.keycaps import HEADER_HEIGHT, RULE
from experiment.screen.sheet import BODY_WIDTH
from experiment.screen.window import Window

BUTTONS = {"A": Key.A, "B": Key.B, "C": Key.C}
ROWS, ROW_HEIGHT = 6, 30
FOOTER_HEIGHT = 32
# Where each column starts, where its names start, and where it ends.
COLUMNS = ((20, 112, 262), (286, 440, 612), (636, 846, 1022))
# Passing through a direction on the way to a special move is not walking, crouching or guarding.
HOLD_FRAMES = 12
TICK = np.array([-4, -1 + 3.2j, 4.2 - 3.4j])


class Move(NamedTuple):
    keys: str  # arrows, the buttons A, B and C, and signs between them
    name: str
    actions: tuple[Action, ...]
    hold_frames: int = 1


def moves_of(character: Character, texts: Texts) -> list[Move]:
    strikes = strikes_of(character)

    def twins(keys: str, name: str, on_a: Action) -> Move:
        return Move(f"{keys}+A/B", name, (on_a, Action(on_a + 1)))

    def special(keys: str, on_a: Action) -> Move:
        both = (on_a, Action(on_a + 1))
        techniques = {strikes[action].technique if action in strikes else None for action in both}
        if techniques == {Technique.CAST}:
            return twins(keys, texts.move_projectile, on_a)
        if techniques == {Technique.UPPERCUT}:
            return twins(keys, texts.move_uppercut, on_a)
        rows = character.numbers["moves"][list(both)]
        if (-rows["speed_down"] > abs(rows["speed_forward"])).all():
            return twins(keys, texts.move_leap, on_a)
        return twins(keys, texts.move_rush if (rows["speed_forward"] > 0).all() else texts.move_special, on_a)

    return [
        Move("→", texts.move_walk, (Action.FORWARD_WALK,), HOLD_FRAMES),
        Move("→→", texts.move_dash, (Action.DASH,)),
        Move("←←", texts.move_back_step, (Action.BACK_STEP,)),
        Move("↑", texts.move_jump, JUMPS),
        Move("↓", texts.move_crouch, (Action.CROUCH,), HOLD_FRAMES),
        Move("←", texts.move_guard, (Action.STAND_GUARD,), HOLD_FRAMES),
        Move("↙", texts.move_low_guard, (Action.CROUCH_GUARD,), HOLD_FRAMES),
        Move("A", texts.move_light, (Action.STAND_A,)),
        Move("B", texts.move_heavy, (Action.STAND_B,)),
        twins("↓", texts.move_low, Action.CROUCH_A),
        twins("→", texts.move_forward, Action.STAND_FA),
        twins("↘", texts.move_low_forward, Action.CROUCH_FA),
        Move("↑,A/B", texts.move_air, tuple(action for action in strikes if action.name.startswith("AIR"))),
        twins("←", texts.throw, Action.THROW_A),
        special("↓↘→", Action.STAND_D_DF_FA),
        special("→↓↘", Action.STAND_F_D_DFA),
        special("↓↙←", Action.STAND_D_DB_BA),
        Move("↓↘→+C", texts.ultimate, (Action.STAND_D_DF_FC,)),
    ]


class MoveList:
    height = HEADER_HEIGHT + ROWS * ROW_HEIGHT + FOOTER_HEIGHT

    def __init__(self, window: Window, character: Character) -> None:
        self.moves = moves_of(character, window.texts)
        self.performed: set[Move] = set()
        self._window = window
        self._costs = -character.numbers["moves"]["start_energy"]

    def notice(self, fighter: Fighter) -> Move | None:
        """Tick off the move that the fighter is performing, and return it if that is news."""
        done = (one for one in self.moves if fighter.action in one.actions and fighter.frames_in >= one.hold_frames)
        move = next((one for one in done if one not in self.performed), None)
        if move:
            self.performed.add(move)
        return move

    def draw(self, top: float, *, as_checklist: bool = False) -> None:
        canvas, texts = self._window.canvas, self._window.texts
        card = FRect(theme.MARGIN, top, BODY_WIDTH, self.height)
        canvas.box(card, (*theme.BACKGROUND, 240) if as_checklist else theme.PANEL, radius=12)
        keycaps.draw_controls(self._window, card, {(Key.A,): texts.move_light, (Key.B,): texts.move_heavy})
        for start, _, _ in COLUMNS[1:]:
            canvas.box(FRect(card.left + start - 13, top + HEADER_HEIGHT + 6, 1.5, ROWS * ROW_HEIGHT - 6), RULE)
        for move in self.moves:
            middle, (left, name_left, right) = self._place(move, top)
            if as_checklist:
                canvas.circle(complex(left + 9, middle), 8, None, theme.SOFT_TEXT, 1.3)
                if move in self.performed:
                    self.draw_tick(move, top)
            keys_end = self._draw_keys(move.keys, left + 26 * as_checklist, middle)
            costs = [int(self._costs[action]) for action in move.actions]
            if min(costs, default=0) >= 0 and any(costs) and len(costs) <= 2:
                cost = canvas.write(" / ".join(map(str, costs)), 14, theme.ENERGY, midright=(right, middle))
                canvas.polygon(complex(cost.left - 8, middle) + 0.8 * BOLT, theme.ENERGY)
                right = cost.left - 16
            name_left = max(keys_end + 4, name_left - 20 * (not as_checklist))
            canvas.write(move.name, 17, within=right - name_left, midleft=(name_left, middle))

        middle = card.bottom - FOOTER_HEIGHT / 2
        canvas.write(texts.moves_facing, 14, theme.SOFT_TEXT, within=480, midleft=(card.left + 20, middle))
        note = canvas.write(texts.moves_cost, 14, theme.SOFT_TEXT, within=480, midright=(card.right - 18, middle))
        canvas.polygon(complex(note.left - 10, middle) + 0.8 * BOLT, theme.ENERGY)

    def draw_tick(self, move: Move, top: float) -> None:
        middle, (left, _, _) = self._place(move, top)
        self._window.canvas.circle(complex(left + 9, middle), 9.5, theme.ENERGY)
        self._window.canvas.line(complex(left + 9, middle) + TICK, theme.OUTLINE, 2.4)

    def _place(self, move: Move, top: float) -> tuple[float, list[float]]:
        column, row = divmod(self.moves.index(move), ROWS)
        return top + HEADER_HEIGHT + 3 + (row + 0.5) * ROW_HEIGHT, [theme.MARGIN + x for x in COLUMNS[column]]

    def _draw_keys(self, keys: str, left: float, middle: float) -> float:
        canvas = self._window.canvas
        for symbol in keys:
            if symbol in BUTTONS:
                left = keycaps.draw_binding(self._window, BUTTONS[symbol], left, middle)
            elif symbol in keycaps.ARROW_DEGREES:
                left = keycaps.draw_cap(canvas, symbol, left, middle)
            else:
                left = canvas.write(symbol, 15, bold=True, midleft=(left, middle)).right + keycaps.GAP
        return left
