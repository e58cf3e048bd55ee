"""The wide table of an export."""

from collections.abc import Collection
from decimal import Decimal

import pandas as pd

from sparlab.protocol.model import Protocol
from sparlab.study.export.codebook import describe_items
from sparlab_analysis.findings.measures import score_tables
from sparlab_analysis.inputs import Plan, StudyData


def wide_table(
    protocol: Protocol, plan: Plan, data: StudyData, participants: pd.DataFrame, in_use: Collection[str]
) -> tuple[pd.DataFrame, dict[str, str]]:
    """A row for each included participant; and what the columns mean that only this table has."""
    columns: dict[str, pd.Series] = {}
    meanings: dict[str, str] = {}

    def add(name: str, values: pd.Series, meaning: str) -> None:
        # An item may be called "skill" too, and SPSS knows no letter case.
        while name.casefold() in {taken.casefold() for taken in [*in_use, *meanings]}:
            name = f"item_{name}"
        columns[name], meanings[name] = values, meaning

    for measure, table in score_tables(plan, data).items():
        for condition in plan.conditions:
            add(
                f"{measure.name}_{condition}",
                table[condition],
                f"{measure.label} against {condition}. {measure.description}",
            )
    for measure in dict.fromkeys([*plan.grouped_on, *plan.checked_measures]):
        if measure.name != protocol.game.skill and protocol.is_game_measure(measure.name):
            add(f"baseline_{measure.name}", data.baseline[measure.name], f"{measure.label} in the skill session.")
    background, wordings = data.answers[~data.answers["about_play"]], dict(describe_items(protocol.questionnaires))
    for item in plan.items:
        given = background[background["item"] == item.name].drop_duplicates("participant")
        if item.type != "text" and not given.empty:
            values = given.set_index("participant")["value"]
            values = values if item.type == "choice" else values.dropna().map(Decimal)
            add(item.name, values, f"The first answer, as given, to: {wordings[item.name]}")
    facts = {"skill": protocol.measures_skill, "skill_group": plan.has_skill_groups, "order": True}
    people = participants.set_index("participant").loc[data.baseline.index, list(filter(facts.get, facts))]
    return people.join(pd.DataFrame(columns, people.index)).reset_index(), meanings
