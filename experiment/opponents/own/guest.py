"""What the players of researchers' opponents share: a process, limits of time, and one way to fail."""

import os
import sys
from abc import ABC, abstractmethod
from math import isfinite
from pathlib import Path
from time import perf_counter
from typing import Any

from experiment.errors import OpponentFailure
from experiment.fight import Player, Round
from experiment.keys import FRAMES_PER_SECOND
from experiment.opponents.own import launcher
from experiment.opponents.own.definitions import Kind
from experiment.opponents.own.private_copy import PrivateCopy
from experiment.opponents.own.settings import OwnSettings
from experiment.processes import Child, Ended

# Before a round, an opponent may load, compile or learn; after its game, it may save.
PREPARING_SECONDS = 120
CLOSING_SECONDS = 30
STALL_SECONDS = 2
# In real time, what it takes beyond this adds up to a stall too: the game would crawl at under half its speed.
SLOWEST_PACE_SECONDS = 2 / FRAMES_PER_SECOND


class OpponentProcess(Child):
    def __init__(self, python: str, settings: OwnSettings) -> None:
        if settings.folder is None:
            raise ValueError("Code from a database is never run.")
        self.program = program_of(settings)
        self.copy = PrivateCopy(settings.folder, settings) if settings.is_recorded else None
        self.reset_files()
        folder = self.copy.folder if self.copy else settings.folder
        home = (folder / settings.definition.file).parent
        # A cluster's worker may lack the folder. The seed keeps the order of sets the same in every run.
        super().__init__([python, Path(launcher.__file__)], home if home.is_dir() else None, {"PYTHONHASHSEED": "0"})
        is_pyftg = settings.definition.kind is Kind.PYFTG
        barred = (str(settings.folder), self.copy.unrecorded) if self.copy else None
        self.send((os.getpid(), is_pyftg, str(folder), settings.sources, settings.definition.file, barred))

    def reset_files(self) -> None:
        if self.copy:
            self.copy.reset()

    def close(self) -> None:
        super().close()
        if self.copy:
            self.copy.remove()


def program_of(settings: OwnSettings) -> tuple[object, ...]:
    """Opponents that have the same can take turns in one process."""
    return settings.folder, settings.sources, settings.data_files, settings.definition.file, settings.is_recorded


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
        except OpponentFailure as failure:
            print(f"After its game, whose rounds stand, {failure}", file=sys.stderr, flush=True)
        finally:
            self._keep_written_files()
            self._let_go(ended_well=ended_well)

    def start_round(self, live: Round, seed: int) -> None:
        self._live, self._seconds_behind = live, 0.0
        self._round_number += 1
        try:
            if not self._failure:
                self._prepare(live, seed)
        except OpponentFailure as failure:
            self._failure = failure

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
        except OpponentFailure as failure:
            self._failure = failure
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
            print(f"What {self._settings.reference} wrote could not be kept: {error}", file=sys.stderr, flush=True)

    def _keep_pace(self, seconds: float) -> None:
        self._seconds_behind = max(0.0, self._seconds_behind + seconds - SLOWEST_PACE_SECONDS)
        if self._seconds_behind > STALL_SECONDS:
            raise self._failed(
                f"is too slow to play in real time: its last frame took {1000 * seconds:.0f} ms, and a frame lasts "
                f"{1000 / FRAMES_PER_SECOND:.0f}. Let it think less in each."
            )

    def _reply(self, seconds: float) -> list[Any]:
        try:
            outcome, *reply = self._child.receive(seconds)
        except Ended:
            if self._child.was_too_slow:
                raise self._stalled(seconds) from None
            raise self._failed(
                f"has ended its process, with the exit code {self._child.exit_code}. Look for a crash in a library "
                f"that it calls, or a want of memory."
            ) from None
        if outcome == launcher.FAILED:
            raise self._failed(reply[0])
        return list(reply)

    def _stalled(self, seconds: float) -> OpponentFailure:
        return self._failed(
            f"has stalled: it gave no answer for {seconds:g} s. Look for an endless loop, and do slow work before the "
            f"round starts."
        )

    def _failed(self, what: str) -> OpponentFailure:
        # It is stored, and a database refuses some characters.
        legible = "".join(one if one.isprintable() or one.isspace() else ascii(one)[1:-1] for one in what)
        return OpponentFailure(f"{self._settings.reference} {legible}")
