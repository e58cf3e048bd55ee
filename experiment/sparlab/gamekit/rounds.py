"""One round of any game: keys in, state out."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import inf
from typing import Any, NamedTuple

# By column, a cell for each frame. Every game has `participant_keys`.
Frames = Mapping[str, Sequence[Any]]
# By name: `frames`, and whatever else the game counts in a round.
Results = Mapping[str, float]


class Traits(NamedTuple):
    """How a simulated participant plays any game, each from 0 to 1."""

    skill: float
    haste: float
    patience: float
    daring: float
    aloofness: float


# Set to end as far behind their opponent as the three groups of Ishihara et al. (2018) did.
TYPICAL_PLAYERS = {
    "beginner": Traits(0.15, 0.89, 0.1, 0.1, 0.1),
    "intermediate": Traits(0.4, 0.625, 0.25, 0.15, 0.2),
    "expert": Traits(0.75, 0.08, 0.77, 0.1, 0.3),
}


@dataclass(frozen=True)
class RoundPlan:
    number: int
    seed: int
    frame_limit: int
    practice: Mapping[str, Any] | None = None  # the game's own settings of a practice step


@dataclass(frozen=True)
class Billing:
    """What a participant may know of which round this is."""

    round: int
    rounds_in_game: int | None  # None in practice
    earlier: tuple[Results, ...] = ()  # of the game's counted rounds so far
    session: int = 0
    step: int = 0

    @property
    def in_practice(self) -> bool:
        return self.rounds_in_game is None


class LiveRound(ABC):
    """A round in play. The same plan, opponent's moves and keys must give the same round.

    `think` and `advance` may raise OpponentFailure, though not before a frame has been played.
    """

    frames_played = 0
    over = False

    def think(self, deadline: float = inf) -> None:  # noqa: B027
        """A chance to work out the opponent's next move while the frame is drawn. It only reads the round."""

    @abstractmethod
    def advance(self, keys: int) -> None:
        """Play one frame, with the participant's keys."""

    @abstractmethod
    def frames_from(self, first: int) -> Frames: ...

    @abstractmethod
    def results(self) -> Results:
        """So far. There must be a frame."""

    @abstractmethod
    def stand_in(self, traits: Traits, seed: int) -> Callable[[], int]:
        """A simulated participant's hands. Each call gives their keys for the next frame."""


StartRound = Callable[[RoundPlan], LiveRound]
