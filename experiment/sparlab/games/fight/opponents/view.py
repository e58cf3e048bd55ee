"""What a computer player knows: the fight as it was some frames ago, and the other's habits until then."""

import numpy as np

from sparlab.gamekit.kernels import kernel
from sparlab.gamekit.records import Record, boxed
from sparlab.games.fight.engine.bodies import distance_between
from sparlab.games.fight.engine.names import P1, P2, Action
from sparlab.games.fight.engine.round import Round
from sparlab.games.fight.engine.rules import play_frame
from sparlab.games.fight.opponents.choices import AIR_CHOICES, GROUND_CHOICES, is_among

# Standing, falling and reeling happen to a fighter: they are not something that the player does.
DELIBERATE = is_among(*GROUND_CHOICES, *AIR_CHOICES, Action.CROUCH)


class Watcher:
    """Plays a delayed fight on from the log. A subclass learns from it on the way."""

    def follow(self, fights: np.ndarray, log: np.ndarray, frames: int) -> None:
        """Until so many frames have been played."""
        _play_log(fights, log, frames)


class Habits(Watcher):
    """How often one side has started each action in this game, by distance between the fighters."""

    def __init__(self, side: int, band_edges: tuple[int, ...] = ()) -> None:
        self.side = side
        self.band_edges = np.array(band_edges, np.int64)
        self.counts = np.zeros((len(band_edges) + 1, len(Action)), np.int64)

    def at_distance_of(self, fight: Record) -> np.ndarray:
        counts: np.ndarray = self.counts[_distance_band(boxed(fight), self.band_edges)]
        return counts

    def follow(self, fights: np.ndarray, log: np.ndarray, frames: int) -> None:
        _count_actions(fights, log, frames, self.side, self.band_edges, self.counts)


class DelayedView:
    """A second copy of the fight that follows the round's logged keys, `delay_frames` behind."""

    def __init__(self, live: Round, delay_frames: int, watcher: Watcher | None = None) -> None:
        self._live = live
        self._delay_frames = delay_frames
        self._watcher = watcher or Watcher()
        self._fight = live.setup.new_fight()

    @property
    def has_snapshot(self) -> bool:
        return self._live.frames_played > self._delay_frames

    def snapshot(self) -> Record:
        self._follow(self._live.frames_played - self._delay_frames)
        return self._fight

    @property
    def hp_so_far(self) -> np.ndarray:
        """By side, after each frame up to the snapshot's."""
        return self._live.log["hp"][: self._live.frames_played - self._delay_frames]

    def watch_to_end(self) -> None:
        """Once the round is over, its last frames come into view too."""
        self._follow(self._live.frames_played)

    def _follow(self, frames: int) -> None:
        self._watcher.follow(boxed(self._fight), self._live.log, frames)


@kernel
def distance(fights: np.ndarray) -> int:
    return distance_between(fights[0])


@kernel
def _distance_band(fights: np.ndarray, band_edges: np.ndarray) -> int:
    pixels, band = distance(fights), 0
    while band < len(band_edges) and pixels >= band_edges[band]:
        band += 1
    return band


@kernel
def _play_log(fights: np.ndarray, log: np.ndarray, frames: int) -> None:
    fight = fights[0]
    while fight.frame < frames:
        keys = log[fight.frame].keys
        play_frame(fight, keys[P1], keys[P2])


@kernel
def _count_actions(
    fights: np.ndarray, log: np.ndarray, frames: int, side: int, band_edges: np.ndarray, counts: np.ndarray
) -> None:
    fight = fights[0]
    watched = fight.fighters[side]
    while fight.frame < frames:
        band = _distance_band(fights, band_edges)
        action_before = watched.action
        keys = log[fight.frame].keys
        play_frame(fight, keys[P1], keys[P2])
        if watched.action != action_before and DELIBERATE[watched.action]:
            counts[band, watched.action] += 1
