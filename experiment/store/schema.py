"""The tables of study.sqlite. docs/data.md describes them for users. Times are ISO 8601 text, in UTC."""

from typing import Any

from sqlalchemy import (
    Boolean,
    Column,
    Float,
    ForeignKey,
    ForeignKeyConstraint,
    Integer,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
)

SCHEMA_VERSION = 1

COMPLETE = "complete"
# A round is stored like this from its first frame, so a crash leaves nothing to put right.
INTERRUPTED = "interrupted"

ORDER_SEPARATOR = ", "  # between the names in allocations.opponents

ROUND_KEY = ("participant", "session", "step", "round", "attempt")

metadata = MetaData()


def _required(name: str, kind: Any) -> Column[Any]:
    return Column(name, kind, nullable=False)


def _of_a_step(*, is_key: bool) -> list[Any]:
    return [
        Column("participant", Text, nullable=False, primary_key=is_key),
        Column("session", Integer, nullable=False, primary_key=is_key),
        Column("step", Integer, nullable=False, primary_key=is_key),
        Column("game", Integer),
        Column("opponent", Text),
        ForeignKeyConstraint(
            ["participant", "session"], ["sessions.participant", "sessions.session"], ondelete="CASCADE"
        ),
    ]


study = Table(
    "study",
    metadata,
    _required("id", Text),
    _required("schema_version", Integer),
    _required("created_at", Text),
    _required("simulated", Boolean),
    Column("pilot_seed", Integer),
    Column("pilot_participants", Integer),
    _required("declined_consent", Integer),
)

protocols = Table(
    "protocols",
    metadata,
    Column("digest", Text, primary_key=True),
    _required("protocol_text", Text),
    _required("character_settings_text", Text),
    _required("character_motions_text", Text),
)

participants = Table(
    "participants",
    metadata,
    Column("participant", Text, primary_key=True),
    _required("enrolled_at", Text),
)

allocations = Table(
    "allocations",
    metadata,
    Column("participant", ForeignKey("participants.participant", ondelete="CASCADE"), primary_key=True),
    _required("order_group", Integer),
    _required("opponents", Text),
    _required("allocated_at", Text),
)

sessions = Table(
    "sessions",
    metadata,
    Column("participant", ForeignKey("participants.participant", ondelete="CASCADE"), primary_key=True),
    Column("session", Integer, primary_key=True),
    Column("protocol", ForeignKey("protocols.digest"), nullable=False),
    _required("sparlab_version", Text),
    _required("started_at", Text),
    Column("finished_at", Text),
)

# A row is written when a step has been finished.
steps = Table(
    "steps",
    metadata,
    *_of_a_step(is_key=True),
    _required("kind", Text),
    _required("is_condition", Boolean),
    _required("finished_at", Text),
)

answers = Table(
    "answers",
    metadata,
    *_of_a_step(is_key=True),
    Column("item", Text, primary_key=True),
    _required("questionnaire", Text),
    _required("value", Text),
)

rounds = Table(
    "rounds",
    metadata,
    Column("round_id", Integer, primary_key=True),
    *_of_a_step(is_key=False),
    _required("round", Integer),
    _required("attempt", Integer),
    _required("status", Text),
    _required("opponent_seed", Integer),
    _required("started_at", Text),
    _required("frames", Integer),
    _required("participant_hp", Integer),
    _required("opponent_hp", Integer),
    _required("ahdtg", Float),
    _required("opponent_attacks", Integer),
    _required("opponent_misses", Integer),
    _required("late_frames", Integer),
    UniqueConstraint(*ROUND_KEY),
)

frames = Table(
    "frames",
    metadata,
    Column("round_id", ForeignKey("rounds.round_id", ondelete="CASCADE"), primary_key=True),
    Column("frame", Integer, primary_key=True),
    _required("participant_hp", Integer),
    _required("opponent_hp", Integer),
    _required("participant_keys", Integer),
    _required("opponent_keys", Integer),
    _required("opponent_playouts", Integer),
    sqlite_with_rowid=False,
)
