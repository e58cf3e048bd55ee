"""What a game records beyond the columns of `rounds` and `frames` is kept as JSON, in their column `details`."""

import json
from collections.abc import Mapping
from typing import Any

from sparlab.store import schema
from sparlab.store.database import StoreError

RESULT_COLUMNS = ("frames", "participant_hp", "opponent_hp", "ahdtg", "opponent_attacks", "opponent_misses")


def as_details(values: Mapping[str, Any]) -> str | None:
    return json.dumps(values, separators=(",", ":")) if values else None


def unpack(details: object) -> dict[str, Any]:
    try:
        return dict(json.loads(details)) if isinstance(details, str) else {}
    except (ValueError, TypeError):
        cure = "Put a backup in the database's place."
        raise StoreError(f"The column 'details' has been edited or damaged. {cure}") from None


def spread(details: object) -> dict[str, Any]:
    """As the columns of a flat table. A list becomes `name_1`, `name_2` and so on."""
    flat: dict[str, Any] = {}
    for name, value in unpack(details).items():
        flat |= {f"{name}_{at}": one for at, one in enumerate(value, 1)} if isinstance(value, list) else {name: value}
    return flat


def as_cells(results: Mapping[str, float]) -> dict[str, Any]:
    """A round's results, for its row of `rounds`."""
    others = {name: value for name, value in results.items() if name not in schema.rounds.columns}
    return {name: results.get(name) for name in RESULT_COLUMNS} | {"details": as_details(others)}


def results_of(row: Any) -> dict[str, float]:
    cells = {name: getattr(row, name) for name in RESULT_COLUMNS}
    return {name: value for name, value in cells.items() if value is not None} | spread(row.details)
