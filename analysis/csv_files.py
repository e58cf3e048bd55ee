"""Writing tables that R, pandas and spreadsheets all read as they were meant."""

import re
from pathlib import Path

import pandas as pd

# Where lists are separated by semicolons, Excel starts a new cell after one, or after a line break, even within quotes.
# Japanese Excel runs the full-width signs too.
FORMULA_START = re.compile(r"^(?=\t)|(?:^|(?<=[;\t\n]))(?=[ \"]*[=+\-@＝＋－＠])")


def as_plain_text(cell: object) -> object:
    # A bare carriage return would be written without quotes, and end the row.
    return FORMULA_START.sub("'", re.sub("\r\n?", "\n", cell)) if isinstance(cell, str) else cell


def write_csv(table: pd.DataFrame, path: Path) -> None:
    safe = table.copy()
    for column in table.select_dtypes(exclude="number"):
        safe[column] = table[column].map(as_plain_text)
    text = safe.to_csv(index=False, lineterminator="\n")
    # Excel needs a byte order mark to read Japanese; some other readers stumble on one.
    path.write_text(text, encoding="ascii" if text.isascii() else "utf-8-sig", newline="")
