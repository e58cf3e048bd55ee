"""Sixty frames a second by the clock, whatever the display's rate. pygame's own clock would run at 62."""

import gc
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from sparlab.gamekit.keys import FRAMES_PER_SECOND

FRAME_SECONDS = 1 / FRAMES_PER_SECOND


class Pacer:
    def __init__(
        self, clock: Callable[[], float] = time.perf_counter, sleep: Callable[[float], None] = time.sleep
    ) -> None:
        self._clock, self._sleep = clock, sleep
        self.restart()

    def restart(self) -> None:
        self.next_due = self._clock() + FRAME_SECONDS

    def wait(self) -> bool:
        """Sleep until the next frame is due, and say whether it starts late."""
        self._sleep(max(0.0, self.next_due - self._clock()))
        late = self._clock() - self.next_due > FRAME_SECONDS / 2
        self.next_due += FRAME_SECONDS
        if late:
            self.restart()  # racing to catch up would be unfair to the player
        return late


@contextmanager
def punctual_interpreter() -> Iterator[None]:
    """Python lets a thread keep the others waiting for 5 ms, and a full garbage collection takes several frames."""
    interval = sys.getswitchinterval()
    sys.setswitchinterval(0.0003)
    gc.freeze()
    try:
        yield
    finally:
        gc.unfreeze()
        sys.setswitchinterval(interval)
