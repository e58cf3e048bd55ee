"""A study's SQLite file."""

from experiment.store.database import Database, Pilot, StoreError, now
from experiment.store.writer import Writer

__all__ = ["Database", "Pilot", "StoreError", "Writer", "now"]
