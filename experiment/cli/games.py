"""The command to try a game outside a study."""

import secrets
from collections import ChainMap
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from experiment.cli.arguments import CharacterFolder
from experiment.cli.output import prepare_game, print_table
from experiment.errors import InputError

if TYPE_CHECKING:
    from experiment.protocol.games import GameRules
    from experiment.settings import Settings

OPPONENT_HELP = (
    "A name such as MctsAi, or with parameters: BEAI:playouts=2000,scale=20. FSM and FuSM are on the monster field."
)


def play(
    opponent: Annotated[str, typer.Argument(help=OPPONENT_HELP)] = "BEAI",
    character: CharacterFolder = None,
    fullscreen: Annotated[bool, typer.Option("--fullscreen", help="Fill the screen.")] = False,
    sound: bool = True,
) -> None:
    """Play a game with the keyboard or a gamepad. Nothing is stored."""
    from experiment.fight import load_character
    from experiment.games import Results, RoundPlan, new_game
    from experiment.protocol.controls import Controls
    from experiment.protocol.model import Display
    from experiment.protocol.texts import Texts
    from experiment.screen.lettering import Lettering
    from experiment.screen.person import Person
    from experiment.screen.window import Window
    from experiment.session.bout import Billing, Bout
    from experiment.session.participant import Left

    rules, settings = _rules_for(opponent)
    if character and "character" not in dict(rules):
        raise InputError(f"--character is for the fighting game, and {opponent} is not. Leave it out.")
    game = new_game(rules, load_character(character) if character else None)
    Window.require_display()
    prepare_game()
    results: list[Results] = []
    with (
        Window(Lettering(), Texts(), Display(fullscreen=fullscreen, sound=sound), Controls()) as window,
        suppress(Left),
    ):
        person, start_round = Person(window, game), game.rounds_against(settings)
        introduction = f"You play {rules.rounds} rounds against {opponent}. Esc pauses, and lets you leave."
        person.read("How to play", introduction, show_controls=True)
        for number in range(1, rules.rounds + 1):
            live = start_round(RoundPlan(number, secrets.randbits(48)))
            person.play(Bout(live, Billing(number, rules.rounds, tuple(results))))
            results.append(live.results())
    if results:
        rows = ((number, one["participant_hp"], one["opponent_hp"]) for number, one in enumerate(results, 1))
        print_table(["Round", "Your HP", f"HP of {opponent}"], rows)


def _rules_for(opponent: str) -> tuple["GameRules", "Settings"]:
    """Of the game that has this opponent. The field goes at the pace of the bundled study."""
    from experiment.opponents import parse_opponent
    from experiment.protocol import bundled_protocol_text, parse_protocol
    from experiment.protocol.games import FightRules

    games = [FightRules(), parse_protocol(bundled_protocol_text("kim2015")).game]
    settings = parse_opponent(opponent, ChainMap(*(dict(rules.opponents) for rules in games)))
    return next(rules for rules in games if type(settings) in map(type, rules.opponents.values())), settings
