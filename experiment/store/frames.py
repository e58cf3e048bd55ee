"""A round's frames, in bulk. They go straight to the driver, as tuples: a study has millions."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from sqlalchemy import Connection, Executable, exists, select

from experiment.store import schema
from experiment.store.database import Database

VALUES = [column.name for column in schema.frames.columns if column.name != "round_id"]
PARTICIPANT_HP, OPPONENT_HP, PARTICIPANT_KEYS, OPPONENT_KEYS, OPPONENT_PLAYOUTS, DETAILS = range(1, len(VALUES))
MAX_LATE_SHARE = 0.01  # of a round's frames; for the station check and the report alike
ROUNDS_AT_ONCE = 50  # a session cannot save during a read


def select_frames(round_id: Any, count: int, columns: Sequence[str] = VALUES) -> Executable:
    """The first `count` only: a round that is being played has gained frames since its row was read."""
    table = schema.frames.c
    query = select(*(table[name].cast(table[name].type) for name in columns))  # SQLite lets anything be put anywhere
    return query.where(table.round_id == round_id, table.frame < count).order_by(table.frame)


def read_frames(database: Database, round_id: int, count: int) -> list[Sequence[Any]]:
    return [tuple(frame) for frame in database.rows(select_frames(round_id, count))]


def hp_at(database: Database, round_ids: Sequence[int], frames: Sequence[int]) -> Iterator[Sequence[int]]:
    """Round, frame, the participant's HP and the opponent's, for those of these frames that were played."""
    table = schema.frames.c
    query = select(table.round_id, table.frame, table.participant_hp, table.opponent_hp).where(table.frame.in_(frames))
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
