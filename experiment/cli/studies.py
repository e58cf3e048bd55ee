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
    from analysis.findings import check_balance
    from analysis.formatting import mean_and_sd, number, p_value
    from experiment.study import allocation
    from experiment.study.amendments import require_acknowledged
    from experiment.study.enrolment import find_participant
    from experiment.study.tables import analysis_plan, read_stored, study_data

    study = open_marked(folder)
    require_acknowledged(study)
    allocated = allocation.allocate(study, [find_participant(study, one).participant for one in typed_ids or []])
    data = study_data(study, read_stored(study))
    say(f"Allocated now: {len(allocated)}. Still without an order: {data.participants['order'].isna().sum()}.")
    checks = check_balance(analysis_plan(study.protocol), data)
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
    """Write index.html and results.csv to DIR/report."""
    from experiment.study.reporting import report_study

    say(f"Report: {report_study(open_marked(folder)).resolve()}")


def export(
    folder: Folder,
    out: Annotated[Path, typer.Option(help="The folder for the tables.")],
    free_text: Annotated[bool, typer.Option("--free-text", help="Include typed answers, notes and reasons.")] = False,
) -> None:
    """Write the data as CSV tables, with a codebook."""
    from experiment.study.export import export_study

    for path in export_study(open_marked(folder), out, free_text=free_text):
        say(f"Wrote {path}")
