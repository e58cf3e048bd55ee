"""The command that lets computer players fight: two of them, a round robin or a sweep."""

from pathlib import Path
from typing import Annotated

import typer

import sparlab
from sparlab.cli.arguments import CharacterFolder, Scheduler, Seed, StudyFolder, WorkerCount
from sparlab.cli.output import print_csv, progress_bar, remark, say
from sparlab.cli.paths import matching
from sparlab.gamekit.own_code import REFERENCE
from sparlab.paths import at_home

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
    from sparlab.cli.fight.match_summary import print_summary  # slow to import

    played = sparlab.match(
        *_with_files(players),
        against=_with_files(against or []),
        rounds=rounds,
        seed=seed,
        study=study,
        character=character,
        out=out,
        workers=workers,
        scheduler=scheduler,
        notify=remark,
        progress=progress_bar,
    )
    has_several_pairs = len(played.lineup.pairs) > 1
    if as_csv:
        print_csv(played.rounds.drop(columns=["simulated"] if has_several_pairs else ["p1", "p2", "simulated"]))
    else:
        print_summary(played)
    if out:
        (remark if as_csv else say)(f"The table, the rounds and the figure are in {out.resolve()}")
    elif has_several_pairs and not as_csv:
        say("To save this table with a figure, add --out FOLDER.")


def _with_files(players: list[str]) -> list[str]:
    """`bots/*.py` and `bots/*.py:gentle` are a player for each file."""
    found = []
    for text in map(at_home, players):
        named = REFERENCE.fullmatch(text)
        found += [one + text[named.end("file") :] for one in matching(named["file"])] if named else [text]
    return found
