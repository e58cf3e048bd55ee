"""The first tables."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "erasures",
        sa.Column("enrolment", sa.Text(), nullable=False),
        sa.Column("id_digest", sa.Text(), nullable=True),
        sa.Column("wiped", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("enrolment", name=op.f("pk_erasures")),
    )
    op.create_table(
        "events",
        sa.Column("event", sa.Text(), nullable=False),
        sa.Column("enrolment", sa.Text(), nullable=False),
        sa.Column("sequence", sa.Integer(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("recorded_at", sa.Text(), nullable=False),
        sa.Column("station", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("event", name=op.f("pk_events")),
    )
    op.create_table(
        "exports",
        sa.Column("export", sa.Text(), nullable=False),
        sa.Column("folder", sa.Text(), nullable=False),
        sa.Column("enrolments", sa.Text(), nullable=False),
        sa.Column("recorded_at", sa.Text(), nullable=False),
        sa.Column("station", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("export", name=op.f("pk_exports")),
    )
    op.create_table(
        "participants",
        sa.Column("participant", sa.Text(), nullable=False),
        sa.Column("enrolment", sa.Text(), nullable=False),
        sa.Column("recorded_at", sa.Text(), nullable=False),
        sa.Column("station", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("participant", name=op.f("pk_participants")),
        sa.UniqueConstraint("enrolment", name=op.f("uq_participants_enrolment")),
    )
    op.create_table(
        "protocols",
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("protocol_text", sa.Text(), nullable=False),
        sa.Column("character_settings_text", sa.Text(), nullable=False),
        sa.Column("character_motions_text", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("digest", name=op.f("pk_protocols")),
    )
    op.create_table(
        "rivals",
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("participant", sa.Text(), nullable=False),
        sa.Column("enrolment", sa.Text(), nullable=False),
        sa.Column("set_aside", sa.Boolean(), nullable=False),
        sa.Column("rows_json", sa.Text(), nullable=False),
        sa.Column("frames_json", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("digest", name=op.f("pk_rivals")),
    )
    op.create_table(
        "study",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("created_at", sa.Text(), nullable=False),
        sa.Column("simulated", sa.Boolean(), nullable=False),
        sa.Column("pilot_seed", sa.BigInteger(), nullable=True),
        sa.Column("pilot_participants", sa.Integer(), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_study")),
    )
    op.create_table(
        "allocations",
        sa.Column("participant", sa.Text(), nullable=False),
        sa.Column("order_group", sa.Integer(), nullable=False),
        sa.Column("opponents", sa.Text(), nullable=False),
        sa.Column("recorded_at", sa.Text(), nullable=False),
        sa.Column("station", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["participant"], ["participants.participant"], name=op.f("fk_allocations_participants"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("participant", name=op.f("pk_allocations")),
    )
    op.create_table(
        "amendments",
        sa.Column("amendment", sa.Text(), nullable=False),
        sa.Column("sequence", sa.Integer(), nullable=False),
        sa.Column("protocol", sa.Text(), nullable=False),
        sa.Column("follows", sa.Text(), nullable=False),
        sa.Column("changes", sa.Text(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("recorded_at", sa.Text(), nullable=False),
        sa.Column("station", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["protocol"], ["protocols.digest"], name=op.f("fk_amendments_protocols")),
        sa.PrimaryKeyConstraint("amendment", name=op.f("pk_amendments")),
    )
    op.create_table(
        "sessions",
        sa.Column("participant", sa.Text(), nullable=False),
        sa.Column("session", sa.Integer(), nullable=False),
        sa.Column("protocol", sa.Text(), nullable=False),
        sa.Column("seed", sa.BigInteger(), nullable=False),
        sa.Column("started_at", sa.Text(), nullable=False),
        sa.Column("finished_at", sa.Text(), nullable=True),
        sa.Column("early_reason", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["participant"], ["participants.participant"], name=op.f("fk_sessions_participants"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["protocol"], ["protocols.digest"], name=op.f("fk_sessions_protocols")),
        sa.PrimaryKeyConstraint("participant", "session", name=op.f("pk_sessions")),
    )
    op.create_table(
        "answers",
        sa.Column("participant", sa.Text(), nullable=False),
        sa.Column("session", sa.Integer(), nullable=False),
        sa.Column("step", sa.Integer(), nullable=False),
        sa.Column("game", sa.Integer(), nullable=True),
        sa.Column("opponent", sa.Text(), nullable=True),
        sa.Column("item", sa.Text(), nullable=False),
        sa.Column("questionnaire", sa.Text(), nullable=False),
        sa.Column("item_type", sa.Text(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("value", sa.Text(), nullable=True),
        sa.Column("response_ms", sa.BigInteger(), nullable=True),
        sa.ForeignKeyConstraint(
            ["participant", "session"],
            ["sessions.participant", "sessions.session"],
            name=op.f("fk_answers_sessions"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("participant", "session", "step", "item", name=op.f("pk_answers")),
    )
    op.create_table(
        "consents",
        sa.Column("participant", sa.Text(), nullable=False),
        sa.Column("session", sa.Integer(), nullable=False),
        sa.Column("step", sa.Integer(), nullable=False),
        sa.Column("method", sa.Text(), nullable=False),
        sa.Column("version", sa.Text(), nullable=False),
        sa.Column("recorded_at", sa.Text(), nullable=False),
        sa.Column("station", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["participant", "session"],
            ["sessions.participant", "sessions.session"],
            name=op.f("fk_consents_sessions"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("participant", "session", "step", name=op.f("pk_consents")),
    )
    op.create_table(
        "rounds",
        sa.Column("round_id", sa.Integer(), nullable=False),
        sa.Column("participant", sa.Text(), nullable=False),
        sa.Column("session", sa.Integer(), nullable=False),
        sa.Column("step", sa.Integer(), nullable=False),
        sa.Column("game", sa.Integer(), nullable=True),
        sa.Column("opponent", sa.Text(), nullable=True),
        sa.Column("round", sa.Integer(), nullable=False),
        sa.Column("attempt", sa.Integer(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("opponent_seed", sa.BigInteger(), nullable=False),
        sa.Column("started_at", sa.Text(), nullable=False),
        sa.Column("frames", sa.Integer(), nullable=False),
        sa.Column("participant_hp", sa.Integer(), nullable=False),
        sa.Column("opponent_hp", sa.Integer(), nullable=False),
        sa.Column("ahdtg", sa.Double(), nullable=False),
        sa.Column("opponent_attacks", sa.Integer(), nullable=False),
        sa.Column("opponent_misses", sa.Integer(), nullable=False),
        sa.Column("late_frames", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["participant", "session"],
            ["sessions.participant", "sessions.session"],
            name=op.f("fk_rounds_sessions"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("round_id", name=op.f("pk_rounds")),
        sa.UniqueConstraint("participant", "session", "step", "round", "attempt", name=op.f("uq_rounds_participant")),
    )
    op.create_table(
        "sittings",
        sa.Column("participant", sa.Text(), nullable=False),
        sa.Column("session", sa.Integer(), nullable=False),
        sa.Column("sitting", sa.Integer(), nullable=False),
        sa.Column("sparlab_version", sa.Text(), nullable=False),
        sa.Column("platform", sa.Text(), nullable=False),
        sa.Column("recorded_at", sa.Text(), nullable=False),
        sa.Column("station", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["participant", "session"],
            ["sessions.participant", "sessions.session"],
            name=op.f("fk_sittings_sessions"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("participant", "session", "sitting", name=op.f("pk_sittings")),
    )
    op.create_table(
        "stations",
        sa.Column("station", sa.Text(), nullable=False),
        sa.Column("protocol", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["protocol"], ["protocols.digest"], name=op.f("fk_stations_protocols")),
        sa.PrimaryKeyConstraint("station", name=op.f("pk_stations")),
    )
    op.create_table(
        "steps",
        sa.Column("participant", sa.Text(), nullable=False),
        sa.Column("session", sa.Integer(), nullable=False),
        sa.Column("step", sa.Integer(), nullable=False),
        sa.Column("game", sa.Integer(), nullable=True),
        sa.Column("opponent", sa.Text(), nullable=True),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("is_condition", sa.Boolean(), nullable=False),
        sa.Column("started_at", sa.Text(), nullable=False),
        sa.Column("finished_at", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["participant", "session"],
            ["sessions.participant", "sessions.session"],
            name=op.f("fk_steps_sessions"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("participant", "session", "step", name=op.f("pk_steps")),
    )
    op.create_table(
        "frames",
        sa.Column("round_id", sa.Integer(), nullable=False),
        sa.Column("frame", sa.Integer(), nullable=False),
        sa.Column("participant_hp", sa.Integer(), nullable=False),
        sa.Column("opponent_hp", sa.Integer(), nullable=False),
        sa.Column("participant_keys", sa.Integer(), nullable=False),
        sa.Column("opponent_keys", sa.Integer(), nullable=False),
        sa.Column("opponent_playouts", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["round_id"], ["rounds.round_id"], name=op.f("fk_frames_rounds"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("round_id", "frame", name=op.f("pk_frames")),
        sqlite_with_rowid=False,
    )
