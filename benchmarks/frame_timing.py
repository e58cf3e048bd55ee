"""One real-time round against a simulated player, in the window, with sound and logging.

python benchmarks/frame_timing.py [OPPONENT] [WIDTH HEIGHT]

The default is BEAI at 1280 x 720. Where there is no screen and no speaker, put this in front:
SDL_AUDIODRIVER=dummy xvfb-run -s "-screen 0 3840x2160x24"
"""

import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from time import perf_counter, sleep

import numpy as np

from experiment.fight import P1, P2
from experiment.opponents import BUILT_IN, compile_kernels, new_player, parse_opponent
from experiment.protocol import bundled_protocol_text
from experiment.screen.lettering import Lettering
from experiment.screen.pacing import Pacer
from experiment.screen.person import Person
from experiment.screen.window import Window
from experiment.session.agenda import agenda_of
from experiment.session.bout import Billing, Bout, Saving
from experiment.session.recording import SessionRecorder
from experiment.store import Writer
from experiment.study.enrolment import enrol
from experiment.study.folder import create_study, open_study
from experiment.study.progress import next_appointment

# With this much, nobody is knocked out, and the round lasts its 3,600 frames.
MAX_HP = 1000


class TimedBout(Bout):
    """A simulated player stands in for the keyboard. A frame's work is all the time until the game next sleeps."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.starts, self.ends = [], []
        self._player = new_player(BUILT_IN["intermediate"], P1)
        self._player.start_round(self.live, seed=1)

    def sleep(self, seconds):
        if len(self.ends) < len(self.starts):
            self.ends.append(perf_counter())
        sleep(seconds)
        self._woke_at = perf_counter()

    def advance(self, participant_keys, opponent_keys):
        self.starts.append(self._woke_at)
        super().advance(self._player.keys(), opponent_keys)


def play(folder, opponent, size):
    create_study(folder, bundled_protocol_text("ishihara2018"))
    study = open_study(folder)
    enrol(study, "benchmark")
    protocol, appointment = study.protocol, next_appointment(study, "benchmark")
    window = Window(Lettering(), protocol.texts, protocol.display, protocol.controls)
    with window, Writer(study.database) as writer:
        recorder = SessionRecorder(writer, appointment)
        recorder.start_session()
        game = next(entry for entry in agenda_of(appointment.session, []) if entry.kind == "game")
        saving = Saving(writer, recorder.round_recorder(game, number=1, attempt=1, seed=1).save)
        setup = replace(study.design.setup(), max_hp=MAX_HP)
        bout = TimedBout(setup, new_player(opponent, P2), 1, Billing(1, 3), saving)
        window.resize(size)
        window.pacer = Pacer(sleep=bout.sleep)
        Person(window, study.design.character).play(bout)
    return bout


if __name__ == "__main__":
    compile_kernels()
    with tempfile.TemporaryDirectory() as scratch:
        pixels = tuple(map(int, sys.argv[2:])) or (1280, 720)
        played = play(Path(scratch), parse_opponent(sys.argv[1] if sys.argv[1:] else "BEAI"), pixels)
    frames, work = len(played.starts), 1000 * (np.array(played.ends) - played.starts)
    seconds = (played.starts[-1] - played.starts[0]) * frames / (frames - 1)
    print(f"{frames} frames in {seconds:.3f} s, {played.late_frames} late")
    print(
        "Work a frame: median {:.1f} ms, 99th percentile {:.1f}, most {:.1f}".format(
            *np.percentile(work, [50, 99, 100])
        )
    )
    if decisions := list(filter(None, played.playouts)):
        print(f"Playouts a decision: median {np.median(decisions):.0f}, least {min(decisions)}")
