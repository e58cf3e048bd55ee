"""Timing a round in the window, with sound and logging, and with a simulated player at the keys."""

from time import perf_counter, sleep

import numpy as np

from experiment.games import Game, LiveRound, RoundPlan
from experiment.opponents import SIMULATED_PLAYERS
from experiment.screen.looks import look_of
from experiment.screen.pacing import Pacer
from experiment.screen.playing import play_bout
from experiment.screen.window import Window
from experiment.session.agenda import Entry, ListedGame
from experiment.session.bout import Billing, Bout, Saving
from experiment.session.recording import SessionRecorder
from experiment.settings import Settings
from experiment.store import Writer
from experiment.study.design import Design
from experiment.study.folder import Study
from experiment.study.progress import next_appointment
from experiment.study.roll import Enrolled

PLAN, PLAYER = RoundPlan(1, seed=1), SIMULATED_PLAYERS["intermediate"]
WEIGHING_ROUND_SECONDS, WEIGHING_SECONDS, SLOWEST_FRAMES = 10, 1, 15


def _under_load(design: Design, seconds: float) -> Game:
    return design.with_rules(design.protocol.game.under_load(seconds)).game


class TimedBout(Bout):
    """A frame's work is all the time until the game next sleeps."""

    def __init__(self, live: LiveRound, saving: Saving) -> None:
        super().__init__(live, Billing(1, 1), saving)
        self._starts: list[float] = []
        self._ends: list[float] = []
        self._keys = live.stand_in(PLAYER, seed=1)

    @property
    def work_ms(self) -> np.ndarray:
        return 1000 * np.subtract(self._ends, self._starts)

    @property
    def seconds(self) -> float:
        frames = len(self._starts)
        return (self._starts[-1] - self._starts[0]) * frames / (frames - 1)

    def sleep(self, seconds: float) -> None:
        if len(self._ends) < len(self._starts):
            self._ends.append(perf_counter())
        sleep(seconds)
        self._woke_at = perf_counter()

    def advance(self, keys: int) -> None:
        self._starts.append(self._woke_at)
        super().advance(self._keys())


def timed_round(window: Window, scratch: Study, person: Enrolled, opponent: Settings, seconds: float) -> TimedBout:
    game, listed = _under_load(scratch.design, seconds), ListedGame("timed", None, 1, 1)
    with Writer(scratch.database) as writer, game.rounds_against(opponent) as start_round:
        recorder = SessionRecorder(writer, next_appointment(scratch, person)).round_recorder(
            Entry(1, listed, listed), 1, 1, 1
        )
        bout = TimedBout(start_round(PLAN), Saving(writer, recorder.save))
        window.pacer = Pacer(sleep=bout.sleep)
        play_bout(window, bout, look_of(window, game))
    return bout


def heaviest_opponent(design: Design) -> str:
    """The one whose decisions take longest on this PC."""
    game = _under_load(design, WEIGHING_ROUND_SECONDS)

    def seconds_a_slow_frame(name: str) -> float:
        with game.rounds_against(design.protocol.opponent(name)) as start_round:
            live = start_round(PLAN)
            next_keys, taken = live.stand_in(PLAYER, seed=1), list[float]()
            while not live.over and sum(taken) < WEIGHING_SECONDS:
                keys, began = next_keys(), perf_counter()
                live.advance(keys)
                taken.append(perf_counter() - began)
        return float(np.median(sorted(taken)[-SLOWEST_FRAMES:]))

    return max(design.protocol.opponents_met, key=seconds_a_slow_frame)
