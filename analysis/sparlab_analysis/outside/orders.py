"""The order in which each participant of a table met the conditions."""

import re
from collections import defaultdict
from collections.abc import Iterator

import pandas as pd

from sparlab_analysis.outside.layout import Layout
from sparlab_analysis.outside.numbers import is_missing
from sparlab_analysis.outside.options import Options
from sparlab_analysis.outside.people import read_labels
from sparlab_analysis.outside.sheet import Sheet, key_of, quoted, text_of

MAX_ORDERS = 24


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
    labels = dict(_order_labels(sheet, people, column, layout, options))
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


def _order_labels(
    sheet: Sheet, people: list[str], column: int, layout: Layout, options: Options
) -> Iterator[tuple[str, str]]:
    """A long table may give each row's position in place of the whole order."""
    rows_of = defaultdict(list)
    for person, row in zip(people, sheet.rows, strict=True):
        if not is_missing(row.cells[column], options):
            rows_of[person].append(row)
    texts = {person: {text_of(row.cells[column]) for row in rows} for person, rows in rows_of.items()}
    are_positions = all(text.isdecimal() for one in texts.values() for text in one)
    if layout.condition_column is None or not are_positions or all(len(one) == 1 for one in texts.values()):
        yield from read_labels(sheet, people, column, lambda row: is_missing(row.cells[column], options)).items()
        return
    for person, rows in rows_of.items():
        ordered = sorted(rows, key=lambda row: float(row.cells[column]))
        met = dict.fromkeys(key_of(row.cells[layout.condition_column]) for row in ordered)
        if met.keys() >= layout.conditions.keys():
            yield person, ",".join(met)
