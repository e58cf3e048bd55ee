"""Does repeating one move beat MctsAi? python benchmarks/repeated_moves.py [ROUNDS] [CHARACTER_FOLDER]

Every attack is repeated in many ways, by a player who never slips and sees the fight without delay.
The ways that do best are then measured on fresh seeds. A positive HP difference means that one wins.
"""

import sys
from itertools import product
from typing import NamedTuple

import numpy as np
from joblib import Parallel, delayed

from sparlab.games.fight import P1, P2, Action, AttackType, Round, Setup, State, builtin_character, load_character
from sparlab.games.fight.engine.names import JUMPS
from sparlab.games.fight.opponents.keystrokes import keys_for
from sparlab.games.fight.opponents.roster import compile_kernels
from sparlab.games.fight.opponents.settings import BUILT_IN
from sparlab.games.fight.rounds import new_player

SCREENING_ROUNDS = 6
FINALISTS = 24
# By name, these two give the plain air attack. The keys of their twins on the ground give them.
KEYED_AS = {Action.AIR_FA: Action.STAND_FA, Action.AIR_FB: Action.STAND_FB}


class Way(NamedTuple):
    attack: Action
    distance: int  # to which the player walks in first
    jump: Action | None = None
    falling_speed: int = 0  # at which the attack follows the jump

    def __str__(self):
        leap = f" after {self.jump.name}, falling at {self.falling_speed}" if self.jump else ""
        return f"{self.attack.name} within {self.distance} px{leap}"


def ways_to_repeat(character):
    for attack in Action:
        if character.numbers.moves[attack].attack_type == AttackType.NONE:
            continue
        if attack.name.startswith("AIR"):
            yield from (Way(attack, *rest) for rest in product((960, 200, 120), JUMPS, (-17, -8, 0, 5, 10, 15)))
        else:
            yield from (Way(attack, distance) for distance in (960, *range(240, 50, -15)))


def repeater(live, way):
    """Yield P1's keys, frame after frame."""
    own, other = live.fight.fighters
    while True:
        if not live.has_control[P1]:
            yield 0
            continue
        right, grounded = bool(own["faces_right"]), own["state"] != State.AIR
        if grounded and abs(own["x"] + own["body"]["left"] - other["x"] - other["body"]["left"]) > way.distance:
            yield from keys_for(Action.FORWARD_WALK, right)
        elif way.jump and grounded:
            yield from keys_for(way.jump, right)
        else:
            if not way.jump or own["speed_y"] >= way.falling_speed:
                yield from keys_for(KEYED_AS.get(way.attack, way.attack), right)
            yield 0


def margins(character, way, seeds):
    found = []
    for seed in seeds:
        live, opponent = Round(Setup(character, character)), new_player(BUILT_IN["MctsAi"], P2)
        opponent.start_round(live, seed)
        keys = repeater(live, way)
        while not live.over:
            live.advance(next(keys), opponent.keys())
        found.append(live.hp(P1) - live.hp(P2))
    return np.array(found)


def measure(character, ways, seeds):
    results = Parallel(n_jobs=-1)(delayed(margins)(character, way, seeds) for way in ways)
    return sorted(zip(ways, results, strict=True), key=lambda pair: -pair[1].mean())


if __name__ == "__main__":
    rounds = int(sys.argv[1]) if sys.argv[1:] else 200
    fighter = load_character(sys.argv[2]) if sys.argv[2:] else builtin_character()
    compile_kernels()
    screened = measure(fighter, list(ways_to_repeat(fighter)), range(SCREENING_ROUNDS))
    print(f"The best {FINALISTS} of {len(screened)} ways. HP difference over {rounds} rounds, with its 95% interval:")
    fresh_seeds = range(SCREENING_ROUNDS, SCREENING_ROUNDS + rounds)
    for best, hp in measure(fighter, [way for way, _ in screened[:FINALISTS]], fresh_seeds):
        print(f"{best!s:62} {hp.mean():+5.0f} ± {1.96 * hp.std(ddof=1) / rounds**0.5:<3.0f} wins {np.mean(hp > 0):.0%}")
