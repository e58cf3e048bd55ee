"""Databases as bytes, for simulated sessions that are played away from their pilot's folder."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import Connection, func, select

from sparlab.store import schema
from sparlab.store.database import Database, Identity


@contextmanager
def _temporary_path() -> Iterator[Path]:
    with TemporaryDirectory(prefix="sparlab-simulated-") as folder:
        yield Path(folder, "parcel.sqlite")


def pack(database: Database) -> bytes:
    return zlib.compress(database.path.read_bytes(), 1)


def blank_parcel(identity: Identity) -> bytes:
    """Made once for all workers: Alembic is slow, and not for several threads."""
    with _temporary_path() as path:
        return pack(Database(path, create_as=identity))


@contextmanager
def unpacked(parcel: bytes) -> Iterator[Database]:
    with _temporary_path() as path:
        path.write_bytes(zlib.decompress(parcel))
        yield Database(path)


def copy_sessions(source: Database, target: Connection) -> None:
    """Of participants who are enrolled in both. Unlike a sync, it takes no frame through Python."""
    target.exec_driver_sql("ATTACH DATABASE ? AS parcel", (str(source.path),))
    last_round = target.scalar(select(func.coalesce(func.max(schema.rounds.c.round_id), 0)))
    for table in (schema.protocols, *schema.SESSION_TABLES, schema.frames):
        names = table.columns.keys()
        values = (f"{name} + {last_round}" if name == "round_id" else name for name in names)
        target.exec_driver_sql(
            f"INSERT {'OR IGNORE' if table is schema.protocols else ''} INTO main.{table.name} ({', '.join(names)}) "
            f"SELECT {', '.join(values)} FROM parcel.{table.name}"
        )
