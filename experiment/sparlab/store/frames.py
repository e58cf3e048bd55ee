"""A round's frames, in bulk. They go straight to the driver, as tuples: a study has millions."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat
from typing import Any

from sqlalchemy import Connection, Executable, exists, select

from sparlab.gamekit.rounds import Frames
from sparlab.store import schema
from sparlab.store.database import Database
from sparlab.store.details import as_details, spread, unpack

VALUES = [column.name for column in schema.frames.columns if column.name != "round_id"]
# Between `frame` and `details`. A game fills those that it has a use for.
OPTIONAL = VALUES[1:-1]
Row = Sequence[Any]  # the cells of VALUES
MAX_LATE_SHARE = 0.01  # of a round's frames; for the station check and the report alike
ROUNDS_AT_ONCE = 50  # a session cannot save during a read


def select_frames(round_id: Any, count: int, columns: Sequence[str] = VALUES) -> Executable:
    """The first `count` only: a round that is being played has gained frames since its row was read."""
    table = schema.frames.c
    query = select(*(table[name].cast(table[name].type) for name in columns))  # SQLite lets anything be put anywhere
    return query.where(table.round_id == round_id, table.frame < count).order_by(table.frame)


def as_rows(frames: Frames, first: int) -> list[Row]:
    others = [name for name in frames if name not in OPTIONAL]
    by_frame = zip(*(frames[name] for name in others), strict=True)
    details = (as_details(dict(zip(others, cells, strict=True))) for cells in by_frame) if others else repeat(None)
    numbers = range(first, first + len(frames.get("participant_keys", ())))
    return list(zip(numbers, *(frames.get(name, repeat(None)) for name in OPTIONAL), details, strict=False))


def as_columns(rows: Sequence[Row]) -> Frames:
    details = [unpack(row[-1]) for row in rows]
    columns = {name: [row[at] for row in rows] for at, name in enumerate(OPTIONAL, 1)}
    return columns | {name: [one.get(name) for one in details] for name in next(iter(details), ())}


def read_rows(database: Database, round_id: int, count: int, columns: Sequence[str] = VALUES) -> list[Row]:
    with database.reading() as connection, connection.execute(select_frames(round_id, count, columns)) as found:
        return list(found.cursor.fetchall())


def flat_rows(database: Database, round_id: int, count: int, names: Sequence[str]) -> Iterable[Row]:
    """These columns, of which those in `details` must come last."""
    plain = [name for name in names if name in VALUES]
    if not (others := names[len(plain) :]):
        return read_rows(database, round_id, count, plain)
    found = read_rows(database, round_id, count, [*plain, "details"])
    return ((*row[:-1], *map(spread(row[-1]).get, others)) for row in found)


def cells_at(
    database: Database, round_ids: Sequence[int], frames: Sequence[int], names: Iterable[str]
) -> Iterator[Row]:
    """Round, frame and these columns, for those of these frames that were played."""
    table = schema.frames.c
    query = select(table.round_id, table.frame, *(table[name] for name in names)).where(table.frame.in_(frames))
    for batch in _batches(round_ids):
        yield from database.rows(query.where(table.round_id.in_(batch)))


def rounds_without_keys(database: Database, round_ids: Sequence[int], column: str) -> list[int]:
    """Those in which that column of keys is 0 throughout."""
    table, round_id = schema.frames.c, schema.rounds.c.round_id
    query = select(round_id).where(~exists().where(table.round_id == round_id, table[column] != 0))
    return [row.round_id for batch in _batches(round_ids) for row in database.rows(query.where(round_id.in_(batch)))]


def _batches(round_ids: Sequence[int]) -> Iterator[Sequence[int]]:
    return (round_ids[start : start + ROUNDS_AT_ONCE] for start in range(0, len(round_ids), ROUNDS_AT_ONCE))


def insert_frames(connection: Connection, round_id: int, frames: Iterable[Sequence[Any]]) -> None:
    rows, table = [(round_id, *frame) for frame in frames], f"{schema.frames.name} (round_id, {', '.join(VALUES)})"
    if connection.dialect.name == "postgresql":
        with connection.connection.cursor().copy(f"COPY {table} FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)
    elif rows:
        connection.exec_driver_sql(f"INSERT INTO {table} VALUES (?{', ?' * len(VALUES)})", rows)
