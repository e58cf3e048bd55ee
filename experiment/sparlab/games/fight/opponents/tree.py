"""The search tree. It is open-loop: a node is an action, and holds no state of the game.

Nodes are stored in *families*, all the children of one parent. Family 0 is the root's.
"""

import math

import numpy as np

from sparlab.gamekit.kernels import inlined
from sparlab.gamekit.records import Record, record
from sparlab.games.fight.opponents.chance import draw_below
from sparlab.games.fight.opponents.choices import MAX_CHOICES, PLACE_AMONG_EQUALS
from sparlab.games.fight.opponents.equations import normalised, ucb1, uncertainty, updated_mean, urge_to_explore
from sparlab.games.fight.opponents.settings import MAX_DEPTH

NO_FAMILY = -1
# The same scores in another order give a mean that differs by rounding, which must not settle a tie.
ROUNDING = 1e-10

FAMILY = record(
    means=(np.float64, MAX_CHOICES),
    uncertainties=(np.float64, MAX_CHOICES),
    visits=(np.int32, MAX_CHOICES),
    children=(np.int32, MAX_CHOICES),
    actions=(np.uint8, MAX_CHOICES),
    node_count=np.int32,
    total_visits=np.int32,
    lowest_mean=np.float64,
    highest_mean=np.float64,
    previous_at_depth=np.int32,
)

TREE = record(
    family_count=np.int32,
    # By depth, where the root's children are at 0.
    newest_family=(np.int32, MAX_DEPTH),
    lowest_mean=(np.float64, MAX_DEPTH),
    highest_mean=(np.float64, MAX_DEPTH),
)


@inlined
def clear(tree: Record) -> None:
    tree.family_count = 0
    for depth in range(MAX_DEPTH):
        tree.newest_family[depth] = NO_FAMILY
        tree.lowest_mean[depth], tree.highest_mean[depth] = math.inf, -math.inf


@inlined
def _start_node(family: Record, node: int) -> None:
    family.means[node] = 0.0
    family.visits[node] = 0
    family.children[node] = NO_FAMILY


@inlined
def add_family(tree: Record, families: np.ndarray, depth: int, choices: Record, stream: Record) -> int:
    """Create one node for each choice. They are shuffled, and so are first tried in random order."""
    index: int = tree.family_count
    tree.family_count += 1
    family = families[index]
    family.node_count = choices.count
    family.total_visits = 0
    family.lowest_mean, family.highest_mean = math.inf, -math.inf
    family.previous_at_depth = tree.newest_family[depth]
    tree.newest_family[depth] = index
    for node in range(family.node_count):
        swap = draw_below(stream, node + 1)
        family.actions[node] = family.actions[swap]
        family.actions[swap] = choices.actions[node]
        _start_node(family, node)
    return index


@inlined
def _file_among_tried(family: Record) -> int:
    """Move the next untried node to its place among the tried ones, which stay in the listed order."""
    node = int(family.total_visits)
    action = family.actions[node]
    while node > 0 and PLACE_AMONG_EQUALS[family.actions[node - 1]] > PLACE_AMONG_EQUALS[action]:
        family.actions[node] = family.actions[node - 1]
        family.means[node] = family.means[node - 1]
        family.uncertainties[node] = family.uncertainties[node - 1]
        family.visits[node] = family.visits[node - 1]
        family.children[node] = family.children[node - 1]
        node -= 1
    _start_node(family, node)
    family.actions[node] = action
    return node


@inlined
def select(tree: Record, family: Record, depth: int, settings: Record) -> int:
    """The next node not yet tried, or else the first with the highest UCB1. So the nodes' order settles ties."""
    if family.total_visits < family.node_count:
        return _file_among_tried(family) if settings.orders_ties else int(family.total_visits)
    lowest, highest = (tree.lowest_mean[depth], tree.highest_mean[depth]) if settings.normalises else (0.0, 1.0)
    urge = urge_to_explore(family.total_visits, settings.exploration)
    margin = ROUNDING if settings.orders_ties else 0.0
    best, bound_to_beat = 0, -math.inf
    for node in range(family.node_count):
        bound = ucb1(normalised(family.means[node], lowest, highest), urge, family.uncertainties[node])
        if bound > bound_to_beat:
            best, bound_to_beat = node, bound + margin
    return best


@inlined
def add_score(family: Record, node: int, score: float) -> None:
    family.total_visits += 1
    family.visits[node] += 1
    family.means[node] = updated_mean(family.means[node], family.visits[node], score)
    family.uncertainties[node] = uncertainty(family.visits[node])


@inlined
def refresh_extremes(tree: Record, families: np.ndarray, changed: Record, depth: int) -> None:
    """Equation 4 needs the extremes of all visited nodes at a depth, not only of siblings."""
    lowest, highest = math.inf, -math.inf
    for node in range(min(changed.node_count, changed.total_visits)):
        lowest, highest = min(lowest, changed.means[node]), max(highest, changed.means[node])
    lost_lowest = tree.lowest_mean[depth] == changed.lowest_mean < lowest
    lost_highest = tree.highest_mean[depth] == changed.highest_mean > highest
    changed.lowest_mean, changed.highest_mean = lowest, highest
    if lost_lowest or lost_highest:
        index = tree.newest_family[depth]
        while index != NO_FAMILY:
            family = families[index]
            lowest, highest = min(lowest, family.lowest_mean), max(highest, family.highest_mean)
            index = family.previous_at_depth
    else:
        lowest, highest = min(lowest, tree.lowest_mean[depth]), max(highest, tree.highest_mean[depth])
    tree.lowest_mean[depth], tree.highest_mean[depth] = lowest, highest
