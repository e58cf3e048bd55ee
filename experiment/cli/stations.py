"""The commands that keep several stations in step."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from experiment.cli.arguments import Folder, OptionalId
from experiment.cli.opening import open_data, tell_what_remains
from experiment.cli.output import agrees, as_argument, progress_bar, say
from experiment.cli.paths import at_home
from experiment.cli.people import name_hubs
from experiment.errors import InputError

if TYPE_CHECKING:
    from experiment.store import Database
    from experiment.study.folder import Study
    from experiment.study.roll import Enrolled
    from experiment.study.sync.exchange import Transfer
    from experiment.study.sync.records import Record

CONFLICTS = 1


def sync(
    folder: Annotated[str, typer.Argument(metavar="DIR", help="The study folder.")],
    target: Annotated[str, typer.Argument(metavar="TARGET", help="A SQLite file, or postgresql://USER@HOST/DATABASE.")],
    join: Annotated[bool, typer.Option("--join", help="Make this folder a station of the hub's study.")] = False,
) -> None:
    """Exchange data with a hub, both ways. It can be repeated or cut off at any time."""
    from experiment.study.sync import logbook
    from experiment.study.sync.hubs import is_address, is_missing_file

    if is_address(folder):
        raise InputError("The study folder comes first, and then the hub: sparlab sync DIR TARGET")
    study, target = open_data(Path(at_home(folder))), at_home(target)
    if (known := list(logbook.last_syncs(study))) and is_missing_file(target):
        _confirm_another_hub(target, usual=known[-1])
    _, is_in_agreement = sync_with(study, target, join=join)
    if not is_in_agreement:
        raise typer.Exit(CONFLICTS)


def track(records: list["Record"], heading: str) -> Iterable["Record"]:
    with progress_bar() as progress:
        yield from progress.track(records, description=heading)


def sync_with(study: "Study", target: str, *, join: bool = False) -> tuple["Database", bool]:
    """The hub, and whether no conflict is open."""
    from experiment.study.locks import claim_everyone
    from experiment.study.mirrors import require_unmirrored
    from experiment.study.sync import exchange, logbook
    from experiment.study.sync.hubs import open_hub

    known = list(logbook.last_syncs(study))
    if not study.simulated:
        require_unmirrored(study.folder)
    with claim_everyone(study):
        hub = open_hub(study, target, lambda name: join or _confirm_joining(name))
        if hub.is_new:
            say(f"Made a new hub: {hub.name}")
        erased_in_hub, wiping = exchange.exchange_erasures(study, hub)
        if erased_in_hub:
            say(f"Erasures carried out in the hub: {erased_in_hub}.")
        if wiping.erased:
            say(f"Erasures carried out in this station's database, backups and report: {wiping.erased}.")
            name_hubs([name for name in known if name != hub.name])
        tell_what_remains(wiping)
        sent, received = exchange.exchange_data(study, hub, track)
        logbook.note_sync(study, hub.name)
    for verb, transfer in (("Sent", sent), ("Received", received)):
        say(f"{verb}: {_in_words(transfer)}.")
    for participant in exchange.ids_shared_with_the_erased(study, sent.participants | received.participants):
        say(
            f"{participant} was erased, but another station had enrolled that ID too, and that record is kept. "
            f"If it is one person, erase again."
        )
    design_is_disputed = _compare_protocols(study, hub)
    if disputed := _in_conflict(study):
        _list_conflicts(study, disputed)
        say(f"Nothing has been overwritten. To see the versions and choose: sparlab settle {as_argument(study.folder)}")
    return hub, not disputed and not design_is_disputed


def _confirm_joining(hub: str) -> bool:
    question = (
        f"{hub} is of a study that was made in another folder. Is this a station of it, whose data belongs there?"
    )
    return sys.stdin.isatty() and agrees(question)


def _confirm_another_hub(target: str, usual: str) -> None:
    say(f"There is no hub at {target}. This station last synced with {usual}.")
    if sys.stdin.isatty() and not agrees("Make a new hub, with another copy of all the data?"):
        raise InputError("Nothing has been changed. Check the hub's name, and sync again.")


def _compare_protocols(study: "Study", hub: "Database") -> bool:
    """Say where they differ, and return whether that is a conflict."""
    from experiment.study import amendments
    from experiment.study.sync.exchange import other_stations_changes

    agreed = amendments.agreed_designs(study.database)
    if conflict := amendments.rival_amendments(agreed):
        say(conflict)
    elif agreed and amendments.open_as_agreed(study.folder).edits:
        say("This station's protocol differs from the study's design. 'sparlab check' shows how, and what to do.")
    elif not agreed:
        for station, changes in other_stations_changes(study, hub).items():
            cure = "Before anyone takes part, copy the right protocol.yaml to every station, and sync."
            say(amendments.with_changes(f"When {station} last synced, its protocol differed:", changes, cure))
    return conflict is not None


def _in_words(transfer: "Transfer") -> str:
    people, entries = len(transfer.participants), transfer.entries
    parts = [
        f"data of {people} {'participant' if people == 1 else 'participants'}" if people else "",
        f"{entries} {'note or decision' if entries == 1 else 'notes or decisions'}" if entries else "",
    ]
    return " and ".join(filter(None, parts)) or "nothing new"


def _in_conflict(study: "Study") -> list["Enrolled"]:
    from experiment.study.roll import roll_of

    return [person for person in roll_of(study) if person.in_conflict]


def _list_conflicts(study: "Study", people: list["Enrolled"], *, in_detail: bool = False) -> None:
    from experiment.study.sync import conflicts

    for person in people:
        versions = conflicts.versions_of(study, person)
        conflicts.require_version(person, versions, 1)
        state = "Conflict" if person.in_conflict else "Settled conflict"
        say(f"{state} about {person.participant}: {conflicts.dispute_in_words(study, person, versions)}.")
        for number, version in enumerate(versions, 1) if in_detail else ():
            heading = f"  Version {number}{' (in use on this station)' * (number == 1)}"
            say("\n    ".join([heading, *conflicts.describe(study, version)]))
        if in_detail and person.declined_elsewhere:
            say(f"  --keep lets the consent and its data count. {conflicts.IF_THE_REFUSAL_COUNTS}")


def settle(
    folder: Folder,
    typed_id: OptionalId = None,
    keep: Annotated[
        int | None, typer.Option(metavar="N", help="This version counts; the others are set aside.")
    ] = None,
    everyone: Annotated[bool, typer.Option("--all", help="Keep N wherever only the allocation differs.")] = False,
    split: Annotated[int | None, typer.Option(metavar="N", help="This version is somebody else.")] = None,
    new_id: Annotated[str | None, typer.Option("--as", metavar="ID", help="Their new ID; else one is issued.")] = None,
) -> None:
    """Show conflicts between stations, or settle them. No version is ever deleted."""
    from experiment.study.enrolment import find_participant, unused_id
    from experiment.study.locks import claim_everyone
    from experiment.study.sync import conflicts

    choices = [keep is not None, split is not None]
    wrong_scope = any(choices) and everyone == (typed_id is not None)
    if all(choices) or wrong_scope or (everyone and keep is None) or (new_id and split is None):
        raise InputError("To settle, give 'ID --keep N', '--all --keep N' or 'ID --split N'. To look, give no option.")
    study = open_data(folder)
    with claim_everyone(study):
        people = _in_conflict(study) if typed_id is None else [find_participant(study, typed_id)]
        if split is not None:
            given = unused_id(study, new_id)
            conflicts.give_new_id(study, people[0], split, given)
            say(f"Version {split} of {people[0].participant} is now {given}. Tell whoever runs their next session.")
        elif keep is not None:
            for person in conflicts.only_allocated_twice(study, people, keep) if everyone else people:
                conflicts.keep_version(study, person, keep)
                say(f"{person.participant}: version {keep} counts{', and is now listed first' * (keep > 1)}.")
                if person.rival_enrolments:
                    say("That takes both enrolments for one person. If they are two people, use --split 2 now.")
        elif people:
            _list_conflicts(study, people, in_detail=True)
            say(f"To choose: sparlab settle {as_argument(folder)} ID --keep N. If two people share an ID: --split N.")
            return
    still_open = len(_in_conflict(study))
    say(f"Conflicts still open: {still_open}." if still_open else "No conflict is open.")
    if everyone and still_open:
        say("There, --all would set a session aside. Look at the versions, and settle each by its ID.")
    if any(choices) and (not everyone or still_open < len(people)):
        say("Sync this station and then the others, so that they follow.")
