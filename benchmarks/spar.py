"""Spar against its targets: python benchmarks/spar.py PART ROUNDS [CHARACTER_FOLDER ...]

PART is targets, win-rates, ingredients or budgets. Each plays ROUNDS in every cell: a rival with Kai, or with
one of the other characters. Spar was tuned on other seeds.
"""

import sys
from itertools import product

import pandas as pd

from sparlab.games.fight import Setup, builtin_character, load_character
from sparlab.games.fight.game import Fight
from sparlab.games.fight.matches.playing import Terms, play_matches
from sparlab.games.fight.opponents.roster import compile_kernels
from sparlab.games.fight.opponents.settings import SIMULATED_PLAYERS
from sparlab.pilot.workers import Workers

SEED = 2028
RIVALS = [*SIMULATED_PLAYERS, "random"]
PUBLISHED = ["eAI", "TPOSAS", "BEAI"]
SPAR = "Spar:playouts=200"
WITHOUT = [
    *("guesses=1", "replays_keys=false", "guess_tries=1", "learns=false", "distance_bands=959", "follows_up=false"),
    *("hold_frames=1", "damage_reward=0", "miss_cost=0", "jump_cost=0", "change_cost=0", "stillness_cost=0"),
    *("passivity_cost=0", "distance_cost=0"),
]


def cells(opponent, rivals=RIVALS):
    """By character and rival. The opponent is P2, as in a study."""
    pairs, tables = [(Fight.usual().opponent(rival), Fight.usual().opponent(opponent)) for rival in rivals], []
    for character in CHARACTERS:
        terms = Terms(Setup(character, character), ROUNDS, SEED)
        rounds = pd.DataFrame(play_matches(pairs, terms, Workers()))
        rounds["damage"] = terms.setup.max_hp - rounds.p1_hp
        rounds["wins"] = 100 * ((rounds.p2_hp > rounds.p1_hp) + (rounds.p2_hp == rounds.p1_hp) / 2)
        tables.append(rounds.assign(character=character.name, rival=pd.Index(rivals).repeat(ROUNDS)))
    grouped = pd.concat(tables).groupby(["character", "rival"], sort=False)
    means = grouped.mean().assign(error=grouped.ahdtg.sem())
    return means.assign(misses=100 * means.p2_misses / means.p2_attacks)


def targets():
    published = {name: cells(name) for name in PUBLISHED}
    best = pd.DataFrame({name: one.ahdtg for name, one in published.items()})
    for opponent in (SPAR, "Spar"):
        own = cells(opponent)
        table = own[["ahdtg", "error", "misses", "wins"]].assign(
            best=best.idxmin(axis=1),
            its_ahdtg=best.min(axis=1),
            its_misses=published["eAI"].misses,
            ratio=own.ahdtg / best.min(axis=1),
            damage=100 * own.damage / published["eAI"].damage,
        )
        print(f"{opponent}\n{table.round(2).to_string()}")
        print(f"Mean ratio {table.ratio.mean():.3f}; of the means {own.ahdtg.mean() / table.its_ahdtg.mean():.3f}")


def win_rates():
    for opponent, rate in product((f"{SPAR},", "Spar:"), (0.3, 0.5, 0.7)):
        played = cells(f"{opponent}win_rate={rate}", list(SIMULATED_PLAYERS))
        print(f"{opponent}win_rate={rate}: wins {played.wins.round(1).tolist()}, AHDTG {played.ahdtg.mean():.1f}")


def compare(opponents):
    eai = cells("eAI")
    for opponent in opponents:
        own = cells(opponent)
        error = ((own.error / eai.ahdtg) ** 2).sum() ** 0.5 / len(own)
        damage = 100 * own.damage / eai.damage
        print(
            f"{opponent:40} AHDTG {(own.ahdtg / eai.ahdtg).mean():.2f} (SE {error:.2f}) of eAI's, "
            f"misses up to {own.misses.max():.0f}%, damage from {damage.min():.0f}% of eAI's"
        )


PARTS = {
    "targets": targets,
    "win-rates": win_rates,
    "ingredients": lambda: compare([SPAR, *(f"{SPAR},{change}" for change in WITHOUT)]),
    "budgets": lambda: compare(f"Spar:playouts={playouts}" for playouts in (200, 500, 1000, 2000)),
}

if __name__ == "__main__":
    part, ROUNDS, CHARACTERS = sys.argv[1], int(sys.argv[2]), [builtin_character(), *map(load_character, sys.argv[3:])]
    compile_kernels()
    PARTS[part]()
