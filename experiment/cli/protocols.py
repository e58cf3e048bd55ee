"""The commands that make a protocol, check it, and change it during a study."""

import json
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from experiment.cli.arguments import Folder
from experiment.cli.opening import open_as_edited, open_data
from experiment.cli.output import as_argument, prepare_game, print_table, say
from experiment.cli.sessions import open_window, screen_checks
from experiment.errors import InputError, OpponentFailure

if TYPE_CHECKING:
    from experiment.protocol import Protocol
    from experiment.study.design import Design
    from experiment.study.folder import Study

UNFIT = 1
MAX_SHOWN_CHARACTERS = 70


def new(
    folder: Folder,
    source: Annotated[str, typer.Option("--from", metavar="NAME", help="A bundled protocol.")] = "ishihara2018",
    language: Annotated[
        str, typer.Option(metavar="CODE", help="Of the participants' texts: en, de, es, fr, ja, ko or zh.")
    ] = "en",
) -> None:
    """Make a study folder from a bundled protocol."""
    from experiment.protocol import bundled_protocol_text
    from experiment.protocol.translating import translated_protocol_text
    from experiment.study.design import PROTOCOL_FILE
    from experiment.study.folder import create_study

    text = translated_protocol_text(source, language)
    create_study(folder, text)
    say(f"Made {folder / PROTOCOL_FILE}. Read it and adapt it, above all the consent text.")
    if text != bundled_protocol_text(source):
        say("Its items are an unvalidated translation, and all its texts are model-made. Have a native speaker check.")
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

    study = open_as_edited(folder, [] if texts else screen_checks(folder))
    protocol = study.protocol
    if texts:
        lines = (f"  {name}: {json.dumps(words, ensure_ascii=False)}" for name, words in protocol.texts)
        say("\n".join(["texts:  # in place of the protocol's section of this name, if it has one", *lines]))
        return
    # First, since whoever mends an opponent wants to try it before they acknowledge the change.
    _try_own_opponents(study.design)
    require_acknowledged(study)
    say(f"{folder / PROTOCOL_FILE} has no mistakes. Sessions: {', '.join(one.name for one in protocol.sessions)}.")
    fonts = lettering_for(protocol, folder).families_for("".join(text for _, text in shown_texts(protocol)))
    say(f"Fonts on this PC: {', '.join(fonts)}.")
    _tell_of_language(protocol)
    if named := conditions_named(protocol):
        say(f"Participants will see the names {', '.join(named)}. Unless that is in the debriefing, it unblinds them.")
    if unmet := protocol.opponents_never_met:
        say(f"Nobody meets {', '.join(unmet)}, set under 'opponents'. If they should, add them to 'conditions'.")
    if station:
        _check_station(study)


def _tell_of_language(protocol: "Protocol") -> None:
    from experiment.protocol.languages import CHOICES, name_of, translation_into
    from experiment.protocol.translating import is_meant_for_another_language, left_in_english

    if not is_meant_for_another_language(protocol):
        return
    if translation_into(protocol.language).texts:
        say(f"sparlab's own words in {name_of(protocol.language)} are model-made. To read them, add --texts.")
    if not (left := left_in_english(protocol)):
        return
    say(f"{len(left)} of the participants' texts would appear in English:")
    for place, text in left:
        keys = ".".join(str(part + 1 if isinstance(part, int) else part) for part in place)
        say(f"  {keys}: {textwrap.shorten(text, MAX_SHOWN_CHARACTERS, placeholder=' ...')}")
    if "language" in protocol.model_fields_set:
        say("Translate them in the protocol. With --texts, this command prints a section 'texts' to start from.")
    else:
        say(f"Add a line such as 'language: ja' to the protocol. sparlab has its own words in {CHOICES}.")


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
    rows = ((one.subject, verdicts[one.passed] if one.is_needed else "not needed", one.detail) for one in findings)
    print_table(["Check", "Result", "Details"], rows)
    if any(one.passed is None and one.is_needed for one in findings):
        say("This PC has not passed, as something was not tried. Repeat the check, and follow the window.")
    if not all(one.passed for one in findings if one.is_needed):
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
        _restore(folder)
        return
    changes = amendments.amend(open_as_edited(folder), checked_remark(reason, "reason"))
    say("\n  ".join(["Acknowledged, and shown in the report from now on:", *changes]))
    say("Other stations take it over with 'sparlab sync' and then 'sparlab amend' with --restore.")


def _restore(folder: Path) -> None:
    from experiment.study.amendments import unacknowledged_changes, with_changes
    from experiment.study.folder import open_study
    from experiment.study.restoring import restore

    restored = restore(folder)
    for path in restored.moved:
        say(f"What was there is kept as {path}.")
    for name, parameters in restored.pinned.items():
        kept = ", ".join(f"{key}: {value}" for key, value in parameters.items())
        say(f"The protocol now gives {name} what was its default when the study began: {kept}.")
    say("The protocol is the study's stored design again.")
    open_data(folder)
    if changes := unacknowledged_changes(open_study(folder)):
        heading = "This version of sparlab still changes the following, and no setting can undo that:"
        say(with_changes(heading, changes, "Before the next session, use 'sparlab amend' with --reason."))
