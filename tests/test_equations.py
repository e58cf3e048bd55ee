"""Equations 1 to 8 of Ishihara et al. (2018), against values worked out by hand.

tanh 0.5 = 0.462117, tanh 1 = 0.761594, tanh 2 = 0.964028.
"""

import math
from decimal import Decimal

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from sparlab.games.fight.opponents import arithmetic, equations


def near(value):
    return pytest.approx(value, abs=2e-6)


def test_1_ucb1():
    # ln 100 = 4.605170; 2 x that / 10 = 0.921034; its root is 0.959705; x 0.42 = 0.403076.
    assert equations.ucb1(0.5, equations.urge_to_explore(100, 0.42), equations.uncertainty(10)) == near(0.903076)
    assert equations.ucb1(0.25, equations.urge_to_explore(1, 3.0), equations.uncertainty(1)) == 0.25


def test_2_mean():
    mean = 0.0
    for visits, score in enumerate([0.2, 0.9, 0.4, 0.1], 1):
        mean = equations.updated_mean(mean, visits, score)
    assert mean == near(0.4)


def test_2_keeps_the_mean_of_equal_scores_exact():
    mean = 0.0
    for visits in range(1, 50):
        mean = equations.updated_mean(mean, visits, 0.1)
        assert mean == 0.1


@pytest.mark.parametrize(("own", "other", "score"), [(400, 400, 1), (370, 400, 0.238406), (260, 200, 0.035972)])
def test_3_evenness(own, other, score):
    assert equations.evenness(own, other, 30.0) == near(score)


def test_4_normalisation():
    assert [equations.normalised(mean, -30.0, 10.0) for mean in (-30.0, 0.0, 10.0)] == [0, 0.75, 1]
    assert equations.normalised(0.3, 0.3, 0.3) == 0


@pytest.mark.parametrize(("own", "other", "score"), [(400, 390, 0), (360, 400, 0), (359, 400, -1), (300, 200, -60)])
def test_5_tolerance(own, other, score):
    assert equations.tolerance_score(own, other, 40.0) == score


def test_6_believable_score():
    # 30 ahead: alpha = 0.880797. It deals 15 and takes 15: B = 0.462117, E = 0.238406.
    # 0.119203 x 0.462117 + 0.880797 x 0.238406 = 0.055086 + 0.209987.
    assert equations.believable_score(330, 300, 315, 285, 30.0) == near(0.265073)
    # 60 behind: alpha = 0.017986. It deals 30: B = 0.761594, E = 0.238406.
    # 0.982014 x 0.761594 + 0.017986 x 0.238406 = 0.747896 + 0.004288.
    assert equations.believable_score(240, 300, 240, 270, 30.0) == near(0.752184)


@pytest.mark.parametrize(("after", "score"), [(300, 0), (285, 0.462117), (240, 0.964028)])
def test_7_aggressiveness(after, score):
    assert equations.aggressiveness(300, after, 30.0) == near(score)


@pytest.mark.parametrize(("own", "alpha"), [(300, 0.5), (330, 0.880797), (240, 0.017986)])
def test_8_alpha(own, alpha):
    assert equations.evenness_weight(own, 300, 30.0) == near(alpha)


@given(st.floats(-25, 25).filter(lambda x: not 0 < abs(x) < 1e-9))
@example(0.0)
@example(1.0)
def test_tanh_is_right_to_its_last_bits(x):
    grown = (2 * Decimal(x)).exp()
    exact = float((grown - 1) / (grown + 1))
    assert abs(arithmetic.tanh(x) - exact) <= 2 * math.ulp(exact)


@given(st.integers(1, 10_000) | st.integers(1, 10**12))
@example(8191)
@example(8192)
def test_the_log_of_a_count_is_right_to_its_last_bits(count):
    exact = float(Decimal(count).ln())
    assert abs(arithmetic.log_of_count(count) - exact) <= (0 if count < 8192 else 2 * math.ulp(exact))
