"""A player that chooses each action by searching, under FightingICE's information delay."""

from collections import deque

import numpy as np

from sparlab.gamekit.records import boxed
from sparlab.gamekit.seeds import derive_seed
from sparlab.games.fight import Action, Player, Round
from sparlab.games.fight.engine.player import SNAPSHOT_DELAY_FRAMES
from sparlab.games.fight.opponents.keystrokes import keys_for
from sparlab.games.fight.opponents.playout import roll_forward
from sparlab.games.fight.opponents.search import Search
from sparlab.games.fight.opponents.settings import SearchSettings
from sparlab.games.fight.opponents.view import DelayedView, Habits, distance

STANDOFF_FRAMES = 300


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
        self._usual_search = Search(self._settings, live.setup, self.side, seed)
        self._near_searches = {
            pixels: Search(settings, live.setup, self.side, derive_seed(seed, "near", pixels))
            for pixels, settings in self._settings.when_nearer_than().items()
        }
        self._under_way: Search | None = None
        self._pending: deque[int] = deque()

    def keys(self) -> int:
        self.playouts = 0
        # Its own control flag is the one thing that it knows without delay.
        if not self._live.has_control[self.side]:
            self._under_way = None
        elif not self._pending and self._view and self._view.has_snapshot:
            self._think(self._view)
        return self._pending.popleft() if self._pending else 0

    def _think(self, view: DelayedView) -> None:
        search = self._under_way = self._under_way or self._begin(view)
        search.spend_a_frame(self.deadline)
        if search.is_done:
            self._under_way = None
            decision = search.decision(view.hp_so_far)
            self.playouts = decision.playouts
            if self._settings.pauses_before_moves:
                self._pending.append(0)
            retreats = decision.action == Action.BACK_STEP
            action = Action.FORWARD_WALK if retreats and _is_standoff(search, view.hp_so_far) else decision.action
            self._pending.extend(keys_for(action, view.snapshot()["fighters"][self.side]["faces_right"]))

    def _begin(self, view: DelayedView) -> Search:
        snapshot, estimate = boxed(view.snapshot()), boxed(self._estimate)
        roll_forward(snapshot, estimate, SNAPSHOT_DELAY_FRAMES)
        near = (search for pixels, search in self._near_searches.items() if distance(estimate) < pixels)
        search = next(near, self._usual_search)
        if lateness := search.settings.lateness_frames:
            roll_forward(snapshot, estimate, SNAPSHOT_DELAY_FRAMES + lateness)
        uses_habits = self._settings.opponent_model == "roulette"
        search.begin(self._estimate, self.habits.at_distance_of(self._estimate) if uses_habits else None)
        return search


def _is_standoff(search: Search, hp_so_far: np.ndarray) -> bool:
    """With nothing in reach, the first of equals is the same every time, so a back-step would go on all round."""
    if search.settings.ties != "first" or len(hp_so_far) < STANDOFF_FRAMES:
        return False
    return search.found_no_difference and np.array_equal(hp_so_far[-STANDOFF_FRAMES], hp_so_far[-1])
