"""The conditions compared on each measure: in each group, and across skill groups and orders."""

from dataclasses import dataclass, replace
from functools import partial

import pandas as pd

from sparlab_analysis.findings.groups import Grouping
from sparlab_analysis.findings.outcomes import Outcome, Summary, attempt, summarise
from sparlab_analysis.inputs import DISTANCE_SUFFIX, Measure, Plan, StudyData
from sparlab_analysis.stats.between_groups import interaction
from sparlab_analysis.stats.intervals import Estimate, mean_with_interval
from sparlab_analysis.stats.pairwise import signed_rank_pairs
from sparlab_analysis.stats.within_subjects import friedman


@dataclass(frozen=True)
class Contrast:
    """Two conditions compared, first minus second."""

    first: str
    second: str
    n_nonzero: int
    difference: Estimate
    outcome: Outcome

    @property
    def higher(self) -> str:
        """By the ranks that were tested, which the means need not agree with."""
        return self.first if self.outcome.effect and self.outcome.effect.value > 0 else self.second


@dataclass(frozen=True)
class Comparison:
    """The conditions compared on one measure, in one group."""

    group: str
    scores: pd.DataFrame  # a row for each participant who has all conditions
    summaries: dict[str, Summary]
    outcome: Outcome
    contrasts: list[Contrast]

    @property
    def established(self) -> list[Contrast]:
        """The pairs that may be said to differ: the overall test and theirs both survive correction."""
        return [one for one in self.contrasts if self.outcome.survives and one.outcome.survives]


@dataclass(frozen=True)
class MeasureFindings:
    measure: Measure
    comparisons: list[Comparison]  # the skill groups from high to low, then everyone
    skill_interaction: Outcome | None
    order_interaction: Outcome | None
    by_position: list[Summary]  # of whichever condition came first, second and so on

    @property
    def overall(self) -> Comparison:
        return self.comparisons[-1]


def score_tables(plan: Plan, data: StudyData) -> dict[Measure, pd.DataFrame]:
    """For each measure, and each distance from an ideal: a row a participant, and a column a condition."""
    tables = {}
    for measure in plan.measures:
        scores = data.scores[data.scores["measure"] == measure.name]
        means = scores.groupby(["participant", "condition"])["value"].mean().unstack()
        tables[measure] = means.reindex(index=data.baseline.index, columns=plan.conditions).astype(float)
        if measure.ideal is not None:
            tables[_distance_measure(measure, measure.ideal)] = (tables[measure] - measure.ideal).abs()
    return tables


def analyse_measure(measure: Measure, table: pd.DataFrame, grouping: Grouping, data: StudyData) -> MeasureFindings:
    return MeasureFindings(
        measure,
        [_compare(group, table[table.index.isin(people)]) for group, people in grouping.members.items()],
        _interaction("skill_interaction", table, grouping.group_of) if grouping.names else None,
        _interaction("order_interaction", table, data.order_groups) if data.orders else None,
        _by_position(table, data) if data.orders and all(data.orders.values()) else [],
    )


def _distance_measure(measure: Measure, ideal: float) -> Measure:
    return Measure(
        name=measure.name + DISTANCE_SUFFIX,
        label=f"{measure.label} (distance from {ideal:g})",
        description=f"How far the {measure.label} score lies from {ideal:g}, its ideal. Lower is better.",
        limits=(0, max(abs(limit - ideal) for limit in measure.limits)) if measure.limits else None,
    )


def _compare(group: str, scores: pd.DataFrame) -> Comparison:
    n, conditions = scores.shape
    summaries = {condition: summarise(scores[condition]) for condition in scores.columns}
    contrasts = _contrasts(scores) if n > 1 else []
    if conditions > 2:
        outcome = attempt("friedman", n, partial(friedman, scores.to_numpy()))
    elif contrasts and contrasts[0].n_nonzero:
        outcome = replace(contrasts[0].outcome, test="wilcoxon", p_holm=None)
    else:
        outcome = Outcome("wilcoxon", n, note="The test needs two participants, and a difference to rank.")
    return Comparison(group, scores, summaries, outcome, [] if outcome.note else contrasts)


def _contrasts(scores: pd.DataFrame) -> list[Contrast]:
    contrasts = []
    for pair in signed_rank_pairs(scores.to_numpy()):
        first, second = scores.columns[pair.first], scores.columns[pair.second]
        outcome = Outcome(
            "pairwise",
            len(scores),
            pair.statistic,
            p_exact=pair.p_exact,
            p_monte_carlo=pair.p_monte_carlo,
            effect=pair.effect,
            p_holm=pair.p_holm,
        )
        difference = mean_with_interval(scores[first] - scores[second])
        contrasts.append(Contrast(first, second, pair.n_nonzero, difference, outcome))
    return contrasts


def _interaction(test: str, table: pd.DataFrame, group_of: pd.Series) -> Outcome:
    groups = group_of.reindex(table.index).dropna()
    return attempt(test, len(groups), partial(interaction, table.loc[groups.index].to_numpy(), groups.to_numpy(str)))


def _by_position(table: pd.DataFrame, data: StudyData) -> list[Summary]:
    groups = data.order_groups.reindex(table.index)
    parts = [table.loc[groups == group, order] for group, order in data.orders.items()]
    return [summarise(pd.concat(part.iloc[:, place] for part in parts)) for place in range(table.shape[1])]
