"""The report: index.html, results.csv and the figures."""

import gc
from pathlib import Path

from sparlab_analysis.findings import analyse
from sparlab_analysis.inputs import Plan, StudyData
from sparlab_analysis.report.exhibits import make_exhibits
from sparlab_analysis.report.files import require_room, save_report
from sparlab_analysis.report.page import render_page
from sparlab_analysis.report.results import results_table


def write_report(plan: Plan, data: StudyData, folder: Path) -> Path:
    """Return the path of the page."""
    require_room(folder)
    # Figures are millions of small objects, and the usual rate of collecting garbage costs a fifth of a report's time.
    usual = gc.get_threshold()
    gc.set_threshold(100_000)
    try:
        findings = analyse(plan, data)
        exhibits = make_exhibits(plan, data, findings)
        page = render_page(plan, data, findings, exhibits)
    finally:
        gc.set_threshold(*usual)
    return save_report(folder, page, results_table(findings).assign(simulated=data.simulated), exhibits.values())
