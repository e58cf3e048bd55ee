"""Sixty frames a second. pygame's own clock counts whole milliseconds, and so runs at 62."""

import time
from collections.abc import Callable

from experiment.fight import FRAMES_PER_SECOND

FRAME_SECONDS = 1 / FRAMES_PER_SECOND


class Pacer:
    def __init__(
        self, clock: Callable[[], float] = time.perf_counter, sleep: Callable[[float], None] = time.sleep
    ) -> None:
        self._clock, self._sleep = clock, sleep
        self.restart()

    def restart(self) -> None:
        self._due = self._clock()

    def wait(self) -> bool:
        """Sleep until the next frame is due, and say whether it starts late."""
        self._due += FRAME_SECONDS
        self._sleep(max(0.0, self._due - self._clock()))
        late = self._clock() - self._due > FRAME_SECONDS / 2
        if late:
            self.restart()  # racing to catch up would be unfair to the player
        return late
