"""From the store to the tidy tables that allocation, report and export share."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import pandas as pd
from sqlalchemy import Row, Table, select

from sparlab.protocol.model import Protocol
from sparlab.store import schema
from sparlab.store.details import spread
from sparlab.study.design import Design
from sparlab.study.differences import differences
from sparlab.study.folder import OpenStudy
from sparlab.study.roll import Enrolled, read_roll
from sparlab.study.scoring import GAME, factor_scores, translated
from sparlab.study.wording import Wording
from sparlab_analysis.inputs import StudyData

SESSION = ["participant", "session"]
STEP = ["participant", "session", "step"]


@dataclass(frozen=True)
class Stored:
    """All but the frames, as it was at one moment."""

    allocations: pd.DataFrame
    sessions: pd.DataFrame
    sittings: pd.DataFrame
    steps: pd.DataFrame
    rounds: pd.DataFrame  # of games, with their details as columns: practice is left out
    answers: pd.DataFrame  # with their session's `protocol`
    consents: pd.DataFrame
    amendments: pd.DataFrame
    erasures: pd.DataFrame
    roll: list[Enrolled]
    designs: dict[str, Design]  # by digest, those that sessions ran under
    wordings: dict[str, Wording]  # of the same, and of amendments

    @property
    def included(self) -> list[str]:
        return sorted(person.participant for person in self.roll if person.is_included)

    def of(self, people: list[Enrolled]) -> Self:
        """With nobody else's rows."""
        wanted = [person.participant for person in people]
        tables = {name: getattr(self, name) for name in Stored.__annotations__ if name in schema.metadata.tables}
        kept = {name: one[one["participant"].isin(wanted)] for name, one in tables.items() if "participant" in one}
        return replace(self, **kept, roll=people)

    def of_included(self, table: pd.DataFrame) -> pd.DataFrame:
        return table[table["participant"].isin(self.included)]

    @property
    def included_sessions(self) -> pd.DataFrame:
        return self.of_included(self.sessions)

    def departures_from(self, design: Design) -> list[tuple[int, list[str]]]:
        """For each other design that included sessions ran under, earliest first: their number, and the changes."""
        resumed = (
            self.of_included(self.sittings).dropna(subset="protocol").rename(columns={"recorded_at": "started_at"})
        )
        versions = pd.concat([self.included_sessions, resumed]).drop_duplicates([*SESSION, "protocol"])
        sessions = Counter(versions.sort_values("started_at")["protocol"])
        found = ((count, differences(self.designs[digest], design)) for digest, count in sessions.items())
        return [(count, changes) for count, changes in found if changes]

    @property
    def counted_rounds(self) -> pd.DataFrame:
        return self.rounds[self.rounds["status"] == schema.COMPLETE]

    @cached_property
    def rounds_of_finished_games(self) -> pd.DataFrame:
        """Of those who are included, with `is_condition`."""
        return self.of_included(self.counted_rounds).merge(self.steps[[*STEP, "is_condition"]], on=STEP)


def participants_in(rows: pd.DataFrame) -> list[str]:
    return sorted(set(rows["participant"]))


def _as_frame(table: Table, rows: Sequence[Row[Any]]) -> pd.DataFrame:
    # Types are stated, so that an empty table behaves like a full one.
    kinds = {int: "Int64", float: "float64", bool: "boolean", str: "str"}
    frame = pd.DataFrame(list(rows), columns=table.columns.keys())
    return frame.astype({column.name: kinds[column.type.python_type] for column in table.columns})


def read_stored(study: OpenStudy) -> Stored:
    tables = [table for name, table in schema.metadata.tables.items() if name in Stored.__annotations__]
    digests = select(schema.sessions.c.protocol).union(
        select(schema.sittings.c.protocol), select(schema.amendments.c.protocol)
    )
    in_use = select(schema.protocols).where(schema.protocols.c.digest.in_(digests))
    # Only fetching happens in the transaction, because a session cannot save until it ends.
    with study.database.reading() as connection:
        fetched = {table: connection.execute(select(table).order_by(*table.primary_key)).all() for table in tables}
        protocols, roll = connection.execute(in_use).all(), read_roll(connection)
    frames = {table.name: _as_frame(table, rows) for table, rows in fetched.items()}
    # Syncs store rounds in any order, and sums must not depend on it.
    rounds = frames["rounds"].dropna(subset="game").sort_values([*GAME, "round", "attempt"])
    names = [name for name in study.protocol.game.results if name not in rounds]
    details = pd.DataFrame(list(map(spread, rounds.pop("details"))), rounds.index, names)
    frames["rounds"] = rounds.join(details.astype(float) if details.empty else details)
    frames["steps"] = frames["steps"].astype({"is_condition": bool})
    designs = {row.digest: Design.from_row(row) for row in protocols}
    wordings = {digest: Wording.of(design, as_in=study.design) for digest, design in designs.items()}
    answers = frames["answers"].merge(frames["sessions"][[*SESSION, "protocol"]], on=SESSION)
    by_version = [translated(rows, wordings[str(digest)]) for digest, rows in answers.groupby("protocol")]
    frames["answers"] = pd.concat(by_version).sort_index() if by_version else answers
    run = {*frames["sessions"]["protocol"], *frames["sittings"]["protocol"].dropna()}
    designs = {digest: design for digest, design in designs.items() if digest in run}
    return Stored(**frames, roll=roll, designs=designs, wordings=wordings)


def _game_scores(protocol: Protocol, stored: Stored) -> pd.DataFrame:
    """A row for each finished game and each measure: the game's own and the factors."""
    scores = [(name, stored.counted_rounds.groupby(GAME)[name].mean()) for name in protocol.game.measures]
    scores += factor_scores(Wording(protocol.questionnaires), stored.wordings, stored.answers)
    tidy = pd.concat(values.rename("value").reset_index().assign(measure=name) for name, values in scores)
    return stored.steps[stored.steps["kind"] == "game"].merge(tidy.dropna(subset="value"), on=GAME)


def _of_skill_session(study: OpenStudy, stored: Stored, table: pd.DataFrame) -> pd.DataFrame:
    """The rows of those who have finished it. In a protocol without one, the first session stands in."""
    finished = stored.sessions.dropna(subset="finished_at")
    return table.merge(finished.loc[finished["session"] == study.protocol.allocation.skill_session, SESSION])


def measured_skill(study: OpenStudy, stored: Stored) -> pd.Series:
    """Of everyone who has finished the skill session, whether or not they are included."""
    rounds = _of_skill_session(study, stored, stored.counted_rounds)
    rounds = rounds if study.protocol.measures_skill else rounds.head(0)
    standings: pd.Series = study.protocol.game.standing.of(rounds)
    return standings.astype(float).groupby(rounds["participant"]).mean()


def study_data(study: OpenStudy, stored: Stored) -> StudyData:
    """Of those who are included."""
    protocol = study.protocol
    scores = stored.of_included(_game_scores(protocol, stored)).rename(columns={"opponent": "condition"})
    groups = stored.of_included(stored.allocations)
    return StudyData(
        baseline=_baseline(study, stored, scores),
        scores=scores.loc[scores["is_condition"], ["participant", "condition", "measure", "value"]],
        simulated=study.simulated,
        order_groups="G" + groups.set_index("participant")["order_group"].astype("str"),
        orders={f"G{number}": protocol.orders[number - 1] for number in sorted(set(groups["order_group"]))},
        answers=_answers(protocol, stored),
    )


def _baseline(study: OpenStudy, stored: Stored, scores: pd.DataFrame) -> pd.DataFrame:
    protocol, columns = study.protocol, {study.protocol.game.skill: measured_skill(study, stored)}
    scores, answers = (_of_skill_session(study, stored, table) for table in (scores, stored.answers))
    for name in [name for name in [*protocol.allocation.check, *protocol.grouped_on] if name != protocol.game.skill]:
        rows = scores[scores["measure"] == name] if protocol.is_game_measure(name) else answers[answers["item"] == name]
        columns[name] = rows["value"].astype(float).groupby(rows["participant"]).mean()
    return pd.DataFrame(columns).reindex(pd.Index(stored.included, name="participant", dtype="str"))


def _answers(protocol: Protocol, stored: Stored) -> pd.DataFrame:
    answers = stored.of_included(stored.answers).merge(stored.steps[[*STEP, "is_condition"]], on=STEP)
    session = answers["session"].map(lambda number: protocol.sessions[number - 1].name).astype("str")
    about_play = answers["game"].notna()
    repeat = answers.groupby(["participant", "session", "item", about_play]).cumcount() + 1
    when = session.where(repeat == 1, session + ", time " + repeat.astype("str"))
    against = answers["opponent"].where(answers["is_condition"], answers["opponent"] + " (" + session + ")")
    answers = answers.assign(occasion=against.where(about_play, when), about_play=about_play)
    place = answers["occasion"].map({name: place for place, name in enumerate(protocol.conditions)})
    answers = answers.assign(place=place).sort_values(["place", "session", "step", "participant"])
    present = Wording(protocol.questionnaires).items
    rekeyed = {
        (digest, name)
        for digest, wording in stored.wordings.items()
        for name in wording.items.keys() & present.keys()
        if wording.items[name].item.reverse != present[name].item.reverse
    }
    answers["as_planned"] = (
        ~pd.MultiIndex.from_frame(answers[["protocol", "item"]]).isin(list(rekeyed)) if rekeyed else True
    )
    return answers[["participant", "item", "occasion", "about_play", "value", "as_planned"]]
