"""The two seats in which clients' players wait for a game. Several threads use it at once."""

import threading
from collections.abc import Callable, Collection
from dataclasses import dataclass
from math import inf
from time import perf_counter

from sparlab.games.fight.fightingice.pyftg.link import Link

# pyftg connects its players straight after the answer to its request, even if that was a refusal.
FOLLOWING_SECONDS = 3
# For such players to push out those that were waiting already.
SETTLING_SECONDS = 0.3
POLL_SECONDS = 0.1


@dataclass(frozen=True)
class Seated:
    link: Link
    name: str


class Lobby:
    def __init__(self) -> None:
        self._news = threading.Condition()
        self._seats: dict[int, Seated] = {}
        # The sides that the present request still takes players for; None between requests.
        self._open_sides: Collection[int] | None = None
        self._refusing_until: dict[int, float] = {}

    def seat(self, side: int, player: Seated) -> Seated | None:
        """Return whoever has to leave: the newcomer, the player who was pushed out, or nobody."""
        with self._news:
            follows_a_refusal = perf_counter() < self._refusing_until.pop(side, -inf)
            if follows_a_refusal if self._open_sides is None else side not in self._open_sides:
                return player
            earlier, self._seats[side] = self._seats.get(side), player
            self._news.notify_all()
            return earlier

    def refuse(self, sides: Collection[int]) -> None:
        """Turn away the players that follow a refused request."""
        with self._news:
            self._refusing_until |= dict.fromkeys(sides, perf_counter() + FOLLOWING_SECONDS)

    def book(self, sides: Collection[int]) -> bool:
        """For a request with clients' players on these sides. False if another request has the lobby."""
        with self._news:
            if self._open_sides is not None:
                return False
            self._open_sides, self._refusing_until = sides, {}
            return True

    def take_players(self, seconds: float, is_given_up: Callable[[], bool]) -> dict[int, Seated]:
        """Wait until the booked seats are filled, and empty them. Fewer come back if the wait is in vain."""
        with self._news:
            sides, due = self._open_sides or (), perf_counter() + seconds
            settled_at = perf_counter() + (SETTLING_SECONDS if any(side in self._seats for side in sides) else 0)
            while perf_counter() < due and not is_given_up():
                for side in [side for side, one in self._seats.items() if one.link.has_hung_up()]:
                    self._seats.pop(side).link.end()
                if perf_counter() >= settled_at and all(side in self._seats for side in sides):
                    break
                self._news.wait(POLL_SECONDS)
            self._open_sides = ()
            return {side: self._seats.pop(side) for side in sides if side in self._seats}

    def release(self) -> None:
        with self._news:
            self._open_sides = None

    def close(self) -> list[Seated]:
        """Return those who were still waiting."""
        with self._news:
            self._open_sides, waiting, self._seats = (), list(self._seats.values()), {}
            return waiting
