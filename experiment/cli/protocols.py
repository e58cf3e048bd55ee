"""The commands that make a protocol, check it, and change it during a study."""

import json
from typing import TYPE_CHECKING, Annotated

import typer

from experiment.cli.arguments import Folder, open_marked
from experiment.cli.output import as_argument, prepare_game, print_table, say
from experiment.cli.sessions import open_window, screen_checks
from experiment.errors import InputError, OpponentFailure

if TYPE_CHECKING:
    from experiment.study.design import Design
    from experiment.study.folder import Study

UNFIT = 1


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
    say(f"Then click through it: sparlab rehearse {as_argument(folder)}")
    say(f"To enrol the first participant: sparlab run {as_argument(folder)} --new")


def check(
    folder: Folder,
    station: Annotated[bool, typer.Option("--station", help="Also try this PC's keys, sound, speed and disk.")] = False,
    texts: Annotated[bool, typer.Option("--texts", help="Print the words that 'texts:' can replace.")] = False,
) -> None:
    """Look for mistakes in the protocol and what it names, and briefly play the study's own opponents."""
    from experiment.protocol.shown import conditions_named, shown_texts
    from experiment.screen.lettering import lettering_for
    from experiment.study.amendments import require_acknowledged
    from experiment.study.design import PROTOCOL_FILE
    from experiment.study.folder import open_study

    study = open_study(folder, [] if texts else screen_checks(folder))
    protocol = study.protocol
    if texts:
        lines = (f"  {name}: {json.dumps(words, ensure_ascii=False)}" for name, words in protocol.texts)
        say("\n".join(["texts:", *lines]))
        return
    # First, since whoever mends an opponent wants to try it before they acknowledge the change.
    _try_own_opponents(study.design)
    require_acknowledged(study)
    say(f"{folder / PROTOCOL_FILE} has no mistakes. Sessions: {', '.join(one.name for one in protocol.sessions)}.")
    fonts = lettering_for(protocol, folder).families_for("".join(text for _, text in shown_texts(protocol)))
    say(f"Fonts on this PC: {', '.join(fonts)}.")
    if named := conditions_named(protocol):
        say(f"Participants will see the names {', '.join(named)}. Unless that is in the debriefing, it unblinds them.")
    if unmet := protocol.opponents_never_met:
        say(f"Nobody meets {', '.join(unmet)}, set under 'opponents'. If they should, add them to 'conditions'.")
    if station:
        _check_station(study)


def _try_own_opponents(design: "Design") -> None:
    from experiment.session.trials import try_out

    failures = []
    for name in design.protocol.own_opponents:
        prepare_game()
        try:
            say(f"{name} {try_out(design, design.protocol.opponent(name)).in_words}")
        except OpponentFailure as failure:
            failures.append(f"{name} cannot play. {failure}")
    if failures:
        raise InputError("\n".join(failures))


def _check_station(study: "Study") -> None:
    from experiment.screen.station import Finding, check_station
    from experiment.session.participant import Left

    findings: list[Finding] = []
    with open_window(study.design, study.folder) as window:
        try:
            findings.extend(check_station(window, study))
        except Left:
            findings.append(Finding("The rest", None, "the window was closed"))
    verdicts = {True: "ok", False: "PROBLEM", None: "not tried"}
    print_table(["Check", "Result", "Details"], ((one.subject, verdicts[one.passed], one.detail) for one in findings))
    if any(one.passed is False for one in findings):
        raise typer.Exit(UNFIT)


def amend(
    folder: Folder,
    reason: Annotated[str | None, typer.Option(help="Why the design has changed. The report shows it.")] = None,
    restore: Annotated[bool, typer.Option("--restore", help="Put the study's stored design back instead.")] = False,
) -> None:
    """Acknowledge a change to the design after people have taken part, or undo it."""
    from experiment.study import amendments
    from experiment.study.roll import checked_remark

    if restore == (reason is not None):
        raise InputError('Give either --reason "why" to acknowledge the change, or --restore to undo it.')
    if reason is None:
        for path in amendments.restore(folder):
            say(f"What was there is kept as {path}.")
        say("The protocol is the study's stored design again.")
        return
    changes = amendments.amend(open_marked(folder), checked_remark(reason, "reason"))
    say("\n  ".join(["Acknowledged, and shown in the report from now on:", *changes]))
    say("Other stations take it over with 'sparlab sync' and then 'sparlab amend' with --restore.")
