"""A study's SQLite file, and the hubs through which stations exchange data."""

from experiment.store.database import Database, Fault, Identity, Pilot, StoreError, new_key, now
from experiment.store.writer import Writer

__all__ = ["Database", "Fault", "Identity", "Pilot", "StoreError", "Writer", "new_key", "now"]
