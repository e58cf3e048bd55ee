"""The fighting game: the rules of FightingICE 4.5 in HP-limited mode, and a character of our own."""

from experiment.fight.character import Character, builtin_character, load_character, parse_character
from experiment.fight.names import FRAMES_PER_SECOND, P1, P2, Action, AttackType, Key, State
from experiment.fight.replay import replay_keys
from experiment.fight.round import Round, Setup

__all__ = [
    "FRAMES_PER_SECOND",
    "P1",
    "P2",
    "Action",
    "AttackType",
    "Character",
    "Key",
    "Round",
    "Setup",
    "State",
    "builtin_character",
    "load_character",
    "parse_character",
    "replay_keys",
]
