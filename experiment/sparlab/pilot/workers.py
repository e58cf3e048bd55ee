"""Spreading tasks over workers. Results come in the order of the tasks, so nothing depends on who ran them."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures.process import BrokenProcessPool
from typing import Any

from joblib import Parallel, cpu_count, delayed

from sparlab.errors import InputError
from sparlab.gamekit.processes import end_with
from sparlab.gamekit.workers import Result
from sparlab_analysis.advice import option

# joblib runs ahead of whoever takes the results, and they wait in memory.
TASKS_AHEAD_A_WORKER = 32


class Workers:
    """This PC's cores, unless `backend` takes joblib's tasks elsewhere."""

    def __init__(self, count: int | None = None, backend: Any = None) -> None:
        self._count, self._backend = count or cpu_count(), backend

    def run(self, tasks: Sequence[Callable[[], Result]]) -> Iterator[Result]:
        count = self._count if self._backend else max(1, min(self._count, len(tasks)))
        ahead = TASKS_AHEAD_A_WORKER * count
        where = {"backend": self._backend} if self._backend else {"initializer": end_with, "initargs": (os.getpid(),)}
        try:
            with Parallel(count, return_as="generator", batch_size=1, **where) as parallel:
                for start in range(0, len(tasks), ahead):
                    yield from parallel(delayed(task)() for task in tasks[start : start + ahead])
        except BrokenProcessPool:
            raise InputError(
                f"A worker process was killed, perhaps for want of memory. "
                f"Run the command again with fewer {option('workers')}."
            ) from None
