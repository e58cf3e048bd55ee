"""A hub on a PostgreSQL server. No message from here shows the password."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import psycopg
from sqlalchemy import URL, Connection, NullPool, create_engine, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError

from sparlab.store import schema
from sparlab.store.database import Database, Identity, StoreError

CONNECT_SECONDS = 10
# Any number will do, as long as every sparlab uses the same.
WRITER_LOCK = 0x5FA21AB


def _parse(address: str) -> URL:
    try:
        url = make_url(address)
    except (ArgumentError, ValueError):
        url = None
    # After a stray '@', part of the password would be taken for the host, and be sent to a name server.
    if url is None or url.get_backend_name() not in ("postgresql", "postgres") or address.count("@") > 1:
        raise StoreError(
            "The hub's address cannot be read. It is not shown here, as it may hold a password. Write it as "
            "postgresql://USER@HOST:PORT/DATABASE and put the password in the variable PGPASSWORD; "
            "within the address, write '@' as %40."
        )
    return url.set(drivername="postgresql+psycopg")


class ServerDatabase(Database):
    _BEGIN_READING = ("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ",)
    _BEGIN_WRITING = _BEGIN_MIGRATING = (
        "SET LOCAL lock_timeout = '2min'",
        f"SELECT pg_advisory_xact_lock({WRITER_LOCK})",
    )

    def __init__(self, address: str, *, create_as: Identity) -> None:
        url = _parse(address)
        self._secrets = [url.password or "", *(one for values in url.normalized_query.values() for one in values)]
        shown = URL.create("postgresql", url.username, host=url.host, port=url.port, database=url.database)
        options = {"connect_timeout": CONNECT_SECONDS, "client_encoding": "utf8"}
        self._open(str(shown), create_engine(url, connect_args=options, poolclass=NullPool), create_as)

    def compact(self) -> None:
        try:
            with self._engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
                # ANALYZE, because the planner's statistics quote common values.
                connection.exec_driver_sql(f"VACUUM (FULL, ANALYZE) {', '.join(schema.metadata.tables)}")
        except DBAPIError as error:
            raise self._explain(error.orig) from None

    @contextmanager
    def _transaction(self, opening: Sequence[str]) -> Iterator[Connection]:
        try:
            with super()._transaction(opening) as connection:
                yield connection
        except psycopg.Error as error:  # from COPY, which SQLAlchemy does not see
            raise self._explain(error) from None

    def _explain(self, error: BaseException | None) -> StoreError:
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        for secret in filter(None, self._secrets):
            cause = cause.replace(secret, "***")
        return StoreError(
            f"Cannot use the hub {self.name}: {cause}. Check the address, the password and the network, "
            f"and that the database exists and belongs to this user. Then sync again."
        )
