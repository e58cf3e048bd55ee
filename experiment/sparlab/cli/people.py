"""The commands about one participant: where they are, notes, exclusion and withdrawal."""

from typing import Annotated, Any

import typer

from sparlab.cli.arguments import Folder, OptionalId, TypedId, study_in
from sparlab.cli.output import agrees, print_table, say
from sparlab.errors import InputError
from sparlab_analysis.advice import call

TIMELINE = ["When", "Station", "What"]


def status(folder: Folder, typed_id: OptionalId = None) -> None:
    """Show who is where and what is next, or all about one participant. No opponent is revealed."""
    people, timeline, last_sync = study_in(folder).overview(typed_id)
    if last_sync:
        say(f"Last synced {last_sync[1].astimezone():%Y-%m-%d %H:%M}, with {last_sync[0]}.")
    if not people:
        say(f"Nobody is enrolled yet. To enrol someone: {call('run', folder, '--new')}")
        return
    rows = ((one.participant, f"{one.sessions_done} of {one.sessions}", one.next, one.notes or "") for one in people)
    print_table(["Participant", "Sessions done", "Next", "Notes"], rows)
    if timeline:
        print_table(TIMELINE, timeline)


def note(
    folder: Folder, typed_id: TypedId, text: Annotated[str, typer.Argument(metavar="TEXT", help="In quotes.")]
) -> None:
    """Attach a note to a participant."""
    say(f"Noted. To read the notes: {call('status', folder, study_in(folder).note(typed_id, text).participant)}")


def exclude(
    folder: Folder,
    typed_id: TypedId,
    reason: Annotated[str, typer.Option(help="The report shows it, so name nobody.")],
) -> None:
    """Leave a participant out of further sessions and of the report. Their data is kept."""
    who = study_in(folder).exclude(typed_id, reason).participant
    say(f"{who} is excluded. Their data is kept, and 'sparlab reinstate' undoes this.")


def reinstate(folder: Folder, typed_id: TypedId) -> None:
    """Undo an exclusion, or a withdrawal that erased nothing."""
    who, standing, _ = study_in(folder).reinstate(typed_id)
    if standing == "withdrawn":
        say(f"{who} is no longer excluded, but has withdrawn. If that is a mistake too, repeat this.")
    else:
        say(f"{who} takes part again.")


def withdraw(
    folder: Folder,
    typed_id: TypedId,
    erase: Annotated[bool, typer.Option("--erase", help="Also erase their data, for good.")] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Erase without asking.")] = False,
    reason: Annotated[str | None, typer.Option(help="If they gave one.")] = None,
) -> None:
    """End someone's participation at their wish, and leave them out of the report."""
    if not erase:
        who, _, exports = study_in(folder).withdraw(typed_id, reason)
        say(f"{who} has withdrawn, and is left out from now on. Their data is kept; --erase removes it.")
        if exports:
            say("\n  ".join(["These exports were made before, and hold their data. Replace them:", *exports]))
    elif erased := study_in(folder).erase(typed_id, confirm=None if yes else _confirm_erasing):
        say("Their data has been erased from this station's database, backups and report.")
        say("To erase it on other stations too, sync this one and then those.", *erased.remarks)
        say("Copies that you made yourself, of the study folder or the report, are out of sparlab's reach.")
    else:
        raise InputError("Nothing has been changed. To erase, answer y, or add --yes.")


def _confirm_erasing(who: str, timeline: list[Any]) -> bool:
    print_table(TIMELINE, timeline)
    return agrees(f"Erase all of {who}'s data? This cannot be undone")
