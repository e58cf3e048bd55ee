"""Computer players: one search with several evaluations, scripted ones, and researchers' own."""

from experiment.opponents.naming import parse_opponent, with_parameters
from experiment.opponents.own.settings import OwnSettings
from experiment.opponents.roster import compile_kernels, new_player
from experiment.opponents.settings import BUILT_IN, SIMULATED_PLAYERS, SimulatedPlayerSettings

__all__ = [
    "BUILT_IN",
    "SIMULATED_PLAYERS",
    "OwnSettings",
    "SimulatedPlayerSettings",
    "compile_kernels",
    "new_player",
    "parse_opponent",
    "with_parameters",
]
