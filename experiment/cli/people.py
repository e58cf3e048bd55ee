"""The commands about one participant: where they are, notes, exclusion and withdrawal."""

from typing import TYPE_CHECKING, Annotated

import typer

from experiment.cli.arguments import Folder, OptionalId, TypedId
from experiment.cli.opening import open_data, tell_what_remains, unfinished_in_words
from experiment.cli.output import agrees, as_argument, print_table, say
from experiment.errors import InputError

if TYPE_CHECKING:
    from experiment.study.folder import Study
    from experiment.study.roll import Enrolled


def status(folder: Folder, typed_id: OptionalId = None) -> None:
    """Show who is where and what is next, or all about one participant. No opponent is revealed."""
    from experiment.study.enrolment import find_participant
    from experiment.study.lateness import slowness_in_words
    from experiment.study.locks import claimed_enrolments
    from experiment.study.progress import local_time, next_step_in_words, standings
    from experiment.study.roll import Event
    from experiment.study.sync.logbook import last_syncs

    study = open_data(folder)
    people = standings(study, None if typed_id is None else find_participant(study, typed_id).participant)
    for hub, moment in list(last_syncs(study).items())[-1:]:
        say(f"Last synced {local_time(moment)}, with {hub}.")
    if study.edits:
        say("The folder's files differ from the study's design, which is what is shown. 'sparlab check' says how.")
    if slowness := slowness_in_words(study):
        say(slowness)
    if not people:
        say(f"Nobody is enrolled yet. To enrol someone: sparlab run {as_argument(folder)} --new")
        return
    playing = claimed_enrolments(study)
    rows = (
        (
            one.person.participant,
            f"{one.finished_sessions} of {len(study.protocol.sessions)}",
            "in a session now" if one.person.enrolment in playing else next_step_in_words(study, one),
            sum(event.kind == Event.NOTE for event in one.person.events) or "",
        )
        for one in people
    )
    print_table(["Participant", "Sessions done", "Next", "Notes"], rows)
    if typed_id is not None:
        _print_timeline(study, people[0].person)


def _print_timeline(study: "Study", person: "Enrolled") -> None:
    from experiment.study.timeline import timeline_of

    print_table(["When", "Station", "What"], timeline_of(study, person))


def note(
    folder: Folder, typed_id: TypedId, text: Annotated[str, typer.Argument(metavar="TEXT", help="In quotes.")]
) -> None:
    """Attach a note to a participant."""
    from experiment.study.enrolment import find_participant
    from experiment.study.roll import Event, checked_remark, record

    study = open_data(folder)
    person = find_participant(study, typed_id)
    record(study, person, Event.NOTE, checked_remark(text, "note"))
    say(f"Noted. To read the notes: sparlab status {as_argument(folder)} {person.participant}")


def exclude(
    folder: Folder,
    typed_id: TypedId,
    reason: Annotated[str, typer.Option(help="The report shows it, so name nobody.")],
) -> None:
    """Leave a participant out of further sessions and of the report. Their data is kept."""
    from experiment.study.enrolment import find_participant
    from experiment.study.roll import Event, checked_remark, record

    study = open_data(folder)
    person = find_participant(study, typed_id)
    record(study, person, Event.EXCLUDED, checked_remark(reason, "reason"))
    say(f"{person.participant} is excluded. Their data is kept, and 'sparlab reinstate' undoes this.")


def reinstate(folder: Folder, typed_id: TypedId) -> None:
    """Undo an exclusion, or a withdrawal that erased nothing."""
    from experiment.study.enrolment import find_participant
    from experiment.study.roll import Event, record

    study = open_data(folder)
    person = find_participant(study, typed_id)
    if not person.stops:
        raise InputError(f"{person.participant} is neither excluded nor withdrawn. Check the ID.")
    # Undoing the staff's decision must not also undo the participant's.
    lifted = [stop for stop in person.stops if stop.kind == Event.EXCLUDED] or person.stops
    record(study, person, Event.REINSTATED, " ".join(stop.event for stop in lifted))
    if len(lifted) < len(person.stops):
        say(f"{person.participant} is no longer excluded, but has withdrawn. If that is a mistake too, repeat this.")
    else:
        say(f"{person.participant} takes part again.")


def withdraw(
    folder: Folder,
    typed_id: TypedId,
    erase: Annotated[bool, typer.Option("--erase", help="Also erase their data, for good.")] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Erase without asking.")] = False,
    reason: Annotated[str | None, typer.Option(help="If they gave one.")] = None,
) -> None:
    """End someone's participation at their wish, and leave them out of the report."""
    from experiment.study.copies import exports_of
    from experiment.study.enrolment import find_participant
    from experiment.study.roll import Event, checked_remark, record

    study = open_data(folder, finishes_erasures=not erase)
    if erase:
        _erase(study, typed_id, ask=not yes)
        return
    person = find_participant(study, typed_id)
    record(study, person, Event.WITHDRAWN, "" if reason is None else checked_remark(reason, "reason"))
    say(f"{person.participant} has withdrawn, and is left out from now on. Their data is kept; --erase removes it.")
    if exports := exports_of(study, person):
        say("\n  ".join(["These exports were made before, and hold their data. Replace them:", *exports]))


def _erase(study: "Study", typed_id: str, *, ask: bool) -> None:
    from experiment.study import erasure
    from experiment.study.copies import copies_holding
    from experiment.study.enrolment import erased_enrolments, find_participant, look_up
    from experiment.study.sync.logbook import last_syncs

    hubs = list(last_syncs(study))
    with study.database.reading() as connection:
        erased_before = erased_enrolments(connection, typed_id) and not look_up(connection, typed_id)
    if not erased_before:
        person = find_participant(study, typed_id)
        erasure.require_erasable(person)
        if person.rival_enrolments:
            say(f"{person.participant} was enrolled twice, and settled as one person. Erasing takes both records.")
        if ask:
            _print_timeline(study, person)
            if not agrees(f"Erase all of {person.participant}'s data? This cannot be undone"):
                raise InputError("Nothing has been changed. To erase, answer y, or add --yes.")
        erasure.erase(study, person)
    if (wiping := erasure.wipe_station(study)).obstacles:
        raise InputError(unfinished_in_words(wiping))
    say("Their data has been erased from this station's database, backups and report.")
    name_hubs(hubs)
    say("To erase it on other stations too, sync this one and then those.")
    with study.database.reading() as connection:
        enrolments = erased_enrolments(connection, typed_id)
    wiping.copies = list(dict.fromkeys([*wiping.copies, *copies_holding(study, enrolments)]))
    tell_what_remains(wiping)
    say("Copies that you made yourself, of the study folder or the report, are out of sparlab's reach.")


def name_hubs(hubs: list[str]) -> None:
    if hubs:
        say("\n  ".join(["These hubs may still hold erased data. Sync with each, or delete it:", *hubs]))
