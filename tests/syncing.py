"""Syncing stations in tests, and comparing what they hold."""

import pytest
from studies import (
    query,
)

from sparlab import Study
from sparlab.study.folder import open_study
from sparlab.study.roll import roll_of

IN_GAME_1, IN_GAME_2 = (5, 1, 50), (7, 1, 50)
on_both_hubs = pytest.mark.parametrize("hub", ["file", "postgres"], indirect=True)


def sync(hub, *stations):
    for station in stations:
        Study(station).sync(hub)


def everything(folder):
    names = ("participants", "sessions", "sittings", "steps", "consents", "answers", "events", "amendments")
    tables = {name: query(folder, f"SELECT * FROM {name}") for name in names}
    tables["allocations"] = query(folder, "SELECT participant, opponents FROM allocations")
    frames = query(folder, "SELECT *, frames.opponent_hp AS hp FROM rounds JOIN frames USING (round_id)")
    tables["frames"] = frames.drop(columns="round_id")
    return {name: sorted(table.to_csv(index=False).splitlines()) for name, table in tables.items()}


def disputed(folder):
    return [person.participant for person in roll_of(open_study(folder)) if person.in_conflict]
