"""results.csv: the report's numbers."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import pandas as pd

from sparlab_analysis.findings import Findings
from sparlab_analysis.findings.measures import MeasureFindings
from sparlab_analysis.findings.outcomes import Outcome, Summary
from sparlab_analysis.inputs import EVERYONE
from sparlab_analysis.stats.intervals import Estimate

COLUMNS = [
    *("group", "measure", "test", "n", "statistic", "p_asymptotic", "p_exact", "df", "p_monte_carlo", "p_holm"),
    *("family", "condition", "versus", "estimate_of", "estimate", "ci_low", "ci_high"),
    *("mean", "sd", "median", "q1", "q3", "minimum", "maximum", "note"),
]
EFFECTS = {
    "friedman": "kendall_w",
    "wilcoxon": "rank_biserial",
    "pairwise": "rank_biserial",
    "kruskal": "epsilon_squared",
    "skill_interaction": "epsilon_squared",
    "order_interaction": "epsilon_squared",
}

# Later digits are rounding error, and differ between systems.
SIGNIFICANT_DIGITS = 12

Row = dict[str, Any]


def results_table(findings: Findings) -> pd.DataFrame:
    rows = [*_of_groups(findings), *(row for found in findings.measures for row in _of_measure(found))]
    rows += [*_of_play(findings), *_of_answers(findings)]
    rounded = [{name: _rounded(cell) for name, cell in row.items()} for row in rows]
    return pd.DataFrame(rounded, columns=COLUMNS).astype({"n": "Int64", "df": "Int64"})


def _rounded(cell: object) -> object:
    return float(f"{cell:.{SIGNIFICANT_DIGITS}g}") if isinstance(cell, float) else cell


def _described(group: str, measure: str, summary: Summary, condition: str = "", test: str = "descriptive") -> Row:
    return {"group": group, "measure": measure, "test": test, "condition": condition} | asdict(summary)


def _estimated(group: str, measure: str, name: str, estimate: Estimate | float | None, **more: object) -> Row:
    value, ends = (estimate.value, estimate.interval) if isinstance(estimate, Estimate) else (estimate, None)
    row = {"group": group, "measure": measure, "test": "estimate", "estimate_of": name, "estimate": value}
    return row | dict(zip(("ci_low", "ci_high"), ends or (None, None), strict=True)) | more


def _tested(group: str, measure: str, outcome: Outcome, **more: object) -> Row:
    return _estimated(group, measure, EFFECTS[outcome.test], outcome.effect, **asdict(outcome), **more)


def _of_groups(findings: Findings) -> Iterator[Row]:
    grouping = findings.grouping
    for measure, summaries in grouping.summaries.items():
        for group, summary in summaries.items():
            yield _described(group, measure.name, summary)
    for group, silhouette in grouping.silhouettes.items():
        yield _estimated(group, "skill_groups", "silhouette", silhouette)
    if grouping.stability is not None:
        yield _estimated(EVERYONE, "skill_groups", "stability", grouping.stability)
    for check in findings.balance:
        name = check.measure.name
        for group, summary in check.summaries.items():
            yield _described(group, name, summary)
        yield _tested(EVERYONE, name, check.outcome)
        for (first, second), difference in check.standardised_differences.items():
            yield _estimated(first, name, "standardised_difference", difference, versus=second)


def _of_measure(found: MeasureFindings) -> Iterator[Row]:
    name = found.measure.name
    for comparison in found.comparisons:
        group, n = comparison.group, comparison.outcome.n
        for condition, summary in comparison.summaries.items():
            yield _described(group, name, summary, condition)
        yield _tested(group, name, comparison.outcome)
        for contrast in comparison.contrasts:
            pair = {"condition": contrast.first, "versus": contrast.second}
            yield _tested(group, name, contrast.outcome, **pair)
            yield _estimated(group, name, "mean_difference", contrast.difference, n=n, **pair)
    for outcome in filter(None, (found.skill_interaction, found.order_interaction)):
        yield _tested(EVERYONE, name, outcome)
    for position, summary in enumerate(found.by_position, 1):
        yield _described(EVERYONE, name, summary, str(position), test="position")


def _of_play(findings: Findings) -> Iterator[Row]:
    for tally in findings.tallies:
        for cell in findings.play_cells:
            kind, estimate = "share" if tally.is_share else "mean", cell.estimates.get(tally.name)
            yield _estimated(cell.group, tally.name, kind, estimate, n=cell.n, condition=cell.condition)


def _of_answers(findings: Findings) -> Iterator[Row]:
    for answers in [*findings.sample, *findings.ratings]:
        if answers.summary:
            yield _described(EVERYONE, answers.item.name, answers.summary, answers.occasion, test="item")
        for answer, count in answers.counts.items():
            share = count / answers.answered if answers.answered else None
            about = {"test": "answer", "n": count, "condition": answers.occasion, "note": answer}
            yield _estimated(EVERYONE, answers.item.name, "share", share, **about)
    for one in findings.reliabilities:
        name, result, more = one.factor.measure.name, one.result, {"n": one.n, "condition": one.occasion}
        alpha = Estimate(result.cronbach_alpha, result.alpha_interval) if result else None
        yield _estimated(EVERYONE, name, "cronbach_alpha", alpha, note=one.note, **more)
        if result and result.spearman_brown is not None:
            yield _estimated(EVERYONE, name, "spearman_brown", result.spearman_brown, **more)
