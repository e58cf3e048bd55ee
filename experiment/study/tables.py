"""From the store to the tidy tables that allocation, report and export share."""

from dataclasses import dataclass

import pandas as pd
from sqlalchemy import Connection, Table, select

from analysis.inputs import Measure, Plan, StudyData
from experiment.protocol import Protocol
from experiment.protocol.model import AHDTG, HP_DIFFERENCE
from experiment.store import schema
from experiment.study.design import Design
from experiment.study.folder import Study

GAME = ["participant", "session", "game"]


@dataclass(frozen=True)
class Stored:
    """All but the frames, as it was at one moment."""

    participants: pd.DataFrame
    allocations: pd.DataFrame
    sessions: pd.DataFrame
    steps: pd.DataFrame
    rounds: pd.DataFrame  # of games: practice is left out
    answers: pd.DataFrame
    designs: list[Design]
    declined_consent: int

    @property
    def counted_rounds(self) -> pd.DataFrame:
        return self.rounds[self.rounds["status"] == schema.COMPLETE]


def _read_table(connection: Connection, table: Table) -> pd.DataFrame:
    # Types are stated, so that an empty table behaves like a full one.
    kinds = {int: "Int64", float: "float64", bool: "bool", str: "str"}
    rows = connection.execute(select(table).order_by(*table.primary_key))
    frame = pd.DataFrame(list(rows), columns=list(rows.keys()))
    return frame.astype({column.name: kinds[column.type.python_type] for column in table.columns})


def read_stored(study: Study) -> Stored:
    tables = (
        schema.participants,
        schema.allocations,
        schema.sessions,
        schema.steps,
        schema.rounds,
        schema.answers,
    )
    in_use = select(schema.protocols).where(schema.protocols.c.digest.in_(select(schema.sessions.c.protocol)))
    with study.database.reading() as connection:
        participants, allocations, sessions, steps, rounds, answers = (_read_table(connection, t) for t in tables)
        protocols = list(connection.execute(in_use))
        declined = connection.execute(select(schema.study.c.declined_consent)).scalar_one()
    # Parallel pilots store rounds in any order, and sums must not depend on it.
    rounds = rounds.dropna(subset="game").sort_values([*GAME, "round", "attempt"])
    designs = [Design.from_row(row) for row in protocols]
    return Stored(participants, allocations, sessions, steps, rounds, answers, designs, declined)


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
    factor, scale = questionnaire.factors[name], questionnaire.scale
    items = [item for item in questionnaire.items if item.id in factor.items]
    wording = ", ".join(f"“{item.text}”{' (reversed)' if item.reverse else ''}" for item in items)
    description = f"The mean of {wording}, answered from 1 ({scale[0]}) to {len(scale)} ({scale[-1]})."
    return Measure(name, factor.label, description, limits=(1, len(scale)), ideal=factor.ideal)


def _game_scores(protocol: Protocol, stored: Stored) -> pd.DataFrame:
    """A row for each finished game and each measure: AHDTG and the factors."""
    scores = {AHDTG: stored.counted_rounds.groupby(GAME)["ahdtg"].mean()}
    answers = stored.answers.dropna(subset="game")
    for questionnaire in protocol.questionnaires.values():
        flipped = [item.id for item in questionnaire.items if item.reverse]
        for name, factor in questionnaire.factors.items():
            given = answers[answers["item"].isin(factor.items)].astype({"value": float})
            points = given["value"].mask(given["item"].isin(flipped), len(questionnaire.scale) + 1 - given["value"])
            by_game = given.assign(points=points).groupby(GAME)["points"]
            scores[name] = by_game.mean().where(by_game.count() == len(factor.items))
    tidy = pd.concat(values.rename("value").reset_index().assign(measure=name) for name, values in scores.items())
    return stored.steps[stored.steps["kind"] == "game"].merge(tidy.dropna(subset="value"), on=GAME)


def study_data(study: Study, stored: Stored) -> StudyData:
    protocol = study.protocol
    number = protocol.allocation.skill_session
    sessions = stored.sessions.dropna(subset="finished_at")
    measured = sessions.loc[sessions["session"] == number, "participant"]
    rounds = stored.counted_rounds
    rounds = rounds[(rounds["session"] == number) & rounds["participant"].isin(measured)]
    allocations = stored.allocations.set_index("participant")
    participants = stored.participants.set_index("participant")[[]].assign(
        skill=(rounds["participant_hp"] - rounds["opponent_hp"]).astype(float).groupby(rounds["participant"]).mean(),
        order_group=allocations["order_group"],
        order=allocations["opponents"],
    )

    scores = _game_scores(protocol, stored).rename(columns={"opponent": "condition"})
    baseline = scores[scores["session"] == number].groupby(["participant", "measure"])["value"].mean().unstack()
    return StudyData(
        participants=participants,
        baseline=baseline.reindex(index=participants.index, columns=protocol.allocation.check),
        scores=scores.loc[scores["is_condition"], ["participant", "condition", "measure", "value"]],
        simulated=study.simulated,
        counts={
            "Enrolled": len(participants),
            "Declined consent": stored.declined_consent,
            **{
                f"Finished {one.name}": int((sessions["session"] == n).sum())
                for n, one in enumerate(protocol.sessions, 1)
            },
            "Counted rounds": len(stored.counted_rounds),
            "Interrupted rounds": len(stored.rounds) - len(stored.counted_rounds),
        },
        cautions=_cautions(study, stored),
    )


def _cautions(study: Study, stored: Stored) -> list[str]:
    changed = sorted({part for design in stored.designs for part in design.differences_from(study.design)})
    if not changed:
        return []
    return [
        f"Some sessions ran under a protocol that differs from the present one in: {', '.join(changed)}. "
        f"This report pools them, and scores the answers as the present protocol says: whoever was not asked "
        f"every present item of a factor has no score on it."
    ]
