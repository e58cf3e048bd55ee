"""The rules of the monster field, against section 3.1 of Kim and Kim (2015)."""

from itertools import groupby, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sparlab.gamekit.keys import Key
from sparlab.games.field.engine.crossing import Crossing
from sparlab.games.field.engine.fuzzy import memberships
from sparlab.games.field.engine.ground import HEIGHT, PIXEL, WIDTH, Place
from sparlab.games.field.engine.monster import Monster, State
from sparlab.games.field.engine.settings import CONTROLLERS, FieldSettings

HOME = Place(500 * PIXEL, 240 * PIXEL)
FAR = 2000
BOTH = pytest.mark.parametrize("controller", ["FSM", "FuSM"])
# A second of delay, of shrinking and of waiting, for a monster that stays where it is.
STILL = {"home_radius": 0, "chase_speed": 0, "wind_up_speed": 0}
ROUND_NUMBERS = {"range": 200, "max_range": 300, "min_range": 120, "delay_seconds": 1, "shrink_seconds": 1}


def monster_of(controller, level_difference=0, **numbers):
    return Monster(CONTROLLERS[controller](**STILL | ROUND_NUMBERS | numbers), HOME, level_difference, seed=1)


def stand(monster, pixels, frames=1):
    """The player stands this far from the monster's home. Return its state after each frame."""
    states = []
    for _ in range(frames):
        monster.act(Place(HOME.x + pixels * PIXEL, HOME.y))
        states.append(monster.state)
    return states


def runs(states):
    return [(state, len(list(frames))) for state, frames in groupby(states)]


def frames_to_attack(monster, pixels):
    return stand(monster, pixels, 1000).index(State.ATTACK)


def new_crossing(controller, monsters=10, seed=1, frame_limit=3600, **numbers):
    field = FieldSettings(**numbers)
    return Crossing(field, field.controllers[controller], monsters, seed, frame_limit)


@BOTH
def test_a_monster_goes_through_every_state_in_turn(controller):
    monster = monster_of(controller, chase_speed=60, return_speed=30, bite_reach=1)
    assert runs(stand(monster, 201, 50)) == [(State.LOITER, 50)]
    assert runs(stand(monster, 100, 90)) == [(State.BOUNDARY_1, 60), (State.ATTACK, 30)]
    assert monster.place == Place(HOME.x + 29 * PIXEL, HOME.y)
    assert runs(stand(monster, FAR, 200)) == [(State.BOUNDARY_2, 60), (State.RETURN, 59), (State.LOITER, 81)]
    assert (monster.place, monster.range, monster.switches) == (HOME, 200 * PIXEL, 1)


@BOTH
def test_it_loiters_within_its_home_and_stops_to_stare(controller):
    monster, places = monster_of(controller, home_radius=50), set()
    for _ in range(2000):
        stand(monster, FAR)
        places.add(monster.place)
    assert 40 * PIXEL < max(map(HOME.distance_to, places)) <= 50 * PIXEL + 2
    stopped_at = monster.place
    assert set(stand(monster, 130, 30)) == {State.BOUNDARY_1}
    assert monster.place == stopped_at


@BOTH
def test_a_player_who_leaves_in_time_is_forgotten(controller):
    monster = monster_of(controller)
    for _ in range(3):
        assert stand(monster, 100, 59)[-1] is State.BOUNDARY_1
        assert stand(monster, 260) == [State.LOITER]
    assert monster.switches == 0


@BOTH
def test_the_range_jumps_then_shrinks_and_a_strike_restores_it(controller):
    monster, ranges = monster_of(controller), []
    stand(monster, 100, 61)
    for _ in range(80):
        ranges.append(monster.range / PIXEL)
        stand(monster, 100)
    assert ranges == pytest.approx([*np.linspace(300, 120, 61), *[120] * 19], abs=0.01)
    monster.take_strike(1)
    assert (monster.range / PIXEL, monster.switches) == (300, 1)
    # From 300 it loses 3 a frame, and passes 200 on the 34th.
    assert runs(stand(monster, 200, 40)) == [(State.ATTACK, 34), (State.BOUNDARY_2, 6)]


@BOTH
def test_in_boundary_2_it_waits_in_place_and_attacks_a_player_who_comes_back(controller):
    monster = monster_of(controller)
    stand(monster, 100, 200)
    assert set(stand(monster, 121, 50)) == {State.BOUNDARY_2}
    assert frames_to_attack(monster, 60) == 59
    assert monster.switches == 2


@pytest.mark.parametrize("controller", CONTROLLERS)
@pytest.mark.parametrize("state", [State.LOITER, State.BOUNDARY_1, State.BOUNDARY_2, State.RETURN])
def test_a_strike_starts_the_attack_at_once(controller, state):
    monster = monster_of(controller)
    if state in (State.BOUNDARY_2, State.RETURN):
        monster.take_strike(1)
    while monster.state is not state:
        stand(monster, 150 if state is State.BOUNDARY_1 else FAR)
    switches = monster.switches
    monster.take_strike(1)
    assert (monster.state, monster.switches) == (State.ATTACK, switches + 1)
    assert monster.range == pytest.approx(300 * PIXEL)


@pytest.mark.parametrize("level_difference", [-20, -4, 0, 4, 20])
@pytest.mark.parametrize("share_of_range", [0, 0.3, 0.6, 1])
def test_a_fuzzy_monster_still_attacks_whoever_lingers(level_difference, share_of_range):
    monster = monster_of("FuSM", level_difference)
    assert frames_to_attack(monster, int(share_of_range * monster.range / PIXEL)) <= 3 * 60


def test_only_the_fuzzy_monster_minds_distance_and_level():
    cases = list(product((-4, 0, 4), (30, 100, 165)))
    assert {frames_to_attack(monster_of("FSM", level), pixels) for level, pixels in cases} == {60}
    delays = np.reshape([frames_to_attack(monster_of("FuSM", level), pixels) for level, pixels in cases], (3, 3))
    assert (np.diff(delays, axis=0) > 0).all()
    assert (np.diff(delays, axis=1) > 0).all()
    assert delays[1, 1] == 60
    # Near and of equal level: t = 0.5 (3 - 2t), in seconds.
    assert delays[1, 0] == 0.75 * 60
    assert [monster_of("FuSM", level).range / PIXEL for level in (-9, -4, -2, 0, 4)] == [230, 230, 215, 200, 170]
    assert {monster_of("FSM", level).range / PIXEL for level in (-4, 0, 4)} == {200}


def test_the_fuzzy_range_grows_with_time_in_range():
    monster = monster_of("FuSM", distance={"delay": [9, 9, 9]})
    stand(monster, 199, 1 + 150)
    assert monster.range / PIXEL == 200 * 1.125
    assert stand(monster, 220) == [State.BOUNDARY_1]


def test_practice_monsters_never_attack_first():
    assert set(stand(monster_of("idle"), 10, 2000)) == {State.BOUNDARY_1}


@given(st.lists(st.integers(-50, 50), min_size=2, max_size=9, unique=True).map(sorted), st.floats(-60, 60))
def test_memberships_are_triangles_that_sum_to_one(peaks, value):
    triangles = [np.interp(value, peaks, tip) for tip in np.eye(len(peaks))]
    assert memberships(peaks, value) == pytest.approx(triangles, abs=1e-9)
    assert sum(memberships(peaks, value)) == pytest.approx(1)


def test_a_bite_is_announced_can_be_dodged_and_is_stopped_by_a_strike():
    monster = monster_of("FSM", wind_up_seconds=0.5, recovery_seconds=1, bite_reach=70, shrink_seconds=100)
    stand(monster, 70, 61 + 30)
    assert (monster.bites, monster.hits) == (0, 0)
    stand(monster, 70)
    assert (monster.bites, monster.hits) == (1, 1)
    stand(monster, 70, 60 + 30)
    stand(monster, 71)
    assert (monster.bites, monster.hits) == (2, 1)
    stand(monster, 70, 60 + 30)
    monster.take_strike(1)
    stand(monster, 70, 30)
    assert monster.bites == 2


@pytest.mark.parametrize("seconds", [1, 3, 6, 7.35])
def test_walking_straight_across_takes_the_stated_time(seconds):
    crossing = new_crossing("FSM", crossing_seconds=seconds, max_hp=10_000)
    while not crossing.over:
        crossing.advance(Key.RIGHT)
    assert crossing.arrived
    assert crossing.frames_played == round(60 * seconds)


def test_the_player_fights_is_hurt_by_level_and_can_be_knocked_out():
    def approach(crossing):
        while not crossing.in_reach():
            target = crossing.monsters[0].place
            down = Key.DOWN if target.y > crossing.place.y else Key.UP
            crossing.advance(down if abs(target.y - crossing.place.y) > 9 * PIXEL else Key.RIGHT)
        return crossing.monsters[0]

    fought = new_crossing("idle", monsters=1)
    monster, hp = approach(fought), []
    for _ in range(60):
        fought.advance(Key.A)
        hp.append(monster.hp)
    assert runs(hp) == [(20, 18), (10, 18), (0, 24)]
    assert (monster.state, fought.defeated, fought.strikes, fought.hp) == (State.DEFEATED, 1, 4, 100)

    endured = new_crossing("FuSM", monsters=1, monster_levels=8)
    approach(endured)
    while not endured.over:
        endured.advance(0)
    # 8 HP a bite, and one more for each of three levels.
    assert (endured.hp, endured.arrived, endured.outcomes()["hits"]) == (0, False, 10)
    with pytest.raises(ValueError, match="ended"):
        endured.advance(0)


def test_layouts_and_walks_are_the_same_for_every_controller_and_grow_by_one_monster():
    def loitering(controller, monsters, seed):
        crossing = new_crossing(controller, monsters, seed, monster={"range": 120})
        for _ in range(200):
            crossing.advance(0)
        return [(one.home, one.level_difference, one.place) for one in crossing.monsters]

    assert loitering("FSM", 10, seed=1) == loitering("FuSM", 10, seed=1) != loitering("FSM", 10, seed=2)
    assert loitering("FSM", 4, seed=1) == loitering("FSM", 10, seed=1)[:4]


LAWFUL = {
    State.LOITER: {State.BOUNDARY_1},
    State.BOUNDARY_1: {State.LOITER, State.ATTACK},
    State.ATTACK: {State.BOUNDARY_2},
    State.BOUNDARY_2: {State.ATTACK, State.RETURN},
    State.RETURN: {State.LOITER},
    State.DEFEATED: set(),
}
HELD_KEYS = st.sampled_from([0, 1, 2, 8, 16, 16, 16, 24, 32, 48, 64, 80, 127])


@given(
    st.sampled_from(["FSM", "FuSM"]),
    st.integers(0, 99),
    st.lists(st.tuples(HELD_KEYS, st.integers(1, 60)), max_size=25),
)
def test_any_play_keeps_to_the_states_and_is_counted_rightly(controller, seed, held):
    crossing, twin = (new_crossing(controller, seed=seed) for _ in range(2))
    switches = frames_under_attack = 0
    for keys in (keys for keys, frames in [(Key.RIGHT, 50), *held] for _ in range(frames)):
        if crossing.over:
            break
        before = [(one.state, one.hp) for one in crossing.monsters]
        crossing.advance(keys)
        twin.advance(keys)
        for (state, hp), one in zip(before, crossing.monsters, strict=True):
            assert one.state in ({State.ATTACK, State.DEFEATED} if one.hp < hp else {state, *LAWFUL[state]})
            switches += one.state is State.ATTACK and state is not State.ATTACK
        frames_under_attack += any(one.state is State.ATTACK for one in crossing.monsters)
        for x, y in (crossing.place, *(one.place for one in crossing.monsters)):
            assert (type(x), type(y), 0 <= x <= WIDTH, 0 <= y <= HEIGHT) == (int, int, True, True)
    counted = crossing.outcomes()
    assert (counted["switches"], counted["attack_seconds"]) == (switches, frames_under_attack / 60)
    assert [one.place for one in twin.monsters] == [one.place for one in crossing.monsters]
