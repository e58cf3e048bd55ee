"""The source of researchers' opponents, the version that each sitting ran, and why a round failed."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("protocols", sa.Column("opponent_sources", sa.Text(), nullable=True))
    op.add_column("rounds", sa.Column("failure", sa.Text(), nullable=True))
    with op.batch_alter_table("sittings") as table:
        table.add_column(sa.Column("protocol", sa.Text(), nullable=True))
        table.create_foreign_key("fk_sittings_protocols", "protocols", ["protocol"], ["digest"])
