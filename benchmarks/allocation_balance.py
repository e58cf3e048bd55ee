"""How even the groups come out, in cohorts of 38 like that of the 2018 study.

python benchmarks/allocation_balance.py
"""

from itertools import combinations

import numpy as np
import pandas as pd

from sparlab.study.allocation import draw_groups
from sparlab_analysis import skill_groups

COHORTS, SIZE, LEVELS = 300, 38, 3
# Table III of Ishihara et al. (2018). The spread within a level, and Challenge, are invented.
SKILL_MEANS, SHARES = np.array([-225, -151, 3]), np.array([15, 12, 11]) / 38


def cohort(seed):
    generator = np.random.default_rng(seed)
    skill = generator.choice(SKILL_MEANS, SIZE, p=SHARES) + generator.normal(0, 35, SIZE)
    challenge = np.clip(np.round(6 * (3 - skill / 300 + generator.normal(0, 0.7, SIZE))) / 6, 1, 5)
    return pd.DataFrame({"skill": skill, "challenge": challenge}, [f"P{number:02}" for number in range(SIZE)])


def balance(seed, orders, batches):
    """The largest difference between two groups in their pooled SD, and in their sizes within a level."""
    people, placed = cohort(seed), {}
    for size in batches:
        placed |= draw_groups(people.head(size), placed, orders, LEVELS, seed * SIZE + size)
    groups = pd.Series(placed)[people.index]
    pairs = combinations((part for _, part in people.groupby(groups)), 2)
    difference = max(((a.mean() - b.mean()).abs() / np.sqrt((a.var() + b.var()) / 2)).max() for a, b in pairs)
    sizes = pd.crosstab(np.array(skill_groups(people.skill, LEVELS).labels), groups.to_numpy()).to_numpy()
    return difference, np.ptp(sizes, axis=1).max()


if __name__ == "__main__":
    for name, orders, batches in (
        ("At once, 3 orders", 3, [SIZE]),
        ("At once, 6 orders", 6, [SIZE]),
        ("In two halves, 3 orders", 3, [SIZE // 2, SIZE]),
        ("Two at a time, 3 orders", 3, range(2, SIZE + 1, 2)),
        ("One at a time, 3 orders", 3, range(1, SIZE + 1)),
    ):
        differences, spreads = np.transpose([balance(seed, orders, batches) for seed in range(COHORTS)])
        print(
            f"{name}: within 0.35 SD in {np.mean(differences <= 0.35):.1%}, median {np.median(differences):.2f} SD; "
            f"sizes in a level within one in {np.mean(spreads <= 1):.1%}, at most {spreads.max():.0f} apart"
        )
