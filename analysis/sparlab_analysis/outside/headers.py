"""Taking a wide table's headers apart into measure and condition."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from sparlab_analysis.outside.layout import MAX_CONDITIONS, MAX_NAME_CHARACTERS
from sparlab_analysis.outside.sheet import Sheet, key_of

ONLY_MEASURE = "score"
JOINERS = "_.,:;-–—/|・"
MAX_WORDS_IN_A_NAME = 4
MAX_SETS_TRIED = 30

Grid = dict[str, dict[str, list[int]]]  # the columns, by the keys of measure and condition


class Split(NamedTuple):
    before: str
    condition: str
    after: str

    @property
    def measure(self) -> str:
        before, after = self.before, self.after
        while before and (before[-1] in JOINERS or unicodedata.category(before[-1]) == "Ps"):
            before = before[:-1]
        while after and (after[0] in JOINERS or unicodedata.category(after[0]) == "Pe"):
            after = after[1:]
        name = "_".join(filter(None, (before, after)))
        return name[1:-1] if re.fullmatch(r"\[[^]]+]|\([^)]+\)", name) else name

    @property
    def is_at_word_ends(self) -> bool:
        return not any(map(_is_in_a_word, self.before[-1:] + self.after[:1]))


def _is_in_a_word(character: str) -> bool:
    return unicodedata.category(character)[0] in "LMN"


@lru_cache(maxsize=10_000)
def loosely(key: str) -> str:
    """With one underscore for any punctuation, so that `fun.1` can be asked for as `fun_1`."""
    return re.sub("_+", "_", "".join(one if _is_in_a_word(one) else "_" for one in key)).strip("_")


def grid_of(sheet: Sheet, columns: Iterable[int], conditions: Iterable[str], measures: Iterable[str] = ()) -> Grid:
    """A condition can be anywhere in a header. If `measures` are given, only they are looked for."""
    conditions, wanted = list(conditions), list(measures)
    by_loose_key = {loosely(name): name for name in wanted}
    exact: Grid = defaultdict(dict)
    inexact: Grid = defaultdict(dict)
    for column in columns:
        splits = sorted(_splits(sheet.keys[column], conditions), key=_precedence)
        # Where a longer condition fits, a shorter one that is part of it is not meant.
        splits = [one for one in splits if one.condition == splits[0].condition or not _is_part(one, splits[0])]
        for split in splits:
            name = split.measure or ONLY_MEASURE
            if split.is_at_word_ends and (not wanted or name in wanted):
                exact[name].setdefault(split.condition, []).append(column)
                break
            implied = wanted[0] if len(wanted) == 1 and not split.measure else ""
            if stated := by_loose_key.get(loosely(name)) or implied:
                inexact[stated].setdefault(split.condition, []).append(column)
                break
    return {name: inexact.get(name, {}) | exact.get(name, {}) for name in [*exact, *inexact]}


def _splits(key: str, conditions: list[str]) -> Iterator[Split]:
    for condition in conditions:
        start = -1
        while condition and (start := key.find(condition, start + 1, 2 * MAX_NAME_CHARACTERS)) >= 0:
            split = Split(key[:start], condition, key[start + len(condition) :])
            # 1 is no part of 11.
            if not re.search(r"\d \d", f"{split.before[-1:]} {condition[0]}|{condition[-1]} {split.after[:1]}"):
                yield split


def _is_part(split: Split, of: Split) -> bool:
    return len(split.before) >= len(of.before) and len(split.after) >= len(of.after)


def _precedence(split: Split) -> tuple[bool, bool, int]:
    """`<measure>_<condition>` is the usual form."""
    return not split.is_at_word_ends, bool(split.after), -len(split.condition)


def spelling_in(header: str, condition: str) -> str:
    """The condition as the header writes it."""
    header = header[: 2 * MAX_NAME_CHARACTERS]
    starts = range(len(header) - len(condition), -1, -1)
    parts = (header[start : start + len(condition)] for start in starts)
    return next((part for part in parts if key_of(part) == condition), condition)


def possible_conditions(keys: Iterable[str]) -> list[list[str]]:
    """Sets of words that take each other's place in headers that are otherwise alike; the most frequent first."""
    fillers: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    for key in keys:
        if len(key) > MAX_NAME_CHARACTERS:
            continue
        letters = "".join(one if _is_in_a_word(one) else " " for one in re.sub(r"(?<=\d)\.(?=\d)", "0", key))
        words = [word.span() for word in re.finditer(r"\S+", letters)]
        for index, (start, _) in enumerate(words):
            for _, end in words[index : index + MAX_WORDS_IN_A_NAME]:
                if (start, end) != (words[0][0], words[-1][1]):
                    fillers[key[:start], key[end:]][key[start:end]] = None
    sets = Counter(tuple(sorted(one)) for one in fillers.values() if 2 <= len(one) <= MAX_CONDITIONS)
    return [list(one) for one, _ in sets.most_common(MAX_SETS_TRIED)]
