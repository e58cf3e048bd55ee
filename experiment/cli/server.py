"""The command that lets pyftg AIs play here."""

import ipaddress
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from experiment.cli.arguments import Seed, StudyFolder, fight_of
from experiment.cli.output import prepare_game, say
from experiment.errors import InputError

if TYPE_CHECKING:
    from experiment.fightingice.pyftg.series import NewPlayer, Offered
    from experiment.settings import Settings

FIGHTINGICE_PORT = 31415
CHARACTER_HELP = "A FightingICE character folder, or a folder of them. Repeat it for more."


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any that is free.")] = FIGHTINGICE_PORT,
    host: Annotated[str, typer.Option(help="The address to listen on. There is no login.")] = "127.0.0.1",
    folders: Annotated[
        list[Path] | None, typer.Option("--character", "--characters", metavar="FOLDER", help=CHARACTER_HELP)
    ] = None,
    study: StudyFolder = None,
    rounds: Annotated[int | None, typer.Option(metavar="N", min=1, max=99, help="In a game, if not 3.")] = None,
    round_seconds: Annotated[int | None, typer.Option(metavar="N", min=1, max=3600, help="If not 60.")] = None,
    max_hp: Annotated[int | None, typer.Option(metavar="N", min=1, max=1_000_000, help="If not 400.")] = None,
    seed: Seed = 1,
    patience: Annotated[int, typer.Option(metavar="N", min=1, max=86_400, help="Seconds to wait for a client.")] = 60,
) -> None:
    """Let AIs written for pyftg 2.3 fight each other, or sparlab's opponents by name."""
    from experiment.fightingice.pyftg.series import House, Offered
    from experiment.fightingice.pyftg.server import Server
    from experiment.games import RoundPlan
    from experiment.games.fight import Fight

    usual, known = fight_of(study)
    changes = {"rounds": rounds, "round_seconds": round_seconds, "max_hp": max_hp}
    rules = usual.rules.model_copy(update={key: one for key, one in changes.items() if one is not None})
    stand_in = Offered(usual.character, f"played as {usual.character.name}, since no --character has that name")
    own = Offered(usual.character, "the study's" if rules.character_folder else "sparlab's own")
    offered = [*(one for folder in folders or [] for one in _characters_in(folder)), own]
    setup = Fight(rules, usual.character).setup(RoundPlan(1, seed))
    house = House(list(known), partial(_opponent, known), offered, stand_in, setup, rules.rounds, seed, patience)
    prepare_game()
    server = Server(house, host, port, say)
    address, port = server.address
    say(f"Listening on {address}, port {port}. Ctrl+C ends it.")
    if not ipaddress.ip_address(address).is_loopback:
        say("Anyone who can reach this address can play here, and can close the server.")
    say(f"SIMULATED DATA: each game has {rules.rounds} rounds of {rules.round_seconds:g} s at {rules.max_hp} HP.")
    say("Clients get no sound or screen data.")
    say(f"Opponents: {', '.join(known)}.")
    names = ", ".join(dict.fromkeys(one.character.name for one in offered))
    say(f"Characters: {names}. Any other name gets {usual.character.name}.")
    with suppress(KeyboardInterrupt):
        server.serve()


def _opponent(known: dict[str, "Settings"], text: str) -> "NewPlayer":
    """A client can name no file, and hands nothing to a researcher's code."""
    from experiment.opponents import OwnSettings, new_player, parse_opponent

    name, colon, _ = text.partition(":")
    if colon and (isinstance(known[name], OwnSettings) or not text.isprintable()):
        raise InputError(f"{name} cannot take these parameters from a client. Set them in the study's protocol.")
    return partial(new_player, parse_opponent(text, known))


def _characters_in(folder: Path) -> list["Offered"]:
    from experiment.fight.character import character_folders, load_character
    from experiment.fightingice.pyftg.series import Offered

    return [Offered(load_character(one), f"from {one}") for one in character_folders(folder) or [folder]]
