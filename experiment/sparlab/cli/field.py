"""The command that runs the monster experiment."""

import hashlib
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import sparlab
from sparlab.cli.arguments import Seed, WorkerCount
from sparlab.cli.output import print_csv, print_table, progress_bar, remark, say
from sparlab_analysis.formatting import ABSENT, counted, number, with_interval

if TYPE_CHECKING:
    from sparlab.api.field import Crossed

RESULTS_FOLDER = Path("field-results")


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
    crossed = sparlab.field(crossings, seed=seed, study=study, out=out, workers=workers, progress=progress_bar)
    if as_csv:
        print_csv(crossed.crossings)
    else:
        _print_tables(crossed)
    if not out and not as_csv:
        # Named after all that the results depend on, so that a run replaces only its own equal.
        numbers = f"-{hashlib.sha256(repr(crossed.trial).encode('utf-8')).hexdigest()[:8]}" if study else ""
        crossed.save(out := RESULTS_FOLDER / f"{crossings}-crossings-seed-{seed}{numbers}")
    if out:
        (remark if as_csv else say)(f"\nThe tables, the crossings and the figure are in {out.resolve()}")


def _print_tables(crossed: "Crossed") -> None:
    trial, cells = crossed.trial, crossed.cells
    first, *others = trial.controllers
    published = list(dict.fromkeys(one.controller for one in cells if one.paper is not None))
    say(f"SIMULATED DATA: {counted(trial.crossings, 'crossing')} of {trial.field.crossing_seconds:g} s in each cell.")
    say("Means for a crossing, with 95% confidence intervals in brackets.")
    say("The controllers meet the same layouts, and differences are taken within each.")
    headings = ["Monsters", *trial.controllers, *(f"{name} - {first}" for name in others)]
    if published:
        say(f"'Paper' is {'/'.join(published)} in Kim and Kim (2015), from one run each.")
        headings.append("Paper")
    for position, (measure, label) in enumerate({one.measure: one.label for one in cells}.items(), 1):
        rows = []
        for count in trial.monster_counts:
            own = [one for one in cells if (one.measure, one.monsters) == (measure, count)]
            estimates = [*(one.mean for one in own), *(one.difference for one in own if one.difference)]
            row = [count, *(with_interval(one, number) for one in estimates)]
            if published:
                row.append("/".join(f"{one.paper}" for one in own if one.paper is not None) or ABSENT)
            rows.append(row)
        say(f"\nTable {position}. {label}")
        print_table(headings, rows, may_wrap=False)


PANELS = {"Trying it": [field]}
