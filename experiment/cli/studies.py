"""The commands that take a study of people from protocol to report."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from experiment.cli.output import as_argument, prepare_game, print_table, say
from experiment.errors import InputError

if TYPE_CHECKING:
    from experiment.study.folder import Study

Folder = Annotated[Path, typer.Argument(metavar="DIR", help="The study folder.")]


def open_marked(folder: Path) -> "Study":
    """Open a study, and say so if its data is simulated."""
    from experiment.study.folder import open_study

    study = open_study(folder)
    if study.simulated:
        say("SIMULATED DATA: this folder is a pilot.")
    return study


def new(
    folder: Folder,
    source: Annotated[str, typer.Option("--from", metavar="NAME", help="A bundled protocol.")] = "ishihara2018",
) -> None:
    """Make a study folder from a bundled protocol."""
    from experiment.protocol import bundled_protocol_text
    from experiment.study.design import PROTOCOL_FILE
    from experiment.study.folder import create_study

    create_study(folder, bundled_protocol_text(source))
    say(f"Made {folder / PROTOCOL_FILE}. Read it and adapt it, above all the consent text.")
    say(f"Then enrol the first participant: sparlab run {as_argument(folder)} --new")


def check(
    folder: Folder,
    texts: Annotated[bool, typer.Option("--texts", help="Print the words that 'texts:' can replace.")] = False,
) -> None:
    """Look for mistakes in the protocol, its character and its font, and for edits that break with stored data."""
    from experiment.screen.person import lettering_for
    from experiment.study.design import PROTOCOL_FILE, font_file
    from experiment.study.folder import open_study

    protocol = open_study(folder).protocol
    if texts:
        lines = (f"  {name}: {json.dumps(words, ensure_ascii=False)}" for name, words in protocol.texts)
        say("\n".join(["texts:", *lines]))
        return
    lettering_for(protocol, font_file(protocol, folder))
    say(f"{folder / PROTOCOL_FILE} has no mistakes. Sessions: {', '.join(one.name for one in protocol.sessions)}.")


def run(
    folder: Folder,
    typed_id: Annotated[str | None, typer.Argument(metavar="[ID]", help="The participant.")] = None,
    enrolling: Annotated[bool, typer.Option("--new", help="Enrol someone; without ID, one is issued.")] = False,
    session: Annotated[int | None, typer.Option(help="Refuse to start unless this session is the next.")] = None,
) -> None:
    """Enrol a participant, or run or resume their next session."""
    from experiment.screen.person import Person, lettering_for
    from experiment.screen.window import Window
    from experiment.session.runner import Ending, run_session
    from experiment.study.design import font_file
    from experiment.study.enrolment import claim, enrol, find_participant, unused_id
    from experiment.study.folder import open_study
    from experiment.study.progress import next_appointment

    study = open_study(folder)
    if study.simulated:
        raise InputError(f"{folder} holds simulated data, which never mixes with people's. Use 'sparlab new'.")
    if enrolling:
        participant = unused_id(study, typed_id)
    elif typed_id is not None:
        participant = find_participant(study, typed_id)
    else:
        raise InputError("Say who is taking part: give their ID, or --new to enrol someone.")

    with claim(study, participant):
        appointment = next_appointment(study, participant, session)
        design, name = appointment.design, appointment.session.name
        lettering = lettering_for(design.protocol, font_file(study.protocol, folder))
        Window.require_display()
        prepare_game()
        display = study.protocol.display.model_copy(update={"sound": design.protocol.display.sound})
        with Window(lettering, design.protocol.texts, display, design.protocol.controls) as window:
            if window.speaker.problem:
                say(f"This PC gives no sound ({window.speaker.problem}), so the session is silent.")
            if enrolling:
                enrol(study, participant)
                say(f"Enrolled {participant}. Note this ID: later sessions need it.")
            say(f"{participant}: {'resuming' if appointment.resumed else 'starting'} {name}.")
            say(f"If it is cut short, go on with: sparlab run {as_argument(folder)} {participant}")
            ending = run_session(study.database, appointment, Person(window, design.character))

    say(
        {
            Ending.FINISHED: f"{participant} has finished {name}.",
            Ending.DECLINED: "Consent was declined. The ID has been removed, and only a count is kept.",
            Ending.LEFT: f"{participant} left during {name}. Rounds and confirmed answers are saved.",
        }[ending]
    )


def status(folder: Folder) -> None:
    """Show who is where, without revealing anyone's opponents."""
    from experiment.study.progress import next_step_in_words, standings

    study = open_marked(folder)
    people, sessions = standings(study), len(study.protocol.sessions)
    if not people:
        say(f"Nobody is enrolled yet. To enrol someone: sparlab run {as_argument(folder)} --new")
        return
    rows = (
        (one.participant, f"{one.finished_sessions} of {sessions}", next_step_in_words(study, one)) for one in people
    )
    print_table(["Participant", "Sessions done", "Next"], rows)


def allocate(folder: Folder) -> None:
    """Give an order of opponents to everyone whose skill has been measured. No order is ever redrawn."""
    from analysis.findings import check_balance
    from analysis.formatting import mean_and_sd, number, p_value
    from experiment.study import allocation
    from experiment.study.tables import analysis_plan, read_stored, study_data

    study = open_marked(folder)
    allocated = allocation.allocate(study)
    data = study_data(study, read_stored(study))
    say(f"Allocated now: {len(allocated)}. Not yet ready for allocation: {data.participants['order'].isna().sum()}.")
    checks = check_balance(analysis_plan(study.protocol), data)
    print_table(
        ["Group", "n", *(f"{one.measure.label} (mean ± SD)" for one in checks)],
        (
            [group, summary.n, *(mean_and_sd(one.summaries[group]) for one in checks)]
            for group, summary in checks[0].summaries.items()
        ),
    )
    for one in checks:
        outcome = one.outcome
        method = "Monte Carlo" if outcome.p_exact is None else "exact"
        figures = (
            f"H({outcome.df}) = {number(outcome.statistic)}, {method} p {p_value(outcome.p)}, "
            f"chi-square p {p_value(outcome.p_asymptotic)}"
        )
        say(f"Kruskal-Wallis, {one.measure.label}: {outcome.note or figures}")


def report(folder: Folder) -> None:
    """Write index.html and results.csv to DIR/report."""
    from experiment.study.reporting import report_study

    say(f"Report: {report_study(open_marked(folder)).resolve()}")


def export(folder: Folder, out: Annotated[Path, typer.Option(help="The folder for the tables.")]) -> None:
    """Write the data as CSV tables, with a codebook."""
    from experiment.study.export import export_study

    for path in export_study(open_marked(folder), out):
        say(f"Wrote {path}")
