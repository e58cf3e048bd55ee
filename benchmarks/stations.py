"""What a full study costs to sync, back up and erase from, and for how long its readers keep a session from saving.

python benchmarks/stations.py PILOT [HUB]

PILOT is the folder of `sparlab demo`, and is not changed. HUB is the address of an empty PostgreSQL database;
without it, the hub is a file.
"""

import io
import shutil
import sys
import tempfile
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from time import perf_counter

from sqlalchemy import Engine, event

from sparlab.cli import main
from sparlab.store.backups import back_up
from sparlab.study.design import PROTOCOL_FILE
from sparlab.study.folder import new_database, open_study
from sparlab.study.roll import roll_of


@contextmanager
def timed(what):
    began = perf_counter()
    yield
    print(f"{what}: {perf_counter() - began:.1f} s")


def sparlab(*arguments):
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()) as errors:
        try:
            main([str(argument) for argument in arguments])
        except SystemExit as ended:
            if ended.code:
                sys.exit(errors.getvalue())


def longest_transaction(*arguments):
    begins, ends = [], []
    listeners = {"begin": lambda _: begins.append(perf_counter()), "commit": lambda _: ends.append(perf_counter())}
    for name, listener in listeners.items():
        event.listen(Engine, name, listener)
    sparlab(*arguments)
    for name, listener in listeners.items():
        event.remove(Engine, name, listener)
    return max(end - begin for begin, end in zip(begins, ends, strict=True))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        full, empty = shutil.copytree(sys.argv[1], Path(name, "full")), Path(name, "empty")
        study, hub = open_study(full), sys.argv[2] if sys.argv[2:] else Path(name, "hub.sqlite")
        new_database(empty, study.database.identity)
        shutil.copy(full / PROTOCOL_FILE, empty)
        for command in (["status"], ["report"], ["export", "--out", Path(name, "tables")]):
            seconds = longest_transaction(command[0], full, *command[1:])
            print(f"The longest transaction of {command[0]}: {1000 * seconds:.0f} ms")
        for what, station in (("Sending all", full), ("Receiving all", empty), ("A sync with nothing new", empty)):
            with timed(what):
                sparlab("sync", station, hub)
        with timed("A backup"):
            back_up(study.database)
        with timed("Erasing one participant, with a new report and backup"):
            sparlab("withdraw", full, roll_of(study)[0].participant, "--erase", "--yes")
