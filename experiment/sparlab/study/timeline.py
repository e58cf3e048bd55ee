"""What has happened to one participant, for the assistants. It names no opponent."""

from typing import Any, NamedTuple

from sqlalchemy import Row, Table, select

from sparlab.store import schema
from sparlab.study.folder import OpenStudy
from sparlab.study.progress import local_time
from sparlab.study.roll import Enrolled, Event

EVENT_WORDING = {
    Event.NOTE: "Note: {}",
    Event.WITHDRAWN: "Withdrew. {}",
    Event.EXCLUDED: "Excluded: {}",
    Event.REINSTATED: "Reinstated",
    Event.SETTLED: "A conflict was settled",
    Event.CONSENT_STANDS: "Their consent stands, over a refusal on another station",
    Event.RENAMED: "Given the ID {}",
}


class Moment(NamedTuple):
    when: str  # in local time
    station: str
    what: str


def timeline_of(study: OpenStudy, person: Enrolled) -> list[Moment]:
    def rows(table: Table) -> list[Row[Any]]:
        return study.database.rows(select(table).filter_by(participant=person.participant).order_by(*table.primary_key))

    names, sittings = [session.name for session in study.protocol.sessions], rows(schema.sittings)
    signed = [
        *((row, "Enrolled") for row in rows(schema.participants)),
        *((row, f"{'Resumed' if row.sitting > 1 else 'Began'} {names[row.session - 1]}") for row in sittings),
        *((row, f"Consent on {row.method}, version {row.version}") for row in rows(schema.consents)),
        *((row, "Allocated") for row in rows(schema.allocations)),
        *((row, EVENT_WORDING[row.kind].format(row.text)) for row in person.events),
    ]
    entries = [(row.recorded_at, row.station, what) for row, what in signed]
    for session in rows(schema.sessions):
        if session.early_reason:
            entries.append((session.started_at, "", f"Before the minimum gap: {session.early_reason}"))
        if session.finished_at:
            entries.append((session.finished_at, "", f"Finished {names[session.session - 1]}"))
    return [
        Moment(local_time(when), station, what) for when, station, what in sorted(entries, key=lambda entry: entry[0])
    ]
