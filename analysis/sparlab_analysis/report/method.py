"""The Method section: the plan's own paragraphs, between one on the participants and one on the analysis."""

from collections.abc import Iterator
from importlib.metadata import version

from sparlab_analysis.findings import Findings
from sparlab_analysis.findings.answers import Distribution
from sparlab_analysis.formatting import coefficient, counted, decimals_for, listing, number
from sparlab_analysis.inputs import Plan, StudyData
from sparlab_analysis.report.summary import family_in_words
from sparlab_analysis.stats.resampling import RESAMPLES


def method_of(plan: Plan, data: StudyData, findings: Findings) -> dict[str, str]:
    paragraphs = {
        "Participants": " ".join(_participants(plan, data, findings)),
        **plan.method,
        "Reliability": " ".join(_reliability(plan, findings)),
        "Analysis": " ".join(_analysis(plan, data, findings)),
    }
    return {heading: text for heading, text in paragraphs.items() if text}


def _participants(plan: Plan, data: StudyData, findings: Findings) -> Iterator[str]:
    included, analysed, flow = len(data.baseline), len(findings.analysed), data.conduct.flow
    noun = "simulated participant" if data.simulated else "participant"
    if lost := {reason: n for stage in flow if stage.count >= included for reason, n in stage.lost_before.items()}:
        reasons = "; ".join(f"{reason[0].lower()}{reason[1:]} (n = {count})" for reason, count in lost.items())
        yield f"Of {counted(flow[0].count, noun)} {flow[0].label.lower()}, the analysis included {included}."
        yield f"The reasons for leaving the others out were: {reasons}."
    else:
        yield f"The analysis included {counted(included, noun)}."
    if analysed < included:
        yield f"Of those included, {analysed} had a score for every {plan.condition_noun} and entered the comparisons."
    sample = findings.analysed_sample if analysed else findings.sample
    described: dict[str, str] = {}
    for answers in sample:
        if text := _background(answers):
            described.setdefault(answers.item.name, text)
    if described:
        yield f"Those {'compared' if 0 < analysed < included else 'included'} reported {listing(described.values())}."


def _background(answers: Distribution) -> str:
    name = answers.item.name.replace("_", " ")
    if answers.item.type == "choice" and answers.answered:
        return f"{name} ({', '.join(f'{option}: {count}' for option, count in answers.counts.items() if count)})"
    if (summary := answers.summary) and summary.sd is not None:
        mean, sd = (number(value, decimals_for([summary])) for value in (summary.mean, summary.sd))
        return f"{name} (M = {mean}, SD = {sd}, from {summary.minimum:g} to {summary.maximum:g})"
    return ""


def _reliability(plan: Plan, findings: Findings) -> Iterator[str]:
    for measure in plan.measures:
        if alphas := findings.alphas(measure, plan.conditions):
            span = listing(dict.fromkeys(map(coefficient, (min(alphas), max(alphas)))), "to")
            yield f"Across the {plan.condition_noun}s, Cronbach’s α for {measure.label} was {span}."


def _analysis(plan: Plan, data: StudyData, findings: Findings) -> Iterator[str]:
    noun = plan.condition_noun
    if (names := findings.grouping.names) and not plan.given_groups:
        how = "solved exactly" if len(plan.grouped_on) == 1 else "on standardised scores"
        measures = listing(measure.label for measure in plan.grouped_on)
        yield f"Participants were divided into {len(names)} skill groups by k-means on {measures}, {how}."
    if len(plan.conditions) == 2:
        yield f"The two {noun}s were compared with two-sided Wilcoxon signed-rank tests (zeros dropped, mid-ranks)."
    else:
        yield (
            f"The {noun}s were compared with Friedman tests corrected for ties, followed by two-sided Wilcoxon "
            f"signed-rank tests of each pair (zeros dropped, mid-ranks, Holm-adjusted over the pairs)."
        )
    yield f"Holm’s correction at α = .05 ran over a declared family of {family_in_words(plan, findings)}."
    if others := len(findings.exploratory):
        yield f"It ran separately over {counted(others, 'exploratory test')}."
    if factors := [factor for factor, groups in (("skill group", names), ("order", data.orders)) if groups]:
        yield (
            f"Whether the differences depended on {listing(factors, 'or')} was tested with the Puri–Sen statistic on "
            f"scores that were aligned on each participant’s mean and ranked within each {noun}."
        )
    yield (
        f"All p-values are exact, conditional on ties, unless they are marked as Monte Carlo estimates "
        f"({RESAMPLES:,} permutations). A participant with a missing score was left out of that measure only. "
        f"The analysis was made with sparlab {version('sparlab')}."
    )
