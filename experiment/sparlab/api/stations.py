"""Keeping several stations in step."""

from dataclasses import dataclass

from sparlab.api.arguments import Ask
from sparlab.api.listening import counting
from sparlab.api.opening import Station, of_other_hubs
from sparlab.errors import InputError
from sparlab.store import Database
from sparlab.study import amendments
from sparlab.study.enrolment import find_participant, unused_id
from sparlab.study.folder import OpenStudy
from sparlab.study.locks import claim_everyone
from sparlab.study.mirrors import require_unmirrored
from sparlab.study.roll import Enrolled, roll_of
from sparlab.study.sync import conflicts, exchange, logbook
from sparlab.study.sync.hubs import is_address as is_address
from sparlab.study.sync.hubs import is_missing_file, open_hub
from sparlab_analysis.advice import action, call, option
from sparlab_analysis.formatting import counted


@dataclass(frozen=True)
class Conflict:
    participant: str
    is_open: bool
    dispute: str
    versions: list[list[str]]  # what each holds, in words. This station's is the first.
    declined_elsewhere: bool


@dataclass(frozen=True)
class Synced:
    hub: str
    sent: exchange.Transfer
    received: exchange.Transfer
    remarks: list[str]  # all of it in words
    conflicts: list[Conflict]
    design_is_disputed: bool


@dataclass(frozen=True)
class Settled:
    participants: list[str]
    enrolled_twice: list[str]  # those of them whose two enrolments now count as one person
    new_id: str | None
    still_open: int


def sync(station: Station, target: str, *, join: bool, ask: Ask | None) -> Synced:
    study = station.as_agreed()
    if (known := list(logbook.last_syncs(study))) and is_missing_file(target):
        station.notify(f"There is no hub at {target}. This station last synced with {known[-1]}.")
        if ask and not ask("Make a new hub, with another copy of all the data?"):
            raise InputError("Nothing has been changed. Check the hub's name, and sync again.")
    question = "{} is of a study that was made in another folder. Is this a station of it, whose data belongs there?"
    return sync_with(station, study, target, lambda hub: join or bool(ask and ask(question.format(hub))))[1]


def tracker(station: Station) -> exchange.Tracker:
    return lambda records, heading: counting(records, heading, len(records), station.progress)


def sync_with(station: Station, study: OpenStudy, target: str, may_join: Ask) -> tuple[Database, Synced]:
    """Erasures are told at once, since they stand even if the rest fails."""
    known, say = list(logbook.last_syncs(study)), station.notify
    if not study.simulated:
        require_unmirrored(study.folder)
    with claim_everyone(study):
        hub = open_hub(study, target, may_join)
        if hub.is_new:
            say(f"Made a new hub: {hub.name}")
        if erased := exchange.exchange_erasures(study, hub):
            say(f"Erasures carried out in the hub: {erased}.")
        if (wiping := station.wipe(study)).erased:
            say(f"Erasures carried out in this station's database, backups and report: {wiping.erased}.")
            for remark in of_other_hubs([name for name in known if name != hub.name]):
                say(remark)
        station.tell_what_remains(wiping)
        sent, received = exchange.exchange_data(study, hub, tracker(station))
        logbook.note_sync(study, hub.name)
    remarks = [f"Sent: {_in_words(sent)}.", f"Received: {_in_words(received)}."]
    remarks += [
        f"{participant} was erased, but another station had enrolled that ID too, and that record is kept. "
        f"If it is one person, erase again."
        for participant in exchange.ids_shared_with_the_erased(study, sent.participants | received.participants)
    ]
    agreed = amendments.agreed_designs(study.database)
    if rivalry := amendments.rival_amendments(agreed):
        remarks.append(rivalry)
    elif agreed and amendments.open_as_agreed(study.folder).edits:
        remarks.append(
            f"This station's protocol differs from the study's design. {action('check')} shows how, and what to do."
        )
    elif not agreed:
        cure = "Before anyone takes part, copy the right protocol.yaml to every station, and sync."
        for name, changes in exchange.other_stations_changes(study, hub).items():
            remarks.append(amendments.with_changes(f"When {name} last synced, its protocol differed:", changes, cure))
    if disputed := _described(study, _in_conflict(study)):
        remarks += (f"Conflict about {one.participant}: {one.dispute}." for one in disputed)
        remarks.append(
            f"Nothing has been overwritten. To see the versions and choose: {call('conflicts', study.folder)}"
        )
    return hub, Synced(hub.name, sent, received, remarks, disputed, bool(rivalry))


def _in_words(transfer: exchange.Transfer) -> str:
    people, entries = len(transfer.participants), transfer.entries
    parts = [
        f"data of {counted(people, 'participant')}" if people else "",
        f"{entries} {'note or decision' if entries == 1 else 'notes or decisions'}" if entries else "",
    ]
    return " and ".join(filter(None, parts)) or "nothing new"


def _in_conflict(study: OpenStudy, typed_id: str | None = None) -> list[Enrolled]:
    return (
        [one for one in roll_of(study) if one.in_conflict] if typed_id is None else [find_participant(study, typed_id)]
    )


def _described(study: OpenStudy, people: list[Enrolled]) -> list[Conflict]:
    found = []
    for person in people:
        versions = conflicts.versions_of(study, person)
        conflicts.require_version(person, versions, 1)
        dispute, held = (
            conflicts.dispute_in_words(study, person, versions),
            [list(conflicts.describe(study, one)) for one in versions],
        )
        found.append(Conflict(person.participant, person.in_conflict, dispute, held, person.declined_elsewhere))
    return found


def conflicts_of(station: Station, typed_id: str | None) -> list[Conflict]:
    study = station.as_agreed()
    return _described(study, _in_conflict(study, typed_id))


def settle(station: Station, typed_id: str | None, keep: int | None, split: int | None, new_id: str | None) -> Settled:
    if (keep is None) == (split is None) or (split is None and new_id) or (keep is None and typed_id is None):
        raise InputError(f"To settle, give either {option('keep')}, or a participant and {option('split')}.")
    study, given = station.as_agreed(), None
    with claim_everyone(study):
        people = _in_conflict(study, typed_id)
        if split is not None:
            conflicts.give_new_id(study, people[0], split, given := unused_id(study, new_id))
        elif keep is not None:
            people = people if typed_id is not None else list(conflicts.only_allocated_twice(study, people, keep))
            for person in people:
                conflicts.keep_version(study, person, keep)
    twice = [one.participant for one in people if one.rival_enrolments and not given]
    return Settled([one.participant for one in people], twice, given, len(_in_conflict(study)))
