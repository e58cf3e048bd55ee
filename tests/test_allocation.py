"""Drawing the groups, and the `allocate` command."""

from collections import Counter
from itertools import combinations, pairwise, permutations
from string import ascii_lowercase

import numpy as np
import pandas as pd
import pytest
from allocation_balance import balance
from hypothesis import given, settings
from hypothesis import strategies as st
from studies import Scripted, attend, brief, edit_study, query

from sparlab.protocol.orders import williams_orders
from sparlab.study.allocation import draw_groups
from sparlab_analysis import skill_groups


def cohort(size, seed):
    generator = np.random.default_rng(seed)
    columns = {"skill": generator.normal(-130, 100, size), "challenge": generator.integers(2, 11, size) / 2}
    return pd.DataFrame(columns, [f"P{number}" for number in range(size)])


def spread_of_sizes(groups, count=3):
    sizes = Counter(groups)
    return np.ptp([sizes[group] for group in range(count)])


def draw(people, seed, placed=None, groups=3):
    return draw_groups(people, placed or {}, groups, 3, seed)


def spread_within_levels(people, groups, count=3):
    levels = skill_groups(people.skill, min(3, len(people))).labels
    return max(spread_of_sizes(part, count) for _, part in pd.Series(groups)[people.index].groupby(np.array(levels)))


@settings(max_examples=25)
@given(st.integers(1, 45), st.integers(2, 6), st.integers(0, 1000))
def test_orders_are_even_in_a_cohort_and_within_each_skill_level(size, count, seed):
    people = cohort(size, seed)
    groups = draw(people, seed, groups=count)
    assert spread_of_sizes(groups.values(), count) <= 1
    assert spread_within_levels(people, groups, count) <= 1


def test_a_seed_fixes_the_draw_and_gives_everyone_every_group_by_chance():
    people = cohort(38, 0)
    assert draw(people, 1) == draw(people.iloc[::-1], 1)
    draws = pd.DataFrame(draw(people, seed) for seed in range(150))
    for group in range(3):
        assert (draws == group).mean().between(0.17, 0.5).all()


@pytest.mark.parametrize("count", [3, 6])
def test_no_two_groups_differ_by_more_than_the_limit(count):
    def is_balanced(seed):
        people = cohort(38, seed)
        pairs = combinations((part for _, part in people.groupby(pd.Series(draw(people, seed, groups=count)))), 2)
        return all(((a.mean() - b.mean()).abs() <= 0.35 * np.sqrt((a.var() + b.var()) / 2)).all() for a, b in pairs)

    assert np.mean([is_balanced(seed) for seed in range(40)]) >= 0.95


def test_one_at_a_time_the_groups_end_alike():
    assert np.mean([balance(seed, 3, range(1, 39))[0] <= 0.35 for seed in range(40)]) >= 0.85


@pytest.mark.parametrize("seed", range(3))
def test_one_at_a_time_the_orders_stay_even(seed):
    people, placed = cohort(38, seed), {}
    for size in range(1, 39):
        drawn = draw(people.head(size), size, placed)
        assert list(drawn) == [people.index[size - 1]]
        placed |= drawn
    assert spread_of_sizes(placed.values()) <= 1
    assert spread_within_levels(people, placed) <= 2


@pytest.mark.parametrize("count", range(2, 13))
def test_in_williams_orders_each_condition_follows_each_other_equally_often(count):
    orders = williams_orders(list(ascii_lowercase[:count]))
    times = 1 + count % 2
    assert len(set(map(tuple, orders))) == len(orders) == times * count
    assert Counter(pair for order in orders for pair in pairwise(order)) == dict.fromkeys(
        permutations(orders[0], 2), times
    )
    assert set(Counter(place for order in orders for place in enumerate(order)).values()) == {times}


def test_places_left_by_drop_outs_are_filled_again(sparlab, folder):
    edit_study(folder, brief, lambda protocol: protocol["allocation"].update(orders="williams"))
    for seed, name in enumerate("ABCDEF"):
        attend(folder, name, Scripted(seed))
    sparlab("allocate", folder)
    sparlab("withdraw", folder, "A")
    sparlab("exclude", folder, "D", "--reason", "did not come back")
    for seed, name in enumerate("GHI"):
        attend(folder, name, Scripted(seed))
    assert "Allocated now: 1. Still without an order: 2." in sparlab("allocate", folder, "g").out
    sparlab("allocate", folder, "H")
    orders = query(folder, "SELECT * FROM allocations").set_index("participant").opponents
    assert orders[list("ABCDEF")].nunique() == 6
    assert set(orders[["G", "H"]]) == set(orders[["A", "D"]])
    assert "takes no further part" in sparlab("allocate", folder, "A", code=2).err


def test_allocate_takes_only_those_ready_and_never_redraws(sparlab, folder):
    assert "Nobody has finished Day 1" in sparlab("allocate", folder, code=2).err
    for seed, name in enumerate("ABCD"):
        attend(folder, name, Scripted(seed, point=seed + 1))
    attend(folder, "E", Scripted(leave_at=(9, 2, 5)))
    printed = sparlab("allocate", folder).out
    assert "Kruskal-Wallis, HP difference: H(2)" in printed
    assert "Kruskal-Wallis, Challenge: H(2)" in printed
    first = query(folder, "SELECT * FROM allocations ORDER BY participant")
    assert first.participant.tolist() == list("ABCD")

    attend(folder, "E", Scripted())
    assert "Allocated now: 1." in sparlab("allocate", folder).out
    assert "Allocated now: 0." in sparlab("allocate", folder).out
    second = query(folder, "SELECT * FROM allocations ORDER BY participant")
    pd.testing.assert_frame_equal(second.head(4), first)
    assert sorted(second.order_group.value_counts()) == [1, 2, 2]
