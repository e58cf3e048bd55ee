"""Which of several equal actions a search takes."""

from collections import Counter

import pytest
from positions import NOTHING_SEEN, SETUP, choices, position, searched

from sparlab.games.fight import P2, Action, State
from sparlab.games.fight.matches.playing import Terms, play_matches
from sparlab.games.fight.opponents.settings import BUILT_IN
from sparlab.pilot.workers import Workers

# The order of FightingICE's MctsAi.
GROUND = """STAND_D_DF_FC STAND_D_DB_BA BACK_STEP FORWARD_WALK DASH JUMP FOR_JUMP BACK_JUMP STAND_GUARD CROUCH_GUARD
    THROW_A THROW_B STAND_A STAND_B CROUCH_A CROUCH_B STAND_FA STAND_FB CROUCH_FA CROUCH_FB STAND_D_DF_FA STAND_D_DF_FB
    STAND_F_D_DFA STAND_F_D_DFB STAND_D_DB_BB"""
AIR = """AIR_GUARD AIR_A AIR_B AIR_DA AIR_DB AIR_FA AIR_FB AIR_UA AIR_UB AIR_D_DF_FA AIR_D_DF_FB AIR_F_D_DFA
    AIR_F_D_DFB AIR_D_DB_BA AIR_D_DB_BB"""
NOTHING_HAPPENS = "MctsAi:playout_frames=1"  # so that all scores are equal


def far_apart(state=State.STAND):
    fight = position(energy=300, distance=600)
    fight.fighters[P2].state = state
    return fight


def visits_of(family):
    tried = min(family.node_count, family.total_visits)
    return {Action(action).name: visits for action, visits in zip(family.actions[:tried], family.visits, strict=False)}


@pytest.mark.parametrize(("state", "listed"), [(State.STAND, GROUND), (State.AIR, AIR)], ids=["ground", "air"])
def test_equal_actions_are_tried_again_in_the_originals_order(state, listed):
    order = listed.split()
    for extra in range(len(order)):
        search = searched(f"{NOTHING_HAPPENS},playouts={len(order) + extra}", far_apart(state), seed=extra)
        assert visits_of(search.families[0]) == {name: 1 + (place < extra) for place, name in enumerate(order)}
        assert search.decision(NOTHING_SEEN).action.name == order[0]


def test_the_order_also_holds_below_the_first_action():
    order = GROUND.split()
    search = searched(f"{NOTHING_HAPPENS},expand_after=1,playouts={25 * (1 + 25 + 3)}", far_apart())
    assert len(search.families) == 26
    for family in search.families[1:]:
        assert visits_of(family) == {name: 1 + (place < 3) for place, name in enumerate(order)}


def test_untried_actions_come_at_random_and_the_first_of_those_tried_is_played():
    ever_tried = set()
    for seed in range(40):
        search = searched(f"{NOTHING_HAPPENS},playouts=5", far_apart(), seed=seed)
        tried = visits_of(search.families[0])
        assert search.decision(NOTHING_SEEN).action.name == min(tried, key=GROUND.split().index)
        ever_tried |= set(tried)
    assert ever_tried == set(GROUND.split())


def test_random_ties_favour_no_action():
    drawn = Counter(choices(f"{NOTHING_HAPPENS},ties=random", far_apart(), seeds=range(1250)))
    assert len(drawn) == 25
    assert 25 < min(drawn.values()) <= max(drawn.values()) < 80


def test_mctsai_comes_for_someone_who_stays_out_of_reach():
    rounds = play_matches([(BUILT_IN["idle"], BUILT_IN["MctsAi"])], Terms(SETUP, 12, seed=1), Workers(1))
    assert [one["p1_hp"] for one in rounds] == [0] * 12


def test_only_mctsai_takes_the_first_by_default():
    assert [name for name, settings in BUILT_IN.items() if settings.parameters.get("ties") == "first"] == ["MctsAi"]


@pytest.mark.parametrize("opponent", ["eAI", "UCT", "ROSAS", "CSAS"])
def test_other_searches_can_take_the_first_too(opponent):
    assert set(choices(f"{opponent}:ties=first,playout_frames=1", far_apart())) == {Action.STAND_D_DF_FC}
