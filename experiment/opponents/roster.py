"""From an opponent's name and parameters to a player."""

from collections.abc import Mapping

from pydantic import ValidationError

from experiment.errors import InputError, suggest
from experiment.fight import P1, P2, Round, Setup, builtin_character
from experiment.opponents.player import Player, RandomPlayer
from experiment.opponents.searcher import Searcher
from experiment.opponents.settings import (
    BUILT_IN,
    RandomSettings,
    SearchSettings,
    Settings,
    SimulatedPlayerSettings,
)
from experiment.opponents.simulated import SimulatedPlayer


def with_parameters(base: Settings, parameters: Mapping[str, object]) -> Settings:
    """The same kind of opponent with some parameters changed. Raises pydantic's ValidationError."""
    return base.model_validate({**base.model_dump(), **parameters})


def parse_opponent(text: str) -> Settings:
    """Read `BEAI` or `BEAI:playouts=2000,scale=20`. The values of a list are joined with `+`."""
    name, _, listed = (part.strip() for part in text.partition(":"))
    if name not in BUILT_IN:
        raise InputError(f"There is no opponent named {name!r}. {suggest(name, BUILT_IN)}")
    known = type(BUILT_IN[name]).model_fields
    parameters: dict[str, object] = {}
    for assignment in filter(None, listed.split(",")):
        key, equals, value = (part.strip() for part in assignment.partition("="))
        if not equals:
            raise InputError(f"{assignment!r} in {text!r} has no value. Write it as name=value.")
        if key not in known:
            raise InputError(f"{name} has no parameter {key!r}. {suggest(key, known)}")
        parameters[key] = value.split("+") if "+" in value else value
    try:
        return with_parameters(BUILT_IN[name], parameters)
    except ValidationError as error:
        problems = (f"{item['loc'][0]} is {item['input']!r}. {item['msg']}." for item in error.errors())
        raise InputError(f"In {text!r}: {' '.join(problems)}") from None


def new_player(settings: Settings, side: int) -> Player:
    """A player for one game."""
    match settings:
        case SearchSettings():
            return Searcher(side, settings)
        case SimulatedPlayerSettings():
            return SimulatedPlayer(side, settings.skill)
        case RandomSettings():
            return RandomPlayer(side)
        case _:
            return Player(side)


def compile_kernels() -> None:
    """Compile, or load from the cache, all that a round needs, so that no frame waits for it."""
    live = Round(Setup(builtin_character(), builtin_character(), frame_limit=30))
    players = [new_player(BUILT_IN["BEAI"], side) for side in (P1, P2)]
    for player in players:
        player.start_round(live, seed=0)
    while not live.over:
        live.advance(*(player.keys() for player in players))
