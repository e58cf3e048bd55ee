"""A round in play, with what a participant may know about it and the means to save it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from time import perf_counter

from sparlab.gamekit.rounds import Billing, LiveRound
from sparlab.store import Writer

SAVE_EVERY_SECONDS = 0.25


@dataclass(frozen=True)
class Saving:
    writer: Writer
    save: Callable[["Bout"], None]


@dataclass
class Circumstances:
    """How a person played a round. These are columns of `rounds`."""

    sound: bool
    first_frame_at: str | None = None
    input_device: str = "none"  # or keyboard, gamepad, both
    pauses: int = 0
    paused_ms: int = 0

    def note_devices(self, used: Iterable[str]) -> None:
        for device in used:
            self.input_device = device if self.input_device in ("none", device) else "both"


class Bout:
    def __init__(self, live: LiveRound, billing: Billing, saving: Saving | None = None) -> None:
        self.live = live
        self.billing = billing
        self.saving = saving
        self.late_frames = 0
        self.circumstances: Circumstances | None = None
        self.failure: str | None = None  # of the opponent, which has ended the round
        self._save_at = perf_counter() + SAVE_EVERY_SECONDS

    def advance(self, keys: int) -> None:
        self.live.advance(keys)

    def save_if_due(self) -> None:
        """In real time, call this after each frame has been shown: the writer then works while the game sleeps."""
        if self.live.over or perf_counter() >= self._save_at:
            self.save()

    def save(self) -> None:
        """Hand the frames so far to the writer, without waiting for the disk."""
        self._save_at = perf_counter() + SAVE_EVERY_SECONDS
        if self.saving:
            self.saving.save(self)
