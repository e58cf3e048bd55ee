"""The command that reports on a table collected elsewhere."""

import math
from pathlib import Path
from typing import Annotated, Literal

import typer

from experiment.cli.arguments import option_in
from experiment.cli.output import say
from experiment.errors import InputError

COLUMNS, READING, PLAN = "Columns", "Reading the file", "The analysis"
Mark = Literal["point", "comma"]
Family = Literal["skill_groups", "everyone", "both"]


def analyze(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A CSV or xlsx file, wide or long.")],
    out: Annotated[Path, typer.Option(help="The folder for the report.")],
    participant: Annotated[str, option_in(COLUMNS, "The IDs, if not 'participant'.", "COLUMN")] = "participant",
    skill: Annotated[str, option_in(COLUMNS, "What to group on, if not 'skill'.", "COLUMN,...")] = "",
    skill_group: Annotated[str | None, option_in(COLUMNS, "Your own groups, if not 'skill_group'.", "COLUMN")] = None,
    order: Annotated[str | None, option_in(COLUMNS, "The order of conditions, if not 'order'.", "COLUMN")] = None,
    condition: Annotated[str | None, option_in(COLUMNS, "Long: if not 'condition' or 'opponent'.", "COLUMN")] = None,
    measure: Annotated[str | None, option_in(COLUMNS, "Long: measures' names, if not 'measure'.", "COLUMN")] = None,
    value: Annotated[str | None, option_in(COLUMNS, "Long: the scores, if not 'value'.", "COLUMN")] = None,
    sheet: Annotated[str | None, option_in(READING, "The workbook's sheet.", "NAME")] = None,
    encoding: Annotated[str, option_in(READING, "If not UTF-8: cp932, cp1252, utf-16.", "NAME")] = "utf-8",
    decimal: Annotated[Mark | None, option_in(READING, "The decimal mark, if the file leaves it open.")] = None,
    missing: Annotated[str, option_in(READING, "More codes for a missing value, such as -99.", "CODE,...")] = "",
    average: Annotated[bool, typer.Option("--average", help="Average repeated rows.", rich_help_panel=READING)] = False,
    measures: Annotated[str, option_in(PLAN, "Only these measures.", "NAME,...")] = "",
    conditions: Annotated[str, option_in(PLAN, "Only these conditions, in this order.", "NAME,...")] = "",
    groups: Annotated[str, option_in(PLAN, "Groups for k-means to find, from low to high.", "NAME,...")] = "",
    ideal: Annotated[str, option_in(PLAN, "Add the distance from an ideal: challenge=3.", "MEASURE=N,...")] = "",
    family: Annotated[Family, option_in(PLAN, "The tests that Holm's correction runs over.")] = "skill_groups",
    title: Annotated[str | None, option_in(PLAN, "If not the file's name.", "TEXT")] = None,
    simulated: Annotated[
        bool, typer.Option("--simulated", help="Mark the data as made up.", rich_help_panel=PLAN)
    ] = False,
) -> None:
    """Write the report for a table collected elsewhere.

    A wide table needs no options: participant, optionally skill, then columns like fun_A, fun_B, fun_C.
    """
    from analysis.errors import TableError
    from analysis.findings.measures import score_tables
    from analysis.findings.quality import check_missing
    from analysis.outside import Options, read_table
    from analysis.report import write_report
    from analysis.report.files import foreign_files, report_files
    from experiment.opponents import BUILT_IN, SIMULATED_PLAYERS

    options = Options(
        participant=participant,
        skill=_listed(skill),
        skill_group=skill_group,
        order=order,
        condition=condition,
        measure=measure,
        value=value,
        measures=_listed(measures),
        conditions=_listed(conditions),
        average=average,
        sheet=sheet,
        encoding=encoding,
        decimal=decimal,
        missing=_listed(missing),
        title=title,
        groups=_group_names(groups),
        ideals=dict(map(_ideal, _listed(ideal))),
        family=family,
        simulated=simulated,
        known_conditions=[name for name in BUILT_IN if name not in [*SIMULATED_PLAYERS, "idle", "random"]],
    )
    try:
        plan, data = read_table(file, options)
    except TableError as error:
        raise InputError(str(error)) from None
    if in_the_way := [*foreign_files(out), *(path for path in report_files(out) if path.samefile(file))]:
        raise InputError(f"{in_the_way[0]} is not from a report, and would be overwritten. Choose another --out.")
    if data.simulated:
        say("SIMULATED DATA: the table is marked as such.")
    say(f"Participants: {len(data.baseline)}")
    say(f"Conditions: {', '.join(plan.conditions)}")
    say(f"Measures: {', '.join(one.name for one in plan.measures)}")
    how = "as in the table" if plan.given_groups else f"by k-means on {', '.join(one.name for one in plan.grouped_on)}"
    say(f"Skill groups: {f'{len(plan.skill_group_names)}, {how}' if plan.has_skill_groups else 'none'}")
    if lacking := check_missing(score_tables(plan, data)).participants:
        say(f"Participants who lack a score, and are left out of that measure: {len(lacking)}")
    for label, text in data.conduct.provenance.items():
        say(f"{label}: {text}")
    say(f"Report: {write_report(plan, data, out).resolve()}")


def _listed(text: str) -> list[str]:
    return [part.strip() for part in text.split(",") if part.strip()]


def _group_names(text: str) -> list[str]:
    from analysis.outside.options import MAX_GROUPS

    names = _listed(text)
    if len(names) > MAX_GROUPS or len({"all", *map(str.casefold, names)}) <= len(names) or text.isdecimal():
        raise InputError(f"--groups takes up to {MAX_GROUPS} different names other than 'All', like Low,High.")
    return names


def _ideal(text: str) -> tuple[str, float]:
    name, _, number = text.rpartition("=")
    try:
        if name and math.isfinite(ideal := float(number)):
            return name, ideal
    except ValueError:
        pass
    raise InputError(f"--ideal cannot use {text!r}. Write a measure and a number, like challenge=3.")
