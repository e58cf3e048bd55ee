"""Spar. Its full targets take minutes to measure, and are in benchmarks/spar.py."""

import numpy as np
import pandas as pd
import pytest
from positions import KAI, NOTHING_SEEN, SEEDS, SETUP, position
from studies import Scripted, attend, edit_study, query, section, shorten, write_study

from sparlab.errors import InputError
from sparlab.gamekit.records import new_record
from sparlab.games.fight import P1, P2, Action, Key, Round, Setup, replay_keys
from sparlab.games.fight.engine.player import SNAPSHOT_DELAY_FRAMES
from sparlab.games.fight.game import Fight
from sparlab.games.fight.matches.playing import Terms, play_matches
from sparlab.games.fight.opponents.chance import STREAM
from sparlab.games.fight.opponents.spar.aim import Aim
from sparlab.games.fight.opponents.spar.model import PlayerModel, imitate
from sparlab.games.fight.opponents.spar.moves import ATTACKING
from sparlab.games.fight.opponents.spar.search import Mood, SparSearch
from sparlab.games.fight.opponents.view import DelayedView
from sparlab.games.fight.rounds import new_player
from sparlab.pilot.workers import Workers

SPAR = "Spar:playouts=200"
NO_KEYS, IN_CONTROL = np.zeros(SNAPSHOT_DELAY_FRAMES, np.int64), np.ones(SNAPSHOT_DELAY_FRAMES, bool)


def play(p1_keys, opponent=SPAR, seed=1):
    """The trace, and the playouts of each frame."""
    live, player, playouts = Round(SETUP), new_player(Fight.usual().opponent(opponent), P2), []
    player.start_round(live, seed)
    for keys in p1_keys:
        live.advance(keys, player.keys())
        playouts.append(player.playouts)
    trace = replay_keys(live.log["keys"], KAI, KAI)
    return trace.assign(pressed=live.log["keys"][:, P2], playouts=playouts)


def match(opponent, rivals, rounds):
    pairs = [(Fight.usual().opponent(rival), Fight.usual().opponent(opponent)) for rival in rivals]
    return pd.DataFrame(play_matches(pairs, Terms(SETUP, rounds, seed=7), Workers(1)))


def choices(fight, aim=0, own_keys=NO_KEYS):
    chosen = []
    for seed in SEEDS:
        search = SparSearch(Fight.usual().opponent("Spar"), SETUP, P2, seed, PlayerModel(P1, (), learns=True))
        search.begin_after(fight, own_keys, IN_CONTROL, Mood(aim))
        search.spend_a_frame()
        chosen.append(search.decision(NOTHING_SEEN).action)
    return chosen


def damage_of(action):
    return KAI.numbers["moves"][action]["hit_damage"]


def test_it_is_closer_than_eai_misses_less_and_deals_as_much():
    rivals = ["beginner", "intermediate", "expert", "random"]
    spar, eai = match(SPAR, rivals, rounds=6), match("eAI", rivals, rounds=6)
    assert spar.ahdtg.mean() < 0.65 * eai.ahdtg.mean()
    assert spar.p2_misses.sum() < 0.45 * spar.p2_attacks.sum()
    assert (400 - spar.p1_hp).sum() > 0.8 * (400 - eai.p1_hp).sum()


def test_it_reacts_after_fifteen_frames_and_no_sooner():
    reactions = {14: 0, 15: 0}
    for seed in range(20):
        walk = [Key.RIGHT] * 70
        trace = play(walk, seed=seed)
        decision = trace.playouts.to_numpy().nonzero()[0][-1]
        for delay in reactions:
            jump = [*walk[: decision - delay], Key.UP, *walk[:delay]]
            reactions[delay] += play(jump, seed=seed).pressed.iloc[-1] != trace.pressed[decision]
    assert reactions[14] == 0 < reactions[15]


def test_keys_that_have_no_effect_tell_it_nothing():
    """In a jump's first frames, the player's keys do nothing."""
    plain, fidgety = ([0, Key.UP, idle, idle, *[0] * 60] * 10 for idle in (0, Key.B))
    first, second = play(plain), play(fidgety)
    unaffected = (first.p1_action == second.p1_action).cummin()
    assert unaffected.sum() > 120
    assert first.pressed[unaffected].tolist() == second.pressed[unaffected].tolist()


def test_it_keeps_to_its_budget_and_searches_only_with_control():
    trace = play([0] * 600, "Spar:playouts=150")
    searched = trace.index[trace.playouts > 0]
    assert searched[0] == 15
    assert set(trace.playouts) == {0, 150}
    assert trace.p2_control[searched - 1].all()


@pytest.mark.parametrize(("behind", "aim"), [(8, 0), (16, 0), (0, 16)])
def test_it_hits_back_with_what_is_due(behind, aim):
    for action in choices(position(own_hp=400 - behind), aim):
        assert abs(damage_of(action) - behind - aim) <= 2, action


def test_it_attacks_neither_when_even_nor_out_of_reach():
    assert not ATTACKING[choices(position())].any()
    assert set(choices(position(own_hp=300, distance=400))) <= {Action.DASH, Action.FORWARD_WALK}


def test_it_knows_where_its_own_keys_have_taken_it():
    fight, walking = position(own_hp=392, distance=180), NO_KEYS + Key.LEFT
    assert ATTACKING[choices(fight, own_keys=walking)].sum() > ATTACKING[choices(fight)].sum()
    assert Action.STAND_B in choices(position(own_hp=392, distance=150), own_keys=walking)


def test_it_goes_for_a_player_who_does_nothing():
    trace = play([0] * 1800)
    hits = trace.index[trace.p1_hp.diff() < 0]
    assert np.diff([0, *hits, len(trace)]).max() < 10 * 60
    changes = (trace.p2_action != trace.p2_action.shift()).sum()
    assert changes < 4 * 30


@pytest.mark.parametrize(("button", "action"), [(Key.A, Action.STAND_A), (Key.B, Action.STAND_B)])
def test_the_model_expects_what_the_player_keeps_doing(button, action):
    model, live = PlayerModel(P1, (), learns=True), Round(SETUP)
    for keys in [0, button] * 1500:
        live.advance(keys, 0)
    DelayedView(live, SNAPSHOT_DELAY_FRAMES, model).watch_to_end()
    stream, expected = new_record(STREAM), []
    for _ in range(200):
        fight = position(helpless=False)
        for _ in range(8):
            imitate(model.models[0], fight, P1, stream)
        expected.append(fight.fighters[P1].action)
    assert expected.count(action) > 170


def finished(own_hp, other_hp):
    live = Round(SETUP)
    live.fight.fighters[P2].hp, live.fight.fighters[P1].hp = own_hp, other_hp
    return live


def intentions(win_rate, seed, rounds=3, astray=()):
    """Whether it means to win each round, if all go as it means them to but those `astray`."""
    aim, meant = Aim(P2, Fight.usual().opponent(f"Spar:win_rate={win_rate}")), []
    for index in range(rounds):
        aim.start_round(Round(SETUP), seed * 100 + index)
        meant.append(aim.at(finished(10, 10).fight) > 0)
        aim.note_result(finished(9, 0) if meant[-1] != (index in astray) else finished(0, 9))
    return meant


@pytest.mark.parametrize("win_rate", [0, 0.3, 0.45, 0.7, 1])
def test_each_game_gets_its_share_of_wins_and_no_round_is_favoured(win_rate):
    games = np.array([intentions(win_rate, seed) for seed in range(200)])
    assert (abs(games.sum(axis=1) - 3 * win_rate) < 1).all()
    assert games.mean(axis=0) == pytest.approx([win_rate] * 3, abs=0.08)


def test_a_round_that_went_astray_is_made_up_for():
    for seed in range(10):
        meant = intentions(0.5, seed, rounds=4, astray=[0])
        assert sum(meant[1:]) + (not meant[0]) == 2


def test_the_aim_is_even_until_late_in_the_round_by_time_or_by_hp():
    aim = Aim(P2, Fight.usual().opponent("Spar:win_rate=1"))
    aim.start_round(Round(SETUP), 1)
    late = finished(400, 400).fight
    late.frame = 3300
    assert [aim.at(finished(hp, 300).fight) for hp in (400, 200, 150, 60)] == pytest.approx([0, 0, 18, 36])
    assert [aim.at(finished(hp, 50).fight) for hp in (100, 200)] == pytest.approx([50, 72])
    assert aim.at(late) == pytest.approx(36)


@pytest.mark.parametrize("win_rate", [0, 1])
def test_it_wins_or_loses_narrowly_as_told(win_rate):
    rounds = match(f"{SPAR},win_rate={win_rate}", ["beginner", "intermediate"], rounds=3)
    lead = (rounds.p2_hp - rounds.p1_hp) * (1 if win_rate else -1)
    assert lead.between(1, 80).all()


def test_it_can_play_the_other_side_and_a_round_shorter_than_its_delay():
    pair = (Fight.usual().opponent(SPAR), Fight.usual().opponent("beginner"))
    (usual,), (short,) = (
        play_matches([pair], Terms(Setup(KAI, KAI, 400, frames), 1, 1), Workers(1)) for frames in (3600, 9)
    )
    assert usual["ahdtg"] < 8 < usual["p1_attacks"]
    assert (short["frames"], short["p1_playouts"]) == (9, 0)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Spar:win_rate=45", "0.45 for 45%"),
        ("Spar:win_rate=45%", "0.45 for 45%"),
        ("Spar:lookahead=fightingice", "'exact'"),
        ("Spar:winrate=0.4", "Did you mean 'win_rate'"),
    ],
)
def test_a_wrong_parameter_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        Fight.usual().opponent(text)


def as_fourth_condition(protocol):
    protocol["opponents"]["Spar"] = {"win_rate": 0.45, "playouts": 100}
    protocol["conditions"].append("Spar")
    shorten(protocol, rounds=3, round_seconds=4)


def test_as_a_fourth_condition_it_resumes_exactly_and_is_in_the_method(sparlab, tmp_path):
    resumed, undisturbed = (write_study(tmp_path / name, as_fourth_condition) for name in ("resumed", "undisturbed"))
    for study in (resumed, undisturbed):
        attend(study, "A", Scripted())
        sparlab("allocate", study)
    attend(undisturbed, "A", Scripted())
    (step,) = query(undisturbed, "SELECT DISTINCT step FROM rounds WHERE opponent = 'Spar'").step
    attend(resumed, "A", Scripted(leave_at=(step, 3, 100)))
    attend(resumed, "A", Scripted())

    counted = "SELECT round, frame, opponent_keys FROM frames JOIN rounds USING (round_id) WHERE opponent = 'Spar'"
    frames = [query(one, f"{counted} AND status = 'complete' ORDER BY 1, 2") for one in (resumed, undisturbed)]
    assert len(query(resumed, counted)) == len(frames[1]) + 100
    pd.testing.assert_frame_equal(*frames)
    sparlab("report", resumed)
    method = section((resumed / "report" / "index.html").read_text(encoding="utf-8"), "method")
    assert "Spar was sparlab’s own Monte-Carlo tree search" in method
    assert "100 playouts a frame of search, a target win rate of 0.45 and otherwise its default settings" in method
    assert "Spar decided whether to win it, so as to win 45% of rounds" in method


def test_check_points_out_an_opponent_that_is_set_but_never_met(sparlab, folder):
    assert "Nobody meets" not in sparlab("check", folder).out
    edit_study(folder, lambda protocol: protocol["opponents"].update(Spar={"win_rate": 0.45}))
    assert "Nobody meets Spar," in sparlab("check", folder).out
    edit_study(folder, lambda protocol: protocol["conditions"].append("Spar"))
    assert "Nobody meets" not in sparlab("check", folder).out
