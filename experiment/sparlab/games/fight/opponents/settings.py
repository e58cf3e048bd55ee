"""The parameters of each kind of opponent. Protocols and the command line set them by these names."""

from enum import IntEnum
from typing import Annotated, Any, ClassVar, Literal, Self

import numpy as np
from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    ValidationError,
    ValidatorFunctionWrapHandler,
    field_validator,
)

from sparlab.gamekit.keys import frames_in
from sparlab.gamekit.rounds import TYPICAL_PLAYERS, Traits
from sparlab.gamekit.sections import ANY_CASE
from sparlab.gamekit.settings import Settings
from sparlab.games.fight.opponents.final_choice import at_rank, most_visited, nearest_even, rank_after

MAX_PLAYOUTS = 100_000
MAX_DEPTH = 10
MAX_PLAN_ACTIONS = 32
MAX_SEARCH_FRAMES = 15
MAX_DISTANCE_EDGES = 20
# For Spar, falling behind is easier than getting ahead, and takes only this share of the margin.
LOSING_SHARE = 0.5

Lookahead = Annotated[Literal["exact", "fightingice"], ANY_CASE]
Share = Annotated[float, Field(ge=0, le=1)]
OpponentModel = Annotated[Literal["roulette", "uniform"], ANY_CASE]
Ties = Annotated[Literal["first", "random"], ANY_CASE]
DistanceBands = Annotated[
    tuple[Annotated[int, Field(gt=0, lt=960)], ...],
    Field(max_length=MAX_DISTANCE_EDGES),
    BeforeValidator(lambda edges: [edges] if isinstance(edges, int | str) else edges),
    AfterValidator(lambda edges: tuple(sorted(set(edges)))),
]
Weight = Annotated[float, Field(ge=0, le=1000)]


class Evaluation(IntEnum):
    HP_CHANGE = 0
    EVENNESS = 1
    TOLERANCE = 2
    BELIEVABLE = 3
    LEAD = 4
    GAP_CLOSED = 5
    OWN = 6  # a researcher's function, which the search calls itself


class IdleSettings(Settings):
    description = "an opponent that presses no key"


class RandomSettings(Settings):
    description = "an opponent that presses keys at random"


class SimulatedPlayerSettings(Settings):
    description = "a scripted imitation of a human player"

    skill: Share  #: of eye and hand; the others are style
    mashing: Share  #: the share of the time spent mashing
    patience: Share  #: the share of the other time spent waiting for the opponent to commit
    jumping: Share  #: the share of approaches that are jumps
    fireballs: Share  #: the chance of one, when pressing from afar

    @classmethod
    def with_traits(cls, traits: Traits) -> Self:
        skill, haste, patience, daring, aloofness = traits
        return cls(skill=skill, mashing=haste, patience=patience, jumping=daring, fireballs=aloofness)


class TreeSettings(Settings):
    """What every user of the one search has. The defaults are Table I of Ishihara et al. (2018)."""

    normalises: ClassVar[bool] = True

    playouts: int = Field(default=200, ge=1, le=MAX_PLAYOUTS)  #: for each frame of search
    milliseconds: float | None = Field(default=None, gt=0, le=16.6)  #: T_max, in place of `playouts`; within a frame
    exploration: float = Field(default=0.42, ge=0)  #: C, the constant of UCB1
    expand_after: int = Field(default=7, ge=1, le=MAX_PLAYOUTS)  #: N_max: a leaf's playouts before it grows
    max_depth: int = Field(default=3, ge=1, le=MAX_DEPTH)  #: D_max, of the tree
    playout_frames: int = Field(default=60, ge=1, le=3600)  #: T_sim, the length of a playout
    ties: Ties = "random"  #: which of equal actions it takes: the first in the original MctsAi's order, or any

    @property
    def budget_frames(self) -> int:
        """The frames that a decision takes, each with the budget of `playouts` or `milliseconds`."""
        return 1

    @property
    def lateness_frames(self) -> int:
        """How much further it rolls the fight forward, for the time that its search takes."""
        return 0

    def final_choice(self, means: np.ndarray, visits: np.ndarray, own_hp: np.ndarray, other_hp: np.ndarray) -> int:
        """Which of the first actions to play. The HP are those after each frame that it has seen."""
        return most_visited(visits)

    def for_kernels(self, max_hp: int) -> dict[str, Any]:
        return {
            "max_hp": max_hp,
            "normalises": self.normalises,
            "orders_ties": self.ties == "first",
            "exploration": self.exploration,
            "expand_after": self.expand_after,
            "max_depth": self.max_depth,
        }


class SearchSettings(TreeSettings):
    """A search whose playouts are as in the papers."""

    evaluation: ClassVar[Evaluation]
    pauses_before_moves: ClassVar[bool] = False

    playout_actions: int = Field(default=5, ge=1, le=MAX_PLAN_ACTIONS)  #: each side's, filled up at random
    lookahead: Lookahead = "exact"  #: whether a playout finishes three-frame commands
    opponent_model: OpponentModel = "roulette"  #: where the other side's playout actions come from
    distance_bands: DistanceBands = ()  #: in pixels, at which it keeps what it learns of the player apart

    def when_nearer_than(self) -> dict[int, "SearchSettings"]:
        """The settings that take over below a distance in pixels."""
        return {}

    def for_kernels(self, max_hp: int) -> dict[str, Any]:
        return super().for_kernels(max_hp) | {
            "evaluation": self.evaluation,
            "playout_frames": self.playout_frames,
            "playout_actions": self.playout_actions,
            "finishes_commands": self.lookahead == "exact",
        }


class MctsAiSettings(SearchSettings):
    description = "a Monte-Carlo tree search that plays to win, after FightingICE’s sample AI"
    evaluation = Evaluation.HP_CHANGE
    normalises = False
    pauses_before_moves = True

    # What the original manages in a frame.
    playouts: int = Field(default=100, ge=1, le=MAX_PLAYOUTS)
    exploration: float = Field(default=3, ge=0)
    expand_after: int = Field(default=10, ge=1, le=MAX_PLAYOUTS)
    max_depth: int = Field(default=2, ge=1, le=MAX_DEPTH)
    ties: Ties = "first"
    lookahead: Lookahead = "fightingice"
    opponent_model: OpponentModel = "uniform"


class EaiSettings(SearchSettings):
    description = "a Monte-Carlo tree search that aims at equal HP, after Ishihara et al. (2018)"
    evaluation = Evaluation.EVENNESS

    scale: float = Field(default=30, gt=0)  #: Scale, in HP

    def for_kernels(self, max_hp: int) -> dict[str, Any]:
        return super().for_kernels(max_hp) | {"scale": self.scale}


class BeaiSettings(EaiSettings):
    description = "a Monte-Carlo tree search that aims at equal HP by dealing damage, after Ishihara et al. (2018)"
    evaluation = Evaluation.BELIEVABLE


class TposasSettings(SearchSettings):
    description = "a Monte-Carlo tree search that ignores small HP differences, after Ishihara et al. (2018)"
    evaluation = Evaluation.TOLERANCE

    tolerance: Share = 0.1  #: I_h, as a share of maximum HP

    def for_kernels(self, max_hp: int) -> dict[str, Any]:
        return super().for_kernels(max_hp) | {"tolerance_hp": self.tolerance * max_hp}


class UctSettings(SearchSettings):
    """The defaults are section 5 of Demediuk et al. (2019), and Table I of 2018 where that is silent."""

    description = "a Monte-Carlo tree search that plays to win, after Demediuk et al. (2019)"
    evaluation = Evaluation.LEAD
    # The move follows the last frame of the search, and so comes as many frames late as that took.
    pauses_before_moves = True

    max_depth: int = Field(default=8, ge=1, le=MAX_DEPTH)
    opponent_model: OpponentModel = "uniform"
    search_frames: int = Field(default=6, ge=1, le=MAX_SEARCH_FRAMES)  #: that a decision takes
    near_pixels: int = Field(default=150, ge=0, le=960)  #: under this distance, the next three take over
    near_search_frames: int = Field(default=2, ge=1, le=MAX_SEARCH_FRAMES)  #: `search_frames` when near
    near_max_depth: int = Field(default=2, ge=1, le=MAX_DEPTH)  #: `max_depth` when near
    near_playout_frames: int = Field(default=40, ge=1, le=3600)  #: `playout_frames` when near

    @property
    def budget_frames(self) -> int:
        return self.search_frames

    @property
    def lateness_frames(self) -> int:
        return self.search_frames

    def when_nearer_than(self) -> dict[int, SearchSettings]:
        near = {name: getattr(self, f"near_{name}") for name in ("search_frames", "max_depth", "playout_frames")}
        return {self.near_pixels: self.model_copy(update=near)}


class CsasSettings(UctSettings):
    description = (
        "a Monte-Carlo tree search that plays the action at a rank, which starts in the middle and follows who leads, "
        "after Demediuk et al. (2019)"
    )

    rank_seconds: float = Field(default=9, ge=1, le=3600)  #: how often the rank moves

    def final_choice(self, means: np.ndarray, visits: np.ndarray, own_hp: np.ndarray, other_hp: np.ndarray) -> int:
        cycle = frames_in(self.rank_seconds)
        ends_of_cycles = slice(cycle - 1, None, cycle)
        return at_rank(means, rank_after((own_hp[ends_of_cycles] - other_hp[ends_of_cycles]).tolist()))


class RosasSettings(UctSettings):
    description = (
        "a Monte-Carlo tree search that plays the action scored nearest to equal HP, after Demediuk et al. (2019)"
    )

    def final_choice(self, means: np.ndarray, visits: np.ndarray, own_hp: np.ndarray, other_hp: np.ndarray) -> int:
        return nearest_even(means)


class AtrosasSettings(UctSettings):
    description = "a Monte-Carlo tree search that aims to close the gap in HP, after Demediuk et al. (2019)"
    evaluation = Evaluation.GAP_CLOSED


class SparSettings(TreeSettings):
    description = "sparlab’s own Monte-Carlo tree search, which keeps the HP close by attacks that it expects to land"

    playouts: int = Field(default=500, ge=1, le=MAX_PLAYOUTS)
    exploration: float = Field(default=0.55, ge=0)
    max_depth: int = Field(default=1, ge=1, le=MAX_DEPTH)
    playout_frames: int = Field(default=40, ge=1, le=3600)
    lookahead: Annotated[Literal["exact"], ANY_CASE] = "exact"  #: whether a playout finishes three-frame commands
    distance_bands: DistanceBands = (120, 240)  #: in pixels, at which it keeps what it learns of the player apart
    win_rate: Share | None = None  #: the share of rounds that Spar is to win
    margin: Share = 0.09  #: the share of maximum HP by which it aims to win
    guesses: int = Field(default=64, ge=1, le=256)  #: at what the player did in the hidden frames; playouts start there
    guess_tries: int = Field(default=8, ge=1, le=16)  #: draws for a guess that fits its control flags
    replays_keys: bool = True  #: its own, across the hidden frames
    learns: bool = True  #: when the player changes action, and to what
    follows_up: bool = True  #: a playout goes on as Spar would: it waits, closes in or hits back
    hold_frames: int = Field(default=6, ge=1, le=60)  #: of a wait, walk, dash or guard
    damage_reward: Weight = 0.5  #: for each HP of damage dealt
    miss_cost: Weight = 8  #: for an attack that makes no contact
    jump_cost: Weight = 5  #: for a jump or back-step, or it would hop about
    change_cost: Weight = 1.5  #: for changing its choice, so that it does not twitch
    stillness_cost: Weight = 2.5  #: for each second of waiting or guarding
    passivity_cost: Weight = 0.6  #: for each second since it attacked; far more once neither side has for 2.5 s
    distance_cost: Weight = 0.8  #: for each 100 pixels beyond 180, or each 10 within 60

    @field_validator("win_rate", mode="wrap")
    @classmethod
    def _explain_the_share(cls, given: object, read: ValidatorFunctionWrapHandler) -> object:
        try:
            return read(given)
        except ValidationError:
            raise ValueError("Give the share of rounds that Spar is to win, from 0 to 1: 0.45 for 45%") from None


SIMULATED_PLAYERS = {name: SimulatedPlayerSettings.with_traits(traits) for name, traits in TYPICAL_PLAYERS.items()}
BUILT_IN: dict[str, Settings] = {
    "idle": IdleSettings(),
    "random": RandomSettings(),
    "MctsAi": MctsAiSettings(),
    "eAI": EaiSettings(),
    "TPOSAS": TposasSettings(),
    "BEAI": BeaiSettings(),
    "UCT": UctSettings(),
    "CSAS": CsasSettings(),
    "ROSAS": RosasSettings(),
    "ATROSAS": AtrosasSettings(),
    "Spar": SparSettings(),
    **SIMULATED_PLAYERS,
}
