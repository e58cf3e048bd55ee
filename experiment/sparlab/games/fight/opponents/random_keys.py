"""The opponent `random`."""

from random import Random

from sparlab.games.fight.engine.player import Player
from sparlab.games.fight.engine.round import Round


class RandomPlayer(Player):
    def start_round(self, live: Round, seed: int) -> None:
        self._random = Random(seed)

    def keys(self) -> int:
        return self._random.getrandbits(7)
