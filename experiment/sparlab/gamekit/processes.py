"""Other processes that work for this one."""

import os
import pickle
import subprocess
import threading
from collections.abc import Sequence
from contextlib import suppress
from math import inf
from pathlib import Path
from time import perf_counter, sleep
from typing import IO, Any, cast

import psutil

WATCH_SECONDS = 0.05
# The other process may be an older Python.
PICKLE_PROTOCOL = 4


class Ended(Exception):
    """The process has ended, or has been ended for taking too long."""


class Child:
    """A process that reads pickles from its standard input, and writes them to its standard output."""

    def __init__(self, command: Sequence[str | Path], folder: Path | None, environment: dict[str, str]) -> None:
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, cwd=folder, env=os.environ | environment)
        self._orders, self._replies = cast(IO[bytes], self._process.stdin), cast(IO[bytes], self._process.stdout)
        self._due = inf
        self.was_too_slow = False
        # Windows has no timeout for reading a pipe, but the read ends when the process does.
        threading.Thread(target=self._watch, daemon=True).start()

    @property
    def exit_code(self) -> int | None:
        return self._process.poll()

    def send(self, message: object) -> None:
        """If the process has ended, it is `receive` that says so."""
        with suppress(OSError):
            pickle.dump(message, self._orders, PICKLE_PROTOCOL)
            self._orders.flush()

    def receive(self, seconds: float) -> Any:
        self._due = perf_counter() + seconds
        try:
            return pickle.load(self._replies)
        except (EOFError, pickle.UnpicklingError):
            self.wait(1)
            raise Ended from None
        finally:
            self._due = inf

    def wait(self, seconds: float) -> None:
        """Until it ends by itself, or for so long."""
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(seconds)

    def has_open(self, folder: Path) -> bool:
        """A file in it. If that cannot be told, it may have."""
        try:
            process = psutil.Process(self._process.pid)
            files = [file for one in [process, *process.children(recursive=True)] for file in one.open_files()]
        except psutil.Error:
            return True
        return any(folder in Path(file.path).parents for file in files)

    def close(self) -> None:
        self._kill()
        self._process.wait()
        for pipe in (self._orders, self._replies):
            with suppress(OSError):
                pipe.close()

    def _watch(self) -> None:
        while self.exit_code is None:
            if perf_counter() > self._due:
                self.was_too_slow = True
                self._kill()
            sleep(WATCH_SECONDS)

    def _kill(self) -> None:
        if self.exit_code is not None:
            return
        # On Windows, the Python of a virtual environment is itself only a starter.
        with suppress(psutil.Error):
            for descendant in psutil.Process(self._process.pid).children(recursive=True):
                with suppress(psutil.Error):
                    descendant.kill()
        self._process.kill()


def end_with(parent_id: int) -> None:
    """Left alone, a process would go on after the command that it works for has been killed."""

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            psutil.Process(parent_id).wait()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
