"""The games, each behind the one interface that the runner, the store and the report use."""

from experiment.fight import Character
from experiment.games.field import Field
from experiment.games.fight import Fight
from experiment.games.interface import Frame, Game, LiveRound, Results, RoundPlan
from experiment.protocol.games import FieldRules, FightRules, GameRules

__all__ = ["GAMES", "Frame", "Game", "LiveRound", "Results", "RoundPlan", "new_game"]

GAMES: dict[type[GameRules], type[Game]] = {FightRules: Fight, FieldRules: Field}


def new_game(rules: GameRules, character: Character | None = None) -> Game:
    return GAMES[type(rules)](rules, character)
