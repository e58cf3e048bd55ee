"""Handing a study to the analysis."""

from pathlib import Path

from analysis.report import write_report
from experiment.study.folder import REPORT_FOLDER, Study
from experiment.study.tables import analysis_plan, read_stored, study_data


def report_study(study: Study) -> Path:
    data = study_data(study, read_stored(study))
    return write_report(analysis_plan(study.protocol), data, study.folder / REPORT_FOLDER)
