"""What it costs to bring an opponent of your own: python benchmarks/own_opponents.py

Each plays 10 rounds against `random`, after a first one that loads it. The pyftg AI needs the real client.
"""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from sparlab.games.fight import P1, P2, Setup, builtin_character
from sparlab.games.fight.engine.player import play_round
from sparlab.games.fight.game import Fight
from sparlab.games.fight.opponents.roster import compile_kernels
from sparlab.games.fight.opponents.settings import BUILT_IN
from sparlab.games.fight.rounds import new_player

ROUNDS = 10
MINE = """
import math

def even(before, after):
    return 1 - math.tanh(abs(after.own.hp - after.other.hp) / 30)

class Still:
    def act(self, view):
        return None

class Simulating:
    def act(self, view):
        view.simulate(["STAND_B"])
"""


def play(player, seed):
    """Seconds, frames and playouts."""
    setup, other = Setup(builtin_character(), builtin_character()), new_player(BUILT_IN["random"], P1)
    started = perf_counter()
    live, playouts = play_round(setup, (other, player), lambda _: seed)
    return perf_counter() - started, live.frames_played, playouts[P2]


if __name__ == "__main__":
    compile_kernels()
    with TemporaryDirectory() as folder:
        Path(folder, "mine.py").write_text(MINE, encoding="utf-8")
        shutil.copy(Path(__file__).parents[1] / "tests" / "pyftg_ais.py", folder)
        names = ("eAI:playouts=5000", "mine.py:even:playouts=5000", "eAI", "mine.py:even", "mine.py:Still")
        for name in (*names, "mine.py:Simulating", "pyftg_ais.py:Kicker"):
            with new_player(Fight.usual().opponent(name, folders=[Path(folder)]), P2) as player:
                first, *others = (play(player, seed) for seed in range(1 + ROUNDS))
            seconds, frames, playouts = map(sum, zip(*others, strict=True))
            each = f", {1e6 * seconds / playouts:.2f} µs a playout" if playouts else ""
            print(f"{name:27} first round {first[0]:.1f} s; then {1e6 * seconds / frames:.0f} µs a frame{each}")
