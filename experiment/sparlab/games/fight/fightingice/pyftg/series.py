"""The games of one request, between clients' players and the opponents that the server is handed."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from sparlab.errors import InputError
from sparlab.gamekit.seeds import derive_seed
from sparlab.games.fight import P1, P2, Character, Player, Round, Setup
from sparlab.games.fight.engine.player import play_round
from sparlab.games.fight.fightingice.pyftg.lobby import Seated
from sparlab.games.fight.fightingice.pyftg.remote import Patience, RemotePlayer
from sparlab_analysis.advice import action

MAX_GAMES = 1_000_000
KEYBOARD = "Keyboard"
# pyftg sends 'Sandbox', the player that presses nothing, as an empty name.
SANDBOX = "idle"

# From a side to a player for one game.
NewPlayer = Callable[[int], Player]


@dataclass(frozen=True)
class Offered:
    character: Character
    origin: str  # in words


@dataclass(frozen=True)
class House:
    """What the server plays with."""

    opponent_names: list[str]
    # From such a name, with any parameters after a colon. Raises InputError if they are wrong.
    opponent: Callable[[str], NewPlayer]
    characters: list[Offered]
    stand_in: Offered  # for any other name
    setup: Setup
    rounds: int
    seed: int
    patience_seconds: float

    def character(self, name: str) -> Offered:
        named = (one for one in self.characters if one.character.name.casefold() == name.casefold())
        return next(named, self.stand_in)


@dataclass(frozen=True)
class Series:
    house: House
    players: tuple[str, str]  # as the request names them, like the characters
    characters: tuple[str, str]
    games: int

    @classmethod
    def requested(cls, house: House, request: Any) -> "Series":
        players = request.player_1 or SANDBOX, request.player_2 or SANDBOX
        return cls(house, players, (request.character_1, request.character_2), request.game_number)

    @property
    def clients_sides(self) -> list[int]:
        ours = [*self.house.opponent_names, KEYBOARD]
        return [side for side, name in enumerate(self.players) if name.partition(":")[0] not in ours]

    def own_players(self) -> dict[int, NewPlayer]:
        """By side; the other sides are for clients. Raises InputError if the request cannot be met."""
        if not 1 <= self.games <= MAX_GAMES:
            raise InputError(f"It asks for {self.games:,} games. Ask for 1 to {MAX_GAMES:,}.")
        if KEYBOARD.casefold() in map(str.casefold, self.players):
            raise InputError(
                f"This server has no window for 'Keyboard'. To fight an AI yourself, use {action('play')}."
            )
        return {side: self.house.opponent(self.players[side]) for side in (P1, P2) if side not in self.clients_sides}

    def play(
        self, own: Mapping[int, NewPlayer], seated: Mapping[int, Seated], seed: int
    ) -> Iterator[tuple[int, int, Round]]:
        """Yield each round once it is over, after the numbers of its game and itself."""
        house = self.house
        p1, p2 = (house.character(name).character for name in self.characters)
        setup, patience = replace(house.setup, p1=p1, p2=p2), Patience(house.patience_seconds, house.patience_seconds)
        names = [seated[side].name if side in seated else name for side, name in enumerate(self.players)]

        def player_for(side: int) -> Player:
            if side in own:
                return own[side](side)
            return RemotePlayer(side, seated[side].link, self.characters, names, patience)

        for game in range(1, self.games + 1):
            with player_for(P1) as first, player_for(P2) as second:
                for number in range(1, house.rounds + 1):
                    live, _ = play_round(setup, (first, second), partial(derive_seed, seed, game, number))
                    yield game, number, live
