"""The monster field of Kim and Kim (2015): a player crosses a top-down field, past monsters with state machines."""

from experiment.field.crossing import Crossing
from experiment.field.monster import Monster, State
from experiment.field.settings import CONTROLLERS, FieldSettings, MonsterSettings

__all__ = ["CONTROLLERS", "Crossing", "FieldSettings", "Monster", "MonsterSettings", "State"]
