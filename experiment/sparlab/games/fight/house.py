"""What the server for pyftg AIs plays with."""

from functools import partial
from pathlib import Path

from sparlab.errors import InputError
from sparlab.games.fight.engine.character import character_folders, load_character
from sparlab.games.fight.fightingice.pyftg.series import House, NewPlayer, Offered
from sparlab.games.fight.game import Fight
from sparlab.games.fight.rounds import new_player


def house_of(game: Fight, folders: list[Path], seed: int, patience_seconds: float) -> House:
    found = [one for folder in folders for one in character_folders(folder) or [folder]]
    offered = [Offered(load_character(one), f"from {one}") for one in found]
    offered.append(Offered(game.character, "the study's" if game.named_folder else "sparlab's own"))
    stand_in = Offered(game.character, f"played as {game.character.name}, since no character has that name")
    setup, opponent = game.setup(game.plan(1, seed)), partial(_opponent, game)
    return House(list(game.opponents), opponent, offered, stand_in, setup, game.rules.rounds, seed, patience_seconds)


def _opponent(game: Fight, text: str) -> NewPlayer:
    """A client can name no file, and hands nothing to a researcher's code."""
    name, colon, _ = text.partition(":")
    if colon and (game.opponents[name].own_code or not text.isprintable()):
        raise InputError(f"{name} cannot take these parameters from a client. Set them in the study's protocol.")
    return partial(new_player, game.opponent(text))
