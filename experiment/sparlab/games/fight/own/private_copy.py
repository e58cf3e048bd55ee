"""The folder that a study's own opponent runs in. Each game finds it as the design has it, whatever came before."""

import os
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from sparlab.gamekit import data_files, sources
from sparlab.gamekit.own_code import OwnCode

# Given to each file that is put there, so that any write shows, however coarse the disk's clock.
UNTOUCHED_SECONDS = 1_000_000_000


class PrivateCopy:
    """Files that are not recorded have a stand-in, so that using one is noticed and not silently done without."""

    def __init__(self, original: Path, code: OwnCode) -> None:
        self._original, self._code = original, code
        self._temporary = TemporaryDirectory(prefix="sparlab-opponent-", ignore_cleanup_errors=True)
        self.folder = Path(self._temporary.name).resolve()
        recorded = {*code.sources, *code.data_files}
        self._folders, files = data_files.contents_of(original)
        self.unrecorded = [file for file in files if file not in recorded]
        self._files = recorded.union(self.unrecorded)

    def reset(self) -> None:
        for path in self._written():
            path.unlink()
        needed = {self.folder / name for name in self._folders} | {(self.folder / one).parent for one in self._files}
        for folder in sorted((path for path in self.folder.rglob("*") if path.is_dir()), reverse=True):
            if folder not in needed and not any(folder.iterdir()):
                folder.rmdir()
        for folder in needed:
            folder.mkdir(parents=True, exist_ok=True)
        for file in self._files:
            if not (self.folder / file).exists():
                self._put(file)

    def catch_up(self) -> list[str]:
        """Replace the stand-ins of the files that have been recorded since, and return those."""
        new = [file for file in self.unrecorded if file in self._code.sources or file in self._code.data_files]
        for file in new:
            self.unrecorded.remove(file)
            self._put(file)
        return new

    def keep_written(self, target: Path) -> None:
        for path in self._written():
            (kept := target / path.relative_to(self.folder)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, kept)

    @property
    def has_changed(self) -> bool:
        return bool(self._written())

    def remove(self) -> None:
        self._temporary.cleanup()

    def _written(self) -> list[Path]:
        files = (path for path in self.folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
        return [
            path
            for path in files
            if path.stat().st_mtime != UNTOUCHED_SECONDS or path.relative_to(self.folder).as_posix() not in self._files
        ]

    def _put(self, file: str) -> None:
        path, code = self.folder / file, self._code
        if file in code.sources:
            sources.save({file: code.sources[file]}, self.folder)
        elif file in code.data_files:
            path.write_bytes(data_files.read_recorded(self._original, file, code.data_files[file]))
        else:
            path.write_bytes(b"This file is not recorded.")
        os.utime(path, (UNTOUCHED_SECONDS, UNTOUCHED_SECONDS))
