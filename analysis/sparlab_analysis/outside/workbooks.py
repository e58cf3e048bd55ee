"""The rows of a workbook's sheet."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import iterparse

from openpyxl.reader.excel import ExcelReader

from sparlab_analysis.errors import TableError
from sparlab_analysis.outside.sheet import MAX_CELLS, UNSAVED_FORMULA, Cell, Row, quoted


def worksheet_rows(results: Any, formulas: Any) -> Iterator[Row]:
    def cell_of(result: Any, formula: Any) -> Cell:
        if result.value is None:
            return UNSAVED_FORMULA if formula.data_type == "f" and result.data_type == "n" else ""
        return float(result.value) if result.data_type == "n" else str(result.value).strip()

    # Some programs state a sheet's size wrongly, and the rest of it would go unread.
    results.reset_dimensions()
    formulas.reset_dimensions()
    spanned = 0
    for number, pair in enumerate(zip(results.iter_rows(), formulas.iter_rows(), strict=True), 1):
        if (spanned := spanned + len(pair[0])) > 2 * MAX_CELLS:
            raise TableError(f"Sheet {quoted(results.title)} spans too many cells. Copy the table alone to a new one.")
        yield Row(number, list(map(cell_of, *pair)))


def hidden_rows(path: Path, title: str) -> frozenset[int]:
    """Their numbers. openpyxl gives them only with every cell of the workbook in memory."""
    reader = ExcelReader(path, read_only=True)
    with closing(reader.archive) as archive:
        reader.read_manifest()
        reader.read_workbook()
        part = next(link.target for sheet, link in reader.parser.find_sheets() if sheet.name == title)
        hidden, number = set(), 0
        with archive.open(part) as xml:
            for _, element in iterparse(xml):
                if element.tag.endswith("}row"):
                    number = int(float(element.get("r", number + 1)))
                    if element.get("hidden") in ("1", "true") or float(element.get("ht", 1)) == 0:
                        hidden.add(number)
                    element.clear()
    return frozenset(hidden)
