"""Drawing the groups, and the `allocate` command."""

from collections import Counter

import numpy as np
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st
from studies import Scripted, attend, query

from experiment.study.allocation import draw_groups


def cohort(size, seed):
    generator = np.random.default_rng(seed)
    columns = {"skill": generator.normal(-130, 100, size), "challenge": generator.integers(2, 11, size) / 2}
    return pd.DataFrame(columns, [f"P{number}" for number in range(size)])


def spread_of_sizes(groups, count=3):
    sizes = Counter(groups)
    return np.ptp([sizes[group] for group in range(count)])


@settings(max_examples=25)
@given(st.integers(1, 45), st.integers(2, 4), st.integers(0, 1000))
def test_each_block_by_skill_rank_meets_each_order(size, count, seed):
    people = cohort(size, seed)
    groups = draw_groups(people, {}, count, seed)
    by_rank = [groups[person] for person in people.sort_values("skill", ascending=False).index]
    for start in range(0, size, count):
        block = by_rank[start : start + count]
        assert len(set(block)) == len(block)
    assert spread_of_sizes(by_rank, count) <= 1


def test_a_seed_fixes_the_draw_and_gives_everyone_every_group_by_chance():
    people = cohort(38, 0)
    assert draw_groups(people, {}, 3, 1) == draw_groups(people.iloc[::-1], {}, 3, 1)
    draws = pd.DataFrame(draw_groups(people, {}, 3, seed) for seed in range(150))
    for group in range(3):
        assert (draws == group).mean().between(0.17, 0.5).all()


def test_groups_are_alike_in_the_checked_measures_too():
    for seed in range(20):
        people = cohort(38, seed)
        means = people.groupby(pd.Series(draw_groups(people, {}, 3, seed))).mean()
        assert ((means.max() - means.min()) / people.std() <= 0.35).all()


def test_latecomers_keep_the_groups_even():
    people, placed = cohort(14, 3), {}
    for size in (4, 5, 6, 11, 14):
        drawn = draw_groups(people.head(size), placed, 3, size)
        assert not drawn.keys() & placed.keys()
        placed |= drawn
        assert len(placed) == size
        assert spread_of_sizes(placed.values()) <= 1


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
