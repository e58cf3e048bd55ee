"""The command that lets computer players fight: two of them, a round robin or a sweep."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from experiment.cli.arguments import (
    CharacterFolder,
    Scheduler,
    Seed,
    StudyFolder,
    WorkerCount,
    code_folders,
    fight_of,
    open_workers,
)
from experiment.cli.output import print_csv, progress_bar, say
from experiment.cli.paths import at_home, matching
from experiment.errors import InputError

if TYPE_CHECKING:
    from experiment.pilot.lineup import Lineup
    from experiment.pilot.match import Terms
    from experiment.pilot.result_files import ResultFiles
    from experiment.settings import Settings

PLAYERS_HELP = (
    "Names such as MctsAi; with parameters, BEAI:playouts=2000,scale=20; a sweep, BEAI:scale=10,30,90; "
    "or your own, mine.py:gentle"
)


def match(
    players: Annotated[list[str], typer.Argument(metavar="A B ...", help=PLAYERS_HELP)],
    against: Annotated[
        list[str] | None,
        typer.Option(metavar="PLAYER", help="Every player meets this one instead. Repeat it for more."),
    ] = None,
    rounds: Annotated[int, typer.Option(metavar="N", min=1, help="For each pair.")] = 30,
    seed: Seed = 1,
    study: StudyFolder = None,
    character: CharacterFolder = None,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print a row of CSV for each round.")] = False,
    out: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="A folder for the table, the rounds and a figure.")
    ] = None,
    workers: WorkerCount = None,
    scheduler: Scheduler = None,
) -> None:
    """Let computer players fight: two, A as P1; a round robin of more; or a sweep of a parameter."""
    from experiment.field import CONTROLLERS
    from experiment.opponents.naming import parse_variants
    from experiment.pilot.lineup import line_up
    from experiment.pilot.match import play_matches

    known, terms = _rules(study, character, rounds, seed)
    if monsters := [text for text in players if text in CONTROLLERS and text not in known]:
        raise InputError(f"{monsters[0]} controls monsters, and does not fight matches. Use 'sparlab field'.")
    named, rivals = (
        [parse_variants(text, known, code_folders(study)) for text in _with_files(texts)]
        for texts in (players, against or [])
    )
    lineup = line_up(named, rivals, rounds)
    files = None
    if out:
        from experiment.pilot.result_files import ResultFiles

        files = ResultFiles(out, "rounds.csv")
        files.reserve()
    if lineup.pairs[1:]:
        rivals_in_words = "each other" if lineup.is_round_robin else "  ".join(one.label for one in lineup.rivals)
        print(f"Players: {'  '.join(one.label for one in lineup.players)}\nAgainst: {rivals_in_words}", file=sys.stderr)
    with open_workers(workers, scheduler) as pool, progress_bar() as progress:
        playing = play_matches([(p1.settings, p2.settings) for p1, p2 in lineup.pairs], terms, pool)
        played = list(progress.track(playing, total=rounds * len(lineup.pairs), description="Rounds"))
    names = [{"p1": p1.label, "p2": p2.label} for p1, p2 in lineup.pairs]
    rows = [names[index // rounds] | row for index, row in enumerate(played)]

    if as_csv:
        print_csv(rows if lineup.pairs[1:] else played)
    if files or not as_csv:
        _show_and_save(lineup, terms, rows, files, quietly=as_csv)


def _with_files(players: list[str]) -> list[str]:
    """`bots/*.py` and `bots/*.py:gentle` are a player for each file."""
    from experiment.opponents.own.settings import REFERENCE

    found = []
    for text in map(at_home, players):
        named = REFERENCE.fullmatch(text)
        found += [one + text[named.end("file") :] for one in matching(named["file"])] if named else [text]
    return found


def _show_and_save(
    lineup: "Lineup", terms: "Terms", rows: list[dict[str, Any]], files: "ResultFiles | None", *, quietly: bool
) -> None:
    import pandas as pd

    from experiment.cli.match_summary import print_summary
    from experiment.pilot.match_results import PlayedMatch, save_results

    played = PlayedMatch(lineup, terms, pd.DataFrame(rows))
    if not quietly:
        print_summary(played)
    if files:
        save_results(played, files)
        print(
            f"The table, the rounds and the figure are in {files.folder.resolve()}",
            file=sys.stderr if quietly else None,
        )
    elif lineup.pairs[1:]:
        say("To save this table with a figure, add --out FOLDER.")


def _rules(study: Path | None, character: Path | None, rounds: int, seed: int) -> tuple[dict[str, "Settings"], "Terms"]:
    from experiment.fight import load_character
    from experiment.games import RoundPlan
    from experiment.games.fight import Fight
    from experiment.pilot.match import Terms

    game, known = fight_of(study)
    if character:
        game = Fight(game.rules, load_character(character))
    return known, Terms(game.setup(RoundPlan(1, seed)), rounds, seed, game.rules.rounds)
