"""Every number in a report, worked out once for the page, its figures and results.csv."""

from dataclasses import dataclass

import pandas as pd

from sparlab_analysis.findings.answers import Distribution, FactorReliability, distributions, reliabilities
from sparlab_analysis.findings.balance import BalanceCheck, check_balance, orders_by_skill
from sparlab_analysis.findings.families import Member, correct, declared_scope
from sparlab_analysis.findings.groups import Grouping, find_groups
from sparlab_analysis.findings.measures import MeasureFindings, analyse_measure, score_tables
from sparlab_analysis.findings.play import PlayCell, play_cells
from sparlab_analysis.findings.quality import check_extremes, check_missing
from sparlab_analysis.inputs import Measure, Plan, QualityCheck, StudyData, Tally


@dataclass(frozen=True)
class Findings:
    analysed: pd.Index  # those who have all conditions on some measure
    tables: dict[Measure, pd.DataFrame]  # with those who lack a score
    grouping: Grouping
    balance: list[BalanceCheck]
    orders_by_skill: dict[str, list[int]]
    measures: list[MeasureFindings]
    declared: list[Member]
    exploratory: list[Member]
    tallies: list[Tally]
    play_cells: list[PlayCell]
    sample: list[Distribution]
    analysed_sample: list[Distribution]
    ratings: list[Distribution]
    reliabilities: list[FactorReliability]
    quality: list[QualityCheck]

    def alphas(self, measure: Measure, conditions: list[str]) -> list[float]:
        own = (one for one in self.reliabilities if one.factor.measure == measure and one.occasion in conditions)
        return [one.result.cronbach_alpha for one in own if one.result]


def analyse(plan: Plan, data: StudyData) -> Findings:
    grouping = find_groups(plan, data)
    tables = score_tables(plan, data)
    measures = [analyse_measure(measure, table.dropna(), grouping, data) for measure, table in tables.items()]
    analysed = pd.Index(sorted({person for found in measures for person in found.overall.scores.index}), dtype="str")
    background = data.answers[~data.answers["about_play"]]
    planned = {measure: tables[measure] for measure in plan.measures}
    declared, exploratory = correct(plan, declared_scope(plan, grouping), measures)
    return Findings(
        analysed=analysed,
        tables=tables,
        grouping=grouping,
        balance=check_balance(plan, data),
        orders_by_skill=orders_by_skill(data, grouping),
        measures=measures,
        declared=declared,
        exploratory=exploratory,
        tallies=data.play.tallies if data.play else [],
        play_cells=play_cells(data.play, plan.conditions, grouping) if data.play else [],
        sample=distributions(plan.items, background),
        analysed_sample=distributions(plan.items, background[background["participant"].isin(analysed)]),
        ratings=distributions(plan.items, data.answers[data.answers["about_play"]]),
        reliabilities=reliabilities(plan.factors, data.answers),
        quality=[*data.conduct.quality, check_missing(planned), check_extremes(planned)],
    )
