"""Opening a study's database, and transactions on it."""

import sqlite3
import uuid
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from enum import Enum, auto
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, Executable, NullPool, Row, create_engine, event, inspect, select, text
from sqlalchemy.exc import DBAPIError
from sqlalchemy.pool import StaticPool

from sparlab.errors import InputError
from sparlab.store import schema

LOCK_WAIT_SECONDS = 20


class Fault(Enum):
    LOCKED = auto()
    FULL = auto()
    READ_ONLY = auto()
    OTHER = auto()


class StoreError(InputError):
    """The database cannot be read or written."""

    def __init__(self, message: str, fault: Fault = Fault.OTHER) -> None:
        super().__init__(message)
        self.fault = fault


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def new_key() -> str:
    return uuid.uuid4().hex


@dataclass(frozen=True)
class Pilot:
    """What makes a study a simulated one."""

    seed: int
    participants: int
    dropouts: int = 0


@dataclass(frozen=True)
class Identity:
    """Copies of a study folder have the same."""

    study: str = field(default_factory=new_key)
    pilot: Pilot | None = None
    from_protocol_alone: bool = False


_DAMAGED = (Fault.OTHER, "The file is damaged, or is no database. Keep it, and put a backup in its place.")
_READ_ONLY = (Fault.READ_ONLY, "It or its folder is read-only, or closed to you. Copy it to a folder of your own.")
_FAULTS = {
    sqlite3.SQLITE_BUSY: (Fault.LOCKED, "Close other programs that have it open."),
    sqlite3.SQLITE_FULL: (Fault.FULL, "Make room on its disk."),
    **dict.fromkeys((sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM), _READ_ONLY),
    **dict.fromkeys((sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB), _DAMAGED),
    sqlite3.SQLITE_IOERR: (Fault.OTHER, "Check that its disk is connected, has room and may be written to."),
}


def _configure(connection: sqlite3.Connection, _: object) -> None:
    # We say BEGIN ourselves: the driver would leave it out before reads and table definitions.
    connection.isolation_level = None
    # SQLite's default, the rollback journal, is kept on purpose. With a write-ahead log, a copy of
    # the main file can lack every row and still look sound, and researchers do copy files.
    # Without fullfsync, macOS leaves what is synced in the drive's cache.
    for pragma in ("synchronous = EXTRA", "fullfsync = ON", "foreign_keys = ON", "secure_delete = ON"):
        connection.execute(f"PRAGMA {pragma}")


def _remove_empty_journal(connection: sqlite3.Connection, _: object) -> None:
    """Unless another writer is using it, who will then do so."""
    with suppress(sqlite3.Error):
        connection.execute("PRAGMA busy_timeout = 0")
        if connection.execute("PRAGMA journal_mode").fetchone() == ("truncate",):
            connection.execute("PRAGMA journal_mode = DELETE")


class Database:
    """A SQLite file: a station's, a backup, or a hub."""

    _BEGIN_READING: tuple[str, ...] = ("BEGIN",)
    # The commit is then the emptying of the journal, which is synced in full. On Windows and macOS its removal is not,
    # so a power cut could bring it back and undo the commit.
    _BEGIN_WRITING: tuple[str, ...] = ("PRAGMA journal_mode = TRUNCATE", "BEGIN IMMEDIATE")
    # SQLite alters a table by replacing it, and with foreign keys on, that would empty the tables that refer to it.
    _BEGIN_MIGRATING: tuple[str, ...] = ("PRAGMA foreign_keys = OFF", *_BEGIN_WRITING)

    def __init__(self, path: Path, *, create_as: Identity | None = None) -> None:
        """Open the file, and bring its tables up to date. Only with `create_as` may it be missing or empty."""
        if create_as is None and not path.is_file():
            raise StoreError(f"{path} is missing. Put it back.")
        self.path = path
        url = URL.create("sqlite", database=str(path))
        engine = create_engine(url, connect_args={"timeout": LOCK_WAIT_SECONDS}, poolclass=NullPool)
        event.listen(engine, "connect", _configure)
        event.listen(engine, "close", _remove_empty_journal)
        self._open(str(path), engine, create_as)

    def reading(self) -> AbstractContextManager[Connection]:
        """A consistent view. Keep it short: nobody can save to a file while it lasts."""
        return self._transaction(self._BEGIN_READING)

    def writing(self) -> AbstractContextManager[Connection]:
        """There is one writer at a time, so what it has read stays true until it commits."""
        return self._transaction(self._BEGIN_WRITING)

    def rows(self, query: Executable) -> list[Row[Any]]:
        with self.reading() as connection:
            return list(connection.execute(query))

    def is_sound(self) -> bool:
        return bool(self.rows(text("PRAGMA quick_check"))[0][0] == "ok")

    def compact(self) -> None:
        """Rewrite the file, so that no trace of deleted rows is left in it."""
        with self._transaction(["VACUUM"]):
            pass

    def copy_to(self, path: Path) -> None:
        with self._transaction([]) as connection:
            connection.exec_driver_sql("VACUUM INTO ?", (str(path),))

    def _open(self, name: str, engine: Engine, create_as: Identity | None) -> None:
        self.name, self._engine = name, engine
        with self.reading() as connection:
            revision = self._revision(connection, may_be_empty=create_as is not None)
        self.is_new = revision is None
        if revision != schema.REVISION:
            try:
                self._migrate(revision, create_as)
            except StoreError as error:
                if error.fault is not Fault.READ_ONLY or self.is_new:
                    raise
                self._migrate_in_memory(revision)
        if not (found := self.rows(select(schema.study))):
            raise StoreError(f"{name} has lost its table 'study'. Put a backup in its place.")
        row = found[0]
        pilot = Pilot(row.pilot_seed, row.pilot_participants, row.pilot_dropouts or 0) if row.simulated else None
        self.identity = Identity(row.id, pilot, bool(row.from_protocol_alone))

    def _revision(self, connection: Connection, *, may_be_empty: bool) -> str | None:
        tables = set(inspect(connection).get_table_names())
        if not tables and may_be_empty:
            return None
        if not {"alembic_version", schema.study.name} <= tables:
            what = "not a sparlab database" if tables else "empty"
            raise StoreError(f"{self.name} is {what}. Check the name, or put a backup in its place.")
        return str(connection.scalar(text("SELECT version_num FROM alembic_version")))

    def _migrate(self, revision: str | None, create_as: Identity | None) -> None:
        from sparlab.store import migrations

        if revision is not None and revision not in migrations.revisions():
            raise StoreError(
                f"{self.name} comes from a newer sparlab: it has schema {revision}, and this one knows up to "
                f"{schema.REVISION}. Upgrade sparlab on this PC; the data has not been changed."
            )
        with self._transaction(self._BEGIN_MIGRATING) as connection:
            migrations.upgrade(connection)
            # Another process may have been quicker.
            if create_as and connection.scalar(select(schema.study.c.id)) is None:
                pilot = create_as.pilot
                row = {"id": create_as.study, "created_at": now(), "simulated": pilot is not None}
                row["from_protocol_alone"] = create_as.from_protocol_alone
                seeded = {f"pilot_{name}": value for name, value in asdict(pilot).items()} if pilot else {}
                connection.execute(schema.study.insert(), row | seeded)

    def _migrate_in_memory(self, revision: str | None) -> None:
        """For a file that cannot be written to. The copy is read-only too, since what it took would be lost."""
        copy = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
        with closing(sqlite3.connect(self.path)) as original:
            original.backup(copy)
        self._engine = create_engine("sqlite://", creator=lambda: copy, poolclass=StaticPool)
        self._migrate(revision, None)
        copy.execute("PRAGMA query_only = ON")

    @contextmanager
    def _transaction(self, opening: Sequence[str]) -> Iterator[Connection]:
        try:
            with self._engine.begin() as connection:
                for statement in opening:
                    connection.exec_driver_sql(statement)
                yield connection
        except DBAPIError as error:
            raise self._explain(error.orig) from None

    def _explain(self, error: BaseException | None) -> StoreError:
        # The low byte is the kind of error, and the rest its detail.
        kind = getattr(error, "sqlite_errorcode", 0) & 0xFF
        fault, cure = _FAULTS.get(kind, (Fault.OTHER, "If it has been edited or damaged, put a backup in its place."))
        return StoreError(f"Cannot use {self.name}: {error}. {cure}", fault)
