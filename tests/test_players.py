"""Computer players in whole rounds."""

import numpy as np
import pandas as pd
import pytest

from sparlab.errors import InputError
from sparlab.games.fight import P1, P2, Action, Key, Round, Setup, builtin_character, replay_keys
from sparlab.games.fight.game import Fight
from sparlab.games.fight.matches.playing import Terms, play_matches
from sparlab.games.fight.opponents.keystrokes import keys_for
from sparlab.games.fight.opponents.settings import BUILT_IN
from sparlab.games.fight.rounds import new_player
from sparlab.pilot.workers import Workers

KAI = builtin_character()
SETUP = Setup(KAI, KAI)


def face(player, p1_keys, seed=1):
    live, playouts = Round(SETUP), []
    player.start_round(live, seed)
    for keys in p1_keys:
        live.advance(keys, player.keys())
        playouts.append(player.playouts)
    return live.log["keys"][:, P2], np.array(playouts)


def match(p1, p2, rounds=9):
    return pd.DataFrame(
        play_matches(
            [(Fight.usual().opponent(p1), Fight.usual().opponent(p2))], Terms(SETUP, rounds, seed=7), Workers(1)
        )
    )


def test_defaults_are_table_i():
    for name in ("eAI", "TPOSAS", "BEAI"):
        one = BUILT_IN[name]
        assert (one.exploration, one.expand_after, one.max_depth, one.playout_frames) == (0.42, 7, 3, 60)
        assert (one.playouts, one.opponent_model, one.lookahead) == (200, "roulette", "exact")
    assert (BUILT_IN["eAI"].scale, BUILT_IN["BEAI"].scale, BUILT_IN["TPOSAS"].tolerance) == (30, 30, 0.1)


def test_idle_presses_nothing_and_random_each_key_half_the_time():
    assert not face(new_player(BUILT_IN["idle"], P2), [0] * 100)[0].any()
    keys, _ = face(new_player(BUILT_IN["random"], P2), [0] * 2000)
    assert [(keys & key > 0).mean() for key in Key] == pytest.approx([0.5] * 7, abs=0.04)


@pytest.mark.parametrize("name", ["MctsAi", "BEAI", "CSAS", "Spar", "expert"])
def test_a_seed_fixes_the_play(name):
    first, again, other = (face(new_player(BUILT_IN[name], P2), [Key.RIGHT] * 400, seed)[0] for seed in (1, 1, 2))
    assert first.tolist() == again.tolist() != other.tolist()


def test_an_opponent_reacts_after_fifteen_frames_and_no_sooner():
    reactions = {14: 0, 15: 0}
    for seed in range(40):
        walk = [Key.RIGHT] * 300
        keys, playouts = face(new_player(BUILT_IN["BEAI"], P2), walk, seed)
        decision = np.flatnonzero(playouts)[-1]
        for delay in reactions:
            jump = [*walk[: decision - delay], Key.UP, *walk[:delay]]
            reactions[delay] += face(new_player(BUILT_IN["BEAI"], P2), jump, seed)[0][-1] != keys[decision]
    assert reactions[14] == 0 < reactions[15]


@pytest.mark.parametrize(("name", "pause", "budget"), [("MctsAi", 1, 100), ("eAI", 0, 200)])
def test_an_opponent_searches_only_with_control(name, pause, budget):
    keys, playouts = face(new_player(BUILT_IN[name], P2), [0] * 900)
    control = replay_keys(np.stack([0 * keys, keys], axis=1), KAI, KAI).p2_control.to_numpy()
    searched = np.flatnonzero(playouts)
    assert searched[0] == 15
    assert set(playouts) == {0, budget}
    assert control[searched - 1].all()
    assert (keys[searched] == 0).all() if pause else keys[searched].all()


def test_habits_count_started_actions_by_distance_through_the_game():
    player = new_player(Fight.usual().opponent("eAI:distance_bands=300"), P2)
    for _ in range(2):
        live = Round(SETUP)
        player.start_round(live, 0)
        for keys in [0, Key.A, *[0] * 30, *[Key.RIGHT] * 28, 0, Key.B, *[0] * 5]:
            live.advance(keys, 0)
    player.start_round(Round(SETUP), 0)
    near, far = ({Action(action): count for action, count in enumerate(band) if count} for band in player.habits.counts)
    assert (near, far) == ({Action.STAND_B: 2}, {Action.STAND_A: 2, Action.FORWARD_WALK: 2})


@pytest.mark.parametrize("side", [P1, P2])
def test_a_named_action_gives_that_action_but_for_the_known_quirks(side):
    quirks = {Action.AIR_FA: Action.AIR_A, Action.AIR_FB: Action.AIR_B}
    for action in [Action.DASH, Action.BACK_STEP, Action.THROW_A, Action.THROW_B, *list(Action)[Action.STAND_A :]]:
        live = Round(SETUP)
        live.fight.fighters[side].energy = 300
        lead_in = [0, Key.UP, *[0] * 8] if action.name.startswith("AIR") else [0]
        for keys in lead_in + keys_for(action, faces_right=side == P1):
            live.advance(*((keys, 0) if side == P1 else (0, keys)))
        assert live.fight.fighters[side].action == quirks.get(action, action), action.name


def test_mctsai_beats_those_who_do_not_try():
    assert (match("MctsAi", "idle", rounds=3).p2_hp == 0).all()
    against_random = match("MctsAi", "random")
    assert (against_random.p1_hp > against_random.p2_hp).all()


def test_the_adaptive_opponents_keep_a_fight_closer_than_mctsai():
    strong = match("beginner", "MctsAi").ahdtg.mean()
    for name in ("eAI", "TPOSAS", "BEAI"):
        assert match("beginner", name, rounds=3).ahdtg.mean() < strong / 3


def test_uct_wins_and_its_adaptive_forms_keep_the_fight_close():
    strong = match("beginner", "UCT")
    assert (strong.p1_hp == 0).all()
    for name in ("CSAS", "ROSAS", "ATROSAS"):
        assert match("beginner", name).ahdtg.mean() < strong.ahdtg.mean() / 3


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("beai", "Did you mean 'BEAI'"),
        ("BEAI:scael=3", "Did you mean 'scale'"),
        ("BEAI:scale", "name=value"),
        ("BEAI:scale=0", "greater than 0"),
        ("BEAI:scale=nan", "finite"),
        ("BEAI:scale=10,30", "several values"),
        ("BEAI:scale=10,playouts", "name=value"),
        ("BEAI:scale=10,scale=30", "several values"),
        ("BEAI:scale=10,playouts=5,scale=30", "scale twice"),
        ("ROSAS:rank_seconds=3", "no parameter 'rank_seconds'"),
        ("TPOSAS:scale=30", "no parameter 'scale'"),
    ],
)
def test_a_wrong_opponent_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        Fight.usual().opponent(text)
