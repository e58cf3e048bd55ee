"""How many of a pilot's participants drop out."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("study", sa.Column("pilot_dropouts", sa.Integer(), nullable=True))
