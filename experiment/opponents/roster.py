"""From an opponent's settings to a player."""

from experiment.fight import Player, Setup, builtin_character
from experiment.fight.player import play_round
from experiment.opponents.own.definitions import Kind
from experiment.opponents.own.hosted import HostedPlayer
from experiment.opponents.own.settings import OwnSettings
from experiment.opponents.random_keys import RandomPlayer
from experiment.opponents.searcher import Searcher
from experiment.opponents.settings import (
    BUILT_IN,
    RandomSettings,
    SearchSettings,
    SimulatedPlayerSettings,
    SparSettings,
)
from experiment.opponents.simulated import SimulatedPlayer
from experiment.opponents.spar.player import Spar
from experiment.settings import Settings


def new_player(settings: Settings, side: int) -> Player:
    """A player for one game. One from a researcher's file needs the `with` block, and may raise OpponentFailure."""
    match settings:
        case OwnSettings() if settings.definition.kind is Kind.PYFTG:
            from experiment.opponents.own.pyftg_ai import PyftgPlayer  # slow to import

            return PyftgPlayer(side, settings)
        case OwnSettings():
            return HostedPlayer(side, settings)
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
        play_round(setup, [new_player(BUILT_IN[name], side) for side, name in enumerate(names)], lambda side: side)
