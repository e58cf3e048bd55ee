"""From an opponent's settings to a player."""

from random import Random

from sparlab.gamekit.settings import Settings
from sparlab.games.fight import Player, Round, Setup, builtin_character
from sparlab.games.fight.engine.player import play_round
from sparlab.games.fight.opponents.searcher import Searcher
from sparlab.games.fight.opponents.settings import (
    BUILT_IN,
    RandomSettings,
    SearchSettings,
    SimulatedPlayerSettings,
    SparSettings,
)
from sparlab.games.fight.opponents.simulated import SimulatedPlayer
from sparlab.games.fight.opponents.spar.player import Spar


class RandomPlayer(Player):
    def start_round(self, live: Round, seed: int) -> None:
        self._random = Random(seed)

    def keys(self) -> int:
        return self._random.getrandbits(7)


def built_in_player(settings: Settings, side: int) -> Player:
    """A built-in player, for one game."""
    match settings:
        case SearchSettings():
            return Searcher(side, settings)
        case SparSettings():
            return Spar(side, settings)
        case SimulatedPlayerSettings():
            return SimulatedPlayer(side, settings)
        case RandomSettings():
            return RandomPlayer(side)
        case _:
            return Player(side)


def compile_kernels() -> None:
    """Compile, or load from the cache, all that a round needs, so that no frame waits for it."""
    setup = Setup(builtin_character(), builtin_character(), frame_limit=30)
    for names in (("BEAI", "UCT"), ("expert", "Spar")):
        play_round(setup, [built_in_player(BUILT_IN[name], side) for side, name in enumerate(names)], lambda side: side)
