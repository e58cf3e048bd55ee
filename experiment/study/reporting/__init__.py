"""Handing a study to the analysis."""

from dataclasses import replace
from pathlib import Path

from analysis.errors import FileInTheWay
from analysis.report import write_report
from experiment.errors import InputError
from experiment.study.folder import REPORT_FOLDER, Study
from experiment.study.plan import analysis_plan
from experiment.study.reporting.conduct import conduct_of
from experiment.study.reporting.games import play_of
from experiment.study.reporting.method import method_paragraphs
from experiment.study.tables import read_stored, study_data


def report_study(study: Study) -> Path:
    study.require_no_edits()
    stored, plan = read_stored(study), analysis_plan(study.design)
    data = replace(study_data(study, stored), play=play_of(study, stored), conduct=conduct_of(study, stored))
    plan = replace(plan, method=method_paragraphs(study.design, plan, stored))
    try:
        return write_report(plan, data, study.folder / REPORT_FOLDER)
    except FileInTheWay as error:
        raise InputError(str(error)) from None
