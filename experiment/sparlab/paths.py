"""Paths as people type them."""

from pathlib import Path


def at_home(typed: str) -> str:
    """Only a `~` of its own counts: `~$scores.xlsx` and `~old` are names."""
    return str(Path(typed).expanduser()) if Path(typed).parts[:1] == ("~",) else typed
