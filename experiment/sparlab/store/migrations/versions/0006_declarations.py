"""Games without HP or characters, what a game declares, and designs with variables besides the opponent."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

NEW_COLUMNS = {"protocols": ["game_files", "declaration", "programs"], "erasures": ["turned_away"]}
NEW_COLUMNS |= {table: ["levels"] for table in ("allocations", "steps", "answers", "rounds")}
CHARACTER = {"character_settings_text": "gSetting.txt", "character_motions_text": "Motion.csv"}


def upgrade() -> None:
    for table, columns in NEW_COLUMNS.items():
        for name in columns:
            op.add_column(table, sa.Column(name, sa.Text(), nullable=True))
    protocols = sa.table("protocols", *map(sa.column, ["digest", "game_files", *CHARACTER]))
    for row in op.get_bind().execute(sa.select(protocols)).mappings().all():
        files = json.dumps({name: row[column] for column, name in CHARACTER.items() if row[column]})
        op.execute(protocols.update().where(protocols.c.digest == row["digest"]).values(game_files=files))
    with op.batch_alter_table("protocols") as altered:
        for name in CHARACTER:
            altered.drop_column(name)
    for table in ("rounds", "frames"):
        with op.batch_alter_table(table, table_kwargs={"sqlite_with_rowid": table != "frames"}) as altered:
            for name in ("participant_hp", "opponent_hp"):
                altered.alter_column(name, nullable=True)
