"""All that the rest of sparlab knows about a game. docs/development.md says how to add one."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from math import inf
from typing import Any, ClassVar

from experiment.fight import Character
from experiment.games.account import Account
from experiment.keys import frames_in
from experiment.opponents import SimulatedPlayerSettings
from experiment.protocol.games import GameRules
from experiment.protocol.model import PracticeStep
from experiment.settings import Settings

# The cells of `store.frames.VALUES`. Those that a game has no use for are None.
Frame = Sequence[Any]
# By name: `frames`, `participant_hp`, `opponent_hp`, and whatever else the game counts in a round.
Results = Mapping[str, float]


@dataclass(frozen=True)
class RoundPlan:
    number: int
    seed: int
    practice: PracticeStep | None = None
    frames_practised: int = 0

    def frame_limit(self, rules: GameRules) -> int:
        """A round of practice may take all the time that is left."""
        if self.practice:
            return frames_in(self.practice.seconds) - self.frames_practised
        return frames_in(rules.round_seconds)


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
    def frames_from(self, first: int) -> list[Frame]: ...

    @abstractmethod
    def results(self) -> Results:
        """So far. There must be a frame."""

    @abstractmethod
    def stand_in(self, traits: SimulatedPlayerSettings, seed: int) -> Callable[[], int]:
        """A simulated participant's hands. Each call gives their keys for the next frame."""


StartRound = Callable[[RoundPlan], LiveRound]


class Game(ABC):
    account: ClassVar[Account]
    # Whether a participant meets each condition with the same seeds, and so with the same layouts.
    pairs_conditions: ClassVar[bool] = False

    def __init__(self, rules: GameRules, character: Character | None) -> None:
        self.rules = rules
        self.character = character  # if the game has any use for one

    @abstractmethod
    def rounds_against(
        self, opponent: Settings, earlier: Sequence[tuple[RoundPlan, list[Frame]]] = ()
    ) -> AbstractContextManager[StartRound]:
        """For the length of one game. If that game is resumed, `earlier` has the rounds that count."""

    @abstractmethod
    def replay(self, opponent: Settings, plan: RoundPlan, frames: list[Frame]) -> LiveRound:
        """A new round in which the opponent does what it did in these frames."""

    @abstractmethod
    def frame_columns(self) -> dict[str, str]:
        """What it records for each frame, with details spread out, and what each column means."""

    @abstractmethod
    def impressions(self, rounds: Sequence[Results]) -> dict[str, float]:
        """How a game felt to a simulated participant, from about -1 to 1, for a protocol's `pilot.factors`."""

    @abstractmethod
    def method(self, opponents: Mapping[str, Settings], devices: str) -> Iterator[str]:
        """The sentences on the game and these opponents in a report's Method section."""
