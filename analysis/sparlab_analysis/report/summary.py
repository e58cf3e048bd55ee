"""The findings in plain words.

Conditions are said to differ only if the test survives Holm's correction, and one is put above another only if the
test of that pair does too.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from math import comb, floor, log2

from markupsafe import Markup

from sparlab_analysis.findings import Findings
from sparlab_analysis.findings.families import Member, declared_scope
from sparlab_analysis.findings.outcomes import ALPHA
from sparlab_analysis.formatting import coefficient, counted, listing
from sparlab_analysis.inputs import Plan, StudyData
from sparlab_analysis.report.sentences import among, p_is, p_values

# Conventional marks, below which the summary speaks up.
LOW_ALPHA, LOW_SILHOUETTE, LOW_STABILITY = 0.6, 0.25, 0.6
FEWEST_FOR_RELIABILITY = 6


@dataclass(frozen=True)
class Part:
    heading: str
    lead: str
    points: list[str] = field(default_factory=list)


def summary_of(plan: Plan, data: StudyData, findings: Findings) -> list[Part]:
    noun = plan.condition_noun
    if all(member.outcome.p is None for member in [*findings.declared, *findings.exploratory]):
        lead = f"Nothing can be tested yet. That takes two participants with a score for every {noun}"
        parts = [Part("No tests", f"{lead}, and scores that are not all tied.")]
    else:
        parts = [_declared(plan, findings.declared)]
        if findings.exploratory:
            parts.append(_exploratory(noun, findings.exploratory))
    if cautions := list(_cautions(plan, data, findings)):
        parts.append(Part("Bear in mind", "", cautions))
    return parts


def family_in_words(plan: Plan, findings: Findings) -> str:
    groups = f"in each of the {len(findings.grouping.names)} skill groups"
    scopes = {
        "skill_groups": groups,
        "everyone": "over all participants",
        "both": f"{groups} and over all participants",
    }
    measures = listing(measure.label for measure in plan.measures)
    return f"{counted(len(findings.declared), 'test')}: {measures} {scopes[declared_scope(plan, findings.grouping)]}"


def _declared(plan: Plan, family: list[Member]) -> Part:
    noun, size = plan.condition_noun, len(family)
    if survivors := sum(member.outcome.survives for member in family):
        lead = f"{survivors} of {counted(size, 'declared test')} showed a difference between the {noun}s"
        lead += " after Holm’s correction." if size > 1 else "."
    else:
        if size > 1:
            lead = f"None of the {size} declared tests survives Holm’s correction, so they establish no difference"
        else:
            lead = "The declared test is not significant, so it establishes no difference"
        lead += f" between the {noun}s. That does not show the {noun}s to be alike:"
        lead += " the intervals say how large a difference is still possible."
    return Part("Declared tests", lead, list(_points(noun, family)))


def _exploratory(noun: str, family: list[Member]) -> Part:
    survivors = sum(member.outcome.survives for member in family)
    if (size := len(family)) == 1:
        lead = f"One more test is exploratory. It was {'' if survivors else 'not '}significant."
    else:
        lead = f"{size} more tests are exploratory, and are corrected among themselves."
        lead += f" {survivors or 'None'} of them survived."
    if survivors:
        lead += " Such a result needs a study of its own to confirm it."
    return Part("Exploratory tests", lead, list(_points(noun, family)))


def _points(noun: str, family: list[Member]) -> Iterator[str]:
    for member in family:
        if member.outcome.survives:
            yield _claim(noun, member)
    if nominal := [member for member in family if member.outcome.is_nominal]:
        named = (Markup("{} ({})").format(_subject(member), p_values(member.outcome)) for member in nominal)
        yield Markup("Below .05 only before correction, and so possibly chance: {}.").format(Markup("; ").join(named))
    if untested := sum(member.outcome.p is None for member in family):
        yield f"{counted(untested, 'test')} could not be computed, and the tables say why."


def _subject(member: Member) -> str:
    if member.comparison:
        return f"{member.measure.label} {among(member.comparison.group)}"
    return f"whether the differences in {member.measure.label} depend on skill"


def _claim(noun: str, member: Member) -> Markup:
    label, figures = member.measure.label, p_values(member.outcome)
    if not (comparison := member.comparison):
        return Markup("The differences in <b>{}</b> between the {}s depended on skill ({}).").format(
            label, noun, figures
        )
    claim = Markup("<b>{}</b> differed {} (<i>n</i> = {}, {}).").format(
        label, among(comparison.group), member.outcome.n, figures
    )
    if not comparison.established:
        return claim + f" No pairwise test is significant, so the data does not say which {noun} is higher."
    below = defaultdict(list)
    for pair in comparison.established:
        below[pair.higher].append(pair.second if pair.higher == pair.first else pair.first)
    ranked = sorted(below, key=lambda condition: -len(below[condition]))
    steps = ", and ".join(f"higher with {one} than with {listing(below[one], 'or')}" for one in ranked)
    return claim + f" {'Pairwise, it' if len(comparison.contrasts) > 1 else 'It'} was {steps}."


def _cautions(plan: Plan, data: StudyData, findings: Findings) -> Iterator[str]:
    grouping, noun = findings.grouping, plan.condition_noun
    sizes = {comparison.outcome.n for found in findings.measures for comparison in found.comparisons}
    # The least that a pair's corrected p can be is pairs * 2 / 2 ** n.
    enough = floor(log2(2 * comb(len(plan.conditions), 2) / ALPHA)) + 1
    if len(findings.analysed) > 1 and min(sizes) < enough:
        yield f"Some tests have fewer than {enough} participants, too few to tell any two {noun}s apart."
    if plan.has_skill_groups and plan.family != "everyone" and not grouping.names and len(findings.analysed) > 1:
        yield "There are no skill groups, so the tests over all participants stand in for the declared ones."
    if grouping.stability is not None and (
        grouping.stability < LOW_STABILITY or min(grouping.silhouettes.values()) < LOW_SILHOUETTE
    ):
        yield "The skill groups are not clearly apart: another sample could draw their borders elsewhere."
    for check in findings.balance:
        if check.outcome.is_nominal:
            text = "The order groups already differed in {} before they met the {}s ({})."
            yield Markup(text).format(check.measure.label, noun, p_is(check.outcome.p))
    for found in findings.measures:
        if (order := found.order_interaction) and order.is_nominal:
            text = "The order of the {}s may have affected {} (uncorrected {})."
            yield Markup(text).format(noun, found.measure.label, p_is(order.p))
    for measure in plan.measures:
        alphas = findings.alphas(measure, plan.conditions)
        if alphas and len(findings.analysed) >= FEWEST_FOR_RELIABILITY and min(alphas) < LOW_ALPHA:
            yield f"The items of {measure.label} agree poorly: Cronbach’s α is as low as {coefficient(min(alphas))}."
    for quality in findings.quality:
        if quality.is_serious and quality.participants:
            yield f"{quality.label}: see “Data quality” for {counted(len(quality.participants), 'participant')}."
    if data.conduct.amendments:
        yield "The design was changed after the study had begun: see “Departures from the plan”."
