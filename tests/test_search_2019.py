"""UCT, CSAS, ROSAS and ATROSAS, against cases worked out by hand."""

from collections import Counter

import numpy as np
import pytest
from positions import KAI, ONE_MOVE, SETUP, ULTIMATE, choices, first_move_scores, position, searched

from sparlab.games.fight import P1, P2, Action, Key, Round, Setup
from sparlab.games.fight.game import Fight
from sparlab.games.fight.opponents import equations
from sparlab.games.fight.opponents.final_choice import at_rank, nearest_even, rank_after
from sparlab.games.fight.opponents.search import Search
from sparlab.games.fight.opponents.settings import BUILT_IN
from sparlab.games.fight.rounds import new_player

ALL_FOUR = ["UCT", "CSAS", "ROSAS", "ATROSAS"]
BRIEFLY = "max_depth=1,playout_actions=1,search_frames=1,playouts=25"  # once each, against a helpless fighter


@pytest.mark.parametrize(
    ("own", "other", "score"), [(500, 500, 0.5), (320, 220, 0.6), (100, 350, 0.25), (500, 0, 1), (0, 500, 0)]
)
def test_the_score_runs_from_0_to_1_with_the_lead(own, other, score):
    assert equations.lead_score(own, other, 500) == pytest.approx(score)


@pytest.mark.parametrize(
    ("before", "after", "score"),
    [
        *((40, 0, 1), (40, 10, 0.75), (40, -10, 0.75), (40, 40, 0), (40, 41, 0), (40, -55, 0)),
        *((-40, 0, 1), (-40, -10, 0.75), (-40, 30, 0.25), (-40, -60, 0)),
        *((0, 0, 1), (0, 1, 0), (0, -1, 0)),
    ],
)
def test_equation_5(before, after, score):
    assert equations.share_of_gap_closed(before, after) == score


@pytest.mark.parametrize(
    ("name", "score"), [("UCT", 0.44375), ("CSAS", 0.44375), ("ROSAS", 0.44375), ("ATROSAS", 16 / 61)]
)
def test_each_scores_a_playout_by_its_rule(name, score):
    # 61 behind, it deals 16: 0.5 - 45 / 800, or 1 - 45 / 61.
    assert first_move_scores(f"{name}:{BRIEFLY}", position(own_hp=339))[Action.STAND_FB] == pytest.approx(score)


def test_equation_4_takes_the_nearest_on_either_side():
    assert nearest_even(np.array([0.9, 0.47, 0.52, 0.1])) == 2
    assert nearest_even(np.array([0.9, 0.49, 0.52, 0.1])) == 1
    assert nearest_even(np.array([0.1, 0.3, 0.2])) == 1
    # 0.5 - 0.3 and 0.7 - 0.5 differ in floating point, and must not decide.
    assert nearest_even(np.array([0.3, 0.7])) == nearest_even(np.array([0.7, 0.3])) == 0


def test_ranks_count_from_the_middle_and_stop_at_the_ends():
    means = np.array([0.6, 0.2, 0.9, 0.5, 0.4])
    assert [means[at_rank(means, rank)] for rank in (-9, -2, -1, 0, 1, 2, 9)] == [0.2, 0.2, 0.4, 0.5, 0.6, 0.9, 0.9]
    assert means[at_rank(means[:4], 0)] == 0.5


@pytest.mark.parametrize(
    ("leads", "rank"), [([], 0), ([-1], 1), ([300], -1), ([0, 0], 0), ([-5, -80, 0, 20, -3], 2), ([-1] * 50 + [1], 11)]
)
def test_the_rank_moves_by_one_whatever_the_lead(leads, rank):
    assert rank_after(leads) == rank


def damage_of(actions, fight):
    damage = first_move_scores(f"MctsAi:{ONE_MOVE},lookahead=exact", fight)
    return {damage[action] for action in actions}


def test_16_behind_uct_hits_hardest_and_rosas_and_atrosas_deal_16():
    fight = position(own_hp=384, energy=300)
    assert set(choices(f"UCT:{ONE_MOVE}", fight)) == {ULTIMATE}
    for name in ("ROSAS", "ATROSAS"):
        assert set(choices(f"{name}:{ONE_MOVE}", fight)) == {Action.STAND_FB}


def test_rosas_searches_the_strongest_move_most_and_atrosas_the_one_that_it_plays():
    def most_searched(name):
        root = searched(f"{name}:{ONE_MOVE}", position(own_hp=384, energy=300)).families[0]
        return root.actions[root.visits.argmax()]

    assert (most_searched("ROSAS"), most_searched("ATROSAS")) == (ULTIMATE, Action.STAND_FB)


def test_when_ahead_rosas_deals_nothing_and_breaks_the_tie_evenly():
    fight = position(other_hp=370)
    drawn = Counter(choices(f"ROSAS:{BRIEFLY}", fight, seeds=range(400)))
    assert damage_of(drawn, fight) == {0}
    assert len(drawn) == 8  # the guards and the six ways to move
    assert 30 < min(drawn.values()) <= max(drawn.values()) < 72


def test_actions_that_were_never_tried_are_not_chosen():
    for name in ("CSAS", "ROSAS"):
        search = searched(f"{name}:search_frames=1,playouts=1", position(own_hp=1))
        assert search.decision(np.zeros((0, 2), int)).action == search.families[0].actions[0]


@pytest.mark.parametrize(
    ("seconds_and_lead", "damage"),
    [
        ([], 4),
        ([(8.99, -50)], 4),
        ([(9, 50)], 0),
        ([(9, 0)], 4),
        ([(18, -1)], 8),
        ([(8.9, -50), (0.1, 0), (8.9, -50), (0.1, 0)], 4),
        ([(36, -200)], 10),
        ([(45, -200), (9, 5)], 10),
        ([(90, -1)], 16),
    ],
)
def test_csas_moves_one_rank_every_nine_seconds(seconds_and_lead, damage):
    # Without energy, its 17 moves deal 0 (eight of them), 4, 4, 8, 8, 10, 12, 12, 14 and 16. The ninth is the middle.
    hp = np.array([(300, 300 + lead) for seconds, lead in seconds_and_lead for _ in range(round(60 * seconds))])
    chosen = choices(f"CSAS:{BRIEFLY}", position(), seeds=range(20), hp_so_far=hp.reshape(-1, 2))
    assert damage_of(chosen, position()) == {damage}
    assert len(set(chosen)) == {0: len(set(chosen)), 4: 2, 8: 2, 10: 1, 16: 1}[damage]


def test_csas_sees_who_leads_through_the_delay_and_starts_each_round_afresh(monkeypatch):
    seen, decision = [], Search.decision
    monkeypatch.setattr(Search, "decision", lambda search, hp: seen.append(len(hp)) or decision(search, hp))
    player = new_player(Fight.usual().opponent("CSAS:playouts=5"), P2)
    for _ in range(2):
        live = Round(SETUP)
        player.start_round(live, 0)
        for _ in range(100):
            keys = player.keys()
            assert not player.playouts or seen.pop() == live.frames_played - 14
            live.advance(0, keys)
    assert not seen


@pytest.mark.parametrize("name", ALL_FOUR)
def test_the_defaults_are_section_5(name):
    far = BUILT_IN[name]
    ((pixels, near),) = far.when_nearer_than().items()
    assert (pixels, near.search_frames, near.max_depth, near.playout_frames) == (150, 2, 2, 40)
    assert (far.search_frames, far.max_depth, far.playout_frames) == (6, 8, 60)
    for one in (near, far):
        assert (one.exploration, one.expand_after, one.opponent_model, one.lookahead) == (0.42, 7, "uniform", "exact")


def first_decision(opponent, distance, p1_keys=()):
    """The frames of its first playouts and of its first keys, and the number of those playouts."""

    class Apart(Setup):
        def new_fight(self):
            fight = super().new_fight()
            fight.fighters[P1].x = fight.fighters[P2].x - distance
            return fight

    live, player, playouts = Round(Apart(KAI, KAI)), new_player(Fight.usual().opponent(opponent), P2), []
    player.start_round(live, 0)
    for keys in [*p1_keys, *[0] * 60]:
        live.advance(keys, player.keys())
        playouts.append(player.playouts)
    decided = np.flatnonzero(playouts)[0]
    return decided, np.flatnonzero(live.log["keys"][:, P2])[0], playouts[decided]


@pytest.mark.parametrize("name", ALL_FOUR)
def test_under_150_pixels_it_searches_for_two_frames_and_otherwise_for_six(name):
    assert first_decision("eAI", 149) == (15, 15, 200)
    assert first_decision(name, 149) == (16, 17, 400)
    assert first_decision(name, 150) == (20, 21, 1200)


def test_the_near_and_far_depths_and_playout_lengths_take_effect():
    (near,), far = BUILT_IN["UCT"].when_nearer_than().values(), BUILT_IN["UCT"]

    def grown(settings, fight):
        search = Search(settings, SETUP, P2, seed=1)
        search.begin(fight)
        while not search.is_done:
            search.spend_a_frame()
        return search.families

    def depth(families, index=0):
        children = families[index].children[: families[index].node_count]
        return 1 + max((depth(families, child) for child in children if child >= 0), default=0)

    assert depth(grown(near, position())) == 2 < depth(grown(far, position())) <= 8
    # The ultimate starts after 24 frames and flies 9 pixels a frame: over 400 pixels it takes about 50.
    best = [grown(one, position(energy=180, distance=400))[0].means.max() for one in (near, far)]
    assert best[0] == 0.5
    assert best[1] >= 0.5 + 100 / 800


def test_a_hit_ends_the_search_and_the_next_starts_afresh():
    # The jab is pressed on frame 11 and lands within the search of frames 15 to 20. It stuns for 17 frames.
    decided, first_keys, playouts = first_decision("UCT:near_pixels=0", 80, [0] * 11 + [Key.A])
    assert decided > 15 + 17 + 5
    assert (first_keys, playouts) == (decided + 1, 1200)
