"""The tables of an export, but for the frames."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal

import pandas as pd

from sparlab.protocol.model import Protocol
from sparlab.study.export.codebook import describe_items
from sparlab.study.folder import OpenStudy
from sparlab.study.roll import Enrolled, Event
from sparlab.study.scoring import GAME
from sparlab.study.tables import Stored, measured_skill
from sparlab_analysis import NotComputable
from sparlab_analysis.findings.groups import name_skill_groups
from sparlab_analysis.findings.measures import score_tables
from sparlab_analysis.inputs import Plan, StudyData

ROUND_KEY = [*GAME, "round", "attempt"]
CIRCUMSTANCES = ["pauses", "paused_ms", "input_device", "sound"]
DIGEST_CHARACTERS = 12


@dataclass(frozen=True)
class Extras:
    """What could identify someone or lie outside their consent, and so is left out unless it is asked for."""

    free_text: bool = False
    clock_times: bool = False
    stations: bool = False
    include_excluded: bool = False  # and those whom stations disagree about
    include_withdrawn: bool = False

    def covers(self, person: Enrolled) -> bool:
        kinds = {stop.kind for stop in person.stops}
        has_withdrawn = Event.WITHDRAWN in kinds or person.declined_elsewhere
        is_excluded = Event.EXCLUDED in kinds or person.in_conflict
        return (self.include_withdrawn or not has_withdrawn) and (self.include_excluded or not is_excluded)


def participants_table(study: OpenStudy, stored: Stored, plan: Plan, data: StudyData, extras: Extras) -> pd.DataFrame:
    people = sorted(stored.roll, key=lambda person: person.participant)
    allocations, skill_groups = stored.allocations.set_index("participant"), None
    with suppress(NotComputable):
        skill_groups = name_skill_groups(plan, data)
    consents = stored.consents.groupby("participant")[["method", "version"]].agg(", ".join)
    columns = {
        "order": allocations["opponents"],
        "skill": measured_skill(study, stored),
        "skill_group": skill_groups,
        "order_group": allocations["order_group"],
        "standing": [person.status for person in people],
        "consent": consents["method"],
        "consent_version": consents["version"],
    }
    if extras.free_text:
        columns["reason"] = [person.stop.text if person.stop else "" for person in people]
        columns["notes"] = ["\n".join(event.text for event in one.events if event.kind == Event.NOTE) for one in people]
    return pd.DataFrame(
        columns, pd.Index([one.participant for one in people], dtype="str", name="participant")
    ).reset_index()


def sessions_table(stored: Stored, extras: Extras) -> pd.DataFrame:
    sessions = stored.sessions.set_index(["participant", "session"])
    stations = stored.sittings.groupby(["participant", "session"])["station"]
    table = sessions.assign(
        finished=sessions["finished_at"].notna(),
        began_early=sessions["early_reason"].notna(),
        sittings=stations.count(),
        protocol=sessions["protocol"].str[:DIGEST_CHARACTERS],
        station=stations.agg(lambda names: "; ".join(dict.fromkeys(names))),
    )
    asked_for = {"early_reason": extras.free_text, "started_at": extras.clock_times, "finished_at": extras.clock_times}
    asked_for["station"] = extras.stations
    return table[["finished", "began_early", "sittings", "protocol", *filter(asked_for.get, asked_for)]].reset_index()


def rounds_table(study: OpenStudy, stored: Stored, extras: Extras) -> pd.DataFrame:
    results = ["frames", *study.protocol.game.results, "late_frames", *CIRCUMSTANCES]
    times = ["started_at", "first_frame_at"] if extras.clock_times else []
    return stored.rounds[[*ROUND_KEY, "status", "opponent", *results, *times]]


def responses_table(stored: Stored, extras: Extras) -> pd.DataFrame:
    def exported(value: object, item_type: str) -> object:
        if not isinstance(value, str) or (item_type == "text" and not extras.free_text):
            return None
        # As text, a negative number would be guarded like a formula.
        return Decimal(value) if item_type in ("number", "likert") else value

    answers = stored.answers
    values = pd.Series(map(exported, answers["value"], answers["item_type"]), answers.index, dtype=object)
    columns = [*GAME, "opponent", "item", "value", "questionnaire", "declined", "position", "response_ms"]
    return answers.assign(value=values, declined=answers["value"].isna())[columns]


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
