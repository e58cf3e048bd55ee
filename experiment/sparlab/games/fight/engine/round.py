"""One round: the state of the fight, and a log of every frame so far."""

from dataclasses import dataclass

import numpy as np

from sparlab.gamekit.kernels import kernel
from sparlab.gamekit.keys import FRAMES_PER_SECOND
from sparlab.gamekit.records import Record, boxed, new_record, record
from sparlab.games.fight.engine.character import Character
from sparlab.games.fight.engine.names import P1, P2
from sparlab.games.fight.engine.rules import is_over, play_frame, take_places
from sparlab.games.fight.engine.state import FIGHT

# The keys applied on a frame, and the HP (not below 0) after it, by side.
LOGGED_FRAME = record(keys=(np.int64, 2), hp=(np.int32, 2))


@dataclass(frozen=True)
class Setup:
    """What is fixed before a round starts."""

    p1: Character
    p2: Character
    max_hp: int = 400
    frame_limit: int = 60 * FRAMES_PER_SECOND
    p1_energy: int = 0

    def new_fight(self) -> Record:
        fight = new_record(FIGHT)
        fight.characters[P1] = self.p1.numbers
        fight.characters[P2] = self.p2.numbers
        fight.frame_limit = self.frame_limit
        take_places(fight, self.max_hp)
        fight.fighters[P1].energy = self.p1_energy
        return fight


@kernel
def _play_and_log(fights: np.ndarray, log: np.ndarray, p1_keys: int, p2_keys: int) -> tuple[bool, bool, bool]:
    fight = fights[0]
    entry = log[fight.frame]
    play_frame(fight, p1_keys, p2_keys)
    entry.keys[P1] = p1_keys
    entry.keys[P2] = p2_keys
    for side in range(2):
        entry.hp[side] = max(0, fight.fighters[side].hp)
    return is_over(fight), fight.fighters[P1].control, fight.fighters[P2].control


def ahdtg(hp: np.ndarray) -> float:
    """The average HP difference throughout the game, equation 9 of Ishihara et al. (2018). `hp` is (frames, 2)."""
    return float(np.abs(hp[:, P1] - hp[:, P2]).mean())


class Round:
    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.fight = setup.new_fight()
        self.frames_played = 0
        self.over = False
        self.has_control = [False, False]
        self._log = np.zeros(setup.frame_limit, LOGGED_FRAME)

    def advance(self, p1_keys: int, p2_keys: int) -> None:
        """Play one frame."""
        if self.over:
            raise ValueError(f"The round ended after {self.frames_played} frames.")
        self.over, *self.has_control = _play_and_log(boxed(self.fight), self._log, int(p1_keys), int(p2_keys))
        self.frames_played += 1

    @property
    def log(self) -> np.ndarray:
        return self._log[: self.frames_played]

    def hp(self, side: int) -> int:
        return max(0, int(self.fight.fighters[side].hp))

    def attacks(self, side: int) -> int:
        return int(self.fight.fighters[side].attacks)

    def misses(self, side: int) -> int:
        """Attacks that made no contact; a guarded one is no miss."""
        return self.attacks(side) - int(self.fight.fighters[side].attacks_connected)

    def ahdtg(self) -> float:
        return ahdtg(self.log["hp"])
