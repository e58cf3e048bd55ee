"""From a protocol to the plan that the analysis follows."""

from dataclasses import replace

from sparlab.protocol import questionnaires
from sparlab.protocol.scales import Points
from sparlab.study.design import Design
from sparlab_analysis.formatting import listing
from sparlab_analysis.inputs import Factor, Item, Measure, Plan


def analysis_plan(design: Design) -> Plan:
    protocol, skill = design.protocol, design.protocol.game.skill
    asked = protocol.questionnaires.values()
    analysis, has_skill = protocol.analysis, protocol.measures_skill
    items = {item.id: _item(one, item, analysis.bands.get(item.id, [])) for one in asked for item in one.items}
    return Plan(
        title=protocol.title,
        conditions=protocol.conditions,
        condition_noun=design.protocol.game.noun,
        measures=[_measure(design, name) for name in analysis.measures],
        family=analysis.family,
        violins=analysis.plots == "violins",
        grouped_on=[_measure(design, name) for name in protocol.grouped_on if has_skill or name != skill],
        skill_group_names=analysis.skill_groups,
        checked_measures=[_measure(design, name) for name in [skill, *protocol.allocation.check] if has_skill],
        items=list(items.values()),
        factors=[
            Factor(_measure(design, name), _keyed(items, one.items_of(factor), factor.items))
            for one in asked
            for name, factor in one.factors.items()
        ],
    )


def _keyed(items: dict[str, Item], of_factor: list[questionnaires.Item], order: list[str]) -> list[Item]:
    reverse = {item.id: item.reverse for item in of_factor}
    return [replace(items[name], reverse=reverse[name]) for name in order]


def _scale_in_words(points: Points) -> str:
    low, high = (
        f"{end}".replace("-", "−") + (f" ({points[end]})" if points[end] else "") for end in (min(points), max(points))
    )
    return f"from {low} to {high}"


def _item(questionnaire: questionnaires.Questionnaire, item: questionnaires.Item, band_edges: list[float]) -> Item:
    points = questionnaire.points(item) if item.type == "likert" else {}
    options = list(points.values()) or item.options
    return Item(item.id, item.text, item.type, options, item.reverse, sorted(set(band_edges)), list(points))


def _measure(design: Design, name: str) -> Measure:
    protocol, account = design.protocol, design.protocol.game
    if name == protocol.game.skill:
        session = protocol.sessions[protocol.allocation.skill_session - 1]
        opponents = ", ".join(dict.fromkeys(name for step in session.games_steps for name in step.against))
        label, meaning = account.standing.label, account.standing.description
        return Measure(name, label, f"Skill is {meaning}, in the games of {session.name} against {opponents}.")
    if name in account.measures:
        return Measure(name, *account.measures[name])
    if not protocol.is_game_measure(name):
        (text,) = (item.text for one in protocol.questionnaires.values() for item in one.items if item.id == name)
        return Measure(
            name, label := name.replace("_", " ").capitalize(), f"{label} is the answer, as given, to “{text}”."
        )
    questionnaire = protocol.questionnaire_of(name)
    factor = questionnaire.factors[name]
    items = questionnaire.items_of(factor)
    wording = listing(f"“{item.text}”{' (reversed)' if item.reverse else ''}" for item in items)
    scales = [questionnaire.points(item) for item in items]
    answered = " or ".join(dict.fromkeys(map(_scale_in_words, scales)))
    description = (
        f"The mean of {wording}, answered {answered}." if items[1:] else f"The answer to {wording}, {answered}."
    )
    return Measure(name, factor.label, description, limits=(min(scales[0]), max(scales[0])), ideal=factor.ideal)
