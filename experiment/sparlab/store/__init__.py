"""A study's SQLite file, and the hubs through which stations exchange data."""

from sparlab.store.database import Database, Fault, Identity, Pilot, StoreError, new_key, now
from sparlab.store.writer import Writer

__all__ = ["Database", "Fault", "Identity", "Pilot", "StoreError", "Writer", "new_key", "now"]
