"""The JSON frame log. After a crash it lacks its closing brackets, so it is read a frame at a time."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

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

OPENING = '{"max_hp"'
NOT_SPACE = re.compile(r"\S")
# What is left of a string, number or word when the file ends in it.
TORN = re.compile(r'("[^"]*|[-+.\w]{0,20})\s*\Z')
KEYS = ("key_a", "key_b", "key_c", "key_up", "key_down", "key_left", "key_right")


# Its number, the frames that remain, the HP of both sides, and whether each pressed a key.
_Frame = tuple[int, ...]


class _CutOff(Exception):
    pass


def read_frame_log(path: Path, data: bytes, round_frames: int) -> Log:
    # A power cut can leave zeros at the end of a file.
    text = data.rstrip(b"\0").decode("utf-8-sig", errors="replace")
    rounds = [np.array(frames, np.int64) for frames in _Scanner(text).rounds() if frames]
    # Only the name states the mode, and files get renamed.
    in_time_mode = bool(rounds) and not rounds[0][0, 2:4].any()
    return Log(path, in_time_mode, [_round(*one, in_time_mode, round_frames) for one in enumerate(rounds, 1)])


def _round(number: int, frames: np.ndarray, in_time_mode: bool, round_frames: int) -> LoggedRound:
    numbers, remaining, hp, pressed = frames[:, 0], frames[:, 1], frames[:, 2:4], frames[:, 4:]
    knock_out = first_knock_out(hp, in_time_mode=in_time_mode)
    length = int(remaining[0]) if knock_out is None else min(int(remaining[0]), knock_out + 1)
    end = min(max(1, length), len(frames))
    if len(slips := np.flatnonzero((numbers[:end] != np.arange(end)) | (numbers + remaining != remaining[0])[:end])):
        raise damaged(f"round {number}, frame {slips[0]}", "the frames are not numbered in order")
    # With --slow, more frames follow the end of a round.
    if (hp[end:] > hp[end - 1]).any():
        raise damaged(f"round {number}, frame {end}", "the round has ended, and goes on with more HP")
    return summed_up(number, hp[:end], pressed[:end], in_time_mode=in_time_mode, finished=end in (length, round_frames))


class _Scanner:
    def __init__(self, text: str) -> None:
        self._text, self._at = text, 0
        self._decoder = json.JSONDecoder()

    def rounds(self) -> list[list[_Frame]]:
        rounds: list[list[_Frame]] = []
        has_rounds, is_known = False, OPENING.startswith(self._text[: len(OPENING)])
        try:
            for _ in self._items("{}"):
                key = self._value()
                self._take(":")
                if key != "rounds":
                    self._value()
                    continue
                has_rounds = True
                for _ in self._items("[]"):
                    rounds.append([])
                    for _ in self._items("[]"):
                        rounds[-1].append(self._frame())
                        is_known = True
        except _CutOff:
            if is_known:
                return rounds
        except Unreadable:
            if is_known:
                raise
        else:
            if has_rounds and self._text[self._at :].strip():
                raise self._damage("more follows the end of the log")
            if has_rounds:
                return rounds
        raise Foreign("is not a FightingICE frame log, which has 'rounds' of frames. Check that it is from log/replay.")

    def _items(self, brackets: str) -> Iterator[None]:
        """Stop before each item of an array or object."""
        opening, closing = brackets[0], brackets[1]
        self._take(opening)
        if self._next() == closing:
            self._take(closing)
            return
        yield
        while self._take("," + closing) == ",":
            yield

    def _next(self) -> str:
        if not (found := NOT_SPACE.search(self._text, self._at)):
            raise _CutOff
        self._at = found.start()
        return found[0]

    def _take(self, expected: str) -> str:
        if (found := self._next()) not in expected:
            raise self._damage(f"{found!r} stands where {' or '.join(map(repr, expected))} belongs")
        self._at += 1
        return found

    def _value(self) -> Any:
        self._next()
        try:
            value, self._at = self._decoder.raw_decode(self._text, self._at)
        except (ValueError, RecursionError) as error:
            if isinstance(error, json.JSONDecodeError) and TORN.match(self._text, error.pos):
                raise _CutOff from None
            raise self._damage("it is not sound JSON from there on") from None
        return value

    def _frame(self) -> _Frame:
        frame = self._value()
        try:
            players = frame["P1"], frame["P2"]
            numbers = frame["current_frame"], frame["remaining_frames"], players[0]["hp"], players[1]["hp"]
            if all(type(number) is int and abs(number) <= MAX_HP for number in numbers):
                return (*numbers, any(players[0][key] for key in KEYS), any(players[1][key] for key in KEYS))
        except (KeyError, TypeError):
            pass
        raise self._damage("the frame that ends there lacks its number, HP or keys")

    def _damage(self, problem: str) -> Unreadable:
        return damaged(f"character {self._at + 1:,}", problem)
