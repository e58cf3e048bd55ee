"""The one Monte-Carlo tree search that all searching opponents share."""

from math import inf, isfinite
from time import perf_counter
from typing import NamedTuple

import numpy as np

from sparlab.gamekit.kernels import call_compiled, inlined, kernel
from sparlab.gamekit.records import Record, boxed, new_record, record
from sparlab.games.fight.engine.bodies import copy_fight
from sparlab.games.fight.engine.names import ACTIONS, Action
from sparlab.games.fight.engine.round import Setup
from sparlab.games.fight.opponents import tree
from sparlab.games.fight.opponents.chance import STREAM, draw_below
from sparlab.games.fight.opponents.choices import CHOICES, list_choices
from sparlab.games.fight.opponents.equations import evaluate
from sparlab.games.fight.opponents.playout import LOOKAHEAD, play_out
from sparlab.games.fight.opponents.settings import MAX_DEPTH, MAX_PLAYOUTS, Evaluation, TreeSettings
from sparlab.games.fight.opponents.situation import OUTCOME, describe

SMALLEST_BATCH = 20
ROULETTE_SLOTS = 64  # one for each action, rounded up to a power of two
NO_COUNTS = np.zeros(len(Action), np.int64)

SETTINGS = record(
    evaluation=np.int32,
    max_hp=np.int32,
    scale=np.float64,
    tolerance_hp=np.float64,
    exploration=np.float64,
    normalises=np.bool_,
    orders_ties=np.bool_,
    expand_after=np.int32,
    max_depth=np.int32,
    playout_frames=np.int32,
    playout_actions=np.int32,
    finishes_commands=np.bool_,
    own_evaluation=np.uintp,  # the address of a compiled function from an OUTCOME to a score
)

SEARCH = record(
    settings=SETTINGS,
    outcome=OUTCOME,
    side=np.int64,
    stream=STREAM,
    tree=tree.TREE,
    choices=(CHOICES, 2),
    # Running totals of the other side's action counts. All zero means uniformly random.
    roulette=(np.int32, ROULETTE_SLOTS),
    path_families=(np.int32, MAX_DEPTH),
    path_nodes=(np.int32, MAX_DEPTH),
    lookahead=LOOKAHEAD,
)


class NoScore(Exception):
    """A researcher's evaluation has raised, or given something that is not a finite number."""

    def __init__(self, outcome: Record) -> None:
        self.outcome = outcome


class Decision(NamedTuple):
    action: Action
    playouts: int


class Search:
    """One decision after another: `begin`, `spend_a_frame` until it `is_done`, and take the `decision`."""

    def __init__(self, settings: TreeSettings, setup: Setup, side: int, seed: int) -> None:
        self.settings, self._side = settings, side
        self._playouts_a_frame = settings.playouts if settings.milliseconds is None else MAX_PLAYOUTS
        # Every family but the root's uses up `expand_after` playouts of the leaf that it grows from.
        family_count = 1 + settings.budget_frames * self._playouts_a_frame // settings.expand_after
        self._families = np.zeros(family_count, tree.FAMILY)
        root = self._families[0]
        self._root_actions, self._root_means, self._root_visits = root.actions, root.means, root.visits
        search = new_record(SEARCH)
        search.side = side
        search.stream.position = seed
        search.lookahead.fight = setup.new_fight()
        for name, value in settings.for_kernels(setup.max_hp).items():
            search.settings[name] = value
        self._search = boxed(search)

    def begin(self, position: Record, action_counts: np.ndarray | None = None) -> None:
        """Without counts, the other side is taken to act at random. The position must stay as it is until the end."""
        self._position = boxed(position)
        counts = NO_COUNTS if action_counts is None else action_counts
        self._restart(_plant(self._search, self._families, self._position, counts))

    def spend_a_frame(self, deadline: float = inf) -> None:
        """A budget in milliseconds ends at the deadline, a reading of `perf_counter`, if that comes first."""
        self._frames_spent += 1
        if self.settings.milliseconds is None:
            self._add(self._playouts_a_frame)
            return

        # A kernel cannot read the clock, and each return to Python may have to wait for the interpreter.
        # So the clock is read seldom, after batches that are each sized to use half of the time left.
        started, spent, batch = perf_counter(), 0, SMALLEST_BATCH
        deadline = min(deadline, started + self.settings.milliseconds / 1000)
        while batch:
            self._add(batch)
            now, spent = perf_counter(), spent + batch
            batch = max(SMALLEST_BATCH, int(spent * (deadline - now) / (now - started) / 2))
            batch = min(batch, self._playouts_a_frame - spent) if now < deadline else 0

    @property
    def is_done(self) -> bool:
        return self._frames_spent == self.settings.budget_frames

    def decision(self, hp_so_far: np.ndarray) -> Decision:
        """`hp_so_far` is by frame and side."""
        tried = min(self._choice_count, self._playouts)
        own_hp, other_hp = hp_so_far[:, self._side], hp_so_far[:, 1 - self._side]
        node = self.settings.final_choice(self._root_means[:tried], self._root_visits[:tried], own_hp, other_hp)
        return Decision(ACTIONS[self._root_actions[node]], self._playouts)

    @property
    def found_no_difference(self) -> bool:
        """All first actions that it tried score the same, as when nothing is in reach."""
        return bool(np.ptp(self._root_means[: min(self._choice_count, self._playouts)]) == 0)

    @property
    def families(self) -> np.ndarray:
        """The last decision's tree, for inspection."""
        return self._families[: self._search[0].tree.family_count]

    def _restart(self, choice_count: int) -> None:
        self._choice_count, self._frames_spent, self._playouts = choice_count, 0, 0

    def _add(self, playouts: int) -> None:
        self._grow(playouts)
        self._playouts += playouts

    def _grow(self, playouts: int) -> None:
        if not _grow(self._search, self._families, self._position, playouts):
            raise NoScore(self._search[0]["outcome"])


@kernel
def _plant(searches: np.ndarray, families: np.ndarray, positions: np.ndarray, action_counts: np.ndarray) -> int:
    search = searches[0]
    total = 0
    for action in range(ROULETTE_SLOTS):
        total += action_counts[action] if action < len(action_counts) else 0
        search.roulette[action] = total
    for side in range(2):
        list_choices(search.choices[side], positions[0], side)
    return start_tree(search, families)


@inlined
def start_tree(search: Record, families: np.ndarray) -> int:
    """From the searcher's choices. The number of first actions is returned."""
    tree.clear(search.tree)
    tree.add_family(search.tree, families, 0, search.choices[search.side], search.stream)
    return int(search.choices[search.side].count)


@inlined
def descend(search: Record, families: np.ndarray) -> int:
    """Selection and expansion. The path becomes the start of the searcher's plan; its length is returned."""
    settings = search.settings
    index, depth = 0, 0
    while index != tree.NO_FAMILY:
        family = families[index]
        node = tree.select(search.tree, family, depth, settings)
        search.path_families[depth] = index
        search.path_nodes[depth] = node
        search.lookahead.plans[search.side].actions[depth] = family.actions[node]
        depth += 1
        ripe = family.visits[node] >= settings.expand_after and depth < settings.max_depth
        if ripe and family.children[node] == tree.NO_FAMILY:
            choices = search.choices[search.side]
            family.children[node] = tree.add_family(search.tree, families, depth, choices, search.stream)
        index = family.children[node]
    return depth


@inlined
def back_up(search: Record, families: np.ndarray, path_length: int, score: float) -> None:
    for depth in range(path_length):
        family = families[search.path_families[depth]]
        tree.add_score(family, search.path_nodes[depth], score)
        if search.settings.normalises:
            tree.refresh_extremes(search.tree, families, family, depth)


@inlined
def _draw_uniformly(search: Record, side: int) -> int:
    choices = search.choices[side]
    return int(choices.actions[draw_below(search.stream, choices.count)])


@inlined
def _spin_roulette(search: Record) -> int:
    ticket = draw_below(search.stream, search.roulette[-1])
    action = 0
    # Bisection without branches, which chance would make the processor mispredict.
    for step in (32, 16, 8, 4, 2, 1):
        action += step * (search.roulette[action + step - 1] <= ticket)
    return action


@inlined
def _fill_plans(search: Record, path_length: int) -> None:
    own, other = search.lookahead.plans[search.side], search.lookahead.plans[1 - search.side]
    other.length = search.settings.playout_actions
    own.length = max(path_length, other.length)
    for slot in range(path_length, own.length):
        own.actions[slot] = _draw_uniformly(search, search.side)
    for slot in range(other.length):
        knows_habits = search.roulette[-1] > 0
        other.actions[slot] = _spin_roulette(search) if knows_habits else _draw_uniformly(search, 1 - search.side)


@inlined
def _score(search: Record, position: Record) -> float:
    settings, fight = search.settings, search.lookahead.fight
    if settings.evaluation != Evaluation.OWN:
        return evaluate(settings, position, fight, search.side)
    describe(search.outcome.before, position, search.side, settings.max_hp)
    describe(search.outcome.after, fight, search.side, settings.max_hp)
    return float(call_compiled(settings.own_evaluation, search.outcome))


@kernel
def _grow(searches: np.ndarray, families: np.ndarray, positions: np.ndarray, playouts: int) -> bool:
    """False if a playout got no score."""
    search, position = searches[0], positions[0]
    settings, fight = search.settings, search.lookahead.fight
    for _ in range(playouts):
        path_length = descend(search, families)
        _fill_plans(search, path_length)
        copy_fight(position, fight)
        play_out(search.lookahead, settings.playout_frames, settings.finishes_commands)
        score = _score(search, position)
        if not isfinite(score):
            return False
        back_up(search, families, path_length, score)
    return True
