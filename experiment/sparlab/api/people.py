"""Where participants stand; notes, exclusion, withdrawal and erasure."""

from collections.abc import Callable
from datetime import datetime
from typing import NamedTuple

from sparlab.api.opening import Station, of_other_hubs, what_remains
from sparlab.errors import ErasureUnfinished, InputError
from sparlab.study import erasure
from sparlab.study.copies import copies_holding, exports_of
from sparlab.study.enrolment import erased_enrolments, find_participant, look_up
from sparlab.study.locks import claimed_enrolments
from sparlab.study.progress import next_step_in_words, standings
from sparlab.study.roll import Event, checked_remark, record, roll_of
from sparlab.study.sync.logbook import last_syncs
from sparlab.study.timeline import Moment, timeline_of
from sparlab_analysis.advice import action

# Is given the participant and what has happened to them, and says whether to erase it.
Confirm = Callable[[str, list[Moment]], bool]


class Position(NamedTuple):
    participant: str
    standing: str
    sessions_done: int
    sessions: int
    next: str
    notes: int
    simulated: bool


class Overview(NamedTuple):
    people: list[Position]
    timeline: list[Moment]  # only of one participant
    last_sync: tuple[str, datetime] | None  # the hub, and when


class Changed(NamedTuple):
    participant: str  # as the ID is stored
    standing: str
    exports: list[str]  # that hold the data of someone who has just withdrawn


class Erased(NamedTuple):
    hubs: list[str]  # that may still hold the data
    copies: list[str]  # exports and other files that do
    remarks: list[str]  # on these, in words


def overview(station: Station, typed_id: str | None) -> Overview:
    study = station.as_agreed()
    people = standings(study, None if typed_id is None else find_participant(study, typed_id).participant)
    if study.edits:
        station.notify(
            f"The folder's files differ from the study's design, which is what is shown. {action('check')} says how."
        )
    station.tell_of_slowness(study)
    playing = claimed_enrolments(study)
    positions = [
        Position(
            one.person.participant,
            one.person.status,
            one.finished_sessions,
            len(study.protocol.sessions),
            "in a session now" if one.person.enrolment in playing else next_step_in_words(study, one),
            sum(event.kind == Event.NOTE for event in one.person.events),
            study.simulated,
        )
        for one in people
    ]
    timeline = [] if typed_id is None else timeline_of(study, people[0].person)
    return Overview(positions, timeline, next(reversed(last_syncs(study).items()), None))


def change(station: Station, typed_id: str, event: Event, remark: str | None = None) -> Changed:
    study = station.as_agreed()
    person = find_participant(study, typed_id)
    text = "" if remark is None else checked_remark(remark, "note" if event is Event.NOTE else "reason")
    if event is Event.REINSTATED:
        if not person.stops:
            raise InputError(f"{person.participant} is neither excluded nor withdrawn. Check the ID.")
        # Undoing the staff's decision must not also undo the participant's.
        lifted = [stop for stop in person.stops if stop.kind == Event.EXCLUDED] or person.stops
        text = " ".join(stop.event for stop in lifted)
    record(study, person, event, text)
    exports = exports_of(study, person) if event is Event.WITHDRAWN else []
    return Changed(person.participant, roll_of(study, person.participant)[0].status, exports)


def erase(station: Station, typed_id: str, confirm: Confirm | None) -> Erased | None:
    study = station.as_agreed(finishes_erasures=False)
    hubs = list(last_syncs(study))
    with study.database.reading() as connection:
        erased_before = erased_enrolments(connection, typed_id) and not look_up(connection, typed_id)
    if not erased_before:
        person = find_participant(study, typed_id)
        erasure.require_erasable(person)
        if person.rival_enrolments:
            station.notify(
                f"{person.participant} was enrolled twice, and settled as one person. Erasing takes both records."
            )
        if confirm and not confirm(person.participant, timeline_of(study, person)):
            return None
        erasure.erase(study, person)
    if (wiping := station.wipe(study)).obstacles:
        raise ErasureUnfinished(next(what_remains(wiping)))
    if erased_before:
        with study.database.reading() as connection:
            enrolments = erased_enrolments(connection, typed_id)
        wiping.copies = list(dict.fromkeys([*wiping.copies, *copies_holding(study, enrolments)]))
    return Erased(hubs, wiping.copies, [*of_other_hubs(hubs), *what_remains(wiping)])
