"""Results as APA-style sentences. Markup's `format` escapes users' words."""

from markupsafe import Markup

from sparlab_analysis.findings.families import EXPLORATORY
from sparlab_analysis.findings.measures import Comparison, Contrast, MeasureFindings
from sparlab_analysis.findings.outcomes import ALPHA, Outcome
from sparlab_analysis.formatting import coefficient, decimals_for, interval, listing, number, p_value
from sparlab_analysis.inputs import EVERYONE

EFFECT_SYMBOLS = {
    "friedman": Markup("Kendall’s <i>W</i>"),
    "wilcoxon": Markup("<i>r</i><sub>rb</sub>"),
    "pairwise": Markup("<i>r</i><sub>rb</sub>"),
}


def p_is(p: float | None) -> Markup:
    text = p_value(p)
    return Markup('<span class="whole"><i>p</i> {}</span>').format(text if text[0] in "<>" else f"= {text}")


def p_values(outcome: Outcome) -> Markup:
    leading = Markup("{} {}").format("Monte Carlo" if outcome.p_exact is None else "exact", p_is(outcome.p))
    return leading if outcome.p_holm is None else Markup("{}, Holm-adjusted {}").format(leading, p_is(outcome.p_holm))


def statistics(outcome: Outcome) -> Markup:
    if outcome.df is None:
        parts = [Markup("<i>V</i> = {}").format(number(outcome.statistic, 1).removesuffix(".0"))]
    else:
        symbol = "χ²" if outcome.test == "friedman" else Markup("<i>L</i>")
        parts = [Markup("{}({}, <i>N</i> = {}) = {}").format(symbol, outcome.df, outcome.n, number(outcome.statistic))]
    parts.append(p_values(outcome))
    if effect := outcome.effect:
        symbol, ends = EFFECT_SYMBOLS.get(outcome.test, "ε²"), interval(effect.interval, coefficient)
        parts.append(Markup("{} = {}, 95% CI {}").format(symbol, coefficient(effect.value), ends))
    return Markup(", ").join(parts)


def among(group: str) -> str:
    return "over all participants" if group == EVERYONE else f"in the {group} group"


def direction(contrast: Contrast) -> str:
    side = "higher" if contrast.higher == contrast.first else "lower"
    return f"{side} with {contrast.first} than with {contrast.second}"


def comparison_sentence(found: MeasureFindings, comparison: Comparison) -> Markup:
    outcome, decimals = comparison.outcome, decimals_for(found.overall.summaries.values())
    medians = listing(
        Markup("{} (<i>Mdn</i> = {})").format(condition, number(summary.median, decimals))
        for condition, summary in comparison.summaries.items()
    )
    test = "Friedman" if outcome.test == "friedman" else "Wilcoxon signed-rank"
    sentence = Markup("{} {} test {} showed {} in {} between {}{}, {}.").format(
        "An exploratory" if outcome.family == EXPLORATORY else "A",
        test,
        among(comparison.group),
        "a significant difference" if outcome.survives else "no significant difference",
        found.measure.label,
        Markup(medians),
        " after correction" if outcome.is_nominal else "",
        statistics(outcome),
    )
    if not outcome.survives:
        return sentence
    if not comparison.established:
        return sentence + " No pair differed significantly in Wilcoxon signed-rank tests."
    if outcome.test == "wilcoxon":
        return sentence + f" It was {direction(comparison.established[0])}."
    pairs = [Markup("{}, {}").format(direction(one), statistics(one.outcome)) for one in comparison.established]
    others = " No other pair differed significantly." if len(pairs) < len(comparison.contrasts) else ""
    return sentence + Markup(" In Wilcoxon signed-rank tests it was {}.{}").format(Markup("; ").join(pairs), others)


def interaction_sentence(label: str, outcome: Outcome, noun: str, factor: str) -> Markup:
    # A test of order is a check, and goes uncorrected.
    significant = outcome.survives if outcome.family else outcome.p is not None and outcome.p < ALPHA
    return Markup("The differences in {} between the {}s {} significantly on {}{}, {}.").format(
        label,
        noun,
        "depended" if significant else "did not depend",
        factor,
        " after correction" if outcome.is_nominal and not significant else "",
        statistics(outcome),
    )
