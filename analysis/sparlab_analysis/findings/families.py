"""Which tests are corrected together."""

from dataclasses import dataclass

from sparlab_analysis.findings.groups import Grouping
from sparlab_analysis.findings.measures import Comparison, MeasureFindings
from sparlab_analysis.findings.outcomes import Outcome
from sparlab_analysis.inputs import EVERYONE, Family, Measure, Plan
from sparlab_analysis.stats.pairwise import holm

DECLARED, EXPLORATORY = "declared", "exploratory"


@dataclass(frozen=True)
class Member:
    measure: Measure
    outcome: Outcome
    comparison: Comparison | None = None  # none for a test of whether the differences depend on skill


def declared_scope(plan: Plan, grouping: Grouping) -> Family:
    return plan.family if grouping.names else "everyone"


def correct(plan: Plan, scope: Family, measures: list[MeasureFindings]) -> tuple[list[Member], list[Member]]:
    """Correct the declared tests, and apart from them all other tests of the conditions."""
    families: dict[str, list[Member]] = {DECLARED: [], EXPLORATORY: []}
    for found in measures:
        for comparison in found.comparisons:
            in_scope = scope in ("both", "everyone" if comparison.group == EVERYONE else "skill_groups")
            name = DECLARED if in_scope and found.measure in plan.measures else EXPLORATORY
            families[name].append(Member(found.measure, comparison.outcome, comparison))
        if found.skill_interaction:
            families[EXPLORATORY].append(Member(found.measure, found.skill_interaction))
    for name, members in families.items():
        # A test without a result stays in its family, or the data would decide how hard the others are corrected.
        adjusted = holm([1.0 if one.outcome.p is None else one.outcome.p for one in members])
        for member, p_holm in zip(members, adjusted, strict=True):
            member.outcome.family = name
            member.outcome.p_holm = None if member.outcome.p is None else p_holm
    return families[DECLARED], families[EXPLORATORY]
