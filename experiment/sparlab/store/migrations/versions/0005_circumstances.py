"""How each protocol was read, opponents' data files, how rounds were played, and what stations agree through a hub."""

import json
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

# The built-in opponents' defaults, for every protocol that was stored before they were stored with it.
_TREE: dict[str, Any] = {"playouts": 200, "milliseconds": None, "exploration": 0.42, "expand_after": 7, "max_depth": 3}
_TREE |= {"playout_frames": 60, "lookahead": "exact", "distance_bands": [], "ties": "random"}
_OF_2018 = _TREE | {"playout_actions": 5, "opponent_model": "roulette"}
_OF_2019 = _OF_2018 | {"max_depth": 8, "opponent_model": "uniform", "search_frames": 6, "near_pixels": 150}
_OF_2019 |= {"near_search_frames": 2, "near_max_depth": 2, "near_playout_frames": 40}
_MCTS_AI = _OF_2018 | {"playouts": 100, "exploration": 3, "expand_after": 10, "max_depth": 2}
_MCTS_AI |= {"lookahead": "fightingice", "opponent_model": "uniform"}
_SPAR = _TREE | {"playouts": 500, "exploration": 0.55, "max_depth": 1, "playout_frames": 40, "win_rate": None}
_SPAR |= {"distance_bands": [120, 240], "margin": 0.09, "guesses": 64, "guess_tries": 8, "hold_frames": 6}
_SPAR |= {"replays_keys": True, "learns": True, "follows_up": True, "damage_reward": 0.5, "miss_cost": 8}
_SPAR |= {"jump_cost": 5, "change_cost": 1.5, "stillness_cost": 2.5, "passivity_cost": 0.6, "distance_cost": 0.8}
DEFAULTS = {
    "MctsAi": _MCTS_AI,
    "eAI": _OF_2018 | {"scale": 30},
    "TPOSAS": _OF_2018 | {"tolerance": 0.1},
    "BEAI": _OF_2018 | {"scale": 30},
    "UCT": _OF_2019,
    "CSAS": _OF_2019 | {"rank_seconds": 9},
    "ROSAS": _OF_2019,
    "ATROSAS": _OF_2019,
    "Spar": _SPAR,
    "beginner": {"skill": 0.15, "mashing": 0.885, "patience": 0.1, "jumping": 0.1, "fireballs": 0.1},
    "intermediate": {"skill": 0.4, "mashing": 0.655, "patience": 0.25, "jumping": 0.15, "fireballs": 0.2},
    "expert": {"skill": 0.75, "mashing": 0.04, "patience": 0.77, "jumping": 0.1, "fireballs": 0.3},
}

NEW_COLUMNS: dict[str, dict[str, Any]] = {
    "study": {"from_protocol_alone": sa.Boolean},
    "protocols": {"reading": sa.Text, "data_files": sa.Text},
    "rounds": {
        "pauses": sa.Integer,
        "paused_ms": sa.BigInteger,
        "input_device": sa.Text,
        "sound": sa.Boolean,
        "first_frame_at": sa.Text,
    },
}


def upgrade() -> None:
    for table, columns in NEW_COLUMNS.items():
        for name, kind in columns.items():
            op.add_column(table, sa.Column(name, kind(), nullable=True))
    reading = json.dumps({"format": 1, "defaults": DEFAULTS, "editions": {}}, sort_keys=True)
    op.execute(sa.table("protocols", sa.column("reading", sa.Text())).update().values(reading=reading))
    op.create_table(
        "files",
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("digest", name="pk_files"),
    )
    op.create_table(
        "joined_studies",
        sa.Column("id", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_joined_studies"),
    )
    op.create_table(
        "reservations",
        sa.Column("holder", sa.Text(), nullable=False),
        sa.Column("order_group", sa.Integer(), nullable=False),
        sa.Column("allocations_then", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("holder", name="pk_reservations"),
    )
