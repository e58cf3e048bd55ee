"""The commands that work on a study's data: allocation, report and export."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from experiment.cli.arguments import Folder
from experiment.cli.opening import open_as_edited, open_data
from experiment.cli.output import print_table, say
from experiment.cli.paths import at_home
from experiment.cli.stations import sync_with, track
from experiment.errors import InputError

if TYPE_CHECKING:
    from experiment.store import Database
    from experiment.study.folder import Study


def allocate(
    folder: Folder,
    typed_ids: Annotated[list[str] | None, typer.Argument(metavar="[ID]...", help="Only these.")] = None,
    hub: Annotated[str | None, typer.Option(metavar="TARGET", help="The hub, if not the last one used.")] = None,
    offline: Annotated[bool, typer.Option("--offline", help="Draw without a hub; no other station may.")] = False,
) -> None:
    """Give an order of opponents to everyone whose skill has been measured. No order is ever redrawn."""
    from analysis.findings.balance import check_balance
    from analysis.formatting import mean_and_sd, number, p_value
    from experiment.study import allocation
    from experiment.study.amendments import require_acknowledged
    from experiment.study.enrolment import find_participant
    from experiment.study.plan import analysis_plan
    from experiment.study.sync.exchange import receive
    from experiment.study.tables import read_stored, study_data

    study = open_as_edited(folder)
    require_acknowledged(study)
    if not study.protocol.measures_skill:
        say("There is nothing to do: this protocol measures no skill first, so 'sparlab run' draws each order itself.")
        return
    if hub and offline:
        raise InputError("--offline draws without a hub. Leave it or --hub out.")
    synced = None if offline else _synced_hub(study, hub and at_home(hub))
    require_acknowledged(study)  # the sync may have brought an amendment
    allocated = allocation.allocate(
        study, [find_participant(study, one).participant for one in typed_ids or []], synced
    )
    if synced:
        receive(study, synced, track)
        say("The orders are in the hub. Other stations get them when they sync.")
    data = study_data(study, read_stored(study))
    say(f"Allocated now: {len(allocated)}. Still without an order: {len(data.baseline) - len(data.order_groups)}.")
    checks = check_balance(analysis_plan(study.design), data)
    print_table(
        ["Group", "n", *(f"{one.measure.label} (mean ± SD)" for one in checks)],
        (
            [group, summary.n, *(mean_and_sd(one.summaries[group]) for one in checks)]
            for group, summary in checks[0].summaries.items()
        ),
    )
    for one in checks:
        outcome = one.outcome
        method = "Monte Carlo" if outcome.p_exact is None else "exact"
        figures = (
            f"H({outcome.df}) = {number(outcome.statistic)}, {method} p {p_value(outcome.p)}, "
            f"chi-square p {p_value(outcome.p_asymptotic)}"
        )
        say(f"Kruskal-Wallis, {one.measure.label}: {outcome.note or figures}")


def _synced_hub(study: "Study", target: str | None) -> "Database | None":
    """Orders are drawn knowing everyone, and every order, that the hub knows."""
    from experiment.store import StoreError
    from experiment.study.allocation import other_stations
    from experiment.study.sync.hubs import is_missing_file
    from experiment.study.sync.logbook import last_syncs

    cure = "or name it with --hub. If no other station has people that this one lacks, or will allocate, add --offline."
    if not (target := target or next(reversed(last_syncs(study)), None)):
        if other_stations(study):
            raise InputError(f"People have been run on another PC or in another folder too. Sync with the hub, {cure}")
        return None
    if is_missing_file(target):
        raise InputError(f"Orders are drawn through the hub, and {target} is not there. Connect it, {cure}")
    try:
        return sync_with(study, target)[0]
    except StoreError as error:
        raise InputError(f"{error}\nOrders are drawn through the hub. Mend that, {cure}") from None


def report(folder: Folder) -> None:
    """Write index.html, results.csv and the figures to DIR/report."""
    from experiment.study.reporting import report_study

    say(f"Report: {report_study(open_data(folder)).resolve()}")


def export(
    folder: Folder,
    out: Annotated[Path, typer.Option(metavar="FOLDER", help="The folder for the tables.")],
    free_text: Annotated[bool, typer.Option("--free-text", help="Include typed answers, notes and reasons.")] = False,
    clock_times: Annotated[bool, typer.Option("--clock-times", help="Include when sessions and rounds began.")] = False,
    stations: Annotated[bool, typer.Option("--stations", help="Include the names of the stations.")] = False,
    excluded: Annotated[
        bool, typer.Option("--include-excluded", help="Include people who are excluded, or in a conflict.")
    ] = False,
    withdrawn: Annotated[bool, typer.Option("--include-withdrawn", help="Include people who withdrew.")] = False,
) -> None:
    """Write the data as a Psych-DS folder: CSV tables, a wide one among them, and a codebook."""
    from experiment.study.export import Extras, export_study

    made = export_study(open_data(folder), out, Extras(free_text, clock_times, stations, excluded, withdrawn))
    for path in made.paths:
        say(f"Wrote {path}")
    if left_out := [f"{one.participant} ({one.status})" for one in made.left_out]:
        say(f"Left out: {', '.join(left_out)}.")
    if withdrawn:
        say("People who withdrew are included. Check that their consent covers that before you share the folder.")
    if not made.is_remembered:
        say("This copy of the study is read-only, so it cannot note this export. An erasure will not name it.")
