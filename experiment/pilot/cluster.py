"""Running tasks on a Dask cluster. It needs the extra `dask`.

joblib's Dask backend is not used: it waits for ever on a task that Dask itself has given up on.
"""

import hashlib
import logging
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any, Self, cast

from distributed import Client, KilledWorker
from distributed.comm import get_address_host_port

import experiment
from experiment.errors import InputError
from experiment.pilot.workers import Result

CONNECTING_SECONDS = 10
# For workers that are still starting, or that a batch queue is replacing.
NO_WORKERS_SECONDS = 60
TASKS_AHEAD_A_THREAD = 4
SAME_SPARLAB = "Install this PC's sparlab, with its extra 'dask', for the scheduler and every worker, and restart them."


def _digest_of_sources() -> str:
    # An editable install keeps the folder of bundled protocols elsewhere.
    paths = (path for path in Path(experiment.__file__).parent.rglob("*.py") if path.parent.name != "protocols")
    sources = sorted(path.read_text(encoding="utf-8") for path in paths)
    return hashlib.sha256("".join(sources).encode("utf-8")).hexdigest()


# Taken on import: a worker goes on running the code that it loaded, whatever is installed later.
SOURCE_DIGEST = _digest_of_sources()


class Cluster:
    def __init__(self, address: str) -> None:
        self._address = address

    def __enter__(self) -> Self:
        # It logs a traceback for each failure that is reported here in words.
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
        try:
            get_address_host_port(self._address)  # a client that stumbles on it cannot be closed
            self._client = Client(self._address, timeout=CONNECTING_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(
                f"No Dask scheduler answers at {self._address!r} ({error}). Start one with 'dask scheduler', "
                f"and give the address that it prints, such as tcp://127.0.0.1:8786."
            ) from None
        try:
            self._try_out()
        except BaseException:
            self._client.close()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()

    def run(self, tasks: Sequence[Callable[[], Result]]) -> Iterator[Result]:
        waiting, sent = iter(tasks), deque[Any]()
        try:
            while True:
                room = TASKS_AHEAD_A_THREAD * max(1, self._thread_count()) - len(sent)
                for task in islice(waiting, max(0, room)):
                    sent.append(self._client.submit(_run_if_alike, task, SOURCE_DIGEST, pure=False))
                if not sent:
                    return
                yield cast(Result, self._result_of(sent.popleft()))
        except (CancelledError, KilledWorker, OSError) as error:
            cause = "workers keep dying" if isinstance(error, KilledWorker) else "scheduler has been lost"
            raise InputError(
                f"The {cause} at {self._address}. See the cluster's logs, and run the command again."
            ) from None

    def _try_out(self) -> None:
        self._result_of(self._client.submit(int))  # a cluster that starts workers on demand needs a task
        # Not as a task, which would crash a worker that lacks sparlab.
        for worker, digest in self._client.run(_own_digest, on_error="return").items():
            if digest != SOURCE_DIGEST:
                raise InputError(f"The worker {worker} has no sparlab, or another version. {SAME_SPARLAB}")
        try:
            list(self.run([_own_digest]))
        except RuntimeError:  # from a scheduler that cannot unpickle a task
            raise InputError(f"The scheduler at {self._address} has no sparlab. {SAME_SPARLAB}") from None

    def _thread_count(self) -> int:
        return sum(self._client.nthreads().values())

    def _result_of(self, future: Any) -> object:
        while True:
            with suppress(TimeoutError):
                return future.result(timeout=NO_WORKERS_SECONDS)
            if not self._thread_count():
                raise InputError(
                    f"The cluster at {self._address} has no workers. Start some with 'dask worker {self._address}'."
                )


def _own_digest() -> str:
    return SOURCE_DIGEST


def _run_if_alike(task: Callable[[], Result], digest: str) -> Result:
    """Workers can join at any time. Other code would give other games for the same seed, and nobody would notice."""
    if digest != SOURCE_DIGEST:
        raise InputError(f"A worker of the cluster has another version of sparlab. {SAME_SPARLAB}")
    return task()
