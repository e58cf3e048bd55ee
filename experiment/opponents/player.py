"""What every computer player does, and the two that need no thought."""

from math import inf
from random import Random

from experiment.fight import Round


class Player:
    """One side of one game. This base class presses nothing: it is the `idle` opponent."""

    # Spent on the last call of `keys`.
    playouts = 0
    # When the next keys are due in real time, as a reading of `perf_counter`.
    deadline = inf

    def __init__(self, side: int) -> None:
        self.side = side

    def start_round(self, live: Round, seed: int) -> None:
        """Called before each round's first frame. All the round's chance must come from the seed."""

    def keys(self) -> int:
        """The key mask for the round's next frame."""
        return 0


class RandomPlayer(Player):
    def start_round(self, live: Round, seed: int) -> None:
        self._random = Random(seed)

    def keys(self) -> int:
        return self._random.getrandbits(7)
