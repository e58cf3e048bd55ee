"""Recognising the tables that sparlab wrote, which settle their own reading."""

from sparlab_analysis.outside.options import Options
from sparlab_analysis.outside.sheet import Sheet, key_of, text_of


def wide_sheet_of_an_export(titles: list[str]) -> str | None:
    return "wide" if {"wide", "codebook"} <= set(titles) else None


def conditions_of_an_export(sheet: Sheet) -> list[str]:
    """An export's wide table lists them in every row's order. Nothing, for any other table."""
    if sheet.keys[0] != "participant" or not {"order", "simulated"} <= set(sheet.keys):
        return []
    order, simulated = sheet.keys.index("order"), sheet.keys.index("simulated")
    if any(key_of(row.cells[simulated]) not in ("true", "false") for row in sheet.rows):
        return []
    listed = {frozenset(text_of(row.cells[order]).split(", ")) for row in sheet.rows if row.cells[order] != ""}
    return sorted(listed.pop()) if len(listed) == 1 and len(next(iter(listed))) > 1 else []


def columns_from_logs(sheet: Sheet, options: Options) -> set[int]:
    """Those that were worked out from a game's logs; the columns after them were typed in. Nothing, for any other."""
    scores = [column for column, key in enumerate(sheet.keys[:5]) if options.label_of(key)]
    if sheet.keys[:2] != ["participant", "condition"] or not scores or sheet.keys[-1] != "file":
        return set()
    return set(range(scores[-1] + 1)) if all(row.cells[-1] != "" for row in sheet.rows) else set()
