"""The command to try a game outside a study."""

import secrets
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from experiment.cli.arguments import CharacterFolder, StudyFolder, code_folders, opponents_of
from experiment.cli.output import prepare_game, print_table
from experiment.cli.paths import at_home
from experiment.errors import InputError

if TYPE_CHECKING:
    from experiment.games import Game
    from experiment.settings import Settings

OPPONENT_HELP = (
    "A name such as MctsAi; with parameters, BEAI:playouts=2000,scale=20; or your own, mine.py:gentle. "
    "FSM and FuSM are on the monster field."
)


def play(
    opponent: Annotated[str, typer.Argument(metavar="[OPPONENT]", help=OPPONENT_HELP)] = "BEAI",
    character: CharacterFolder = None,
    study: StudyFolder = None,
    fullscreen: Annotated[bool, typer.Option("--fullscreen", help="Fill the screen.")] = False,
    sound: Annotated[bool, typer.Option(help="Play the game's sounds.")] = True,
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
    from experiment.session.trials import load_own_opponents

    game, settings = _game_for(at_home(opponent), study)
    rules = game.rules
    if character and "character" not in dict(rules):
        raise InputError(f"--character is for the fighting game, and {opponent} is not. Leave it out.")
    game = new_game(rules, load_character(character)) if character else game
    Window.require_display()
    prepare_game()
    load_own_opponents(game, [settings])
    results: list[Results] = []
    with (
        Window(Lettering(), Texts(), Display(fullscreen=fullscreen, sound=sound), Controls()) as window,
        suppress(Left),
        game.rounds_against(settings) as start_round,
    ):
        person = Person(window, game)
        introduction = f"You play {rules.rounds} rounds against {opponent}. Esc pauses, and lets you leave."
        person.read("How to play", introduction, show_controls=True)
        for number in range(1, rules.rounds + 1):
            live = start_round(RoundPlan(number, secrets.randbits(48)))
            person.play(Bout(live, Billing(number, rules.rounds, tuple(results))))
            results.append(live.results())
    if results:
        rows = ((number, one["participant_hp"], one["opponent_hp"]) for number, one in enumerate(results, 1))
        print_table(["Round", "Your HP", f"HP of {opponent}"], rows)


def _game_for(opponent: str, study: Path | None) -> tuple["Game", "Settings"]:
    """Without a study, the game that has this opponent. The field then goes at the pace of the bundled study."""
    from experiment.field import MonsterSettings
    from experiment.games import new_game
    from experiment.opponents import parse_opponent
    from experiment.protocol import bundled_protocol_text, parse_protocol
    from experiment.protocol.games import FightRules
    from experiment.study.design import Design

    if study:
        design = Design.from_folder(study)
        folders = code_folders(study) if isinstance(design.protocol.game, FightRules) else []
        return design.game, parse_opponent(opponent, opponents_of(design), folders)
    fight, field = FightRules(), parse_protocol(bundled_protocol_text("kim2015")).game
    settings = parse_opponent(opponent, {**field.opponents, **fight.opponents}, code_folders(None))
    return new_game(field if isinstance(settings, MonsterSettings) else fight), settings
