"""Computer players against each other."""

from collections.abc import Iterator

from experiment.fight import P1, P2, Round, Setup
from experiment.opponents import Settings, new_player
from experiment.seeds import derive_seed

ROUNDS_IN_A_GAME = 3


def play_match(p1: Settings, p2: Settings, setup: Setup, *, rounds: int, seed: int) -> Iterator[dict[str, float]]:
    """Yield a row for each round. As in a study, what the players learn lasts for one game."""
    for index in range(rounds):
        if index % ROUNDS_IN_A_GAME == 0:
            players = (new_player(p1, P1), new_player(p2, P2))
        live = Round(setup)
        playouts = [0, 0]
        for player in players:
            player.start_round(live, derive_seed(seed, "match", index, player.side))
        while not live.over:
            live.advance(players[P1].keys(), players[P2].keys())
            playouts[P1] += players[P1].playouts
            playouts[P2] += players[P2].playouts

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
        yield row
