"""The simulated players' strength, limits and styles, and the population that pilots draw around them."""

from itertools import groupby
from random import Random

import numpy as np
import pandas as pd
import pytest
from positions import KAI, SETUP

from sparlab.games.fight import P1, Action, Key, Round, replay_keys
from sparlab.games.fight.game import Fight
from sparlab.games.fight.matches.playing import Terms, play_matches
from sparlab.games.fight.opponents.settings import BUILT_IN
from sparlab.games.fight.rounds import new_player
from sparlab.pilot.population import draw_player
from sparlab.pilot.workers import Workers

GROUPS = {"beginner": -225, "intermediate": -151, "expert": 3}


def keys_of_round(p1, p2, seed=0, frames=3600):
    live, players = Round(SETUP), [new_player(Fight.usual().opponent(name), side) for side, name in enumerate((p1, p2))]
    for player in players:
        player.start_round(live, 2 * seed + player.side)
    while not live.over and live.frames_played < frames:
        live.advance(*(player.keys() for player in players))
    return live.log["keys"]


def traces(name, rounds=4):
    return pd.concat(replay_keys(keys_of_round(name, "MctsAi", seed), KAI, KAI) for seed in range(rounds))


@pytest.mark.parametrize(("name", "target"), GROUPS.items())
def test_each_ends_within_30_hp_of_the_papers_group(name, target):
    # A round's SD is about 60, so the mean of 60 has a standard error of 8.
    rows = pd.DataFrame(play_matches([(BUILT_IN[name], BUILT_IN["MctsAi"])], Terms(SETUP, 60, seed=2027), Workers()))
    assert (rows.p1_hp - rows.p2_hp).mean() == pytest.approx(target, abs=30)


def test_the_beginner_mashes_and_the_expert_guards_and_picks_the_moment():
    found = {}
    for name in ("beginner", "expert"):
        trace = traces(name)
        presses = (trace.p1_keys & ~trace.p1_keys.shift(fill_value=0) & (Key.A | Key.B | Key.C)) > 0
        found[name] = {
            "presses a second": 60 * presses.mean(),
            "presses while helpless": 1 - trace.p1_control.shift(fill_value=1)[presses].mean(),
            "guarding": trace.p1_action.isin([Action.STAND_GUARD, Action.CROUCH_GUARD]).mean(),
        }
    beginner, expert = found.values()
    assert beginner["presses a second"] > 2.5 > 1 > expert["presses a second"]
    assert beginner["presses while helpless"] > 0.6
    assert expert["guarding"] > 4 * beginner["guarding"]


def test_the_beginner_walks_in_and_the_expert_waits_for_something_to_counter():
    def damage(name, against):
        return np.mean(
            [400 - replay_keys(keys_of_round(name, against, seed, 1200), KAI, KAI).p2_hp.min() for seed in range(5)]
        )

    assert damage("beginner", "idle") > 1.5 * damage("expert", "idle")
    assert damage("expert:patience=1,mashing=0", "idle") == 0
    assert damage("expert:patience=1,mashing=0", "beginner") > 100


@pytest.mark.parametrize(("trait", "action"), [("jumping", Action.FOR_JUMP), ("fireballs", Action.STAND_D_DF_FB)])
def test_a_taste_shows_in_the_play(trait, action):
    without, with_it = ((traces(f"expert:patience=0,{trait}={share}", 2).p1_action == action).sum() for share in (0, 1))
    assert with_it > 2 * without + 10


@pytest.mark.parametrize("name", GROUPS)
def test_no_hand_is_faster_than_three_frames_a_key(name):
    keys = keys_of_round(name, "MctsAi")[:, P1]
    assert min([len(list(run)) for held, run in groupby(keys) if held][:-1]) >= 3


@pytest.mark.parametrize("name", ["expert:skill=1", "beginner"])
def test_nobody_reacts_in_under_a_quarter_of_a_second(name):
    def answer_to(p2_keys, seed):
        live, player = Round(SETUP), new_player(Fight.usual().opponent(name), P1)
        player.start_round(live, seed)
        for keys in p2_keys:
            live.advance(player.keys(), keys)
        return live.log["keys"][:, P1]

    delays = []
    for seed in range(30):
        calm, attacked = (answer_to([0] * 100 + [keys] * 200, seed) for keys in (0, Key.LEFT | Key.B))
        delays += [frame - 100 for frame in np.flatnonzero(calm != attacked)[:1]]
    assert min(delays) >= 15


def test_a_population_varies_in_skill_and_in_style_around_the_three():
    random = Random(1)
    people = pd.DataFrame([draw_player(random) for _ in range(3000)])
    usual = pd.DataFrame([BUILT_IN[name].model_dump() for name in GROUPS], list(GROUPS))
    assert people.mean().tolist() == pytest.approx(np.average(usual, 0, [15, 12, 11]), abs=0.02)
    experts = people[people.haste < 0.25]
    assert len(experts) / len(people) == pytest.approx(11 / 38, abs=0.03)
    assert experts.std().between(0.03, 0.1).all()
    assert experts.corr().abs().to_numpy()[np.triu_indices(5, 1)].max() < 0.1
