"""What the spelling of IDs shows: one that is unlike the others, and two that may be one person's."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import takewhile

from sparlab_analysis.outside.sheet import folded

USUAL_SHARE = 0.6
MIN_CODE_CHARACTERS = 6
SHARE_WITH_ONE_PREFIX, MIN_WORD_CHARACTERS = 0.75, 3


def shape_of(name: str) -> str:
    """'P07' and 'Q123' are both 'a9'."""
    return re.sub(r"\d+", "9", re.sub(r"[^\W\d_]+", "a", folded(name)))


def numbered(names: list[str]) -> set[str]:
    """The IDs that are numbered in the way that most are."""
    shapes = {name: shape_of(name) for name in names}
    usual, count = Counter(shapes.values()).most_common(1)[0]
    return {name for name in names if shapes[name] == usual} if "9" in usual and count > 1 else set()


def unlike_the_others(names: list[str]) -> list[str]:
    odd = set(_words_among_codes(names))
    stems = {name: re.sub(r"\d+", "", folded(name)) for name in names if name not in odd}
    if not stems:
        return []
    usual, count = Counter(stems.values()).most_common(1)[0]
    # A block of summaries also has rows like "25%" and "Q1".
    last = list(takewhile(lambda name: stems.get(name) != usual, reversed(names)))
    if count > len(stems) / 2 and odd.intersection(last):
        odd.update(last)
    if count > max(SHARE_WITH_ONE_PREFIX * len(stems), 3):  # "test1" among P01, P02 and so on
        odd.update(name for name, stem in stems.items() if len(stem) >= max(len(usual) + 2, MIN_WORD_CHARACTERS))
    return [name for name in names if name in odd]


def _words_among_codes(names: list[str]) -> list[str]:
    with_digits = [name for name in names if "9" in shape_of(name)]
    if len(with_digits) < 2 or 3 * len(with_digits) < len(names):
        return []
    words = [name for name in names if "9" not in shape_of(name)]
    length, count = Counter(map(len, with_digits)).most_common(1)[0]
    if count == len(with_digits) and length >= MIN_CODE_CHARACTERS:
        return [name for name in words if len(name) != length]
    # A short random code may lack a digit by chance, but such codes share no shape.
    return words if len(numbered(with_digits)) > USUAL_SHARE * len(with_digits) else []


def look_alikes(names: Iterable[str]) -> list[list[str]]:
    """Sets of IDs that differ only in leading zeros, punctuation, accents or a dropped prefix: P-01, P1 and 1."""
    by_parts = defaultdict(list)
    for name in names:
        text = re.sub(r"(?<=\d)\.0+$", "", unicodedata.normalize("NFKD", folded(name)))
        numbers = tuple(run.lstrip("0") for run in re.findall(r"\d+", text))
        by_parts[numbers, "".join(filter(str.isalpha, text))].append(name)
    prefixes: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for numbers, letters in by_parts:
        if letters:
            prefixes[numbers].append(letters)
    for numbers, found in prefixes.items():
        if numbers and len(found) == 1:
            by_parts[numbers, found[0]] += by_parts.pop((numbers, ""), [])
    return [group for group in by_parts.values() if len(group) > 1]


def usual_spellings(groups: list[list[str]], names: Iterable[str]) -> dict[str, str]:
    """For each ID in a group, the group's that is most like all the IDs; and of 1 and 01, the latter."""
    shapes = Counter(map(shape_of, names))
    best = (max(group, key=lambda name: (shapes[shape_of(name)], sum(map(str.isdigit, name)))) for group in groups)
    return {name: usual for group, usual in zip(groups, best, strict=True) for name in group}


def split_ids(cells_of: Mapping[str, set[tuple[str, str]]]) -> list[list[str]]:
    """Look-alikes whose scores complete each other. `cells_of` has the measures and conditions that each ID has."""
    return [
        group
        for group in look_alikes(name for name, cells in cells_of.items() if cells)
        if sum(len(cells_of[name]) for name in group) == len(set().union(*(cells_of[name] for name in group)))
    ]
