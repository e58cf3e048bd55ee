"""The commands that open the participant's window."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from experiment.cli.arguments import Folder, OptionalId
from experiment.cli.opening import mention_unfinished_erasures, open_as_edited, tell_what_remains
from experiment.cli.output import as_argument, prepare_game, say
from experiment.errors import InputError, OpponentFailure

if TYPE_CHECKING:
    from experiment.protocol.loading import Check
    from experiment.protocol.model import Display
    from experiment.screen.window import Window
    from experiment.session.runner import Ending
    from experiment.study.design import Design
    from experiment.study.folder import Study
    from experiment.study.progress import Appointment

DECLINED = "Consent was declined. The ID has been removed, and only a count is kept."


def screen_checks(folder: Path) -> list["Check"]:
    from experiment.screen.lettering import check_glyphs

    return [partial(check_glyphs, folder=folder)]


def open_window(design: "Design", folder: Path, display: "Display | None" = None) -> "Window":
    """`display` is this PC's present setting, for a session that began under an earlier protocol."""
    from experiment.screen.lettering import check_glyphs, lettering_for
    from experiment.screen.window import Window

    protocol = design.protocol
    if display:
        protocol = protocol.model_copy(update={"display": display.model_copy(update={"sound": protocol.display.sound})})
        for mistake in check_glyphs(protocol, folder):
            raise InputError(f"This session began under an earlier protocol. {mistake.message}")
    Window.require_display()
    prepare_game()
    window = Window(lettering_for(protocol, folder), protocol.texts, protocol.display, protocol.controls)
    if window.speaker.problem:
        say(f"This PC gives no sound ({window.speaker.problem}), so the game is silent.")
    return window


def run(
    folder: Folder,
    typed_id: OptionalId = None,
    enrolling: Annotated[bool, typer.Option("--new", help="Enrol someone; without ID, one is issued.")] = False,
    session: Annotated[
        int | None, typer.Option(metavar="N", help="Refuse to start unless this session is the next.")
    ] = None,
    paper_consent: Annotated[bool, typer.Option("--paper-consent", help="Attest that they signed the form.")] = False,
    early: Annotated[str | None, typer.Option(metavar="REASON", help="Start before the minimum gap is over.")] = None,
) -> None:
    """Enrol a participant, or run or resume their next session."""
    from experiment.screen.window import Window
    from experiment.session.runner import Ending
    from experiment.study.amendments import require_acknowledged
    from experiment.study.enrolment import find_participant, unused_id
    from experiment.study.erasure import decline, wipe_station
    from experiment.study.lateness import slowness_in_words
    from experiment.study.locks import claim
    from experiment.study.progress import next_appointment
    from experiment.study.roll import Enrolled, checked_remark

    study = open_as_edited(folder, screen_checks(folder))
    if study.simulated:
        raise InputError(f"{folder} holds simulated data, which never mixes with people's. Use 'sparlab new'.")
    if not enrolling and typed_id is None:
        raise InputError("Say who is taking part: give their ID, or --new to enrol someone.")
    person = Enrolled(unused_id(study, typed_id)) if enrolling else find_participant(study, typed_id or "")
    reason = None if early is None else checked_remark(early, "reason")
    appointment = next_appointment(study, person, session, early_reason=reason)
    if not appointment.resumed or appointment.changed_code:
        require_acknowledged(study)
    if not paper_consent and not _signed_any_paper(appointment):
        decline(study, person)
        tell_what_remains(wipe_station(study))
        say(DECLINED)
        return

    if slowness := slowness_in_words(study):
        say(slowness)
    Window.require_display()
    _load_opponents(appointment.design, [appointment.number])
    appointment.design.store_data_files(study.database)
    with claim(study, person):
        if not enrolling:
            # Until the claim, another process could have moved them on.
            person = find_participant(study, person.participant)
            appointment = next_appointment(study, person, appointment.number, early_reason=reason)
        try:
            ending = _attend(study, replace(appointment, signed_on_paper=paper_consent), enrolling=enrolling)
        except OpponentFailure as failure:
            _back_up(study)
            raise InputError(
                f"{failure}\nThe round is marked as failed, and does not count. All before it is saved.\n"
                f"To play it again and go on: sparlab run {as_argument(folder)} {person.participant}\n"
                f"If you mend the code first, acknowledge that with 'sparlab amend' and --reason."
            ) from None
    who, name = person.participant, appointment.session.name
    if ending is Ending.DECLINED:
        tell_what_remains(wipe_station(study))
        say(DECLINED)
        return
    left = f"{who} left during {name}. Rounds and confirmed answers are saved."
    say(f"{who} has finished {name}." if ending is Ending.FINISHED else left)
    if slowness := slowness_in_words(study):
        say(slowness)
    _back_up(study)


def _load_opponents(design: "Design", session_numbers: Iterable[int]) -> None:
    from experiment.session.trials import load_own_opponents

    protocol = design.protocol
    names = {name for number in session_numbers for name in protocol.opponents_in(protocol.sessions[number - 1])}
    prepare_game()
    load_own_opponents(design.game, map(protocol.opponent, sorted(names)))


def _signed_any_paper(appointment: "Appointment") -> bool:
    forms = (step for step in appointment.consents_due if step.on_paper)
    return all(map(_has_signed, (form.version for form in forms)))


def _has_signed(version: str) -> bool:
    while not typer.confirm(f"Has the participant signed version {version} of the consent form?", None):
        if typer.confirm("Do they decline to take part? Their ID is then removed, and that cannot be undone", None):
            return False
    return True


def _attend(study: "Study", appointment: "Appointment", *, enrolling: bool) -> "Ending":
    from experiment.screen.person import Person
    from experiment.session.runner import Ending, run_session
    from experiment.study.arrival import with_order
    from experiment.study.enrolment import enrol

    who, design = appointment.person.participant, appointment.design
    with open_window(design, study.folder, study.protocol.display if appointment.resumed else None) as window:
        if enrolling:
            enrol(study, [appointment.person])
            say(f"Enrolled {who}. Note this ID: later sessions need it.")
        say(f"{who}: {'resuming' if appointment.resumed else 'starting'} {appointment.session.name}.")
        if appointment.changed_code:
            say(f"It goes on with the amended {', '.join(appointment.changed_code)}; the report will say so.")
        say(f"If it is cut short, go on with: sparlab run {as_argument(study.folder)} {who}")
        try:
            return run_session(study.database, with_order(study, appointment), Person(window, design.game))
        except KeyboardInterrupt:  # the runner has saved all that there was
            return Ending.LEFT


def _back_up(study: "Study") -> None:
    from experiment.store.backups import back_up

    try:
        say(f"Backup: {back_up(study.database)}")
    except (InputError, OSError) as error:
        raise InputError(f"The session is saved, but no backup could be made. {error}") from None


def rehearse(
    folder: Folder,
    session: Annotated[int | None, typer.Option(metavar="N", help="Only this session, counted from 1.")] = None,
) -> None:
    """Click through the sessions, with short games. The study's data is not touched."""
    from experiment.screen.person import Person
    from experiment.session import rehearsal
    from experiment.study.design import Design
    from experiment.study.progress import require_session

    design = Design.from_folder(folder, screen_checks(folder))
    mention_unfinished_erasures(folder)
    if session is not None:
        require_session(design, session)
    numbers = [session] if session else range(1, len(design.protocol.sessions) + 1)
    _load_opponents(design, numbers)
    with open_window(design, folder) as window:
        window.badge = design.protocol.texts.rehearsal
        rehearsal.rehearse(design, numbers, Person(window, design.game))
    say("The rehearsal is over. Nothing has been stored.")
