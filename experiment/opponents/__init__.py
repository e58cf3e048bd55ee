"""Computer players: one search with several evaluations, and scripted ones."""

from experiment.opponents.player import Player
from experiment.opponents.roster import compile_kernels, new_player, parse_opponent, with_parameters
from experiment.opponents.settings import BUILT_IN, SKILL_LEVELS, Settings, SimulatedPlayerSettings

__all__ = [
    "BUILT_IN",
    "SKILL_LEVELS",
    "Player",
    "Settings",
    "SimulatedPlayerSettings",
    "compile_kernels",
    "new_player",
    "parse_opponent",
    "with_parameters",
]
