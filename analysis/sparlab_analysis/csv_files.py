"""Writing tables that R, pandas and spreadsheets all read as they were meant."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

# Where lists are separated by semicolons, Excel starts a new cell after one, or after a line break, even within quotes.
# Japanese Excel runs the full-width signs too.
FORMULA_START = re.compile(r"^(?=\t)|(?:^|(?<=[;\t\n]))(?=[ \"]*[=+\-@＝＋－＠])")


def as_cell(value: object) -> object:
    """R takes `True` for a word."""
    if isinstance(value, bool | np.bool_):
        return "TRUE" if value else "FALSE"
    # A bare carriage return would be written without quotes, and end the row.
    return FORMULA_START.sub("'", re.sub("\r\n?", "\n", value)) if isinstance(value, str) else value


def csv_bytes(table: pd.DataFrame, *, for_excel: bool = False) -> bytes:
    """Excel needs a byte order mark to read Japanese, and some other readers stumble on one."""
    safe = table.copy()
    for column in table.select_dtypes(exclude="number"):
        safe[column] = table[column].map(as_cell)
    text = safe.to_csv(index=False, lineterminator="\n")
    return text.encode("utf-8-sig" if for_excel and not text.isascii() else "utf-8")


def write_csv(table: pd.DataFrame, path: Path) -> None:
    path.write_bytes(csv_bytes(table, for_excel=True))
