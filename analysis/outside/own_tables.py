"""Recognising the tables that sparlab wrote, which settle their own reading."""

from analysis.outside.sheet import Sheet, key_of, text_of

MEASURES_OF_LOGS = ("ahdtg", "hp_difference")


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


def columns_from_logs(sheet: Sheet) -> set[int]:
    """Those that `sparlab logs` worked out; the columns after them were typed in. Nothing, for any other table."""
    own = [key for key in sheet.keys[:5] if key in ("participant", "condition", "skill", *MEASURES_OF_LOGS)]
    if own[:2] != ["participant", "condition"] or "hp_difference" not in own or sheet.keys[-1] != "file":
        return set()
    has_files = all(row.cells[-1] != "" for row in sheet.rows)
    return set(range(sheet.keys.index("hp_difference") + 1)) if has_files else set()
