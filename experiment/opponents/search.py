"""The one Monte-Carlo tree search that all searching opponents share."""

from dataclasses import dataclass
from time import perf_counter

import numpy as np

from experiment.compiled import Record, inlined, kernel, new_record, record
from experiment.fight import P1, P2, Action, Setup
from experiment.fight.state import copy_fight
from experiment.opponents.chance import STREAM, draw_below
from experiment.opponents.choices import CHOICES, list_choices
from experiment.opponents.equations import evaluate
from experiment.opponents.playout import PLAN, play_out
from experiment.opponents.settings import MAX_PLAYOUTS, SearchSettings
from experiment.opponents.tree import (
    FAMILY,
    MAX_DEPTH,
    NO_FAMILY,
    TREE,
    add_family,
    add_score,
    clear,
    refresh_extremes,
    select,
)

PLAYOUTS_BETWEEN_CLOCK_READINGS = 25

SETTINGS = record(
    evaluation=np.int32,
    scale=np.float64,
    tolerance_hp=np.float64,
    exploration=np.float64,
    normalises=np.bool_,
    expand_after=np.int32,
    max_depth=np.int32,
    playout_frames=np.int32,
    playout_actions=np.int32,
    finishes_commands=np.bool_,
)

SEARCH = record(
    settings=SETTINGS,
    side=np.int64,
    stream=STREAM,
    tree=TREE,
    choices=(CHOICES, 2),
    plans=(PLAN, 2),
    # Running totals of the other side's action counts. All zero means uniformly random.
    roulette=(np.int64, len(Action)),
    path_families=(np.int32, MAX_DEPTH),
    path_nodes=(np.int32, MAX_DEPTH),
)


@dataclass(frozen=True)
class Decision:
    action: Action
    playouts: int


class Search:
    def __init__(self, settings: SearchSettings, setup: Setup, side: int, seed: int) -> None:
        self._milliseconds = settings.milliseconds
        self._max_playouts = settings.playouts if settings.milliseconds is None else MAX_PLAYOUTS
        self._scratch = setup.new_fight()
        # Every family but the root's uses up `expand_after` playouts of the leaf that it grows from.
        self._families = np.zeros(1 + self._max_playouts // settings.expand_after, FAMILY)
        self._search = new_record(SEARCH)
        self._search.side = side
        self._search.stream.position = seed
        for name, value in settings.for_kernels(setup.max_hp).items():
            self._search.settings[name] = value

    def decide(self, position: Record, action_counts: np.ndarray | None = None) -> Decision:
        """The most visited first action. Without counts, the other side is taken to act at random."""
        started = perf_counter()
        self._search["roulette"] = 0 if action_counts is None else action_counts.cumsum()
        _plant(self._search, self._families, position)
        if self._milliseconds is None:
            _grow(self._search, self._families, position, self._scratch, self._max_playouts)
        else:
            self._grow_until(position, started + self._milliseconds / 1000)
        root = self._families[0]
        most_visited = root["visits"][: root["node_count"]].argmax()
        return Decision(Action(root["actions"][most_visited]), int(root["total_visits"]))

    def _grow_until(self, position: Record, deadline: float) -> None:
        for _ in range(self._max_playouts // PLAYOUTS_BETWEEN_CLOCK_READINGS):
            _grow(self._search, self._families, position, self._scratch, PLAYOUTS_BETWEEN_CLOCK_READINGS)
            if perf_counter() >= deadline:
                return

    @property
    def families(self) -> np.ndarray:
        """The last decision's tree, for inspection."""
        return self._families[: self._search.tree.family_count]


@kernel
def _plant(search: Record, families: np.ndarray, position: Record) -> None:
    for side in range(2):
        list_choices(search.choices[side], position, side)
    clear(search.tree)
    add_family(search.tree, families, 0, search.choices[search.side], search.stream)


@inlined
def _descend(search: Record, families: np.ndarray) -> int:
    """Selection and expansion. The path becomes the start of the searcher's plan; its length is returned."""
    settings = search.settings
    index, depth = 0, 0
    while index != NO_FAMILY:
        family = families[index]
        node = select(search.tree, family, depth, settings.exploration, settings.normalises)
        search.path_families[depth] = index
        search.path_nodes[depth] = node
        search.plans[search.side].actions[depth] = family.actions[node]
        depth += 1
        ripe = family.visits[node] >= settings.expand_after and depth < settings.max_depth
        if ripe and family.children[node] == NO_FAMILY:
            choices = search.choices[search.side]
            family.children[node] = add_family(search.tree, families, depth, choices, search.stream)
        index = family.children[node]
    return depth


@inlined
def _draw_uniformly(search: Record, side: int) -> int:
    choices = search.choices[side]
    return int(choices.actions[draw_below(search.stream, choices.count)])


@inlined
def _spin_roulette(search: Record) -> int:
    ticket = draw_below(search.stream, search.roulette[-1])
    action = 0
    for index in range(len(search.roulette)):
        action += search.roulette[index] <= ticket
    return action


@inlined
def _fill_plans(search: Record, path_length: int) -> None:
    own, other = search.plans[search.side], search.plans[1 - search.side]
    other.length = search.settings.playout_actions
    own.length = max(path_length, other.length)
    for slot in range(path_length, own.length):
        own.actions[slot] = _draw_uniformly(search, search.side)
    for slot in range(other.length):
        knows_habits = search.roulette[-1] > 0
        other.actions[slot] = _spin_roulette(search) if knows_habits else _draw_uniformly(search, 1 - search.side)


@kernel
def _grow(search: Record, families: np.ndarray, position: Record, scratch: Record, playouts: int) -> None:
    settings = search.settings
    for _ in range(playouts):
        path_length = _descend(search, families)
        _fill_plans(search, path_length)
        copy_fight(position, scratch)
        play_out(scratch, search.plans[P1], search.plans[P2], settings.playout_frames, settings.finishes_commands)
        score = evaluate(settings, position, scratch, search.side)
        for depth in range(path_length):
            family = families[search.path_families[depth]]
            add_score(family, search.path_nodes[depth], score)
            if settings.normalises:
                refresh_extremes(search.tree, families, family, depth)
