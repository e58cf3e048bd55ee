"""The one search, started from many guesses at the present."""

from typing import NamedTuple

import numpy as np

from sparlab.gamekit.kernels import kernel
from sparlab.gamekit.records import Record, boxed, new_record, record
from sparlab.games.fight import Action, Setup, State
from sparlab.games.fight.engine.bodies import copy_fight
from sparlab.games.fight.opponents.chance import STREAM, draw_below
from sparlab.games.fight.opponents.choices import BASIC_ATTACKS, list_affordable, reach
from sparlab.games.fight.opponents.search import Search, back_up, descend, start_tree
from sparlab.games.fight.opponents.settings import SparSettings
from sparlab.games.fight.opponents.spar.model import PlayerModel
from sparlab.games.fight.opponents.spar.moves import AIR_MOVES, GROUND_MOVES
from sparlab.games.fight.opponents.spar.playout import guess_present, play_and_score

# The settings of these names. Costs are in HP.
STYLE = record(
    damage_reward=np.float64,
    miss_cost=np.float64,
    jump_cost=np.float64,
    change_cost=np.float64,
    stillness_cost=np.float64,
    passivity_cost=np.float64,
    distance_cost=np.float64,
    playout_frames=np.int64,
    hold_frames=np.int64,
    guess_tries=np.int64,
    follows_up=np.int64,
)

# What Spar's kernels know besides the fight and the model of the player.
SPAR = record(
    style=STYLE,
    side=np.int64,
    stream=STREAM,  # for what the player does
    reaches=(np.int64, len(BASIC_ATTACKS)),
    # Of the decision in hand: its Mood, and its facing in the first guess.
    aim=np.float64,
    last_choice=np.int64,
    seconds_still=np.float64,
    seconds_passive=np.float64,
    faces_right=np.int64,
)


class Mood(NamedTuple):
    """What the score depends on, besides the fight."""

    aim: float  # the lead in HP that it wants
    last_choice: Action = Action.NEUTRAL
    seconds_still: float = 0
    seconds_passive: float = 0


class SparSearch(Search):
    def __init__(self, settings: SparSettings, setup: Setup, side: int, seed: int, model: PlayerModel) -> None:
        super().__init__(settings, setup, side, seed)
        self._models = model.models
        self._guesses = np.repeat(boxed(setup.new_fight()), settings.guesses)
        self._spar = spar = new_record(SPAR)
        spar.side = side
        spar.reaches = [reach(self._guesses[0].characters[side].moves[attack]) for attack in BASIC_ATTACKS]
        for name in STYLE.names or ():
            spar.style[name] = getattr(settings, name)

    @property
    def faces_right(self) -> int:
        """As it supposes, and as its keys must suppose to do what was tested."""
        return int(self._spar["faces_right"])

    def begin_after(self, snapshot: Record, own_keys: np.ndarray, had_control: np.ndarray, mood: Mood) -> None:
        """The keys and control flags are its own, for each frame since the snapshot."""
        for name, value in mood._asdict().items():
            self._spar[name] = value
        spars, snapshots = boxed(self._spar), boxed(snapshot)
        self._restart(
            _plant(self._search, self._families, spars, self._models, self._guesses, snapshots, own_keys, had_control)
        )

    def _grow(self, playouts: int) -> None:
        _grow(self._search, self._families, boxed(self._spar), self._models, self._guesses, playouts)


@kernel
def _plant(
    searches: np.ndarray,
    families: np.ndarray,
    spars: np.ndarray,
    models: np.ndarray,
    guesses: np.ndarray,
    snapshots: np.ndarray,
    own_keys: np.ndarray,
    had_control: np.ndarray,
) -> int:
    search, spar = searches[0], spars[0]
    spar.stream.position = draw_below(search.stream, 1 << 31)
    for guess in guesses:
        guess_present(spar, models[0], snapshots[0], own_keys, had_control, guess)
    own = guesses[0].fighters[spar.side]
    spar.faces_right = own.faces_right
    actions = AIR_MOVES if own.state == State.AIR else GROUND_MOVES
    list_affordable(search.choices[spar.side], actions, guesses[0], spar.side)
    return start_tree(search, families)


@kernel
def _grow(
    searches: np.ndarray,
    families: np.ndarray,
    spars: np.ndarray,
    models: np.ndarray,
    guesses: np.ndarray,
    playouts: int,
) -> None:
    search, spar = searches[0], spars[0]
    fight, plan = search.lookahead.fight, search.lookahead.plans[spar.side]
    for _ in range(playouts):
        path_length = descend(search, families)
        # Each first action meets the guesses in the same order, so that luck tells them apart less.
        visits = families[0].visits[search.path_nodes[0]]
        copy_fight(guesses[visits % len(guesses)], fight)
        back_up(search, families, path_length, play_and_score(spar, models[0], fight, plan.actions[:path_length]))
