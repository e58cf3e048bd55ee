"""Positions whose best move is known, and searches on them."""

import math

import numpy as np

from sparlab.games.fight import P2, Action, Round, Setup, builtin_character
from sparlab.games.fight.game import Fight
from sparlab.games.fight.opponents.search import Search

KAI = builtin_character()
SETUP = Setup(KAI, KAI)
SEEDS = range(8)
ONE_MOVE = "max_depth=1,playout_actions=1,playouts=500"
ULTIMATE = Action.STAND_D_DF_FC
NOTHING_SEEN = np.zeros((0, 2), int)


def position(*, own_hp=400, other_hp=400, energy=0, distance=80, helpless=True):
    """The searcher is P2. A helpless P1 reels for longer than any playout."""
    live = Round(SETUP)
    live.advance(0, 0)
    other, own = live.fight.fighters
    own.hp, other.hp, own.energy, other.x = own_hp, other_hp, energy, own.x - distance
    if helpless:
        other.action, other.control, other.timer = Action.STAND_RECOV, False, 500
    return live.fight


def searched(opponent, fight, counts=None, seed=1, deadline=math.inf):
    search = Search(Fight.usual().opponent(opponent), SETUP, P2, seed)
    search.begin(fight, counts)
    while not search.is_done:
        search.spend_a_frame(deadline)
    return search


def choices(opponent, fight, counts=None, seeds=SEEDS, hp_so_far=NOTHING_SEEN):
    return [searched(opponent, fight, counts, seed).decision(hp_so_far).action for seed in seeds]


def first_move_scores(opponent, fight, counts=None):
    root = searched(opponent, fight, counts).families[0]
    return dict(zip(map(Action, root.actions[: root.node_count]), root.means, strict=False))
