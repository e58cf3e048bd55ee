"""The commands that work on a study's data: allocation, report and export."""

from pathlib import Path
from typing import Annotated

import typer

from experiment.cli.arguments import Folder, open_marked
from experiment.cli.output import print_table, say


def allocate(
    folder: Folder,
    typed_ids: Annotated[list[str] | None, typer.Argument(metavar="[ID]...", help="Only these.")] = None,
) -> None:
    """Give an order of opponents to everyone whose skill has been measured. No order is ever redrawn."""
    from analysis.findings.balance import check_balance
    from analysis.formatting import mean_and_sd, number, p_value
    from experiment.study import allocation
    from experiment.study.amendments import require_acknowledged
    from experiment.study.enrolment import find_participant
    from experiment.study.plan import analysis_plan
    from experiment.study.tables import read_stored, study_data

    study = open_marked(folder)
    require_acknowledged(study)
    if not study.protocol.measures_skill:
        say("There is nothing to do: this protocol measures no skill first, so 'sparlab run' draws each order itself.")
        return
    allocated = allocation.allocate(study, [find_participant(study, one).participant for one in typed_ids or []])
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


def report(folder: Folder) -> None:
    """Write index.html, results.csv and the figures to DIR/report."""
    from experiment.study.reporting import report_study

    say(f"Report: {report_study(open_marked(folder)).resolve()}")


def export(
    folder: Folder,
    out: Annotated[Path, typer.Option(help="The folder for the tables.")],
    free_text: Annotated[bool, typer.Option("--free-text", help="Include typed answers, notes and reasons.")] = False,
    clock_times: Annotated[bool, typer.Option("--clock-times", help="Include when sessions and rounds began.")] = False,
    stations: Annotated[bool, typer.Option("--stations", help="Include the names of the stations.")] = False,
) -> None:
    """Write the data as a Psych-DS folder: CSV tables, a wide one among them, and a codebook."""
    from experiment.study.export import Extras, export_study
    from experiment.study.roll import roll_of

    study = open_marked(folder)
    for path in export_study(study, out, Extras(free_text, clock_times, stations)):
        say(f"Wrote {path}")
    if left_out := [f"{one.participant} ({one.status})" for one in roll_of(study) if not one.is_included]:
        say(f"All but the wide table still hold {', '.join(left_out)}, with 'included' false.")
        say("Check that their consent covers that before you share the folder.")
