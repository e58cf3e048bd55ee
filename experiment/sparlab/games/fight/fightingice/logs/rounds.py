"""What all three kinds of log come down to."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from sparlab.errors import InputError
from sparlab.games.fight.engine.round import ahdtg

ROUND_FRAMES = 3600
MAX_HP = 100_000_000


class Unreadable(InputError):
    """The message follows the file's name."""


class Foreign(Unreadable):
    """The file is not a damaged log, but no log at all."""


def damaged(where: str, problem: str) -> Unreadable:
    return Unreadable(f"is damaged at {where}: {problem}. Use another copy, or another of this game's files.")


@dataclass(frozen=True)
class LoggedRound:
    frames: int
    hp: tuple[int, int]  # at its end, by side
    finished: bool
    # A point file has none of these.
    ahdtg: float | None = None
    frames_with_keys: tuple[int, int] | None = None
    heals: bool = False


@dataclass(frozen=True)
class Log:
    path: Path
    in_time_mode: bool
    rounds: list[LoggedRound] = field(default_factory=list)

    @property
    def has_frames(self) -> bool:
        return any(one.ahdtg is not None for one in self.rounds)

    def idle_rounds(self, side: int) -> list[int]:
        """The numbers of the finished rounds in which this side pressed no key."""
        counts = (one.frames_with_keys if one.finished else None for one in self.rounds)
        return [number for number, count in enumerate(counts, 1) if count and not count[side]]


def first_knock_out(hp: np.ndarray, *, in_time_mode: bool) -> int | None:
    """`hp` is by frame and side."""
    down = np.flatnonzero((hp <= 0).any(axis=1))
    return None if in_time_mode or not len(down) else int(down[0])


def summed_up(number: int, hp: np.ndarray, pressed: np.ndarray, *, in_time_mode: bool, finished: bool) -> LoggedRound:
    """Both arrays are by frame and side. In time mode HP falls from 0, so it is not clamped."""
    # Neither format has a checksum, and this is how a changed number usually looks.
    if len(spikes := np.flatnonzero(((hp[:-2] == hp[2:]) & (hp[1:-1] != hp[2:])).any(axis=1))):
        raise damaged(f"round {number}, frame {spikes[0] + 1}", "HP changes for that frame alone")
    shown = hp if in_time_mode else np.maximum(hp, 0)
    (p1_hp, p2_hp), (p1_frames, p2_frames) = shown[-1].tolist(), pressed.sum(axis=0).tolist()
    return LoggedRound(
        frames=len(hp),
        hp=(p1_hp, p2_hp),
        finished=finished,
        ahdtg=ahdtg(shown),
        frames_with_keys=(p1_frames, p2_frames),
        heals=bool((np.diff(hp, axis=0) > 0).any()),
    )
