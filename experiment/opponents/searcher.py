"""A player that chooses each action by searching, under FightingICE's information delay."""

from collections import deque

from experiment.compiled import boxed
from experiment.fight import Round
from experiment.opponents.keystrokes import keys_for
from experiment.opponents.player import Player
from experiment.opponents.playout import roll_forward
from experiment.opponents.search import Search
from experiment.opponents.settings import SearchSettings
from experiment.opponents.view import SNAPSHOT_DELAY_FRAMES, DelayedView, Habits


class Searcher(Player):
    def __init__(self, side: int, settings: SearchSettings) -> None:
        super().__init__(side)
        self.habits = Habits(1 - side, settings.distance_bands)
        self._settings = settings
        self._view: DelayedView | None = None

    def start_round(self, live: Round, seed: int) -> None:
        if self._view:
            self._view.watch_to_end()
        self._live = live
        self._view = DelayedView(live, SNAPSHOT_DELAY_FRAMES, self.habits)
        self._estimate = live.setup.new_fight()
        self._search = Search(self._settings, live.setup, self.side, seed)
        self._pending: deque[int] = deque()

    def keys(self) -> int:
        self.playouts = 0
        # Its own control flag is the one thing that it knows without delay.
        if not self._pending and self._live.has_control[self.side] and self._view and self._view.has_snapshot:
            self._decide(self._view)
        return self._pending.popleft() if self._pending else 0

    def _decide(self, view: DelayedView) -> None:
        snapshot = view.snapshot()
        roll_forward(boxed(snapshot), boxed(self._estimate), SNAPSHOT_DELAY_FRAMES)
        uses_habits = self._settings.opponent_model == "roulette"
        counts = self.habits.at_distance_of(self._estimate) if uses_habits else None
        decision = self._search.decide(self._estimate, counts, self.deadline)
        self.playouts = decision.playouts
        if self._settings.pauses_before_moves:
            self._pending.append(0)
        self._pending.extend(keys_for(decision.action, snapshot["fighters"][self.side]["faces_right"]))
