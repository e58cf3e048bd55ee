"""The fighting game: the rules of FightingICE 4.5 in HP-limited mode, and a character of our own."""

from experiment.fight.character import Character, builtin_character, load_character, parse_character
from experiment.fight.names import P1, P2, Action, AttackType, State
from experiment.fight.player import Player
from experiment.fight.replay import replay_keys
from experiment.fight.round import Round, Setup
from experiment.keys import Key

__all__ = [
    "P1",
    "P2",
    "Action",
    "AttackType",
    "Character",
    "Key",
    "Player",
    "Round",
    "Setup",
    "State",
    "builtin_character",
    "load_character",
    "parse_character",
    "replay_keys",
]
