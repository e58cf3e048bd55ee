"""A folder for each game. The rest of sparlab finds them here, by name."""

import pkgutil
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sparlab.errors import InputError, suggest

if TYPE_CHECKING:
    from sparlab.gamekit.game import Game

# Of a protocol that names none.
DEFAULT_GAME = "fight"


def game_names() -> list[str]:
    return [module.name for module in pkgutil.iter_modules([Path(__file__).parent]) if module.ispkg]


def load_game(name: str) -> type["Game[Any]"]:
    if name not in game_names():
        raise InputError(f"There is no game named {name!r}. {suggest(name, game_names())}")
    game: type[Game[Any]] = import_module(f"{__name__}.{name}.game").GAME
    return game


def all_games() -> Iterator[type["Game[Any]"]]:
    return map(load_game, game_names())
