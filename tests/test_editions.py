"""Studies under way rely on each built-in opponent playing as its edition always has."""

import zlib

import pytest

from sparlab.games import all_games
from sparlab.store.frames import as_rows

# If one of these fails and no default has changed, raise that opponent's `edition`, and add the new checksum.
CHECKSUMS = {
    ("fight", "idle", 1): 1321253816,
    ("fight", "random", 1): 2098361050,
    ("fight", "MctsAi", 1): 2938903807,
    ("fight", "eAI", 1): 142255612,
    ("fight", "TPOSAS", 1): 2756109645,
    ("fight", "BEAI", 1): 1295515209,
    ("fight", "UCT", 1): 1336995981,
    ("fight", "CSAS", 1): 1873776931,
    ("fight", "ROSAS", 1): 2013062584,
    ("fight", "ATROSAS", 1): 1966563386,
    ("fight", "Spar", 1): 968381277,
    ("fight", "beginner", 1): 3657691254,
    ("fight", "intermediate", 1): 1110098435,
    ("fight", "expert", 1): 2591647865,
    ("field", "idle", 1): 1189907654,
    ("field", "FSM", 1): 1340114754,
    ("field", "FuSM", 1): 2877103422,
}
GAMES = {game.name: game.usual().with_rules(round_seconds=12) for game in all_games()}
CASES = [(game, name) for game in GAMES for name in GAMES[game].opponents]


def checksum_of_play(game, name):
    with GAMES[game].rounds_against(GAMES[game].opponents[name]) as start_round:
        live = start_round(GAMES[game].plan(1, seed=1))
        while not live.over:
            live.advance([16, 16, 17, 0, 2, 64, 24][live.frames_played // 20 % 7])
    return zlib.crc32(repr(as_rows(live.frames_from(0), 0)).encode("ascii"))


@pytest.mark.parametrize(("game", "name"), CASES)
def test_an_opponent_plays_as_its_edition_did(game, name):
    assert checksum_of_play(game, name) == CHECKSUMS[game, name, GAMES[game].opponents[name].edition]
