"""Opening a study for a command, with all that must be said or done first."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from experiment.cli.output import as_argument, say

if TYPE_CHECKING:
    from experiment.protocol.loading import Check
    from experiment.study.erasure import Wiping
    from experiment.study.folder import Study


def open_data(folder: Path, *, finishes_erasures: bool = True) -> "Study":
    """Under its agreed design, whatever has been edited since."""
    from experiment.study.amendments import open_as_agreed
    from experiment.study.mirrors import mirror_in_words

    study = _announce(open_as_agreed(folder), finishes_erasures=finishes_erasures)
    if not study.simulated and (cause := mirror_in_words(folder)):
        say(f"{cause} Move the study folder out of it. Until then, no session can be run or synced here.")
    return study


def open_as_edited(folder: Path, more_checks: Iterable["Check"] = ()) -> "Study":
    """Under its present files, as this sparlab reads them: for whatever leads to new data."""
    from experiment.study.folder import open_study
    from experiment.study.mirrors import require_unmirrored

    study = _announce(open_study(folder, more_checks), finishes_erasures=True)
    if not study.simulated:
        require_unmirrored(folder)
    return study


def mention_unfinished_erasures(folder: Path) -> None:
    """For a command that uses only the study's design."""
    from experiment.store import Database
    from experiment.study.erasure import unfinished_erasures
    from experiment.study.folder import DATABASE_FILE

    if (folder / DATABASE_FILE).is_file() and unfinished_erasures(Database(folder / DATABASE_FILE)):
        say(f"AN ERASURE IS UNFINISHED. To finish it: sparlab status {as_argument(folder)}")


def _announce(study: "Study", *, finishes_erasures: bool) -> "Study":
    from experiment.study.erasure import wipe_station

    if study.simulated:
        say("SIMULATED DATA: this folder is a pilot.")
    if finishes_erasures:
        wiping = wipe_station(study)
        if wiping.erased:
            say(f"Erasures that were unfinished, and have now been carried out on this station: {wiping.erased}.")
        tell_what_remains(wiping)
    return study


def unfinished_in_words(wiping: "Wiping") -> str:
    heading = "AN ERASURE IS UNFINISHED, and some of that data is still on this station:"
    return (
        "\n  ".join([heading, *dict.fromkeys(wiping.obstacles)]) + "\nEvery command on this study tries to finish it."
    )


def tell_what_remains(wiping: "Wiping") -> None:
    if wiping.obstacles:
        say(unfinished_in_words(wiping))
    if wiping.report_is_gone:
        say(
            "The report has been removed, and no new one could be written. 'sparlab report' writes it, or says why not."
        )
    if wiping.copies:
        say(
            "\n  ".join(
                ["These exports or files still hold erased data. Delete them and their copies:", *wiping.copies]
            )
        )
