"""The commands that play the game outside a study. They store nothing."""

import csv
import secrets
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from experiment.cli.output import prepare_game, print_table, progress_bar

if TYPE_CHECKING:
    from experiment.fight import Setup

OPPONENT_HELP = "A name such as MctsAi, or with parameters: BEAI:playouts=2000,scale=20"
CharacterFolder = Annotated[Path | None, typer.Option(metavar="FOLDER", help="A FightingICE character folder.")]


def _setup(folder: Path | None) -> "Setup":
    from experiment.fight import Setup, builtin_character, load_character

    character = builtin_character() if folder is None else load_character(folder)
    return Setup(character, character)


def play(
    opponent: Annotated[str, typer.Argument(help=OPPONENT_HELP)] = "BEAI",
    character: CharacterFolder = None,
    fullscreen: Annotated[bool, typer.Option("--fullscreen", help="Fill the screen.")] = False,
    sound: bool = True,
) -> None:
    """Play a game with the keyboard or a gamepad. Nothing is stored."""
    from experiment.fight import P1, P2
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

    player, setup = new_player(parse_opponent(opponent), P2), _setup(character)
    Window.require_display()
    prepare_game()
    results: list[tuple[int, int, int]] = []
    with (
        Window(Lettering(), Texts(), Display(fullscreen=fullscreen, sound=sound), Controls()) as window,
        suppress(Left),
    ):
        person = Person(window, setup.p1)
        introduction = f"You play three rounds against {opponent}. Esc pauses, and lets you leave."
        person.read("How to play", introduction, show_controls=True)
        for number in range(1, ROUNDS_IN_A_GAME + 1):
            billing = Billing(number, ROUNDS_IN_A_GAME, tuple(own - other for _, own, other in results))
            bout = Bout(setup, player, secrets.randbits(48), billing)
            person.play(bout)
            results.append((number, bout.live.hp(P1), bout.live.hp(P2)))
    if results:
        print_table(["Round", "Your HP", f"HP of {opponent}"], results)


def match(
    p1: Annotated[str, typer.Argument(metavar="A", help=OPPONENT_HELP)],
    p2: Annotated[str, typer.Argument(metavar="B", help="The other player.")],
    rounds: Annotated[int, typer.Option(min=1, max=1_000_000)] = 30,
    seed: int = 1,
    character: CharacterFolder = None,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print a row of CSV for each round.")] = False,
) -> None:
    """Let two computer players fight, A as P1."""
    from experiment.opponents import parse_opponent
    from experiment.pilot.match import play_match

    playing = play_match(parse_opponent(p1), parse_opponent(p2), _setup(character), rounds=rounds, seed=seed)
    prepare_game()
    with progress_bar() as progress:
        rows = list(progress.track(playing, total=rounds, description="Rounds"))
    if as_csv:
        writer = csv.DictWriter(sys.stdout, rows[0], lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
    else:
        from experiment.cli.match_summary import print_summary

        print_summary(rows, p1, p2)
