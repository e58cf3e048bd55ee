"""Opening study.sqlite, and transactions on it."""

import sqlite3
import uuid
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Executable, NullPool, Row, create_engine, event, inspect, select
from sqlalchemy.exc import DBAPIError

from experiment.errors import InputError
from experiment.store import schema

LOCK_WAIT_SECONDS = 20


class StoreError(InputError):
    """The database cannot be read or written."""


@dataclass(frozen=True)
class Pilot:
    """What makes a study a simulated one."""

    seed: int
    participants: int


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def _configure(connection: sqlite3.Connection, _: object) -> None:
    # We say BEGIN ourselves: the driver would leave it out before reads and table definitions.
    connection.isolation_level = None
    # SQLite's default, the rollback journal, is kept on purpose. With a write-ahead log, a copy of
    # the main file can lack every row and still look sound, and researchers do copy files.
    for pragma in ("synchronous = FULL", "fullfsync = ON", "foreign_keys = ON", "secure_delete = ON"):
        connection.execute(f"PRAGMA {pragma}")


class Database:
    def __init__(self, path: Path, *, create_as: Pilot | None = None) -> None:
        """Open the file. A missing one is created: for people's data, unless `create_as` is given."""
        self.path = path
        path.parent.mkdir(parents=True, exist_ok=True)
        self._engine = create_engine(
            URL.create("sqlite", database=str(path)),
            connect_args={"timeout": LOCK_WAIT_SECONDS},
            poolclass=NullPool,
        )
        event.listen(self._engine, "connect", _configure)
        with self.reading() as connection:
            tables = inspect(connection).get_table_names()
        if not tables:
            self._create(create_as)
        elif not {schema.study.name, schema.sessions.name} <= set(tables):
            raise StoreError(f"{path} is not a sparlab database. Put the study's own file back in its place.")
        self._check_version()
        study = self.rows(select(schema.study))[0]
        self.pilot = Pilot(study.pilot_seed, study.pilot_participants) if study.simulated else None

    def reading(self) -> AbstractContextManager[Connection]:
        """A consistent view. Keep it short: nobody can save while it lasts."""
        return self._transaction("BEGIN")

    def writing(self) -> AbstractContextManager[Connection]:
        return self._transaction("BEGIN IMMEDIATE")

    def rows(self, query: Executable) -> list[Row[Any]]:
        with self.reading() as connection:
            return list(connection.execute(query))

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Connection]:
        try:
            with self._engine.begin() as connection:
                connection.exec_driver_sql(begin)
                yield connection
        except DBAPIError as error:
            raise StoreError(
                f"Cannot use {self.path}: {error.orig}. Close other programs that have it open and check "
                f"that the disk has room; if the file is damaged, put a copy back in its place."
            ) from error

    def _create(self, pilot: Pilot | None) -> None:
        with self.writing() as connection:
            if inspect(connection).get_table_names():
                return  # another process was quicker
            schema.metadata.create_all(connection)
            connection.execute(
                schema.study.insert().values(
                    id=str(uuid.uuid4()),
                    schema_version=schema.SCHEMA_VERSION,
                    created_at=now(),
                    simulated=pilot is not None,
                    pilot_seed=pilot.seed if pilot else None,
                    pilot_participants=pilot.participants if pilot else None,
                    declined_consent=0,
                )
            )

    def _check_version(self) -> None:
        with self.reading() as connection:
            version = connection.scalar(select(schema.study.c.schema_version))
        if version != schema.SCHEMA_VERSION:
            raise StoreError(
                f"{self.path} has schema version {version}, and this sparlab reads version "
                f"{schema.SCHEMA_VERSION}. Upgrade sparlab; the file has not been changed."
            )
