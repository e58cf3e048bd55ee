"""From both sides' keys to the state after every frame."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from sparlab.errors import InputError
from sparlab.gamekit.kernels import kernel
from sparlab.gamekit.records import Record
from sparlab.games.fight.engine.character import Character
from sparlab.games.fight.engine.round import Setup
from sparlab.games.fight.engine.rules import is_over, play_frame
from sparlab.games.fight.engine.state import FIGHTER

if TYPE_CHECKING:
    import pandas as pd

# Column of a trace -> field of a fighter.
FIGHTER_COLUMNS = {
    **{name: name for name in ("hp", "energy", "x", "y", "speed_x", "speed_y", "state", "action")},
    "front": "faces_right",
    "control": "control",
    "remaining_frame": "timer",
    "hit_count": "combo",
}


@kernel
def _trace(fight: Record, keys: np.ndarray, fighters: np.ndarray, projectile_counts: np.ndarray) -> None:
    while not is_over(fight):
        frame = fight.frame
        play_frame(fight, keys[frame, 0], keys[frame, 1])
        for side in range(2):
            fighters[frame, side] = fight.fighters[side]
        projectile_counts[frame] = fight.projectile_count


def replay_keys(
    keys: ArrayLike, p1: Character, p2: Character, *, max_hp: int = 400, p1_energy: int = 0
) -> "pd.DataFrame":
    """Play an (n, 2) array of key masks, and give one row a frame, up to a knock-out or the last keys."""
    import pandas as pd  # slow to import, and of no use to a session

    given = np.asarray(keys)
    if given.ndim != 2 or given.shape[1] != 2 or not np.isin(given, np.arange(128)).all():
        raise InputError("Keys must be an (n, 2) array of masks from 0 to 127: a row a frame, P1 then P2.")
    masks = np.array(given, np.int64, order="C")
    fight = Setup(p1, p2, max_hp, frame_limit=len(masks), p1_energy=p1_energy).new_fight()
    fighters = np.zeros(masks.shape, FIGHTER)
    projectile_counts = np.zeros(len(masks), np.int64)
    _trace(fight, masks, fighters, projectile_counts)

    columns = {"frame": np.arange(len(masks)), "p1_keys": masks[:, 0], "p2_keys": masks[:, 1]}
    for side in range(2):
        for column, field in FIGHTER_COLUMNS.items():
            columns[f"p{side + 1}_{column}"] = fighters[field][:, side]
    columns["projectiles"] = projectile_counts
    return pd.DataFrame(columns, dtype=np.int64).head(int(fight.frame))
