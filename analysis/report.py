"""index.html and results.csv."""

import base64
from collections.abc import Iterator
from dataclasses import asdict
from importlib import resources
from pathlib import Path
from typing import Any

import pandas as pd
from jinja2 import Environment, FunctionLoader, StrictUndefined

from analysis import formatting
from analysis.csv_files import write_csv
from analysis.figures import measure_figure
from analysis.findings import EVERYONE, Findings, MeasureFindings, Summary, analyse
from analysis.inputs import Plan, StudyData
from analysis.resampling import RESAMPLES

# All that a report consists of. An erasure removes these.
REPORT_FILES = PAGE, RESULTS = "index.html", "results.csv"
RESULT_COLUMNS = [
    *(
        "group",
        "measure",
        "test",
        "n",
        "statistic",
        "p_asymptotic",
        "p_exact",
        "df",
        "p_monte_carlo",
        "p_holm",
    ),
    *("condition", "mean", "sd", "median", "note"),
]


def write_report(plan: Plan, data: StudyData, folder: Path) -> Path:
    """Write both files, and return the path of the page."""
    findings = analyse(plan, data)
    page = _render(plan, data, findings)
    results = pd.DataFrame(_result_rows(plan, findings), columns=RESULT_COLUMNS).astype({"df": "Int64"})
    folder.mkdir(parents=True, exist_ok=True)
    # The table goes first: a spreadsheet may have it locked, and the two must not disagree.
    write_csv(results.assign(simulated=data.simulated), folder / RESULTS)
    (folder / PAGE).write_text(page, encoding="utf-8")
    return folder / PAGE


def _render(plan: Plan, data: StudyData, findings: Findings) -> str:
    def read_template(name: str) -> str:
        return resources.files("analysis.templates").joinpath(name).read_text(encoding="utf-8")

    def figure_address(found: MeasureFindings) -> str:
        svg = measure_figure(found, simulated=data.simulated)
        return f"data:image/svg+xml;base64,{base64.b64encode(svg).decode('ascii')}"

    environment = Environment(
        loader=FunctionLoader(read_template),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        number=formatting.number,
        mean_and_sd=formatting.mean_and_sd,
        p_value=formatting.p_value,
        stars=formatting.stars,
        figure_address=figure_address,
    )
    return environment.get_template("report.html").render(plan=plan, data=data, findings=findings, resamples=RESAMPLES)


def _result_rows(plan: Plan, findings: Findings) -> Iterator[dict[str, Any]]:
    def descriptive(group: str, measure: str, summary: Summary, condition: str = "") -> dict[str, Any]:
        return {"group": group, "measure": measure, "test": "descriptive", "condition": condition} | asdict(summary)

    for group, summary in findings.skill_summaries.items():
        yield descriptive(group, plan.skill.name, summary)
    for check in findings.balance:
        for group, summary in check.summaries.items():
            yield descriptive(group, check.measure.name, summary)
        yield {"group": EVERYONE, "measure": check.measure.name} | asdict(check.outcome)
    for found in findings.measures:
        for comparison in found.comparisons:
            for condition, summary in comparison.summaries.items():
                yield descriptive(comparison.group, found.measure.name, summary, condition)
            yield {"group": comparison.group, "measure": found.measure.name} | asdict(comparison.outcome)
