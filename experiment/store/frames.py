"""A round's frames, in bulk. They go straight to the driver, as tuples: a study has millions."""

from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import Connection, Executable, Integer, select

from experiment.store import schema

VALUES = [column.name for column in schema.frames.columns if column.name != "round_id"]


def select_frames(round_id: Any, count: int, columns: Sequence[str] = VALUES) -> Executable:
    """The first `count` only: a round that is being played has gained frames since its row was read."""
    table = schema.frames.c
    query = select(*(table[name].cast(Integer) for name in columns))  # SQLite lets an editor put text anywhere
    return query.where(table.round_id == round_id, table.frame < count).order_by(table.frame)


def insert_frames(connection: Connection, round_id: int, frames: Iterable[Sequence[int]]) -> None:
    rows, table = [(round_id, *frame) for frame in frames], f"{schema.frames.name} (round_id, {', '.join(VALUES)})"
    if connection.dialect.name == "postgresql":
        with connection.connection.cursor().copy(f"COPY {table} FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)
    elif rows:
        connection.exec_driver_sql(f"INSERT INTO {table} VALUES (?{', ?' * len(VALUES)})", rows)
