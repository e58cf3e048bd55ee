"""How a game's own experiments are given workers."""

from collections.abc import Callable, Iterator, Sequence
from typing import Protocol, TypeVar

Result = TypeVar("Result")


class Pool(Protocol):
    def run(self, tasks: Sequence[Callable[[], Result]]) -> Iterator[Result]:
        """In the order of the tasks. A task must be picklable, and must not need the caller's files."""
