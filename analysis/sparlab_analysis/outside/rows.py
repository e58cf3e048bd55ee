"""Leaving out the rows that are not data."""

from dataclasses import replace
from itertools import takewhile

from sparlab_analysis.advice import option
from sparlab_analysis.errors import TableError
from sparlab_analysis.formatting import counted
from sparlab_analysis.outside.ids import shape_of
from sparlab_analysis.outside.numbers import is_mark, is_number
from sparlab_analysis.outside.options import Options
from sparlab_analysis.outside.questions import Answer, Question, Unsettled
from sparlab_analysis.outside.sheet import Row, Sheet, folded, key_of, quoted, some_of, text_of

MAX_LABEL_ROWS = 5


def data_rows(sheet: Sheet, id_column: int, options: Options) -> Sheet:
    sheet = without_hidden_rows(sheet, options)
    sheet = _without_repeated_headers(sheet, id_column)
    sheet = _without_label_rows(sheet, id_column, options)
    sheet = _without_interrupted_rounds(sheet)
    return _without_not_people(_with_stand_in_ids(sheet, id_column), id_column, options)


def without(sheet: Sheet, rows: list[Row], what: str) -> Sheet:
    """The report says which rows were left out, and as what."""
    numbers = {row.number for row in rows}
    if not (kept := [row for row in sheet.rows if row.number not in numbers]):
        raise TableError(f"{sheet.name} has only {what}. Add the data, or check the options.")
    if rows:
        sheet.notes[f"Left out: {what}"] = _by_number(rows)
    return replace(sheet, rows=kept)


def stand_in_id(row: Row) -> str:
    return f"row {row.number}"


def _by_number(rows: list[Row]) -> str:
    return f"{'rows' if len(rows) > 1 else 'row'} {some_of([str(row.number) for row in rows])}"


def without_hidden_rows(sheet: Sheet, options: Options) -> Sheet:
    if not (hidden := [row for row in sheet.rows if row.number in sheet.hidden]):
        return sheet
    if options.hidden_rows is None:
        problem = f"{sheet.name}, {_by_number(hidden)}: {counted(len(hidden), 'row')} of data, hidden or filtered out."
        skip = Answer("only the rows that show are meant", {"hidden_rows": "skip"})
        raise Unsettled(Question(problem, [skip, Answer("hidden rows count too", {"hidden_rows": "use"})]))
    if options.hidden_rows == "skip":
        return without(sheet, hidden, "hidden rows")
    sheet.notes["Hidden rows that were used"] = _by_number(hidden)
    return sheet


def _without_repeated_headers(sheet: Sheet, id_column: int) -> Sheet:
    """Files that were joined end to end have them."""
    names, repeats = set(sheet.keys) - {""}, []
    for row in sheet.rows:
        if key_of(row.cells[id_column]) not in names:
            continue
        keys = list(map(key_of, row.cells))
        if keys == sheet.keys:
            repeats.append(row)
        elif len(names.intersection(keys)) > len(names) / 2 and not any(map(is_number, row.cells)):
            if row is sheet.rows[0] and set(keys) != set(sheet.keys):
                repeats.append(row)  # the columns' labels, most of which are their names
                continue
            column = next(index for index, key in enumerate(keys) if key != sheet.keys[index])
            problem = f"a second header, with {quoted(row.cells[column])} in this column."
            raise sheet.mistake(row, column, f"{problem} Give both parts the same columns, and delete this row.")
    return without(sheet, repeats, "repeats of the header")


def _without_label_rows(sheet: Sheet, id_column: int, options: Options) -> Sheet:
    """Survey tools put rows of wordings and codes right below the header: words that no other row has."""
    later = [row for row in sheet.rows if any(map(is_number, row.cells))] or sheet.rows[len(sheet.rows) // 2 :]
    shapes = {shape_of(text_of(row.cells[id_column])) for row in later}
    people = set(map(folded, options.people))

    def may_be_labels(row: Row) -> bool:
        name = text_of(row.cells[id_column])
        return not any(map(is_number, row.cells)) and shape_of(name) not in shapes and folded(name) not in people

    if not (top := list(takewhile(may_be_labels, sheet.rows[:MAX_LABEL_ROWS]))):
        return sheet
    repeated = [row.cells for row in top]  # where files were joined
    below = [row for row in sheet.rows if row.cells not in repeated]
    columns = {column: [row.cells[column] for row in below] for column in range(len(sheet.header))}
    # Those of numbers, or of a few words.
    patterned = {
        column: set(cells)
        for column, cells in columns.items()
        if column != id_column and (2 * sum(map(is_number, cells)) > len(cells) or 2 * len(set(cells)) <= len(cells))
    }

    def is_labels(row: Row) -> bool:
        unseen = sum(not is_mark(row.cells[one]) and row.cells[one] not in seen for one, seen in patterned.items())
        return 2 * unseen > len(patterned)

    labels = [row.cells for row in top if is_labels(row)]
    return without(sheet, [row for row in sheet.rows if row.cells in labels], "labels below the header")


def _without_interrupted_rounds(sheet: Sheet) -> Sheet:
    """An export's table of rounds has them, and failed ones. They never count."""
    if "attempt" not in sheet.keys or (column := sheet.find(None, "status")) is None:
        return sheet
    broken = [row for row in sheet.rows if row.cells[column] in ("interrupted", "failed")]
    return without(sheet, broken, "interrupted and failed rounds")


def _with_stand_in_ids(sheet: Sheet, column: int) -> Sheet:
    """So that the user can say of a row without an ID what it is."""

    def named(row: Row) -> Row:
        return Row(row.number, [*row.cells[:column], stand_in_id(row), *row.cells[column + 1 :]])

    return replace(sheet, rows=[row if key_of(row.cells[column]) else named(row) for row in sheet.rows])


def _without_not_people(sheet: Sheet, column: int, options: Options) -> Sheet:
    present, named = {folded(row.cells[column]) for row in sheet.rows}, set(map(folded, options.not_people))
    for name in options.not_people:
        if folded(name) not in present:
            raise TableError(f"{option('not_people')}: {sheet.name} has no ID {quoted(name)}. Check its spelling.")
        if folded(name) in map(folded, options.people):
            raise TableError(
                f"{quoted(name)} is in both {option('people')} and {option('not_people')}. Take it out of one."
            )
    if named:
        sheet.notes["Not people, and left out"] = some_of(options.not_people)
    if confirmed := [name for name in options.people if folded(name) in present]:
        sheet.notes["Confirmed as people"] = some_of(confirmed)
    if not (kept := [row for row in sheet.rows if folded(row.cells[column]) not in named]):
        raise TableError(
            f"{option('not_people')} leaves nobody in {sheet.name}. List only the rows that are not participants."
        )
    return replace(sheet, rows=kept)
