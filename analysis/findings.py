"""Every number in a report, worked out once for the page, its figures and results.csv."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import pandas as pd

from analysis.between_groups import kruskal
from analysis.errors import NotComputable
from analysis.grouping import skill_groups
from analysis.inputs import Measure, Plan, StudyData
from analysis.pairwise import holm, signed_rank_pairs
from analysis.rank_result import RankResult
from analysis.within_subjects import friedman

EVERYONE = "All"


@dataclass(frozen=True)
class Summary:
    n: int
    mean: float | None
    sd: float | None
    median: float | None


@dataclass(frozen=True)
class Outcome:
    """The result of one test or, in `note`, why there is none."""

    test: str
    n: int
    statistic: float | None = None
    df: int | None = None
    p_asymptotic: float | None = None
    p_exact: float | None = None
    p_monte_carlo: float | None = None
    p_holm: float | None = None
    note: str = ""

    @property
    def p(self) -> float | None:
        return self.p_monte_carlo if self.p_exact is None else self.p_exact


@dataclass(frozen=True)
class Comparison:
    """The conditions compared on one measure, in one group."""

    group: str
    scores: pd.DataFrame  # a row for each participant who has all conditions
    summaries: dict[str, Summary]
    outcome: Outcome


@dataclass(frozen=True)
class MeasureFindings:
    measure: Measure
    comparisons: list[Comparison]  # the skill groups from high to low, then everyone


@dataclass(frozen=True)
class BalanceCheck:
    measure: Measure
    summaries: dict[str, Summary]  # by order group
    outcome: Outcome


@dataclass(frozen=True)
class Findings:
    skill_summaries: dict[str, Summary]
    why_no_skill_groups: str
    orders: dict[str, str]
    balance: list[BalanceCheck]
    measures: list[MeasureFindings]
    holm_family_size: int


def name_skill_groups(skill: pd.Series, names: list[str]) -> pd.Series:
    """The group of each participant whose skill is known."""
    known = skill.dropna()
    return pd.Series([names[label] for label in skill_groups(known, len(names)).labels], known.index)


def check_balance(plan: Plan, data: StudyData) -> list[BalanceCheck]:
    """Whether the groups that got each order were alike beforehand."""
    order_groups = data.participants["order_group"].dropna().astype(int)
    columns = [(plan.skill, data.participants["skill"])]
    columns += [(measure, data.baseline[measure.name]) for measure in plan.checked_measures]
    checks = []
    for measure, values in columns:
        samples = {
            _order_name(number): values.reindex(order_groups.index[order_groups == number]).dropna()
            for number in sorted(set(order_groups))
        }
        outcome = _outcome("kruskal", sum(map(len, samples.values())), partial(kruskal, samples.values()))
        checks.append(BalanceCheck(measure, {name: _summarise(one) for name, one in samples.items()}, outcome))
    return checks


def analyse(plan: Plan, data: StudyData) -> Findings:
    skill = data.participants["skill"]
    try:
        group_of = name_skill_groups(skill, plan.skill_group_names)
        members = {name: group_of.index[group_of == name] for name in reversed(plan.skill_group_names)}
        why_no_skill_groups = ""
    except NotComputable as reason:
        members, why_no_skill_groups = {}, str(reason)
    skill_summaries = {name: _summarise(skill.loc[people]) for name, people in members.items()}
    members[EVERYONE] = data.participants.index

    measures = []
    for measure in plan.measures:
        table = _by_condition(data.scores[data.scores["measure"] == measure.name], plan.conditions)
        measures.append(_compare(measure, table, members))
        if measure.ideal is not None:
            measures.append(_compare(_distance_measure(measure, measure.ideal), (table - measure.ideal).abs(), members))

    allocated = data.participants.dropna(subset="order_group").sort_values("order_group")
    orders = {_order_name(n): order for n, order in zip(allocated["order_group"], allocated["order"], strict=True)}
    family_size = _apply_holm([found for found in measures if found.measure in plan.measures])
    return Findings(skill_summaries, why_no_skill_groups, orders, check_balance(plan, data), measures, family_size)


def _order_name(number: float) -> str:
    return f"G{number:.0f}"


def _summarise(values: pd.Series) -> Summary:
    if values.empty:
        return Summary(0, None, None, None)
    sd = float(values.std(ddof=1)) if len(values) > 1 else None
    return Summary(len(values), float(values.mean()), sd, float(values.median()))


def _by_condition(scores: pd.DataFrame, conditions: list[str]) -> pd.DataFrame:
    means = scores.groupby(["participant", "condition"])["value"].mean().unstack()
    return means.reindex(columns=conditions).dropna().astype(float)


def _distance_measure(measure: Measure, ideal: float) -> Measure:
    return Measure(
        name=f"{measure.name}_distance",
        label=f"{measure.label}: distance from {ideal:g}",
        description=f"How far the {measure.label} score lies from {ideal:g}, its ideal. Lower is better.",
        limits=(0, max(abs(limit - ideal) for limit in measure.limits)) if measure.limits else None,
    )


def _compare(measure: Measure, table: pd.DataFrame, members: dict[str, pd.Index]) -> MeasureFindings:
    comparisons = []
    for group, people in members.items():
        scores = table[table.index.isin(people)]
        summaries = {condition: _summarise(scores[condition]) for condition in scores.columns}
        comparisons.append(Comparison(group, scores, summaries, _test_conditions(scores)))
    return MeasureFindings(measure, comparisons)


def _test_conditions(scores: pd.DataFrame) -> Outcome:
    n, conditions = scores.shape
    if conditions == 2:
        (pair,) = signed_rank_pairs(scores.to_numpy())
        if n < 2 or pair.n_nonzero == 0:
            return Outcome("wilcoxon", n, note="The test needs two participants, and a difference to rank.")
        return Outcome("wilcoxon", n, pair.statistic, p_exact=pair.p_exact)
    return _outcome("friedman", n, partial(friedman, scores.to_numpy()))


def _outcome(test: str, n: int, compute: Callable[[], RankResult]) -> Outcome:
    try:
        result = compute()
    except NotComputable as reason:
        return Outcome(test, n, note=str(reason))
    return Outcome(test, n, result.statistic, result.df, result.p_asymptotic, result.p_exact, result.p_monte_carlo)


def _apply_holm(planned: list[MeasureFindings]) -> int:
    """Correct over the planned measures' tests within skill groups, and return how many there are."""
    family = [
        (found.comparisons, index, comparison.outcome.p)
        for found in planned
        for index, comparison in enumerate(found.comparisons)
        if comparison.group != EVERYONE and comparison.outcome.p is not None
    ]
    for (comparisons, index, _), p_holm in zip(family, holm([p for _, _, p in family]), strict=True):
        comparisons[index] = replace(comparisons[index], outcome=replace(comparisons[index].outcome, p_holm=p_holm))
    return len(family)
