"""A researcher's class as a player."""

from collections import deque
from numbers import Integral
from typing import Any

from sparlab.gamekit.keys import ALL_KEYS, Key
from sparlab.games.fight.engine.names import Action, State
from sparlab.games.fight.engine.player import SNAPSHOT_DELAY_FRAMES, Player
from sparlab.games.fight.engine.round import Round
from sparlab.games.fight.opponents.keystrokes import keys_for
from sparlab.games.fight.opponents.view import DelayedView
from sparlab.games.fight.own.launcher import Mistake
from sparlab.games.fight.own.moments import Simulator, View, as_action

BUTTONS = Key.A | Key.B | Key.C
ANSWERS = "Return an Action or its name, keys such as Key.DOWN | Key.A, a list of keys with an entry a frame, or None."


class Actor(Player):
    waits_for_control = False

    def __init__(self, side: int, own: Any) -> None:
        super().__init__(side)
        self._own = own
        self._round_number = 0

    def start_round(self, live: Round, seed: int) -> None:
        self._live, self._round_number = live, self._round_number + 1
        self._delayed = DelayedView(live, SNAPSHOT_DELAY_FRAMES)
        self._simulator = Simulator(live.setup, self.side)
        self._pending: deque[int] = deque()
        self._last_keys = 0
        # The first call of a kernel loads it, which would hold up a frame.
        opening = View(self._simulator, live.fight, self._round_number, can_act=False).now
        opening.simulate(opening.choices[0])
        if hasattr(self._own, "start_round"):
            self._own.start_round()

    def end_round(self) -> None:
        if hasattr(self._own, "end_round"):
            self._own.end_round(View(self._simulator, self._live.fight, self._round_number, can_act=False))

    def keys(self) -> int:
        if not self._pending and self._delayed.has_snapshot:
            can_act = self._live.has_control[self.side]
            view = View(self._simulator, self._delayed.snapshot(), self._round_number, can_act=can_act)
            faces_right, answer = view.own.faces_right, self._own.act(view)
            self._pending.extend(_keys_of(answer, faces_right))
            # A button counts only as it goes down, so a move that is named twice running would not come again.
            if isinstance(answer, Action | str) and self._pending[0] & self._last_keys & BUTTONS:
                self._pending.appendleft(0)
        self._last_keys = self._pending.popleft() if self._pending else 0
        return self._last_keys


def _keys_of(answer: object, faces_right: bool) -> list[int]:
    if answer is None:
        return []
    if isinstance(answer, Action | str):
        try:
            return keys_for(as_action(answer), faces_right)
        except ValueError as error:
            raise Mistake(f"returned a name that sparlab does not know: {error}") from None
    masks: list[Any] = answer if isinstance(answer, list) else [answer]
    if not all(map(_is_key_mask, masks)):
        raise Mistake(f"returned {answer!r:.100}. {ANSWERS}")
    return list(map(int, masks))


def _is_key_mask(value: object) -> bool:
    return isinstance(value, Integral) and not isinstance(value, Action | State | bool) and 0 <= int(value) <= ALL_KEYS
