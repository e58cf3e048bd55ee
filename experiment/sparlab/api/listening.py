"""How a caller hears of what happens on the way."""

import logging
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from sparlab.gamekit.game import Game

# Takes what the user should know besides a call's result, such as that an erasure is unfinished.
Notify = Callable[[str], object]
# Takes what is being done, the parts that are done, and their number. That is 0 if there is nothing to count.
Progress = Callable[[str, int, int], object]
Part = TypeVar("Part")

to_the_log: Notify = logging.getLogger("sparlab").warning


def unheard(doing: str, done: int, total: int) -> None:
    """The default for `progress`."""


def counting(parts: Iterable[Part], doing: str, total: int, progress: Progress) -> Iterator[Part]:
    if total:
        progress(doing, 0, total)
    for done, part in enumerate(parts, 1):
        yield part
        progress(doing, done, total)


def prepare(game: Game[Any], progress: Progress) -> None:
    progress("Preparing the game (slow only the first time)", 0, 0)
    game.prepare()
