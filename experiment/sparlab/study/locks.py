"""Keeping a station's processes out of each other's way. A lock ends with its process, however that ends."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from sparlab.errors import Busy
from sparlab.study.folder import OpenStudy
from sparlab.study.roll import Enrolled

# Long enough to outlast a process that only looks at the lock.
PATIENCE_SECONDS = 1.0
_STATION = "station"
_STATION_BUSY = "This station is being synced. Wait until that has ended."


def _path(study: OpenStudy, name: str) -> Path:
    return study.database.path.with_name("locks") / f"{name}.lock"


@contextmanager
def hold(study: OpenStudy, name: str, refusal: str, seconds: float = PATIENCE_SECONDS) -> Iterator[None]:
    lock = FileLock(_path(study, name))
    try:
        lock.acquire(timeout=seconds)
    except Timeout:
        raise Busy(refusal) from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def claim(study: OpenStudy, person: Enrolled, seconds: float = PATIENCE_SECONDS) -> Iterator[None]:
    """Keep other processes from running this participant, and from changing their data."""
    refusal = f"{person.participant} is in a session right now. Finish or close that one first."
    with ExitStack() as claimed:
        with hold(study, _STATION, _STATION_BUSY, seconds):
            claimed.enter_context(hold(study, f"of-{person.enrolment}", refusal, seconds))
        yield


@contextmanager
def claim_everyone(study: OpenStudy) -> Iterator[None]:
    with hold(study, _STATION, _STATION_BUSY):
        if claimed_enrolments(study):
            raise Busy("A session is running on this station. Try again when it has ended.")
        yield


def claimed_enrolments(study: OpenStudy) -> set[str]:
    claimed = set()
    for path in _path(study, _STATION).parent.glob("of-*.lock"):
        try:
            with FileLock(path, timeout=0):
                pass
        except Timeout:
            claimed.add(path.stem.removeprefix("of-"))
        except PermissionError:  # a read-only copy, in which nobody can be playing
            break
    return claimed
