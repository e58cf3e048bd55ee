"""Room for games other than the fight: `details`, and no need to fill the fight's own columns."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

NOW_OPTIONAL = {
    "protocols": ["character_settings_text", "character_motions_text"],
    "rounds": ["ahdtg", "opponent_attacks", "opponent_misses"],
    "frames": ["opponent_keys", "opponent_playouts"],
}


def upgrade() -> None:
    for name, columns in NOW_OPTIONAL.items():
        with op.batch_alter_table(name, table_kwargs={"sqlite_with_rowid": name != "frames"}) as table:
            for column in columns:
                table.alter_column(column, nullable=True)
            if name != "protocols":
                table.add_column(sa.Column("details", sa.Text(), nullable=True))
    # A rival's frames are lists of cells, and each gains an empty one. Its rows name their cells, and can stay.
    rivals = sa.table("rivals", sa.column("frames_json", sa.Text()))
    padded = sa.func.replace(sa.func.replace(rivals.c.frames_json, "],[", ",null],["), "]]", ",null]]")
    op.execute(rivals.update().values(frames_json=padded))
