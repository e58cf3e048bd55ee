"""The command that runs the monster experiment."""

import hashlib
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from experiment.cli.arguments import Seed, WorkerCount
from experiment.cli.output import print_csv, print_table, progress_bar, say
from experiment.errors import InputError

if TYPE_CHECKING:
    from analysis.findings.crossings import Cell
    from experiment.pilot.crossings import Trial

RESULTS_FOLDER, ROWS_FILE = Path("field-results"), "crossings.csv"


def field(
    crossings: Annotated[
        int, typer.Option(metavar="N", min=1, max=10_000, help="For each number of monsters and each controller.")
    ] = 200,
    seed: Seed = 1,
    study: Annotated[Path | None, typer.Option(metavar="DIR", help="Use this study's numbers and conditions.")] = None,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print a row of CSV for each crossing.")] = False,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help=f"A folder for the tables and the figure, if not one in {RESULTS_FOLDER}."),
    ] = None,
    workers: WorkerCount = None,
) -> None:
    """Send a scripted player past 4 to 10 FSM and FuSM monsters, as Kim and Kim (2015) did."""
    from experiment.pilot.crossings import run_trial
    from experiment.pilot.workers import Cores

    trial = _trial(study, crossings, seed)
    if out:
        from experiment.pilot.result_files import ResultFiles

        ResultFiles(out, ROWS_FILE).reserve()
    with progress_bar() as progress:
        running = progress.track(run_trial(trial, Cores(workers)), total=trial.size, description="Crossings")
        rows = [row | {"simulated": True} for row in running]
    if as_csv:
        print_csv(rows)
    if out or not as_csv:
        _show_and_save(trial, rows, out or _folder_for(trial, is_own=study is not None), quietly=as_csv)


def _trial(study: Path | None, crossings: int, seed: int) -> "Trial":
    from experiment.field import FieldSettings
    from experiment.pilot.crossings import Trial

    if study is None:
        settings = FieldSettings()
        return Trial(settings, {name: settings.controllers[name] for name in ("FSM", "FuSM")}, crossings, seed)
    from experiment.study.design import Design

    protocol = Design.from_folder(study).protocol
    if not isinstance(protocol.game, FieldSettings):
        raise InputError(f"{study} is not a study of the monster field. Make one with: sparlab new DIR --from kim2015")
    controllers: dict[str, Any] = {name: protocol.opponent(name) for name in protocol.conditions}
    return Trial(protocol.game, controllers, crossings, seed)


def _folder_for(trial: "Trial", *, is_own: bool) -> Path:
    """Named after all that the results depend on, so that a run replaces only its own equal."""
    numbers = f"-{hashlib.sha256(repr(trial).encode('utf-8')).hexdigest()[:8]}" if is_own else ""
    return RESULTS_FOLDER / f"{trial.crossings}-crossings-seed-{trial.seed}{numbers}"


def _show_and_save(trial: "Trial", rows: list[dict[str, Any]], out: Path, *, quietly: bool) -> None:
    import pandas as pd

    from analysis.figures.crossings import draw_crossings
    from analysis.findings.crossings import PAPER_SECONDS, cells_as_table, summarise_crossings
    from experiment.pilot.result_files import ResultFiles

    table = pd.DataFrame(rows)
    cells = summarise_crossings(table, with_paper=trial.field.crossing_seconds == PAPER_SECONDS)
    if not quietly:
        _print_tables(trial, cells)
    facts = {"crossings": trial.crossings, "seed": trial.seed, "crossing_seconds": trial.field.crossing_seconds}
    summary = cells_as_table(cells).assign(**facts)
    ResultFiles(out, ROWS_FILE).save(table, summary, partial(draw_crossings, cells), trial.controllers)
    print(f"\nThe tables, the crossings and the figure are in {out.resolve()}", file=sys.stderr if quietly else None)


def _print_tables(trial: "Trial", cells: list["Cell"]) -> None:
    from analysis.findings.crossings import LABELS
    from analysis.formatting import ABSENT, counted, number, with_interval

    first, *others = trial.controllers
    published = list(dict.fromkeys(one.controller for one in cells if one.paper is not None))
    say(f"SIMULATED DATA: {counted(trial.crossings, 'crossing')} of {trial.field.crossing_seconds:g} s in each cell.")
    say("Means for a crossing, with 95% confidence intervals in brackets.")
    say("The controllers meet the same layouts, and differences are taken within each.")
    if published:
        say(f"'Paper' is {'/'.join(published)} in Kim and Kim (2015), from one run each.")
    headings = ["Monsters", *trial.controllers, *(f"{name} - {first}" for name in others), *["Paper"] * bool(published)]
    for position, (measure, label) in enumerate(LABELS.items(), 1):
        rows = []
        for count in trial.monster_counts:
            own = [one for one in cells if (one.measure, one.monsters) == (measure, count)]
            estimates = [*(one.mean for one in own), *(one.difference for one in own if one.difference)]
            paper = "/".join(f"{one.paper}" for one in own if one.paper is not None) or ABSENT
            rows.append([count, *(with_interval(one, number) for one in estimates), *[paper] * bool(published)])
        say(f"\nTable {position}. {label}")
        print_table(headings, rows, may_wrap=False)
