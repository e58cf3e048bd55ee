"""The command to try the game outside a study."""

import secrets
from contextlib import suppress
from typing import Annotated

import typer

from experiment.cli.arguments import CharacterFolder
from experiment.cli.output import prepare_game, print_table

OPPONENT_HELP = "A name such as MctsAi, or with parameters: BEAI:playouts=2000,scale=20"


def play(
    opponent: Annotated[str, typer.Argument(help=OPPONENT_HELP)] = "BEAI",
    character: CharacterFolder = None,
    fullscreen: Annotated[bool, typer.Option("--fullscreen", help="Fill the screen.")] = False,
    sound: bool = True,
) -> None:
    """Play a game with the keyboard or a gamepad. Nothing is stored."""
    from experiment.fight import P1, P2, Setup, builtin_character, load_character
    from experiment.opponents import new_player, parse_opponent
    from experiment.pilot.match import ROUNDS_IN_A_GAME
    from experiment.protocol.controls import Controls
    from experiment.protocol.model import Display
    from experiment.protocol.texts import Texts
    from experiment.screen.lettering import Lettering
    from experiment.screen.person import Person
    from experiment.screen.window import Window
    from experiment.session.bout import Billing, Bout
    from experiment.session.participant import Left

    player = new_player(parse_opponent(opponent), P2)
    fighter = load_character(character) if character else builtin_character()
    Window.require_display()
    prepare_game()
    results: list[tuple[int, int, int]] = []
    with (
        Window(Lettering(), Texts(), Display(fullscreen=fullscreen, sound=sound), Controls()) as window,
        suppress(Left),
    ):
        person = Person(window, fighter)
        introduction = f"You play three rounds against {opponent}. Esc pauses, and lets you leave."
        person.read("How to play", introduction, show_controls=True)
        for number in range(1, ROUNDS_IN_A_GAME + 1):
            billing = Billing(number, ROUNDS_IN_A_GAME, tuple(own - other for _, own, other in results))
            bout = Bout(Setup(fighter, fighter), player, secrets.randbits(48), billing)
            person.play(bout)
            results.append((number, bout.live.hp(P1), bout.live.hp(P2)))
    if results:
        print_table(["Round", "Your HP", f"HP of {opponent}"], results)
