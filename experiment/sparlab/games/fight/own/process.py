"""The process in which a researcher's code is loaded."""

import os
import shutil
import sys
from pathlib import Path
from typing import Any

from sparlab.errors import InputError, OpponentFailure
from sparlab.gamekit.own_code import OwnCode
from sparlab.gamekit.processes import Child, Ended
from sparlab.games.fight.own import launcher
from sparlab.games.fight.own.private_copy import PrivateCopy

# Before a round, an opponent may load, compile or learn.
PREPARING_SECONDS = 120


def pyftg_python() -> str:
    if not (named := os.environ.get(launcher.PYTHON_VARIABLE)):
        return sys.executable
    if not (found := shutil.which(named)):
        raise InputError(
            f"{launcher.PYTHON_VARIABLE} is {named}, which is no program. Set it to the path of a Python, or unset it."
        )
    # Not resolved: that would lead out of a virtual environment.
    return str(Path(found).absolute())


class OpponentProcess(Child):
    def __init__(self, python: str, code: OwnCode, job: str) -> None:
        if code.folder is None:
            raise ValueError("Code from a database is never run.")
        self.code = code
        # A cluster's worker may lack the folder.
        self.copy = PrivateCopy(code.folder, code) if code.is_recorded or not code.folder.is_dir() else None
        self.reset_files()
        folder = self.copy.folder if self.copy else code.folder
        # The seed keeps the order of sets the same in every run.
        super().__init__([python, Path(launcher.__file__)], (folder / code.file).parent, {"PYTHONHASHSEED": "0"})
        barred = (str(code.folder), self.copy.unrecorded) if self.copy else None
        self.send((os.getpid(), job, str(folder), list(code.sources), code.file, barred))

    def reset_files(self) -> None:
        if self.copy:
            self.copy.reset()

    def close(self) -> None:
        super().close()
        if self.copy:
            self.copy.remove()

    def reply(self, who: str, seconds: float) -> list[Any]:
        try:
            outcome, *reply = self.receive(seconds)
        except Ended:
            if self.was_too_slow:
                raise stalled(who, seconds) from None
            raise failure(
                who,
                f"has ended its process, with the exit code {self.exit_code}. Look for a crash in a library "
                f"that it calls, or a want of memory.",
            ) from None
        if outcome == launcher.FAILED:
            raise failure(who, reply[0])
        return list(reply)


def stalled(who: str, seconds: float) -> OpponentFailure:
    cure = "Look for an endless loop, and do slow work before the round starts."
    return failure(who, f"has stalled: it gave no answer for {seconds:g} s. {cure}")


def failure(who: str, what: str) -> OpponentFailure:
    # It is stored, and a database refuses some characters.
    legible = "".join(one if one.isprintable() or one.isspace() else ascii(one)[1:-1] for one in what)
    return OpponentFailure(f"{who} {legible}")
