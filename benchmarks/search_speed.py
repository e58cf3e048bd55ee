"""Time for one playout, tree work included: python benchmarks/search_speed.py [CHARACTER_FOLDER]"""

import sys
from statistics import median
from time import perf_counter

from sparlab.games.fight import P1, P2, Round, Setup, builtin_character, load_character
from sparlab.games.fight.opponents.roster import compile_kernels
from sparlab.games.fight.opponents.settings import BUILT_IN
from sparlab.games.fight.rounds import new_player

ROUNDS = 30


def microseconds_per_playout(name, setup, seed):
    """Over all that the opponent does to decide, from catching up with the fight to choosing."""
    live, other, searcher = Round(setup), new_player(BUILT_IN["random"], P1), new_player(BUILT_IN[name], P2)
    other.start_round(live, seed)
    searcher.start_round(live, seed)
    seconds = playouts = 0
    while not live.over:
        started = perf_counter()
        keys = searcher.keys()
        if searcher.playouts:
            seconds += perf_counter() - started
            playouts += searcher.playouts
        live.advance(other.keys(), keys)
    return 1e6 * seconds / playouts


if __name__ == "__main__":
    character = load_character(sys.argv[1]) if sys.argv[1:] else builtin_character()
    compile_kernels()
    for opponent in ("MctsAi", "eAI", "TPOSAS", "BEAI", "Spar"):
        times = [microseconds_per_playout(opponent, Setup(character, character), seed) for seed in range(ROUNDS)]
        print(f"{opponent:7} {median(times):.2f} µs a playout (median of {ROUNDS} rounds against random)")
