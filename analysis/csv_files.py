"""Writing tables that R, pandas and spreadsheets all read as they were meant."""

from pathlib import Path

import pandas as pd

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def _as_plain_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(FORMULA_STARTS) else cell


def write_csv(table: pd.DataFrame, path: Path) -> None:
    safe = table.copy()
    for column in table.select_dtypes(exclude="number"):
        safe[column] = table[column].map(_as_plain_text)
    text = safe.to_csv(index=False, lineterminator="\n")
    # Excel needs a byte order mark to read Japanese; some other readers stumble on one.
    path.write_text(text, encoding="ascii" if text.isascii() else "utf-8-sig", newline="")
