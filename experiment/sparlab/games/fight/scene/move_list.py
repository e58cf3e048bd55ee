"""The controls and the character's moves. In practice, each move is ticked off when it has been performed."""

import math
from typing import NamedTuple

import numpy as np

from sparlab.gamekit import theme
from sparlab.gamekit.art import keycaps
from sparlab.gamekit.art.keycaps import HEADER_HEIGHT, RULE
from sparlab.gamekit.canvas import CAPTION_SIZE
from sparlab.gamekit.geometry import Rect
from sparlab.gamekit.keys import Key
from sparlab.gamekit.look import Screen
from sparlab.gamekit.theme import BODY_WIDTH
from sparlab.games.fight.engine.character import Character
from sparlab.games.fight.engine.names import JUMPS, Action
from sparlab.games.fight.scene.hud import BOLT
from sparlab.games.fight.scene.sight import Fighter
from sparlab.games.fight.scene.strikes import Technique, strikes_of
from sparlab.games.fight.texts import FightTexts

BUTTONS = {"A": Key.A, "B": Key.B, "C": Key.C}
ROW_HEIGHT, FOOTER_HEIGHT = 30, 32
PADDING, COLUMN_GAP, KEYS_GAP, TICK_WIDTH = 20, 28, 10, 26
# In practice, more rows would cover the fighters.
CHECKLIST_TOP, CHECKLIST_COLUMNS, WIDEST_CHECKLIST = 110, 3, theme.WIDTH - 24
# Passing through a direction on the way to a special move is not walking, crouching or guarding.
HOLD_FRAMES = 12
TICK = np.array([-4, -1 + 3.2j, 4.2 - 3.4j])


class Move(NamedTuple):
    keys: str  # arrows, the buttons A, B and C, and signs between them
    name: str
    actions: tuple[Action, ...]
    hold_frames: int = 1


def moves_of(character: Character, texts: FightTexts) -> list[Move]:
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


class _Column(NamedTuple):
    """What its moves' keys and names need across."""

    moves: list[Move]
    keys: float
    names: float


class _Row(NamedTuple):
    left: float
    name_left: float
    right: float
    middle: float


def _width_of(columns: list[_Column]) -> float:
    return sum(one.keys + one.names + COLUMN_GAP for one in columns) - COLUMN_GAP + 2 * PADDING


def _height_of(columns: list[_Column]) -> int:
    return HEADER_HEIGHT + len(columns[0].moves) * ROW_HEIGHT + FOOTER_HEIGHT


class MoveList:
    def __init__(self, screen: Screen[FightTexts], character: Character) -> None:
        self.moves = moves_of(character, screen.texts)
        self.performed: set[Move] = set()
        self._screen = screen
        self._tick_places: dict[Move, complex] = {}  # as the checklist was last drawn
        self._costs = -character.numbers["moves"]["start_energy"]

    def notice(self, fighter: Fighter) -> Move | None:
        """Tick off the move that the fighter is performing, and return it if that is news."""
        done = (one for one in self.moves if fighter.action in one.actions and fighter.frames_in >= one.hold_frames)
        move = next((one for one in done if one not in self.performed), None)
        if move:
            self.performed.add(move)
        return move

    @property
    def height(self) -> int:
        return _height_of(self._page_columns())

    def draw(self, top: float) -> None:
        columns = self._page_columns()
        card = Rect(theme.MARGIN, top, BODY_WIDTH, _height_of(columns))
        self._screen.canvas.box(card, theme.PANEL, radius=12)
        self._draw_rows(card, columns, indent=0)

    def draw_as_checklist(self) -> None:
        canvas, columns = self._screen.canvas, self._columns(CHECKLIST_COLUMNS, TICK_WIDTH)
        width = min(max(BODY_WIDTH, _width_of(columns)), WIDEST_CHECKLIST)
        card = Rect((theme.WIDTH - width) / 2, CHECKLIST_TOP, width, _height_of(columns))
        canvas.box(card, (*theme.BACKGROUND, 240), radius=12)
        for move, row in self._draw_rows(card, columns, TICK_WIDTH).items():
            self._tick_places[move] = complex(row.left + 9, row.middle)
            canvas.circle(self._tick_places[move], 8, None, theme.SOFT_TEXT, 1.3)
            if move in self.performed:
                self.draw_tick(move)

    def draw_tick(self, move: Move) -> None:
        self._screen.canvas.circle(self._tick_places[move], 9.5, theme.ENERGY)
        self._screen.canvas.line(self._tick_places[move] + TICK, theme.OUTLINE, 2.4)

    def _page_columns(self) -> list[_Column]:
        """As many as hold the names at full size."""
        fitting = (columns for count in (3, 2) if _width_of(columns := self._columns(count)) <= BODY_WIDTH)
        return next(fitting, None) or self._columns(1)

    def _columns(self, count: int, indent: float = 0) -> list[_Column]:
        width, rows = self._screen.canvas.text_width, math.ceil(len(self.moves) / count)
        return [
            _Column(
                moves,
                indent + max(sum(map(self._key_width, move.keys)) for move in moves) + KEYS_GAP,
                max(width(move.name, CAPTION_SIZE, False) + self._cost_width(move) for move in moves),
            )
            for moves in (self.moves[start : start + rows] for start in range(0, len(self.moves), rows))
        ]

    def _draw_rows(self, card: Rect, columns: list[_Column], indent: float) -> dict[Move, _Row]:
        canvas, texts = self._screen.canvas, self._screen.texts
        keycaps.draw_controls(self._screen, card, {(Key.A,): texts.move_light, (Key.B,): texts.move_heavy})
        # The names share what room is to spare, or lacking. Keys with long labels must not take it all.
        stretch = max(0.3, 1 + (card.width - _width_of(columns)) / sum(one.names for one in columns))
        left, top, rows = card.left + PADDING, card.top + HEADER_HEIGHT + 3, dict[Move, _Row]()
        for column in columns:
            if rows:
                canvas.box(Rect(left - COLUMN_GAP / 2, top + 3, 1.5, len(column.moves) * ROW_HEIGHT - 6), RULE)
            right = left + column.keys + column.names * stretch
            for index, move in enumerate(column.moves):
                rows[move] = _Row(left, left + column.keys, right, top + (index + 0.5) * ROW_HEIGHT)
                self._draw_row(move, rows[move], indent)
            left = right + COLUMN_GAP

        middle, room = card.bottom - FOOTER_HEIGHT / 2, card.width - 2 * PADDING - 40
        needed = self._screen.canvas.text_width(texts.moves_facing + texts.moves_cost, 14, False)
        size = 14 * min(1, room / max(1, needed))
        canvas.write(texts.moves_facing, size, theme.SOFT_TEXT, midleft=(card.left + PADDING, middle))
        note = canvas.write(texts.moves_cost, size, theme.SOFT_TEXT, midright=(card.right - PADDING, middle))
        canvas.polygon(complex(note.left - 10, middle) + 0.8 * BOLT, theme.ENERGY)
        return rows

    def _draw_row(self, move: Move, row: _Row, indent: float) -> None:
        canvas = self._screen.canvas
        self._draw_keys(move.keys, row.left + indent, row.middle)
        if cost := self._cost_of(move):
            written = canvas.write(cost, 14, theme.ENERGY, midright=(row.right, row.middle))
            canvas.polygon(complex(written.left - 8, row.middle) + 0.8 * BOLT, theme.ENERGY)
        room = max(CAPTION_SIZE, row.right - row.name_left - self._cost_width(move))
        canvas.write_caption(move.name, math.ceil(room), row.name_left, row.middle)

    def _cost_of(self, move: Move) -> str:
        costs = [int(self._costs[action]) for action in move.actions]
        return " / ".join(map(str, costs)) if min(costs, default=0) >= 0 and any(costs) and len(costs) <= 2 else ""

    def _cost_width(self, move: Move) -> float:
        return self._screen.canvas.text_width(cost, 14, False) + 22 if (cost := self._cost_of(move)) else 0

    def _key_width(self, symbol: str) -> float:
        if symbol in BUTTONS:
            return keycaps.binding_width(self._screen, BUTTONS[symbol])
        if symbol in keycaps.ARROW_DEGREES:
            return keycaps.cap_width(self._screen.canvas, symbol)
        return self._screen.canvas.text_width(symbol, 15, True) + keycaps.GAP

    def _draw_keys(self, keys: str, left: float, middle: float) -> None:
        for symbol in keys:
            if symbol in BUTTONS:
                keycaps.draw_binding(self._screen, BUTTONS[symbol], left, middle)
            elif symbol in keycaps.ARROW_DEGREES:
                keycaps.draw_cap(self._screen.canvas, symbol, left, middle)
            else:
                self._screen.canvas.write(symbol, 15, bold=True, midleft=(left, middle))
            left += self._key_width(symbol)
