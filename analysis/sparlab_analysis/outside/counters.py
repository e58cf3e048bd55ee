"""Columns of a long table that behave like a counter, a clock or a code, and so may not be measures."""

import math
from collections import Counter, defaultdict
from itertools import pairwise

from sparlab_analysis.outside.numbers import rough_values
from sparlab_analysis.outside.options import Options
from sparlab_analysis.outside.sheet import Sheet, key_of

MIN_PEOPLE = 4
SHARE_ALIKE = 0.75
COUNTERS_TRIED = 4


def counters_among(sheet: Sheet, people: list[str], conditions: int, columns: list[int], options: Options) -> list[int]:
    rows_of = defaultdict(list)
    for index, person in enumerate(people):
        rows_of[person].append(index)
    values = {column: rough_values(sheet, column, options) for column in columns}
    met = [key_of(row.cells[conditions]) for row in sheet.rows]

    def runs(column: int) -> list[list[int]]:
        given = ([row for row in rows if not math.isnan(values[column][row])] for rows in rows_of.values())
        return [rows for rows in given if len(rows) > 1]

    def counts(column: int) -> bool:
        """It rises down the whole file, or nearly everyone has the same values."""
        own, found = values[column], runs(column)
        if len(found) < MIN_PEOPLE:
            return False
        alike = Counter(tuple(sorted(own[row] for row in rows)) for rows in found)
        rises = all(one < two for one, two in pairwise(value for value in own if not math.isnan(value)))
        return rises or max(alike.values()) > SHARE_ALIKE * len(found)

    def keeps_time(column: int, counter: int | None) -> bool:
        """It rises for everyone with the counter, or from row to row, whichever condition came first."""
        found = [sorted(rows, key=None if counter is None else values[counter].__getitem__) for rows in runs(column)]
        rises = all(values[column][one] < values[column][two] for rows in found for one, two in pairwise(rows))
        return len(found) >= MIN_PEOPLE and rises and len({met[rows[0]] for rows in found}) > 1

    counters = list(filter(counts, columns))
    clocks = [None, *counters[:COUNTERS_TRIED]]
    return [column for column in columns if column in counters or any(keeps_time(column, one) for one in clocks)]
