"""Who is enrolled, and what has been recorded about them: notes, withdrawals and exclusions."""

from collections import defaultdict
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Any

from sqlalchemy import Connection, Row, func, literal, select

from sparlab.errors import InputError
from sparlab.store import new_key, schema
from sparlab.study.folder import OpenStudy
from sparlab_analysis.advice import action

MAX_REMARK_CHARACTERS = 10_000


class Event(StrEnum):
    NOTE = auto()
    WITHDRAWN = auto()
    EXCLUDED = auto()
    REINSTATED = auto()  # its text lists the events that it lifts, so a stop not yet synced stands
    SETTLED = auto()  # its text lists the digests of the versions set aside
    RENAMED = auto()  # its text is the new ID
    CONSENT_STANDS = auto()  # over a refusal that another station recorded


@dataclass(frozen=True)
class Enrolled:
    participant: str
    enrolment: str = field(default_factory=new_key)
    rival_enrolments: frozenset[str] = frozenset()  # made under the same ID on other stations
    in_conflict: bool = False
    events: tuple[Row[Any], ...] = ()  # oldest first
    declined_elsewhere: bool = False  # a conflict: they consented on one station, and declined on another

    @property
    def stops(self) -> list[Row[Any]]:
        lifted = {key for one in self.events if one.kind == Event.REINSTATED for key in one.text.split()}
        return [one for one in self.events if one.kind in (Event.WITHDRAWN, Event.EXCLUDED) and one.event not in lifted]

    @property
    def stop(self) -> Row[Any] | None:
        """The withdrawal, or else the exclusion, that is in force."""
        return max(reversed(self.stops), key=lambda one: one.kind == Event.WITHDRAWN, default=None)

    @property
    def status(self) -> str:
        return str(self.stop.kind) if self.stop else "in conflict" if self.in_conflict else "included"

    @property
    def is_included(self) -> bool:
        return not self.stop and not self.in_conflict


def read_roll(connection: Connection, participant: str | None = None) -> list[Enrolled]:
    """Everyone in the order of enrolment, or whoever has this ID in any letter case."""
    people, rivals, events = schema.participants.c, schema.rivals.c, schema.events.c

    def wanted(column: Any) -> Any:
        return literal(True) if participant is None else func.lower(column) == participant.lower()

    rivals_of, events_of = defaultdict(list), defaultdict(list)
    for rival in connection.execute(
        select(rivals.participant, rivals.enrolment, rivals.set_aside).where(wanted(rivals.participant))
    ):
        rivals_of[rival.participant.lower()].append(rival)
    for event in connection.execute(select(schema.events).order_by(events.recorded_at, events.event)):
        events_of[event.enrolment].append(event)

    markers = {row.enrolment: row.id_digest for row in connection.execute(select(schema.erasures))}
    roll = []
    query = select(schema.participants).where(wanted(people.participant))
    for row in connection.execute(query.order_by(people.recorded_at, people.participant)):
        if markers.get(row.enrolment):
            continue  # an erasure that has not got as far as their rows
        versions = rivals_of[row.participant.lower()]
        others = frozenset(one.enrolment for one in versions) - {row.enrolment}
        history = [event for enrolment in sorted({row.enrolment, *others}) for event in events_of[enrolment]]
        history.sort(key=lambda event: event.recorded_at)
        declined = row.enrolment in markers and not any(event.kind == Event.CONSENT_STANDS for event in history)
        in_conflict = declined or not all(one.set_aside for one in versions)
        roll.append(Enrolled(row.participant, row.enrolment, others, in_conflict, tuple(history), declined))
    return roll


def roll_of(study: OpenStudy, participant: str | None = None) -> list[Enrolled]:
    with study.database.reading() as connection:
        return read_roll(connection, participant)


def checked_remark(text: str, what: str) -> str:
    if not text.strip():
        raise InputError(f"The {what} is empty. Write it in quotes.")
    if len(text) > MAX_REMARK_CHARACTERS:
        raise InputError(f"The {what} has over {MAX_REMARK_CHARACTERS:,} characters. Shorten it.")
    if not all(character.isprintable() or character.isspace() for character in text.replace("\u200d", "")):
        raise InputError(f"The {what} has characters that cannot be printed. Type it again.")
    return text.strip()


def add_event(connection: Connection, study: OpenStudy, person: Enrolled, kind: Event, text: str) -> None:
    sequence = 1 + max((event.sequence for event in person.events if event.kind == kind), default=0)
    row = {"event": new_key(), "enrolment": person.enrolment, "sequence": sequence, "kind": kind.value, "text": text}
    connection.execute(schema.events.insert(), row | study.signature())


def record(study: OpenStudy, person: Enrolled, kind: Event, text: str = "") -> None:
    with study.database.writing() as connection:
        if not read_roll(connection, person.participant):
            raise InputError(f"{person.participant} has just been removed. {action('status')} lists who is enrolled.")
        add_event(connection, study, person, kind, text)
