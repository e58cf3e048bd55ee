"""The rules with the built-in character. Expected numbers are worked out from its Motion.csv."""

from itertools import groupby

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from studies import altered_kai

from sparlab.errors import InputError
from sparlab.games.fight import P1, P2, Action, Key, Round, Setup, builtin_character, replay_keys

KAI = builtin_character()
KEYPAD = {1: 96, 2: 32, 3: 48, 4: 64, 5: 0, 6: 16, 7: 72, 8: 8, 9: 24}
# The bodies start 352 apart, and Kai walks 4 a frame and slides 6 more.
WALK_UP = [0] + [Key.RIGHT] * 82 + [0] * 40


def play(p1_keys, p2_keys=(), character=KAI, **options):
    keys = np.zeros((len(p1_keys), 2), int)
    keys[:, P1] = p1_keys
    keys[: len(p2_keys), P2] = p2_keys
    return replay_keys(keys, character, character, **options)


def random_keys(seed, frames=1500):
    generator = np.random.default_rng(seed)
    return np.repeat(generator.integers(0, 128, (frames // 3, 2)), 3, axis=0)


def test_a_jab_lands_after_its_start_up():
    trace = play([*WALK_UP, Key.A, *[0] * 10])
    start = len(WALK_UP)
    assert trace.p2_hp[start + 4 : start + 6].tolist() == [400, 396]
    assert trace.p2_action[start + 5] == Action.STAND_RECOV
    assert (trace.p1_energy.iloc[-1], trace.p2_energy.iloc[-1]) == (3, 4)


@pytest.mark.parametrize(
    ("attack", "guard", "damage"),
    [
        (Key.B, Key.RIGHT, 0),
        (Key.B | Key.DOWN, Key.RIGHT, 8),
        (Key.B | Key.DOWN, Key.RIGHT | Key.DOWN, 0),
        (Key.B | Key.RIGHT, Key.RIGHT | Key.DOWN, 16),
    ],
    ids=["high, standing", "low, standing", "low, crouching", "middle, crouching"],
)
def test_a_guard_stops_only_its_own_kinds_of_attack(attack, guard, damage):
    trace = play([*WALK_UP, attack, *[0] * 25], [0] * len(WALK_UP) + [guard] * 26)
    assert trace.p1_hit_count.max() == 1
    assert trace.p2_hp.iloc[-1] == 400 - damage


def test_simultaneous_attacks_both_land():
    trace = play([*WALK_UP, Key.A, *[0] * 10], [0] * len(WALK_UP) + [Key.A])
    assert (trace.p1_hp.iloc[-1], trace.p2_hp.iloc[-1]) == (396, 396)


def test_a_move_that_costs_too_much_is_not_replaced_by_a_cheaper_one():
    trace = play([0, KEYPAD[2], KEYPAD[3], KEYPAD[6] | Key.A, 0])
    assert trace.p1_action.max() < Action.THROW_A


def test_a_round_ends_at_a_knock_out():
    trace = play([*WALK_UP, Key.B, *[0] * 50], max_hp=5)
    assert trace.p2_hp.tolist()[-2:] == [5, -3]


def test_hundreds_of_projectiles_can_be_in_flight():
    gun = altered_kai(STAND_A={"length": 2, "startup": 1, "active": 900, "projectile_speed_forward": -1})
    assert play([0, *[Key.A, 0] * 400], character=gun).projectiles.iloc[-1] == 400


def test_a_character_that_could_overfill_the_projectile_pool_is_refused():
    with pytest.raises(InputError, match="over 1000 projectiles"):
        altered_kai(STAND_A={"startup": 1, "active": 5000, "projectile_speed_forward": 1})


def expected_attack(directions):
    """The table of commands, read naively from the last 30 frames."""
    runs = "".join(str(direction) for direction, _ in groupby(directions[-30:]))
    trail = runs.replace("5", "")
    if trail.endswith("236"):
        return Action.STAND_D_DF_FA
    if trail.endswith("623") or (trail.endswith("6323") and runs[runs.rindex("6") + 1] == "3"):
        return Action.STAND_F_D_DFA
    if trail.endswith("214"):
        return Action.STAND_D_DB_BA
    held = {2: Action.CROUCH_A, 3: Action.CROUCH_FA, 4: Action.THROW_A, 6: Action.STAND_FA}
    return held.get(directions[-1], Action.STAND_A)


FREE_AND_STILL = altered_kai(
    **{action.name: {"start_energy": 0, "speed_forward": 0} for action in Action if action != Action.BACK_STEP},
    BACK_STEP={"control": "TRUE", "speed_forward": 0},
)


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from([1, 2, 3, 4, 6]), max_size=3),
    st.sampled_from([(2, 3, 6), (6, 2, 3), (6, 3, 2, 3), (2, 1, 4), (4,), (3,)]),
    st.lists(st.tuples(st.integers(1, 9), st.sampled_from([0, 0, 1, 8])), min_size=7, max_size=7),
    st.sampled_from([P1, P2]),
)
def test_commands_are_read_as_the_rules_say(noise, motion, timings, side):
    directions = [5]
    for direction, (held, released) in zip([*noise, *motion], timings, strict=False):
        directions += [direction] * held + [5] * released
    mirrored = {1: 3, 3: 1, 4: 6, 6: 4}
    keys = np.zeros((len(directions), 2), int)
    keys[:, side] = [KEYPAD[mirrored.get(one, one) if side == P2 else one] for one in directions]
    keys[-1, side] |= Key.A
    trace = replay_keys(keys, FREE_AND_STILL, FREE_AND_STILL)
    assert trace[f"p{side + 1}_action"].iloc[-1] == expected_attack(directions)


@given(st.integers(0, 10_000))
def test_whatever_is_pressed_the_fight_stays_within_its_limits(seed):
    trace = replay_keys(random_keys(seed), KAI, KAI)
    for side in ("p1", "p2"):
        assert trace[f"{side}_hp"].is_monotonic_decreasing
        assert trace[f"{side}_energy"].between(0, 300).all()
        assert trace[f"{side}_x"].between(-126, 960 - 174).all()
        assert (trace[f"{side}_y"] + 305 <= 640).all()


def test_a_live_round_logs_what_a_replay_of_its_keys_gives():
    live, keys = Round(Setup(KAI, KAI, max_hp=29)), iter(random_keys(3, frames=3600))
    while not live.over:
        live.advance(*next(keys))
    hp = replay_keys(live.log["keys"], KAI, KAI, max_hp=29)[["p1_hp", "p2_hp"]]
    assert hp.min(axis=None) < 0
    assert live.log["hp"].tolist() == hp.clip(lower=0).to_numpy().tolist()


def test_ahdtg_is_the_mean_absolute_difference_with_hp_stopping_at_zero():
    live = Round(Setup(KAI, KAI, max_hp=7))
    for keys in [*WALK_UP, Key.B, *[0] * 9]:
        live.advance(keys, 0)
    assert live.over
    assert live.ahdtg() == 7 / (len(WALK_UP) + 10)


def test_only_an_attack_without_contact_is_a_miss():
    live = Round(Setup(KAI, KAI))
    for keys in [0, Key.A, *[0] * 30, *WALK_UP, Key.A, *[0] * 30]:
        live.advance(keys, Key.RIGHT)
    assert (live.attacks(P1), live.misses(P1), live.hp(P2)) == (2, 1, 400)


@pytest.mark.parametrize("keys", [[1, 2], [[1, 2, 3]], [[128, 0]], [[-1, 0]], [[0.5, 0]]])
def test_keys_of_the_wrong_shape_or_range_are_refused(keys):
    with pytest.raises(InputError, match=r"\(n, 2\) array"):
        replay_keys(keys, KAI, KAI)
