"""Kill sessions and pilots at seeded random moments, resume them, and compare with runs that nobody disturbed.

python benchmarks/kills.py [KILLS] [SEED]

Half of the kills (default 200) hit a session that is played in real time, and half hit `sparlab simulate`.
"""

import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing, suppress
from pathlib import Path
from random import Random

import psutil

from sparlab.gamekit.rounds import TYPICAL_PLAYERS
from sparlab.games.fight.opponents.roster import compile_kernels
from sparlab.pilot.participant import SimulatedParticipant
from sparlab.protocol.loading import bundled_protocol_text
from sparlab.session.runner import run_session
from sparlab.study.enrolment import enrol
from sparlab.study.folder import DATABASE_FILE, create_study, open_study
from sparlab.study.progress import next_appointment, standings
from sparlab.study.roll import Enrolled, roll_of

PATIENCE_SECONDS = 300
# What must come out the same.
RESULTS = (
    "SELECT participant FROM participants",
    "SELECT participant, opponents FROM allocations",
    "SELECT participant, session, step, kind FROM steps",
    "SELECT participant, session, finished_at IS NULL FROM sessions",
    "SELECT * FROM answers",
    """SELECT participant, session, game, round, opponent, frame, frames.participant_hp, frames.opponent_hp,
       participant_keys, opponent_keys FROM frames JOIN rounds USING (round_id)
       WHERE status = 'complete' AND game > 0""",
)
# What may never get less.
KEEPSAKES = (*RESULTS[:3], *RESULTS[4:], "SELECT participant, session, step, round, attempt, frames FROM rounds")


def short_protocol(round_seconds):
    text = bundled_protocol_text("ishihara2018").replace("round_seconds: 60", f"round_seconds: {round_seconds}")
    return text.replace("rounds: 3", "rounds: 2").replace("seconds: 300", "seconds: 2")


def read(folder, queries):
    with closing(sqlite3.connect(folder / DATABASE_FILE, timeout=30)) as connection:
        if not connection.execute("SELECT * FROM sqlite_master").fetchall():
            return [[] for _ in queries]
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        miscounted = (
            "SELECT * FROM rounds WHERE frames != (SELECT count(*) FROM frames WHERE round_id = rounds.round_id)"
        )
        assert not connection.execute(miscounted).fetchall()
        return [sorted(connection.execute(query), key=repr) for query in queries]


def require_nothing_lost(folder, before):
    after = read(folder, KEEPSAKES)
    assert all(set(old) <= set(new) for old, new in zip(before, after, strict=True))
    return after


class Witness(SimulatedParticipant):
    """Plays at the given speed, and says what a person at the screen would have seen happen."""

    def __init__(self, design, frame_seconds):
        super().__init__(design, seed=1)
        self._frame_seconds, self._answered = frame_seconds, None

    def answer(self, questionnaire, occasion):
        self._answered = occasion.step
        return super().answer(questionnaire, occasion)

    def wait_for_saving(self, writer):
        super().wait_for_saving(writer)
        if self._answered:
            print("confirmed", self._answered, flush=True)

    def play(self, bout):
        keys = bout.live.stand_in(TYPICAL_PLAYERS["beginner"], seed=1)
        while not bout.live.over:
            time.sleep(self._frame_seconds)
            bout.advance(keys())
            print("played", bout.billing.step, bout.billing.round, bout.live.frames_played, flush=True)
            bout.save_if_due()


def attend(folder, frame_seconds):
    study = open_study(folder)
    compile_kernels()
    print("ready", flush=True)
    if not roll_of(study):
        enrol(study, [Enrolled("007")])
    (standing,) = standings(study)
    if not standing.finished_sessions:
        run_session(study.database, next_appointment(study, standing.person), Witness(study.design, frame_seconds))


def kill_sessions(scratch, kills, random):
    """Return the frames that each kill cost."""

    def start(folder, frame_seconds):
        if not folder.exists():
            create_study(folder, short_protocol(round_seconds=1.5))
        command = [sys.executable, __file__, "--attend", str(folder), str(frame_seconds)]
        return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)

    def finish(folder):
        process = start(folder, 0)
        process.communicate(timeout=PATIENCE_SECONDS)
        assert process.returncode == 0
        return read(folder, RESULTS)

    expected, costs = finish(scratch / "calm session"), []
    while len(costs) < kills:
        folder, stored = Path(tempfile.mkdtemp(dir=scratch), "study"), [[] for _ in KEEPSAKES]
        while len(costs) < kills:
            with start(folder, 1 / 60) as process:
                assert process.stdout.readline() == "ready\n"
                with suppress(subprocess.TimeoutExpired):
                    process.wait(random.uniform(0, 3))
                    break
                process.kill()
                said = [line.split() for line in process.stdout if line.endswith("\n")]
            earlier, stored = set(stored[-1]), require_nothing_lost(folder, stored)
            assert {int(words[1]) for words in said if words[0] == "confirmed"} <= {row[2] for row in stored[3]}
            played = {(int(words[1]), int(words[2])): int(words[3]) for words in said if words[0] == "played"}
            costs.append(max(0, sum(played.values()) - sum(row[-1] for row in set(stored[-1]) - earlier)))
        assert finish(folder) == expected
        require_nothing_lost(folder, stored)
    return costs


def kill_pilots(scratch, kills, random, participants=12, round_seconds=20):
    """Return how many pilots that took."""
    create_study(scratch / "study", short_protocol(round_seconds))

    def start(folder):
        options = ["--out", str(folder), "--participants", str(participants)]
        command = [sys.executable, "-m", "sparlab", "simulate", str(scratch / "study"), *options]
        return psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    def finish(folder):
        assert start(folder).wait(PATIENCE_SECONDS) == 0
        return read(folder, RESULTS), (folder / "report" / "results.csv").read_bytes()

    def written_at(folder):
        return (folder / DATABASE_FILE).exists() and (folder / DATABASE_FILE).stat().st_mtime_ns

    expected, pilots = finish(scratch / "calm pilot"), 0
    while kills:
        pilots += 1
        folder, stored = scratch / f"pilot {pilots}", [[] for _ in KEEPSAKES]
        while kills:
            before, process = written_at(folder), start(folder)
            while written_at(folder) == before and process.poll() is None:
                time.sleep(0.002)
            time.sleep(0.6 * random.random() ** 2)
            if process.poll() is not None:
                break
            workers = process.children(recursive=True)
            # A power cut ends all processes; a kill leaves the workers to notice.
            for victim in [process, *workers * random.randrange(2)]:
                with suppress(psutil.NoSuchProcess):
                    victim.kill()
            process.wait()
            while any(map(_is_working, workers)):
                time.sleep(0.01)
            kills, stored = kills - 1, require_nothing_lost(folder, stored)
        assert finish(folder) == expected
        require_nothing_lost(folder, stored)
    return pilots


def _is_working(process):
    with suppress(psutil.NoSuchProcess):
        assert time.time() - process.create_time() < 60, "a worker has outlived its pilot"
        return process.status() != psutil.STATUS_ZOMBIE
    return False


if __name__ == "__main__":
    if sys.argv[1:2] == ["--attend"]:
        attend(Path(sys.argv[2]), float(sys.argv[3]))
        sys.exit()
    total, seed = (*map(int, sys.argv[1:]), *(200, 1)[len(sys.argv) - 1 :])
    with tempfile.TemporaryDirectory() as name:
        lost = kill_sessions(Path(name), total // 2, Random(seed))
        print(f"{len(lost)} kills of sessions: at most {max(lost)} frames lost, {sum(lost) / len(lost):.1f} on average")
        pilots = kill_pilots(Path(name), total - total // 2, Random(seed))
        print(f"{total - total // 2} kills of {pilots} pilots")
    print("Nothing stored was lost or doubled, and all ended as the undisturbed runs did.")
