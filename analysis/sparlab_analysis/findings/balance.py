"""Whether the groups that got each order were alike beforehand."""

import math
from dataclasses import dataclass
from functools import partial
from itertools import combinations

from sparlab_analysis.findings.groups import Grouping
from sparlab_analysis.findings.outcomes import Outcome, Summary, attempt, summarise
from sparlab_analysis.inputs import Measure, Plan, StudyData
from sparlab_analysis.stats.between_groups import kruskal
from sparlab_analysis.stats.ranks import TIE_TOLERANCE


@dataclass(frozen=True)
class BalanceCheck:
    measure: Measure
    summaries: dict[str, Summary]  # by order group
    outcome: Outcome

    @property
    def standardised_differences(self) -> dict[tuple[str, str], float | None]:
        return {(a, b): _cohens_d(self.summaries[a], self.summaries[b]) for a, b in combinations(self.summaries, 2)}


def check_balance(plan: Plan, data: StudyData) -> list[BalanceCheck]:
    if not data.orders:
        return []
    checks = []
    for measure in plan.checked_measures:
        values = data.baseline[measure.name].reindex(data.order_groups.index)
        samples = {group: values[data.order_groups == group].dropna() for group in data.orders}
        outcome = attempt("kruskal", sum(map(len, samples.values())), partial(kruskal, samples.values()))
        checks.append(BalanceCheck(measure, {group: summarise(one) for group, one in samples.items()}, outcome))
    return checks


def orders_by_skill(data: StudyData, grouping: Grouping) -> dict[str, list[int]]:
    """For each order, how many people of each skill group got it, and how many in all."""
    return {
        group: [int((data.order_groups.reindex(people) == group).sum()) for people in grouping.members.values()]
        for group in data.orders
    }


def _cohens_d(first: Summary, second: Summary) -> float | None:
    squares = sum((one.n - 1) * one.sd**2 for one in (first, second) if one.sd is not None)
    if first.mean is None or second.mean is None or math.sqrt(squares) < TIE_TOLERANCE:
        return None
    return (first.mean - second.mean) / math.sqrt(squares / (first.n + second.n - 2))
