"""A study's data as DataFrames."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import pandas as pd

from sparlab.store import frames
from sparlab.study.export import tables
from sparlab.study.export.codebook import frame_meanings
from sparlab.study.export.tables import ROUND_KEY, Extras
from sparlab.study.folder import OpenStudy
from sparlab.study.plan import analysis_plan
from sparlab.study.tables import read_stored, study_data
from sparlab_analysis.findings.measures import score_tables

NAMES = ("participants", "sessions", "rounds", "responses", "frames", "scores")
MARKS = ("included", "simulated")


class Tables(Mapping[str, pd.DataFrame]):
    """By name, or as attributes. They show one moment of the study, and each is made when it is first used."""

    def __init__(self, study: OpenStudy, extras: Extras) -> None:
        study.require_no_edits()
        everyone, self._study, self._extras = read_stored(study), study, extras
        self.left_out = [person for person in everyone.roll if not extras.covers(person)]
        self.stored = everyone.of([person for person in everyone.roll if extras.covers(person)])
        self.plan, self.data = analysis_plan(study.design), study_data(study, self.stored)
        columns = ["frame", *frame_meanings([study.design, *self.stored.designs.values()])]
        self.frame_columns = sorted(columns, key=lambda name: name not in frames.VALUES)

    def __getitem__(self, name: str) -> pd.DataFrame:
        if name not in NAMES:
            raise KeyError(f"There is no table {name!r}. Use one of: {', '.join(NAMES)}.")
        table: pd.DataFrame = getattr(self, name)
        return table

    def __iter__(self) -> Iterator[str]:
        return iter(NAMES)

    def __len__(self) -> int:
        return len(NAMES)

    def __repr__(self) -> str:
        return f"Tables({', '.join(NAMES)})"

    @cached_property
    def participants(self) -> pd.DataFrame:
        return self._marked(tables.participants_table(self._study, self.stored, self.plan, self.data, self._extras))

    @cached_property
    def sessions(self) -> pd.DataFrame:
        return self._marked(tables.sessions_table(self.stored, self._extras))

    @cached_property
    def rounds(self) -> pd.DataFrame:
        return self._marked(tables.rounds_table(self._study, self.stored, self._extras))

    @cached_property
    def responses(self) -> pd.DataFrame:
        return self._marked(tables.responses_table(self.stored, self._extras))

    @cached_property
    def scores(self) -> pd.DataFrame:
        """What the report tests: a row for each participant, condition and measure."""
        rows = [
            (participant, condition, measure.name, value)
            for measure, table in score_tables(self.plan, self.data).items()
            for condition in table
            for participant, value in table[condition].dropna().items()
        ]
        return self._marked(pd.DataFrame(rows, columns=["participant", "condition", "measure", "value"]))

    @cached_property
    def frames(self) -> pd.DataFrame:
        parts = [pd.DataFrame(map(tuple, rows), columns=self.frame_columns) for _, rows, _ in self.frames_by_round()]
        keys = self.rounds[[*ROUND_KEY, *MARKS]].astype(dict.fromkeys(ROUND_KEY[1:], int))
        keys = keys.loc[keys.index.repeat([len(part) for part in parts])].reset_index(drop=True)
        cells = pd.concat(parts or [pd.DataFrame(columns=self.frame_columns)], ignore_index=True).infer_objects()
        return pd.concat([keys[ROUND_KEY], cells, keys[list(MARKS)]], axis=1)

    def frames_by_round(self) -> Iterator[tuple[Sequence[Any], Iterable[Sequence[Any]], bool]]:
        """Its key, its frames, and whether it is of someone included. A session that is saving never waits for long."""
        included = set(self.stored.included)
        for round_id, count, *key in self.stored.rounds[["round_id", "frames", *ROUND_KEY]].astype(object).to_numpy():
            yield key, frames.flat_rows(self._study.database, round_id, count, self.frame_columns), key[0] in included

    def _marked(self, table: pd.DataFrame) -> pd.DataFrame:
        included = table["participant"].isin(self.stored.included)
        return table.assign(included=included, simulated=self._study.simulated).reset_index(drop=True)
