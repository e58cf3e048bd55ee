"""Saving in the background, so that the disk never holds up a frame."""

import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Self

from sqlalchemy import Connection

from sparlab.store.database import Database, Fault, StoreError

RETRY_SECONDS = 0.25
CLOSING_WAIT_SECONDS = 30

Change = Callable[[Connection], None]


class Writer:
    """Applies changes in the order given. What cannot be saved is kept, and tried again until it can."""

    def __init__(self, database: Database) -> None:
        self.last_error: Exception | None = None
        self._database = database
        self._unsaved: deque[tuple[float, Change]] = deque()
        self._news = threading.Condition()
        self._closed = False
        self._thread = threading.Thread(target=self._work, name="sparlab-writer", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(KeyboardInterrupt):
            self.wait(CLOSING_WAIT_SECONDS)
        saved = self.wait(0)
        with self._news:
            self._closed = True
            self._news.notify_all()
        if not saved:
            raise StoreError(
                f"The last step could not be saved, and will be repeated on resuming. {self.problem}"
            ) from self.last_error
        self._thread.join()

    def submit(self, change: Change) -> None:
        with self._news:
            self._unsaved.append((time.perf_counter(), change))
            self._news.notify_all()

    def wait(self, seconds: float) -> bool:
        """Whether everything is on disk, after waiting for at most this long."""
        with self._news:
            return self._news.wait_for(lambda: not self._unsaved, seconds)

    @property
    def seconds_behind(self) -> float:
        with self._news:
            return time.perf_counter() - self._unsaved[0][0] if self._unsaved else 0.0

    @property
    def problem(self) -> str:
        return str(self.last_error or f"{self._database.name} is locked by another program, or its disk is slow.")

    @property
    def fault(self) -> Fault:
        # Until its wait for a lock runs out, SQLite reports nothing.
        return getattr(self.last_error, "fault", Fault.OTHER) if self.last_error else Fault.LOCKED

    def _work(self) -> None:
        while True:
            with self._news:
                self._news.wait_for(lambda: self._unsaved or self._closed)
                if self._closed:
                    return
                batch = [change for _, change in self._unsaved]
            try:
                with self._database.writing() as connection:
                    for change in batch:
                        change(connection)
            except Exception as error:  # whatever it is, the data must stay queued and the cause be shown
                self.last_error = error
                time.sleep(RETRY_SECONDS)
                continue
            with self._news:
                self.last_error = None
                for _ in batch:
                    self._unsaved.popleft()
                self._news.notify_all()
