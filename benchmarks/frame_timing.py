"""One real-time round of BEAI against a simulated player, in the window and with logging.

python benchmarks/frame_timing.py [MILLISECONDS]     (under xvfb-run where there is no screen)

Without MILLISECONDS, BEAI has its default budget of playouts.
"""

import sys
import tempfile
from pathlib import Path
from time import perf_counter

import numpy as np

from experiment.fight import P1, P2
from experiment.opponents import BUILT_IN, compile_kernels, new_player, with_parameters
from experiment.protocol import bundled_protocol_text
from experiment.screen.lettering import Lettering
from experiment.screen.person import Person
from experiment.screen.window import Window
from experiment.session.agenda import agenda_of
from experiment.session.bout import Billing, Bout, Saving
from experiment.session.recording import SessionRecorder
from experiment.store import Writer
from experiment.study.enrolment import enrol
from experiment.study.folder import create_study, open_study
from experiment.study.progress import next_appointment


class TimedBout(Bout):
    """A simulated player stands in for the keyboard, and each frame's time is noted."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.times = []
        self._player = new_player(BUILT_IN["beginner"], P1)
        self._player.start_round(self.live, seed=1)

    def advance(self, participant_keys, opponent_keys):
        self.times.append(perf_counter())
        super().advance(self._player.keys(), opponent_keys)


def play(folder, opponent):
    create_study(folder, bundled_protocol_text("ishihara2018"))
    study = open_study(folder)
    enrol(study, "benchmark")
    appointment = next_appointment(study, "benchmark")
    with Window(Lettering(), study.protocol.texts) as window, Writer(study.database) as writer:
        recorder = SessionRecorder(writer, appointment)
        recorder.start_session()
        game = next(entry for entry in agenda_of(appointment.session, []) if entry.kind == "game")
        saving = Saving(writer, recorder.round_recorder(game, number=1, attempt=1, seed=1).save)
        bout = TimedBout(study.design.setup(), new_player(opponent, P2), 1, Billing(1, 3), saving)
        Person(window, study.design.character).play(bout)
    return bout


if __name__ == "__main__":
    compile_kernels()
    with tempfile.TemporaryDirectory() as scratch:
        played = play(
            Path(scratch), with_parameters(BUILT_IN["BEAI"], {"milliseconds": sys.argv[1]} if sys.argv[1:] else {})
        )
    gaps = 1000 * np.diff(played.times)
    print(f"{len(played.times)} frames at {1000 / gaps.mean():.2f} a second, {played.late_frames} late")
    print(f"Between frames: 99th percentile {np.percentile(gaps, 99):.1f} ms, longest {gaps.max():.1f} ms")
