"""Which picture goes with which game."""

from collections.abc import Callable
from typing import Any

from experiment.games import Game
from experiment.games.field import Field
from experiment.games.fight import Fight
from experiment.screen.arena.scene import Arena
from experiment.screen.look import Look
from experiment.screen.meadow.scene import Meadow
from experiment.screen.window import Window

LOOKS: dict[type[Game], Callable[[Window, Any], Look]] = {Fight: Arena, Field: Meadow}


def look_of(window: Window, game: Game) -> Look:
    return LOOKS[type(game)](window, game)
