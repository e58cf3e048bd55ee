"""Getting what has been written onto the disk itself, where a power cut cannot undo it."""

import os
import sys
from contextlib import suppress
from pathlib import Path


def put_in_place(unfinished: Path, path: Path) -> None:
    """Whenever the power fails, `path` is as it was, or has all of `unfinished`."""
    # Windows flushes only a file that is open for writing.
    with unfinished.open("r+b") as file:
        _flush(file.fileno())
    unfinished.replace(path)
    _flush_folder(path.parent)


def _flush_folder(folder: Path) -> None:
    """Its list of names, where that can be done: Windows and some network shares refuse."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            _flush(descriptor)
        finally:
            os.close(descriptor)


def _flush(descriptor: int) -> None:
    os.fsync(descriptor)
    if sys.platform == "darwin":
        import fcntl

        # There, fsync leaves the data in the drive's cache. Not every file system can do more.
        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
