"""Spreading tasks over this PC's cores. Results come in the order of the tasks, so nothing depends on who ran them."""

import os
import typing
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures.process import BrokenProcessPool
from typing import TypeVar

from joblib import Parallel, cpu_count, delayed

from experiment.errors import InputError
from experiment.processes import end_with

# joblib runs ahead of whoever takes the results, and they wait in memory.
TASKS_AHEAD_A_WORKER = 32

Result = TypeVar("Result")


class Workers(typing.Protocol):
    def run(self, tasks: Sequence[Callable[[], Result]]) -> Iterator[Result]:
        """A task must be picklable, and must not need the caller's files."""


class Cores:
    def __init__(self, count: int | None = None) -> None:
        self._count = count or cpu_count()

    def run(self, tasks: Sequence[Callable[[], Result]]) -> Iterator[Result]:
        count = max(1, min(self._count, len(tasks)))
        ahead = TASKS_AHEAD_A_WORKER * count
        try:
            with Parallel(
                count, return_as="generator", batch_size=1, initializer=end_with, initargs=(os.getpid(),)
            ) as parallel:
                for start in range(0, len(tasks), ahead):
                    yield from parallel(delayed(task)() for task in tasks[start : start + ahead])
        except BrokenProcessPool:
            raise InputError(
                "A worker process was killed, perhaps for want of memory. Run the command again with fewer --workers."
            ) from None
