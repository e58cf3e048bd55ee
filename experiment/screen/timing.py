"""Timing a round in the window, with sound and logging, and with a simulated player at the keys."""

from dataclasses import replace
from time import perf_counter, sleep

import numpy as np

from experiment.fight import P1, P2, Round, Setup
from experiment.opponents import BUILT_IN, Player, Settings, new_player
from experiment.screen.fighting import play_bout
from experiment.screen.pacing import Pacer
from experiment.screen.window import Window
from experiment.session.agenda import Entry, Game
from experiment.session.bout import Billing, Bout, Saving
from experiment.session.recording import SessionRecorder
from experiment.store import Writer
from experiment.study.design import Design
from experiment.study.folder import Study
from experiment.study.progress import next_appointment
from experiment.study.roll import Enrolled

# With this much, nobody is knocked out, and the round lasts its time.
MAX_HP = 1000
WEIGHING_FRAMES, WEIGHING_SECONDS = 600, 1


def _stand_in(live: Round) -> Player:
    player = new_player(BUILT_IN["intermediate"], P1)
    player.start_round(live, seed=1)
    return player


class TimedBout(Bout):
    """A frame's work is all the time until the game next sleeps."""

    def __init__(self, setup: Setup, opponent: Player, saving: Saving) -> None:
        super().__init__(setup, opponent, 1, Billing(1, 1), saving)
        self._starts: list[float] = []
        self._ends: list[float] = []
        self._player = _stand_in(self.live)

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

    def advance(self, participant_keys: int, opponent_keys: int) -> None:
        self._starts.append(self._woke_at)
        super().advance(self._player.keys(), opponent_keys)


def timed_round(window: Window, scratch: Study, person: Enrolled, opponent: Settings, frames: int) -> TimedBout:
    setup, game = replace(scratch.design.setup(), max_hp=MAX_HP, frame_limit=frames), Game("timed", False, 1, 1)
    with Writer(scratch.database) as writer:
        recorder = SessionRecorder(writer, next_appointment(scratch, person)).round_recorder(
            Entry(1, game, game), 1, 1, 1
        )
        bout = TimedBout(setup, new_player(opponent, P2), Saving(writer, recorder.save))
        window.pacer = Pacer(sleep=bout.sleep)
        play_bout(window, bout)
    return bout


def heaviest_opponent(design: Design) -> str:
    """The one whose decisions take longest on this PC."""

    def seconds_a_decision(name: str) -> float:
        setup = replace(design.setup(), max_hp=MAX_HP, frame_limit=WEIGHING_FRAMES)
        bout = Bout(setup, new_player(design.protocol.opponent(name), P2), 1, Billing(1, 1))
        player, decisions = _stand_in(bout.live), list[float]()
        while not bout.live.over and sum(decisions) < WEIGHING_SECONDS:
            began = perf_counter()
            keys, took = bout.opponent_keys(), perf_counter() - began
            bout.advance(player.keys(), keys)
            decisions += [took] * (bout.playouts[-1] > 0)
        return float(np.median(decisions or 0))

    return max(design.protocol.opponents_met, key=seconds_a_decision)
