"""What a table says about each participant: who they are, their marks, skill, group and order of conditions."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import TypeVar

import pandas as pd

from sparlab_analysis.advice import option
from sparlab_analysis.errors import TableError
from sparlab_analysis.outside.layout import Layout
from sparlab_analysis.outside.numbers import PYTHONS_MARK, NumberReader, StatedValues, is_mark, is_missing
from sparlab_analysis.outside.options import Options
from sparlab_analysis.outside.questions import Answer, Question, Unsettled
from sparlab_analysis.outside.scores import PLACED
from sparlab_analysis.outside.sheet import Row, Sheet, folded, key_of, quoted, text_of

MAX_PARTICIPANTS = 5000
MAX_ORDERS = 24
TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}

Value = TypeVar("Value")


def identify(sheet: Sheet, column: int) -> list[str]:
    """Each row's participant. IDs that differ only in letter case or character width are one person's."""
    spellings: dict[str, str] = {}
    people = []
    for row in sheet.rows:
        cell = row.cells[column]
        if not key_of(cell):
            raise sheet.mistake(row, column, "there is no ID. Fill it in, or delete the row.")
        people.append(spellings.setdefault(folded(cell), text_of(cell)))
    if len(spellings) > MAX_PARTICIPANTS:
        raise TableError(
            f"{sheet.name} has over {MAX_PARTICIPANTS:,} participants. Check {option('participant')}, or split it."
        )
    return people


def _per_person(
    sheet: Sheet, people: list[str], column: int, values: Iterable[Value | None]
) -> dict[str, tuple[Value, Row]]:
    """Each participant's one value, and its first row. A long table may repeat it or leave it out."""
    first: dict[str, tuple[Value, Row]] = {}
    for person, row, value in zip(people, sheet.rows, values, strict=True):
        if value is not None and first.setdefault(person, (value, row))[0] != value:
            earlier = first[person][1]
            problem = f"{quoted(person)} has {quoted(row.cells[column])} here and {quoted(earlier.cells[column])}"
            raise sheet.mistake(row, column, f"{problem} in row {earlier.number}. Give each participant one value.")
    return first


def marked_as(truth: bool, sheet: Sheet, people: list[str], column: int | None) -> set[str]:
    if column is None:
        return set()

    def read(row: Row) -> bool | None:
        cell = row.cells[column]
        if (word := key_of(cell)) and word not in TRUTHS:
            raise sheet.mistake(row, column, f"{quoted(cell)} is neither true nor false. Write one of those.")
        return TRUTHS.get(word)

    marks = _per_person(sheet, people, column, map(read, sheet.rows))
    return {person for person, (mark, _) in marks.items() if mark == truth}


def read_skills(sheet: Sheet, people: list[str], columns: list[int], numbers: NumberReader) -> pd.DataFrame:
    """In the form of scores, to be checked like them."""
    skills = []
    for column in columns:
        values = numbers.read_all([(row, column) for row in sheet.rows], sheet.keys[column])
        given = _per_person(sheet, people, column, [None if math.isnan(one) else one for one in values])
        skills += [(person, "", sheet.keys[column], one, row.number, column) for person, (one, row) in given.items()]
    return pd.DataFrame(skills, columns=PLACED)


def _labels(sheet: Sheet, people: list[str], column: int, is_empty: Callable[[Row], bool]) -> dict[str, str]:
    """Each in the spelling that came first."""
    spellings: dict[str, str] = {}

    def read(row: Row) -> str | None:
        cell = row.cells[column]
        return None if is_empty(row) else spellings.setdefault(key_of(cell), text_of(cell))

    return {person: label for person, (label, _) in _per_person(sheet, people, column, map(read, sheet.rows)).items()}


def read_groups(sheet: Sheet, people: list[str], column: int, marks: set[str], options: Options) -> dict[str, str]:
    """`None` and `NA` can be the names of groups. `marks` are those that stand for a missing score in this table."""
    name, missing, kept = sheet.keys[column], StatedValues(options.missing), StatedValues(options.keep)

    def is_empty(row: Row) -> bool:
        cell = row.cells[column]
        if not key_of(cell) or missing.has(name, cell):
            return True
        if not is_mark(cell) or kept.has(name, cell):
            return False
        if (folded(cell) == PYTHONS_MARK) != (folded(cell) in marks):
            return folded(cell) in marks
        entry = [f"{name}={text_of(cell)}"]
        answers = [Answer("it means no group", {"missing": entry}), Answer("it is a group's name", {"keep": entry})]
        raise Unsettled(Question(f"{sheet.place(row, column)}: {quoted(cell)} may be a name or a gap.", answers))

    return _labels(sheet, people, column, is_empty)


def is_simulated(sheet: Sheet, people: list[str], column: int | None) -> bool:
    simulated = marked_as(True, sheet, people, column)
    if column is not None and simulated and simulated != set(people):
        row = next(row for person, row in zip(people, sheet.rows, strict=True) if person not in simulated)
        problem = "this row is not marked as simulated, and others are. Simulated data never mixes with people's."
        raise sheet.mistake(row, column, f"{problem} Put each kind in a file of its own.")
    return bool(simulated)


def split_order(label: str) -> list[str]:
    parts = re.split(r"->|[,;>→/|]", label)
    return [key_of(part) for part in (parts if len(parts) > 1 else re.split(r"[\s-]+", label))]


def read_orders(
    sheet: Sheet, people: list[str], column: int | None, layout: Layout, options: Options
) -> tuple[pd.Series, dict[str, list[str]]]:
    """Each participant's group, and each group's conditions. Nothing, if the column does not hold orders."""
    if column is None:
        return pd.Series(dtype="str"), {}
    conditions = list(layout.conditions)
    labels = _order_labels(sheet, people, column, layout, options)
    sequences = {label: [one for one in split_order(label) if one in conditions] for label in labels.values()}
    partial = [label for label, sequence in sequences.items() if sorted(sequence) != sorted(conditions)]
    if 0 < len(partial) < len(sequences):
        row = next(row for person, row in zip(people, sheet.rows, strict=True) if labels.get(person) == partial[0])
        problem = f"{quoted(partial[0])} does not list each condition once, as the other orders do."
        raise sheet.mistake(row, column, f"{problem} Correct it, or leave it empty.")
    if not partial:
        distinct = sorted({tuple(one) for one in sequences.values()}, key=lambda one: list(map(conditions.index, one)))
        names = {label: f"G{distinct.index(tuple(one)) + 1}" for label, one in sequences.items()}
        orders = {f"G{number}": list(one) for number, one in enumerate(distinct, 1)}
    elif len(sequences) < len(labels):
        names, orders = {label: label for label in sequences}, {label: [] for label in sorted(sequences)}
    else:
        orders = {}
    if not 1 <= len(orders) <= MAX_ORDERS:
        return pd.Series(dtype="str"), {}
    return pd.Series({person: names[label] for person, label in labels.items()}, dtype="str"), orders


def _order_labels(sheet: Sheet, people: list[str], column: int, layout: Layout, options: Options) -> dict[str, str]:
    """A long table may give each row's position in place of the whole order."""
    rows_of = defaultdict(list)
    for person, row in zip(people, sheet.rows, strict=True):
        if not is_missing(row.cells[column], options):
            rows_of[person].append(row)
    texts = {person: {text_of(row.cells[column]) for row in rows} for person, rows in rows_of.items()}
    are_positions = all(text.isdecimal() for one in texts.values() for text in one)
    if layout.condition_column is None or not are_positions or all(len(one) == 1 for one in texts.values()):
        return _labels(sheet, people, column, lambda row: is_missing(row.cells[column], options))
    labels = {}
    for person, rows in rows_of.items():
        ordered = sorted(rows, key=lambda row: float(row.cells[column]))
        met = dict.fromkeys(key_of(row.cells[layout.condition_column]) for row in ordered)
        if met.keys() >= layout.conditions.keys():
            labels[person] = ",".join(met)
    return labels
