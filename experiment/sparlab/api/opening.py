"""Opening a study for one use, with all that must be said or done first."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from sparlab import api
from sparlab.api.listening import Notify, Progress
from sparlab.errors import InputError
from sparlab.protocol.loading import Check
from sparlab.store import Database
from sparlab.study.amendments import note_definitions, open_as_agreed
from sparlab.study.design import Design
from sparlab.study.erasure import Wiping, unfinished_erasures, wipe_station
from sparlab.study.folder import DATABASE_FILE, OpenStudy, open_study
from sparlab.study.lateness import slowness_in_words
from sparlab.study.mirrors import mirror_in_words, require_unmirrored
from sparlab_analysis.advice import action, call


@dataclass
class Station:
    """A study folder on this PC, and whoever listens."""

    folder: Path
    notify: Notify
    progress: Progress
    _has_told_of_pilot: bool = False

    def as_agreed(self, *, finishes_erasures: bool = True) -> OpenStudy:
        """Under its agreed design, whatever has been edited since."""
        study = self._announce(open_as_agreed(self.folder), finishes_erasures=finishes_erasures)
        if not study.simulated and (cause := mirror_in_words(self.folder)):
            self.notify(f"{cause} Move the study folder out of it. Until then, no session can be run or synced here.")
        return study

    def as_edited(self, more_checks: Iterable[Check] = (), *, may_run: bool = True) -> OpenStudy:
        """Under its present files, as this sparlab reads them: for whatever leads to new data."""
        study = self._announce(open_study(self.folder, more_checks, may_run=may_run), finishes_erasures=True)
        if not study.simulated:
            require_unmirrored(self.folder)
        if may_run:
            note_definitions(study)
        return study

    def design(self, more_checks: Iterable[Check] = ()) -> Design:
        """For a use that leaves the data alone."""
        if (path := self.folder / DATABASE_FILE).is_file() and unfinished_erasures(Database(path)):
            self.notify(f"AN ERASURE IS UNFINISHED. To finish it: {call('status', self.folder)}")
        return Design.from_folder(self.folder, more_checks, may_run=True)

    def wipe(self, study: OpenStudy) -> Wiping:
        """Finish the erasures made so far, and write the report again without them."""
        if (wiping := wipe_station(study)).report_is_gone:
            with suppress(InputError, OSError):
                api.reports.report_study(study)
                wiping.report_is_gone = False
        return wiping

    def tell_of_slowness(self, study: OpenStudy) -> None:
        if slowness := slowness_in_words(study):
            self.notify(slowness)

    def tell_what_remains(self, wiping: Wiping) -> None:
        for remark in what_remains(wiping):
            self.notify(remark)

    def _announce(self, study: OpenStudy, *, finishes_erasures: bool) -> OpenStudy:
        if study.simulated and not self._has_told_of_pilot:
            self._has_told_of_pilot = True
            self.notify("SIMULATED DATA: this folder is a pilot.")
        if finishes_erasures:
            if erased := (wiping := self.wipe(study)).erased:
                self.notify(f"Erasures that were unfinished, and have now been carried out on this station: {erased}.")
            self.tell_what_remains(wiping)
        return study


def what_remains(wiping: Wiping) -> Iterator[str]:
    if wiping.obstacles:
        heading = "AN ERASURE IS UNFINISHED, and some of that data is still on this station:"
        listed = "\n  ".join([heading, *dict.fromkeys(wiping.obstacles)])
        yield f"{listed}\nEvery command on this study tries to finish it."
    if wiping.report_is_gone:
        yield (
            f"The report has been removed, and no new one could be written. {action('report')} writes it, "
            f"or says why not."
        )
    if wiping.copies:
        heading = "These exports or files still hold erased data. Delete them and their copies:"
        yield "\n  ".join([heading, *wiping.copies])


def of_other_hubs(hubs: list[str]) -> Iterator[str]:
    if hubs:
        yield "\n  ".join(["These hubs may still hold erased data. Sync with each, or delete it:", *hubs])
