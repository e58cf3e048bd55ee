"""The search, on positions whose best move is known."""

import math
from collections import Counter
from itertools import count

import numpy as np
import pytest
from positions import KAI, NOTHING_SEEN, ONE_MOVE, SETUP, ULTIMATE, choices, first_move_scores, position, searched

from sparlab.games.fight import P1, Action, Key, Round


@pytest.mark.parametrize("opponent", ["MctsAi:lookahead=exact", "eAI", "TPOSAS", "BEAI"])
def test_far_behind_and_with_energy_every_opponent_fires_the_ultimate(opponent):
    assert set(choices(opponent, position(own_hp=300, energy=180, distance=330))) == {ULTIMATE}


def test_fightingice_lookahead_never_sees_a_special_move_land():
    fight = position(energy=180)
    assert first_move_scores(f"MctsAi:{ONE_MOVE},lookahead=exact", fight)[ULTIMATE] == 100
    assert first_move_scores(f"MctsAi:{ONE_MOVE}", fight)[ULTIMATE] == 0
    assert set(choices(f"MctsAi:{ONE_MOVE}", fight)) == {Action.THROW_B}


def test_mctsai_guards_an_ultimate_that_is_about_to_hit():
    live = Round(SETUP)
    live.fight.fighters[P1].energy = 180
    for keys in [0, Key.DOWN, Key.DOWN | Key.RIGHT, Key.RIGHT | Key.C]:
        live.advance(keys, 0)
    while not live.fight.projectile_count or live.fight.projectiles[0].box.right < 656:
        live.advance(0, 0)
    # A back-step's first key is the guard's.
    assert set(choices("MctsAi", live.fight)) <= {Action.STAND_GUARD, Action.CROUCH_GUARD, Action.BACK_STEP}


def test_eai_deals_exactly_what_it_is_behind():
    assert set(choices(f"eAI:{ONE_MOVE}", position(own_hp=384, energy=300))) == {Action.STAND_FB}


def test_when_ahead_eai_and_beai_deal_no_damage():
    fight = position(other_hp=370)
    damage = first_move_scores(f"MctsAi:{ONE_MOVE},lookahead=exact", fight)
    for opponent in ("eAI", "BEAI"):
        assert {damage[action] for action in choices(f"{opponent}:{ONE_MOVE}", fight)} == {0}


def test_a_little_behind_beai_hits_harder_than_eai():
    fight = position(own_hp=384, energy=300)
    assert set(choices(f"BEAI:{ONE_MOVE}", fight)) <= {ULTIMATE, Action.STAND_F_D_DFB, Action.STAND_D_DB_BB}


def test_tposas_varies_its_moves_within_the_tolerance():
    fight = position(own_hp=350, energy=300)
    damage = first_move_scores(f"MctsAi:{ONE_MOVE},lookahead=exact", fight)
    chosen = set(choices(f"TPOSAS:{ONE_MOVE}", fight, seeds=range(40)))
    assert len(chosen) >= 6
    assert all(10 <= damage[action] <= 90 for action in chosen)


@pytest.mark.parametrize(
    ("opponent", "score"),
    [
        ("MctsAi:lookahead=exact", 16),
        ("eAI:scale=45", 1 - math.tanh(1)),
        ("TPOSAS:tolerance=0.05", -25),
        ("BEAI:scale=30", 0.983154 * 0.487925 + 0.016846 * 0.094852),
    ],
)
def test_each_opponent_scores_a_playout_with_its_own_equation(opponent, score):
    scores = first_move_scores(f"{opponent},{ONE_MOVE}", position(own_hp=339))
    assert scores[Action.STAND_FB] == pytest.approx(score, abs=1e-5)


def test_only_affordable_actions_are_considered():
    broke, rich = (set(first_move_scores("eAI", position(energy=energy))) for energy in (0, 300))
    assert len(rich) == 25
    assert rich - broke == {action for action in rich if KAI.numbers.moves[action].start_energy < 0}


def test_ties_are_broken_evenly():
    drawn = Counter(choices("eAI:playouts=20", position(distance=600), seeds=range(850)))
    assert len(drawn) == 17
    assert 25 < min(drawn.values()) <= max(drawn.values()) < 80


def test_the_roulette_follows_the_counts():
    # The searcher crouches in guard for one frame. The sweep deals it 8, the middle attack 16.
    counts = np.zeros(len(Action), np.int64)
    counts[[Action.CROUCH_B, Action.STAND_FB]] = 3, 1
    opponent = "MctsAi:max_depth=1,playout_actions=1,playouts=20000,exploration=1000,opponent_model=roulette"
    scores = first_move_scores(opponent, position(helpless=False), counts)
    assert scores[Action.CROUCH_GUARD] == pytest.approx(-(0.75 * 8 + 0.25 * 16), abs=0.3)


def test_the_tree_grows_as_a_plain_reading_of_the_paper_grows_it():
    """Against a helpless fighter and without random filling, a path's score is fixed, so the two must agree."""
    fight, playouts = position(own_hp=382), 800
    search = searched(f"eAI:playouts={playouts},max_depth=2,playout_actions=1", fight, seed=5)
    root = search.families[0]
    score_of = {(action,): score for action, score in first_move_scores(f"eAI:{ONE_MOVE}", fight).items()}
    children, grown = {(): [(action,) for action in root.actions[: root.node_count]]}, {}
    for node, path in enumerate(children[()]):
        grown[path] = root.visits[node]
        if root.children[node] >= 0:
            family = search.families[root.children[node]]
            children[path] = [(*path, action) for action in family.actions[: family.node_count]]
            score_of |= zip(children[path], family.means, strict=False)
            grown |= zip(children[path], family.visits, strict=False)

    scores = {path: [] for path in grown}

    def mean(path):
        return math.fsum(scores[path]) / len(scores[path])

    def best_child(parent):
        if untried := [path for path in children[parent] if not scores[path]]:
            return untried[0]
        level = [round(mean(path), 12) for path in scores if len(path) == len(parent) + 1 and scores[path]]
        total = sum(len(scores[path]) for path in children[parent])

        def bound(path):
            normalised = (mean(path) - min(level)) / (max(level) - min(level) or math.inf)
            return round(normalised + 0.42 * math.sqrt(2 * math.log(total) / len(scores[path])), 9)

        return max(children[parent], key=bound)

    for _ in range(playouts):
        path = best_child(())
        if len(scores[path]) >= 7:
            path = best_child(path)
        for depth in range(len(path)):
            scores[path[: depth + 1]].append(score_of[path])
    assert len(children) > 3
    assert {path: len(seen) for path, seen in scores.items()} == grown


def test_a_budget_is_spent_in_playouts_or_in_time():
    fight = position()
    assert searched("BEAI:playouts=321", fight).decision(NOTHING_SEEN).playouts == 321
    assert searched("BEAI:playouts=1,milliseconds=2", fight).decision(NOTHING_SEEN).playouts > 1


def test_a_budget_in_time_ends_with_the_frame_and_one_in_playouts_does_not(monkeypatch):
    def playouts(opponent, deadline):
        readings = count(0, 0.001)
        monkeypatch.setattr("sparlab.games.fight.opponents.search.perf_counter", lambda: next(readings))
        return searched(opponent, position(), deadline=deadline).decision(NOTHING_SEEN).playouts

    timed = "BEAI:milliseconds=16.5"
    assert 0 < playouts(timed, deadline=-1) < playouts(timed, deadline=0.008) < playouts(timed, deadline=1)
    assert playouts(timed, deadline=1) == playouts(timed, deadline=0.0165)
    assert playouts("BEAI", deadline=-1) == 200
