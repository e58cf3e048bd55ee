"""Lending a Dask cluster's workers to joblib. It needs the extra `dask`."""

import hashlib
import logging
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from distributed import Client, KilledWorker
from distributed.comm import get_address_host_port
from joblib.parallel import ParallelBackendBase

from sparlab.errors import InputError
from sparlab.pilot.workers import Workers

CONNECTING_SECONDS = 10
# For workers that are still starting, or that a batch queue is replacing.
NO_WORKERS_SECONDS = 60
# For a cluster that grows with the tasks that wait.
LEAST_TASKS_AT_ONCE = 4
SAME_SPARLAB = "Install this PC's sparlab, with its extra 'dask', for the scheduler and every worker, and restart them."


def _digest_of_sources() -> str:
    # An editable install keeps the folder of bundled protocols elsewhere.
    paths = (path for path in Path(__file__).parents[1].rglob("*.py") if path.parent.name != "protocols")
    return hashlib.sha256("".join(sorted(path.read_text(encoding="utf-8") for path in paths)).encode()).hexdigest()


# Taken on import: a worker goes on running the code that it loaded, whatever is installed later.
SOURCE_DIGEST = _digest_of_sources()


class _OnCluster(ParallelBackendBase):  # type: ignore[misc]
    """joblib's own backend for Dask waits for ever on a task that Dask has given up on."""

    supports_retrieve_callback = True

    def __init__(self, client: Any, address: str) -> None:
        super().__init__()
        self._client, self._address, self._cause = client, address, "scheduler has been lost"

    def effective_n_jobs(self, n_jobs: int) -> int:
        return n_jobs

    def submit(self, func: Callable[[], Any], callback: Callable[[Any], None]) -> Any:
        future = self._client.submit(_run_if_alike, func, SOURCE_DIGEST, pure=False)
        future.add_done_callback(callback)
        return future

    def retrieve_result_callback(self, future: Any) -> Any:
        try:
            return future.result()
        except (CancelledError, KilledWorker) as error:
            cause = "workers keep dying" if isinstance(error, KilledWorker) else self._cause
            raise InputError(f"The {cause} at {self._address}. See the cluster's logs, and try again.") from None

    def watch(self, done: threading.Event) -> None:
        had_none = False
        while not done.wait(NO_WORKERS_SECONDS / 2) and self._client.status == "running":
            if (has_none := not self._client.nthreads()) and had_none:
                self._cause = "cluster has no workers left"
                self._client.cancel(list(self._client.futures))
            had_none = has_none


@contextmanager
def cluster_at(address: str) -> Iterator[Workers]:
    # It logs a traceback for each failure that is reported here in words.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    try:
        get_address_host_port(address)  # a client that stumbles on it cannot be closed
        client = Client(address, timeout=CONNECTING_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {address!r} ({error}). Start one with 'dask scheduler', "
            f"and give the address that it prints, such as tcp://127.0.0.1:8786."
        ) from None
    with closing(client):
        _try_out(client, address)
        backend, done = _OnCluster(client, address), threading.Event()
        threading.Thread(target=backend.watch, args=[done], daemon=True).start()
        try:
            yield Workers(max(LEAST_TASKS_AT_ONCE, sum(client.nthreads().values())), backend)
        finally:
            done.set()


def _try_out(client: Any, address: str) -> None:
    try:
        client.submit(int).result(NO_WORKERS_SECONDS)  # a cluster that starts workers on demand needs a task
    except TimeoutError:
        raise InputError(f"The cluster at {address} has no workers. Start some with 'dask worker {address}'.") from None
    # Not as a task, which would crash a worker that lacks sparlab.
    for worker, digest in client.run(_own_digest, on_error="return").items():
        if digest != SOURCE_DIGEST:
            raise InputError(f"The worker {worker} has no sparlab, or another version. {SAME_SPARLAB}")
    try:
        client.submit(_own_digest, pure=False).result()
    except RuntimeError:  # from a scheduler that cannot unpickle a task
        raise InputError(f"The scheduler at {address} has no sparlab. {SAME_SPARLAB}") from None


def _own_digest() -> str:
    return SOURCE_DIGEST


def _run_if_alike(task: Callable[[], Any], digest: str) -> Any:
    """Workers can join at any time. Other code would give other games for the same seed, and nobody would notice."""
    if digest != SOURCE_DIGEST:
        raise InputError(f"A worker of the cluster has another version of sparlab. {SAME_SPARLAB}")
    return task()
