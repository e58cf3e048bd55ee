"""A round between a participant, who is P1, and an opponent."""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf
from time import monotonic

from experiment.fight import Round, Setup
from experiment.opponents import Player
from experiment.store import Writer

SAVE_EVERY_SECONDS = 0.25


@dataclass(frozen=True)
class Billing:
    """Which round this is."""

    round: int
    rounds_in_game: int | None  # None in practice
    earlier_margins: tuple[int, ...] = ()  # the participant's HP minus the opponent's, after each round so far
    session: int = 0
    step: int = 0

    @property
    def in_practice(self) -> bool:
        return self.rounds_in_game is None


@dataclass(frozen=True)
class Saving:
    writer: Writer
    save: Callable[["Bout"], None]


class Bout:
    def __init__(self, setup: Setup, opponent: Player, seed: int, billing: Billing, saving: Saving | None = None):
        self.live = Round(setup)
        self.billing = billing
        self.saving = saving
        self.playouts: list[int] = []  # the opponent's, for each frame
        self.late_frames = 0
        self._opponent = opponent
        self._save_at = monotonic() + SAVE_EVERY_SECONDS
        opponent.start_round(self.live, seed)

    def opponent_keys(self, deadline: float = inf) -> int:
        """Ask once before each frame. This only reads the round, so it may run while the frame is drawn."""
        self._opponent.deadline = deadline
        return self._opponent.keys()

    def advance(self, participant_keys: int, opponent_keys: int) -> None:
        self.playouts.append(self._opponent.playouts)
        self.live.advance(participant_keys, opponent_keys)

    def save_if_due(self) -> None:
        """In real time, call this after each frame has been shown: the writer then works while the game sleeps."""
        if self.live.over or monotonic() >= self._save_at:
            self.save()

    def save(self) -> None:
        """Hand the frames so far to the writer, without waiting for the disk."""
        self._save_at = monotonic() + SAVE_EVERY_SECONDS
        if self.saving:
            self.saving.save(self)
