"""Finding logs in folders, and handing each to the reader for its kind."""

import gzip
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from sparlab.errors import InputError
from sparlab.games.fight.fightingice.logs.frame_logs import read_frame_log
from sparlab.games.fight.fightingice.logs.points import read_points
from sparlab.games.fight.fightingice.logs.replays import read_replay
from sparlab.games.fight.fightingice.logs.rounds import ROUND_FRAMES, Foreign, Log, LoggedRound, Unreadable

if TYPE_CHECKING:
    import pandas as pd

REPLAY, FRAME_LOG, POINTS = ".dat", ".json", ".csv"
# Once unpacked. Each holds over a hundred rounds.
MAX_BYTES = {REPLAY: 100_000_000, FRAME_LOG: 400_000_000, POINTS: 1_000_000}
MODES = ("HPMode_", "TimeMode_")
COLUMNS = (
    *("file", "round", "frames", "p1_hp", "p2_hp", "ahdtg"),
    *("finished", "mode", "p1_frames_with_keys", "p2_frames_with_keys", "folder"),
)


@dataclass
class Findings:
    logs: list[Log] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    passed_over: list[Path] = field(default_factory=list)  # files in a folder that are no logs

    @property
    def rounds(self) -> "pd.DataFrame":
        import pandas as pd  # slow to import

        rows = [
            [
                *(log.path.name, number, one.frames, *one.hp, one.ahdtg, one.finished),
                *("time" if log.in_time_mode else "hp", *(one.frames_with_keys or (None, None)), str(log.path.parent)),
            ]
            for log in self.logs
            for number, one in enumerate(log.rounds, 1)
        ]
        return pd.DataFrame(rows, columns=COLUMNS).astype({"ahdtg": float} | dict.fromkeys(COLUMNS[-3:-1], "Int64"))


def game_and_kind(name: str) -> tuple[str, str]:
    """The name that a game's files share, and the extension of a log if there is one. The name has dots of its own."""
    unpacked = name[:-3] if name.lower().endswith(".gz") else name
    kind = next((one for one in MAX_BYTES if unpacked.lower().endswith(one)), "")
    return unpacked[: len(unpacked) - len(kind)], kind


def read_log(path: Path, round_frames: int = ROUND_FRAMES) -> Log:
    """Raises Unreadable."""
    if not (kind := game_and_kind(path.name)[1]):
        raise Foreign("is not named like a log. Give a .dat, .json, .json.gz or .csv file, or a folder of them.")
    data = _read_bytes(path, kind)
    if kind == REPLAY:
        return read_replay(path, data, round_frames, _points_of(path))
    return read_frame_log(path, data, round_frames) if kind == FRAME_LOG else read_points(path, data)


def read_logs(places: Iterable[Path], round_frames: int = ROUND_FRAMES) -> Findings:
    """A file that cannot be read does not keep the others from being read."""
    found = Findings()
    for path, is_named in {path.resolve(): (path, is_named) for path, is_named in _files(places)}.values():
        # Other programs give the game's name to their own CSV files.
        is_meant = is_named or (path.name.startswith(MODES) and game_and_kind(path.name)[1] != POINTS)
        try:
            found.logs.append(read_log(path, round_frames))
        except Unreadable as error:
            if isinstance(error, Foreign) and not is_meant:
                found.passed_over.append(path)
            else:
                found.errors.append(f"{path} {error}")
    return found


def _files(places: Iterable[Path]) -> Iterator[tuple[Path, bool]]:
    """Each with whether it was named itself."""
    for place in places:
        if place.is_dir():
            files = (path for path in sorted(place.rglob("*")) if path.is_file() and not path.name.startswith("."))
            yield from ((path, False) for path in files if game_and_kind(path.name)[1])
        elif place.is_file():
            yield place, True
        else:
            raise InputError(
                f"There is no file or folder {place}. Check the path, and put quotes around it if it has spaces."
            )


def _read_bytes(path: Path, kind: str) -> bytes:
    limit = MAX_BYTES[kind]
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            data = file.read(limit + 1) if path.stat().st_size <= limit else None
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise Unreadable(f"cannot be unpacked ({error}). Copy or pack it again.") from None
    except OSError as error:
        raise Unreadable(f"cannot be opened ({error.strerror}). Check that you may read it.") from None
    if data is None or len(data) > limit:
        raise Foreign(f"holds over {limit // 10**6} MB, the limit for such a log. Check that it is one game's.")
    return data


def _points_of(replay: Path) -> list[LoggedRound]:
    """From beside the replay, or from where FightingICE writes them."""
    folder = replay.absolute().parent
    usual = [up.with_name("point") / folder.relative_to(up) for up in (folder, folder.parent) if up.name == "replay"]
    for place in (folder, *usual):
        with suppress(Unreadable):
            return read_log(place / (game_and_kind(replay.name)[0] + POINTS)).rounds
    return []
