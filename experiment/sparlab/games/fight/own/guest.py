"""What the players of researchers' opponents share: a process, limits of time, and one way to fail."""

import sys
from abc import ABC, abstractmethod
from math import isfinite
from time import perf_counter
from typing import Any

from sparlab.errors import OpponentFailure
from sparlab.gamekit.keys import FRAMES_PER_SECOND
from sparlab.games.fight.engine.player import Player
from sparlab.games.fight.engine.round import Round
from sparlab.games.fight.own.process import OpponentProcess, failure
from sparlab.games.fight.own.settings import OwnSettings

CLOSING_SECONDS = 30  # after its game, it may save
STALL_SECONDS = 2
# In real time, what it takes beyond this adds up to a stall too: the game would crawl at under half its speed.
SLOWEST_PACE_SECONDS = 2 / FRAMES_PER_SECOND


class Guest(Player, ABC):
    """A failure is raised by `keys`, and only once a frame has been played: so there is a round to mark with it."""

    def __init__(self, side: int, settings: OwnSettings, child: OpponentProcess) -> None:
        super().__init__(side)
        self._settings, self._child = settings, child
        self._failure: OpponentFailure | None = None
        self._round_number = 0

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        ended_well = False
        try:
            if self._round_number and not error_type and not self._failure:
                self._end_game()
                ended_well = True
        except OpponentFailure as error:
            print(f"After its game, whose rounds stand, {error}", file=sys.stderr, flush=True)
        finally:
            self._keep_written_files()
            self._let_go(ended_well=ended_well)

    def start_round(self, live: Round, seed: int) -> None:
        self._live, self._seconds_behind = live, 0.0
        self._round_number += 1
        try:
            if not self._failure:
                self._prepare(live, seed)
        except OpponentFailure as error:
            self._failure = error

    def keys(self) -> int:
        self.playouts = 0
        if not self._live.frames_played:
            return 0  # nothing can start on frame 0
        if self._failure:
            raise self._failure
        try:
            began, keys = perf_counter(), self._ask()
            if isfinite(self.deadline):
                self._keep_pace(perf_counter() - began)
        except OpponentFailure as error:
            self._failure = error
            raise
        return keys

    @abstractmethod
    def _prepare(self, live: Round, seed: int) -> None: ...

    @abstractmethod
    def _ask(self) -> int: ...

    @abstractmethod
    def _end_game(self) -> None: ...

    @abstractmethod
    def _let_go(self, *, ended_well: bool) -> None:
        """Of its process."""

    def _keep_written_files(self) -> None:
        try:
            if self._child.copy and self._settings.keeps_files_in:
                self._child.copy.keep_written(self._settings.keeps_files_in)
        except OSError as error:  # it must not end the session
            print(f"What {self._settings.kind} wrote could not be kept: {error}", file=sys.stderr, flush=True)

    def _keep_pace(self, seconds: float) -> None:
        self._seconds_behind = max(0.0, self._seconds_behind + seconds - SLOWEST_PACE_SECONDS)
        if self._seconds_behind > STALL_SECONDS:
            raise self._failed(
                f"is too slow to play in real time: its last frame took {1000 * seconds:.0f} ms, and a frame lasts "
                f"{1000 / FRAMES_PER_SECOND:.0f}. Let it think less in each."
            )

    def _reply(self, seconds: float) -> list[Any]:
        return self._child.reply(self._settings.kind, seconds)

    def _failed(self, what: str) -> OpponentFailure:
        return failure(self._settings.kind, what)
