"""The binary replay, `.dat`. It has no frame numbers and no marks between rounds."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from sparlab.games.fight.engine.names import Action
from sparlab.games.fight.fightingice.logs.rounds import (
    MAX_HP,
    Foreign,
    Log,
    LoggedRound,
    Unreadable,
    damaged,
    first_knock_out,
    summed_up,
)
from sparlab_analysis.advice import option

HP_MODE_HEADER_BYTES, TIME_MODE_HEADER_BYTES = 24, 8
HP_MODE_MARK = UNLISTED_CHARACTER = -1
MAX_CHARACTER = 99
MAX_PIXELS = 10_000
# The byte after `front` is the action's timer.
FIGHTER = np.dtype(
    {
        "names": ["front", "action", "hp", "energy", "x", "y", "keys"],
        "formats": ["u1", "u1", ">i4", ">i4", ">i4", ">i4", "u1"],
        "offsets": [0, 2, 3, 7, 11, 15, 19],
    }
)
FRAME_BYTES = 2 * FIGHTER.itemsize
LIMITS = {
    "front": (0, 1),
    "action": (0, max(Action)),
    "hp": (-MAX_HP, MAX_HP),
    "energy": (-MAX_HP, MAX_HP),
    "x": (-MAX_PIXELS, MAX_PIXELS),
    "y": (-MAX_PIXELS, MAX_PIXELS),
    "keys": (0, 127),
}
# A power cut can leave zeros at the end of a file. So many reach back over energy, x, y and keys.
FEWEST_LOST_BYTES = 13


def read_replay(path: Path, data: bytes, round_frames: int, points: Sequence[LoggedRound] = ()) -> Log:
    """`points` are the rounds of the game's point file, if there is one."""
    if data.endswith(bytes(FEWEST_LOST_BYTES)):
        data = data[: len(data.rstrip(b"\0")) + 1]  # a frame's last byte, the keys, is often 0 itself
    full_hp = _starting_hp(data)
    in_time_mode = full_hp is None
    body = memoryview(data)[TIME_MODE_HEADER_BYTES if in_time_mode else HP_MODE_HEADER_BYTES :]
    records = np.frombuffer(body[: len(body) - len(body) % FRAME_BYTES], FIGHTER).reshape(-1, 2)
    if not len(records):
        return Log(path, in_time_mode)
    _check_values(records)
    if (first_hp := records["hp"][0].tolist()) != (full_hp or [0, 0]):
        raise damaged("its first frame", f"HP is {first_hp}, and its header implies {full_hp or [0, 0]}")
    return Log(path, in_time_mode, list(_rounds(records, in_time_mode, round_frames, points)))


def _starting_hp(data: bytes) -> list[int] | None:
    """None in time mode, where the header is only the two characters' numbers."""
    header = data[:HP_MODE_HEADER_BYTES]
    numbers = np.frombuffer(header[: len(header) // 4 * 4], ">i4").tolist()
    marks, full_hp, characters = numbers[0::3], numbers[1::3], numbers[2::3]
    if set(marks) == {HP_MODE_MARK} and min(full_hp, default=1) > 0 and _are_characters(characters):
        return list(full_hp)
    if _are_characters(numbers[:2]):
        return None
    raise Foreign("does not begin like a FightingICE replay. Check that it is one, from log/replay.")


def _are_characters(numbers: list[int]) -> bool:
    return all(UNLISTED_CHARACTER <= number <= MAX_CHARACTER for number in numbers)


def _check_values(records: np.ndarray) -> None:
    for name, (lowest, highest) in LIMITS.items():
        if len(wrong := np.argwhere((records[name] < lowest) | (records[name] > highest))):
            at, side = wrong[0]
            raise damaged(f"record {at + 1}", f"P{side + 1}'s {name} is {records[name][at, side]}")
    if len(blank := np.argwhere(np.all([records[name] == 0 for name in LIMITS], axis=0))):
        raise damaged(f"record {blank[0, 0] + 1}", "it is all zeros")


def _rounds(
    records: np.ndarray, in_time_mode: bool, round_frames: int, points: Sequence[LoggedRound]
) -> Iterator[LoggedRound]:
    hp = records["hp"].astype(np.int64)
    at_full_hp = (hp == hp[0]).all(axis=1)
    in_place = ((records["x"] == records["x"][0]) & (records["y"] == records["y"][0])).all(axis=1)
    restarts = at_full_hp & in_place & ~np.roll(at_full_hp, 1)
    start, number = 0, 1
    while start < len(records):
        known = points[number - 1] if number <= len(points) else None
        length = known.frames if known else round_frames
        knock_out = first_knock_out(hp[start : start + length], in_time_mode=in_time_mode)
        end = min(len(records), start + (length if knock_out is None else knock_out + 1))
        if len(early := np.flatnonzero(restarts[start + 1 : end])):
            raise Unreadable(f"starts over after {early[0] + 1} frames of round {number}. {_other_length()}")
        finished = knock_out is not None or end - start == length
        pressed = records["keys"][start:end] != 0
        played = summed_up(number, hp[start:end], pressed, in_time_mode=in_time_mode, finished=finished)
        if known and finished and (known.frames, known.hp) != (played.frames, played.hp):
            raise Unreadable(
                f"has {played.frames} frames and HP {list(played.hp)} in round {number}, and its point file has "
                f"{known.frames} and {list(known.hp)}. One is damaged or from another game: move that one away."
            )
        yield played

        # With --slow, more records follow the end of a round. A modified game may start the next with other HP.
        start = end
        while start < len(records) and not at_full_hp[start]:
            has_more_hp = (hp[start] > hp[end - 1]).any()
            if has_more_hp and in_place[start]:
                break
            if knock_out is None and not known:
                raise Unreadable(f"goes on after {length} frames of round {number}. {_other_length()}")
            if has_more_hp:
                raise damaged(f"record {start + 1}", f"round {number} has ended, and no other begins")
            start += 1
        number += 1


def _other_length() -> str:
    cure = f"keep its point file beside it; for -f, {option('round_frames')} will do too"
    return f"If it was played with -f or --slow, {cure}."
