"""Computer players against each other."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from sparlab.gamekit.seeds import derive_seed
from sparlab.gamekit.settings import Settings
from sparlab.gamekit.workers import Pool
from sparlab.games.fight import P1, P2, Player, Setup
from sparlab.games.fight.engine.player import play_round
from sparlab.games.fight.rounds import new_player

ROUNDS_IN_A_GAME = 3

Row = dict[str, float]


@dataclass(frozen=True)
class Terms:
    """What all pairs of a match play under. They share the seed, so a pair's rounds do not depend on the others."""

    setup: Setup
    rounds: int
    seed: int
    rounds_in_a_game: int = ROUNDS_IN_A_GAME


def play_matches(pairs: Sequence[tuple[Settings, Settings]], terms: Terms, workers: Pool) -> Iterator[Row]:
    """A row for each round, one pair after another."""
    firsts = range(0, terms.rounds, terms.rounds_in_a_game)
    for rows in workers.run([partial(_play_game, *pair, terms, first) for pair in pairs for first in firsts]):
        yield from rows


def _play_game(p1: Settings, p2: Settings, terms: Terms, first: int) -> list[Row]:
    """As in a study, what the players learn lasts for one game."""
    indices = range(first, min(first + terms.rounds_in_a_game, terms.rounds))
    with new_player(p1, P1) as left, new_player(p2, P2) as right:
        return [_row_of_round((left, right), terms, index) for index in indices]


def _row_of_round(players: tuple[Player, Player], terms: Terms, index: int) -> Row:
    live, playouts = play_round(terms.setup, players, partial(derive_seed, terms.seed, "match", index))
    row = {
        "round": index + 1,
        "frames": live.frames_played,
        "p1_hp": live.hp(P1),
        "p2_hp": live.hp(P2),
        "ahdtg": live.ahdtg(),
    }
    for side, name in ((P1, "p1"), (P2, "p2")):
        row[f"{name}_attacks"] = live.attacks(side)
        row[f"{name}_misses"] = live.misses(side)
        row[f"{name}_playouts"] = playouts[side]
    return row
