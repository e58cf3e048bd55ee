"""Reading numbers as people write them, and refusing to guess."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from functools import cache, lru_cache, partial

from sparlab_analysis.advice import option
from sparlab_analysis.errors import TableError
from sparlab_analysis.formatting import counted
from sparlab_analysis.outside.labels import MAX_LABELS, are_numbered, ask_for_their_order, label_values
from sparlab_analysis.outside.options import Options
from sparlab_analysis.outside.questions import Answer, Question, Unsettled
from sparlab_analysis.outside.sheet import UNSAVED_FORMULA, Cell, Row, Sheet, folded, key_of, quoted, some_of, text_of

# What programs write for an empty cell. Python's is also an everyday word, and so is empty only among numbers.
PYTHONS_MARK = "none"
EMPTY_MARKS = frozenset(
    {"", "na", "n/a", "n.a.", "nan", "<na>", "null", ".", "-", "--", "#n/a", "#null!", PYTHONS_MARK}
)
LARGEST = 1e15
MARKS = {"point": ".", "comma": ","}
# For each decimal mark, a number. Its thousands may be set off by the other mark or by spaces.
FORMS = {
    mark: re.compile(rf"[+-]?(?=\D?\d)(\d*|[1-9]\d{{0,2}}([{other} ']\d{{3}})+)([{mark}]\d*)?(e[+-]?\d+)?", re.ASCII)
    for mark, other in ((".", ","), (",", "."))
}


@lru_cache(maxsize=100_000)
def _plain(text: str) -> str:
    return re.sub("[−–—]", "-", folded(text))


@lru_cache(maxsize=100_000)
def _readings(text: str) -> dict[str, float]:
    """What it means under each decimal mark that fits it."""
    plain = _plain(text)
    return {
        mark: float(re.sub(rf"[^\de+\-{mark}]", "", plain).replace(",", "."))
        for mark, form in FORMS.items()
        if form.fullmatch(plain)
    }


def is_number(cell: Cell) -> bool:
    return isinstance(cell, float) or bool(_readings(cell))


def is_mark(cell: Cell) -> bool:
    return isinstance(cell, str) and _plain(cell) in EMPTY_MARKS


def is_missing(cell: Cell, options: Options) -> bool:
    return is_mark(cell) or any(_plain(text_of(cell)) == _plain(code) for code in options.missing)


def rough_values(sheet: Sheet, column: int, options: Options) -> list[float]:
    """Good enough to see a pattern in. What is no number is NaN."""
    texts = ("" if is_missing(row.cells[column], options) else text_of(row.cells[column]) for row in sheet.rows)
    return [min(_readings(text).values(), key=abs, default=math.nan) for text in texts]


def holds_numbers(sheet: Sheet, column: int, options: Options) -> bool:
    """One number is enough, even '45%': the rest is then asked about, and not passed over."""
    cells = [row.cells[column] for row in sheet.rows if not is_missing(row.cells[column], options)]
    return not cells or any(cell == UNSAVED_FORMULA or is_number(text_of(cell).strip("%()")) for cell in cells)


def holds_labels(sheet: Sheet, columns: list[int], options: Options) -> bool:
    """Whether most cells have one of a few words, as on a rating scale and unlike in notes."""
    cells = [row.cells[column] for row in sheet.rows for column in columns]
    words = [key_of(cell) for cell in cells if not is_missing(cell, options) or folded(cell) == PYTHONS_MARK]
    return 2 * len(words) > len(cells) and len(set(words)) <= min(MAX_LABELS, len(words)) / 2


class StatedValues:
    """Those of --missing or --keep. `99` holds for every measure, and `fun=99` for one."""

    def __init__(self, entries: Iterable[str]) -> None:
        self._values: set[tuple[str, Cell]] = set()
        for entry in entries:
            name, _, text = entry.rpartition("=")
            self._values |= {("", key_of(_plain(entry))), (key_of(name), key_of(_plain(text)))}
            # As everywhere in a command, a point is the decimal mark.
            readings = _readings(text)
            self._values |= {(key_of(name), readings.get(".", one)) for one in readings.values()}

    def has(self, name: str, cell: Cell) -> bool:
        if not self._values:
            return False
        value = cell if isinstance(cell, float) else key_of(_plain(cell))
        return ("", value) in self._values or (name, value) in self._values


class NumberReader:
    """'1,234' is read as the file's other numbers show that it must be."""

    def __init__(self, sheet: Sheet, columns: Iterable[int], options: Options) -> None:
        self._sheet, self._options = sheet, options
        texts = {cell for column in columns for row in sheet.rows if isinstance(cell := row.cells[column], str)}
        shown = {mark for text in texts if len(readings := _readings(text)) == 1 for mark in readings}
        if options.decimal:
            shown = {MARKS[options.decimal]}
        elif not shown and sheet.separator != ";":
            shown = {"."}
        self._mark = shown.pop() if len(shown) == 1 else None
        self._codes, self._labels = StatedValues(options.missing), label_values(options.labels)
        self._holds_numbers = cache(partial(holds_numbers, sheet, options=options))
        self._codes_met: Counter[str] = Counter()
        self._labels_met: dict[str, float] = {}
        self.marks_met = set(map(_plain, texts)) & EMPTY_MARKS

    @property
    def notes(self) -> dict[str, str]:
        codes = [f"{code} ({counted(count, 'cell')})" for code, count in self._codes_met.items()]
        labels = [f"{word} = {value:g}" for word, value in sorted(self._labels_met.items(), key=lambda one: one[1])]
        found = {"Also read as missing": codes, "Labels": labels}
        return {heading: some_of(texts) for heading, texts in found.items() if texts}

    def read_all(self, cells: list[tuple[Row, int]], name: str = "") -> list[float]:
        """The cells of one measure, by row and column. NaN is a missing value."""
        self.refuse_words({name: cells})
        values = [self._read(row, column, name) for row, column in cells]
        self._refuse_numbers_among_labels(cells, values)
        return values

    def refuse_words(self, cells_by_measure: dict[str, list[tuple[Row, int]]]) -> None:
        """Words that the user has not explained: labels if there are many, or else codes or slips."""
        first: dict[str, tuple[Row, int]] = {}
        are_labels = False
        for name, cells in cells_by_measure.items():
            words = self._words_in(cells, name)
            unknown = [(row, column) for row, column in words if key_of(row.cells[column]) not in self._labels]
            numbers = sum(is_number(row.cells[column]) for row, column in cells)
            are_labels |= len(unknown) > numbers or any(_is_numbered_label(row.cells[one]) for row, one in unknown)
            for row, column in unknown:
                first.setdefault(key_of(row.cells[column]), (row, column))
        if not first:
            return
        texts = [text_of(row.cells[column]) for row, column in first.values()]
        if UNSAVED_FORMULA in texts or len(first) > MAX_LABELS:
            row, column = first.get(key_of(UNSAVED_FORMULA)) or next(iter(first.values()))
            cure = f"Correct it and its like, or leave this column out with {option('measures')}."
            raise self._sheet.mistake(row, column, f"{quoted(row.cells[column])} is not a number. {cure}")
        if are_labels and not self._labels:
            raise ask_for_their_order(self._sheet.place(*next(iter(first.values()))), texts)
        raise Unsettled(*(self._question_about(*cell) for cell in first.values()))

    def _words_in(self, cells: list[tuple[Row, int]], name: str) -> list[tuple[Row, int]]:
        texts = [(row, one) for row, one in cells if not is_number(row.cells[one])]
        texts = [(row, one) for row, one in texts if not self._codes.has(name, row.cells[one])]
        words = [(row, one) for row, one in texts if not is_mark(row.cells[one])]
        nones = [(row, one) for row, one in texts if folded(row.cells[one]) == PYTHONS_MARK]
        return words + [(row, one) for row, one in nones if words or not self._holds_numbers(one)]

    def _question_about(self, row: Row, column: int) -> Question:
        text = text_of(row.cells[column])
        nor = f", nor in {option('labels')}" if self._labels else ""
        problem = f"{quoted(text)} is not a number{nor}."
        missing = Answer("it stands for a missing value", {"missing": [text]})
        otherwise = f"Otherwise correct it in the file, or give it a number with {option('labels')}, like Never=0."
        return Question(f"{self._sheet.place(row, column)}: {problem}", [missing], otherwise=otherwise)

    def _refuse_numbers_among_labels(self, cells: list[tuple[Row, int]], values: list[float]) -> None:
        """Where only the ends of a scale have words, 'Low,High' would count as 1 and 2."""
        if are_numbered(self._options.labels):
            return
        given = [cell for cell, value in zip(cells, values, strict=True) if not math.isnan(value)]
        bare = [(row, column) for row, column in given if key_of(row.cells[column]) not in self._labels]
        if 0 < len(bare) < len(given):
            row, column = bare[0]
            cure = f"In {option('labels')}, give each label its number, like Never=1."
            raise self._sheet.mistake(row, column, f"{quoted(row.cells[column])} is a number among labels. {cure}")

    def _read(self, row: Row, column: int, name: str) -> float:
        cell = row.cells[column]
        if not self._codes.has(name, cell):
            if self._labels and key_of(cell) in self._labels and not self._is_plain_number(cell):
                return self._labels_met.setdefault(text_of(cell), self._labels[key_of(cell)])
            if is_mark(cell):
                return math.nan
            value = cell if isinstance(cell, float) else self._parse(row, column, cell)
            if not self._codes.has(name, value):
                if not abs(value) <= LARGEST:
                    raise self._sheet.mistake(row, column, f"{quoted(cell)} is too large to be a score. Correct it.")
                return value
        self._codes_met[text_of(cell)] += 1
        return math.nan

    def _is_plain_number(self, cell: Cell) -> bool:
        """A number keeps its value even if it is listed among the labels, since other measures have it too."""
        if is_number(cell) and self._labels[key_of(cell)] not in _readings(text_of(cell)).values():
            raise TableError(
                f"{option('labels')} would change the number {text_of(cell)}. List only words, like Never=0."
            )
        return is_number(cell)

    def _parse(self, row: Row, column: int, text: str) -> float:
        readings = _readings(text)
        if len(set(readings.values())) == 1:
            return next(iter(readings.values()))
        # The other mark could stand for thousands, or be a slip.
        if self._mark and (self._mark in _plain(text) or self._options.decimal):
            return readings[self._mark]
        meanings = " or ".join(f"{value:g}" for value in sorted(readings.values()))
        answers = [
            Answer(f"it is {readings[mark]:g}, with a decimal {name}", {"decimal": name})
            for name, mark in sorted(MARKS.items(), key=lambda one: abs(readings[one[1]]))
        ]
        problem = f"{self._sheet.place(row, column)}: {quoted(text)} could mean {meanings}."
        raise Unsettled(Question(problem, answers, otherwise="If it is a slip, retype it."))


def _is_numbered_label(cell: Cell) -> bool:
    """Like '5 - Very much' or 'Not at all (1)'."""
    return re.fullmatch(r"-?\d+\W+[^\W\d]\D*|[^\W\d]\D*\(-?\d+\)", folded(cell)) is not None
