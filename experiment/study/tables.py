"""From the store to the tidy tables that allocation, report and export share."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd
from sqlalchemy import Row, Table, select

from analysis.inputs import Measure, Plan, StudyData
from experiment.protocol import Protocol
from experiment.protocol.model import AHDTG, HP_DIFFERENCE
from experiment.store import schema
from experiment.study.design import Design
from experiment.study.folder import Study
from experiment.study.roll import Enrolled, read_roll

GAME = ["participant", "session", "game"]


@dataclass(frozen=True)
class Stored:
    """All but the frames, as it was at one moment."""

    allocations: pd.DataFrame
    sessions: pd.DataFrame
    steps: pd.DataFrame
    rounds: pd.DataFrame  # of games: practice is left out
    answers: pd.DataFrame
    consents: pd.DataFrame
    amendments: pd.DataFrame
    erasures: pd.DataFrame
    roll: list[Enrolled]
    designs: dict[str, Design]  # by digest, those that sessions ran under

    @property
    def included(self) -> list[str]:
        return sorted(person.participant for person in self.roll if person.is_included)

    @property
    def included_sessions(self) -> pd.DataFrame:
        return self.sessions[self.sessions["participant"].isin(self.included)]

    @property
    def counted_rounds(self) -> pd.DataFrame:
        return self.rounds[self.rounds["status"] == schema.COMPLETE]


def _as_frame(table: Table, rows: Sequence[Row[Any]]) -> pd.DataFrame:
    # Types are stated, so that an empty table behaves like a full one.
    kinds = {int: "Int64", float: "float64", bool: "bool", str: "str"}
    frame = pd.DataFrame(list(rows), columns=table.columns.keys())
    return frame.astype({column.name: kinds[column.type.python_type] for column in table.columns})


def read_stored(study: Study) -> Stored:
    tables = [table for name, table in schema.metadata.tables.items() if name in Stored.__annotations__]
    in_use = select(schema.protocols).where(schema.protocols.c.digest.in_(select(schema.sessions.c.protocol)))
    # Only fetching happens in the transaction, because a session cannot save until it ends.
    with study.database.reading() as connection:
        fetched = {table: connection.execute(select(table).order_by(*table.primary_key)).all() for table in tables}
        protocols, roll = connection.execute(in_use).all(), read_roll(connection)
    frames = {table.name: _as_frame(table, rows) for table, rows in fetched.items()}
    # Parallel pilots and syncs store rounds in any order, and sums must not depend on it.
    frames["rounds"] = frames["rounds"].dropna(subset="game").sort_values([*GAME, "round", "attempt"])
    return Stored(**frames, roll=roll, designs={row.digest: Design.from_row(row) for row in protocols})


def analysis_plan(protocol: Protocol) -> Plan:
    skill_session = protocol.sessions[protocol.allocation.skill_session - 1]
    opponents = dict.fromkeys(name for step in skill_session.games_steps for name in step.against)
    skill = Measure(
        HP_DIFFERENCE,
        "HP difference",
        f"Skill is the mean HP difference at the end of a round, participant minus opponent, "
        f"in the games of {skill_session.name} against {', '.join(opponents)}.",
    )
    return Plan(
        title=protocol.title,
        conditions=protocol.conditions,
        measures=[_measure(protocol, name) for name in protocol.analysis.measures],
        skill=skill,
        skill_group_names=protocol.analysis.skill_groups,
        checked_measures=[_measure(protocol, name) for name in protocol.allocation.check],
    )


def _measure(protocol: Protocol, name: str) -> Measure:
    if name == AHDTG:
        return Measure(
            name,
            "AHDTG",
            "The average HP difference throughout the game: the absolute difference in HP, averaged over the "
            "frames of each round and then over the rounds. Lower means a more even fight.",
        )
    questionnaire = protocol.questionnaire_of(name)
    factor = questionnaire.factors[name]
    items = questionnaire.items_of(factor)
    wording = ", ".join(f"“{item.text}”{' (reversed)' if item.reverse else ''}" for item in items)
    scales = [questionnaire.labels(item) for item in items]
    ends = dict.fromkeys(f"from {_point(1, scale[0])} to {_point(len(scale), scale[-1])}" for scale in scales)
    description = f"The mean of {wording}, answered {' or '.join(ends)}."
    return Measure(name, factor.label, description, limits=(1, len(scales[0])), ideal=factor.ideal)


def _point(number: int, label: str) -> str:
    return f"{number} ({label})" if label else str(number)


def _game_scores(protocol: Protocol, stored: Stored) -> pd.DataFrame:
    """A row for each finished game and each measure: AHDTG and the factors."""
    scores = {AHDTG: stored.counted_rounds.groupby(GAME)["ahdtg"].mean()}
    answers = stored.answers.dropna(subset="game")
    for questionnaire in protocol.questionnaires.values():
        flipped = [item.id for item in questionnaire.items if item.reverse]
        for name, factor in questionnaire.factors.items():
            top = len(questionnaire.labels(questionnaire.items_of(factor)[0]))
            given = answers[answers["item"].isin(factor.items)].astype({"value": float})
            points = given["value"].mask(given["item"].isin(flipped), top + 1 - given["value"])
            by_game = given.assign(points=points).groupby(GAME)["points"]
            scores[name] = by_game.mean().where(by_game.count() == len(factor.items))
    tidy = pd.concat(values.rename("value").reset_index().assign(measure=name) for name, values in scores.items())
    return stored.steps[stored.steps["kind"] == "game"].merge(tidy.dropna(subset="value"), on=GAME)


def participants_table(study: Study, stored: Stored) -> pd.DataFrame:
    """Everyone's skill and order, whether or not they are included."""
    number = study.protocol.allocation.skill_session
    finished = stored.sessions.dropna(subset="finished_at")
    measured = finished.loc[finished["session"] == number, "participant"]
    rounds = stored.counted_rounds
    rounds = rounds[(rounds["session"] == number) & rounds["participant"].isin(measured)]
    allocations = stored.allocations.set_index("participant")
    everyone = pd.Index(sorted(person.participant for person in stored.roll), name="participant", dtype="str")
    skill = (rounds["participant_hp"] - rounds["opponent_hp"]).astype(float).groupby(rounds["participant"]).mean()
    columns = {"skill": skill, "order_group": allocations["order_group"], "order": allocations["opponents"]}
    return pd.DataFrame({name: column.reindex(everyone) for name, column in columns.items()})


def study_data(study: Study, stored: Stored) -> StudyData:
    """Of those who are included."""
    protocol = study.protocol
    participants = participants_table(study, stored).loc[stored.included]
    scores = _game_scores(protocol, stored).rename(columns={"opponent": "condition"})
    scores = scores[scores["participant"].isin(stored.included)]
    in_skill_session = scores[scores["session"] == protocol.allocation.skill_session]
    baseline = in_skill_session.groupby(["participant", "measure"])["value"].mean().unstack()
    return StudyData(
        participants=participants,
        baseline=baseline.reindex(index=participants.index, columns=protocol.allocation.check),
        scores=scores.loc[scores["is_condition"], ["participant", "condition", "measure", "value"]],
        simulated=study.simulated,
    )
