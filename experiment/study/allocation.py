"""Giving each participant an order of conditions."""

from collections import Counter
from collections.abc import Mapping
from random import Random

import numpy as np
import pandas as pd
from sqlalchemy import func, select

from experiment.errors import InputError
from experiment.protocol.model import HP_DIFFERENCE
from experiment.seeds import derive_seed
from experiment.store import now, schema
from experiment.study.folder import Study
from experiment.study.tables import read_stored, study_data

ACCEPTABLE_DIFFERENCE_SD = 0.35
MAX_DRAWS = 2000


def allocate(study: Study) -> list[str]:
    """Allocate, and return, those who have finished the skill session and have no order yet."""
    protocol = study.protocol
    data = study_data(study, read_stored(study))
    people = data.participants.dropna(subset="skill")
    if people.empty:
        name = protocol.sessions[protocol.allocation.skill_session - 1].name
        raise InputError(f"Nobody has finished {name} yet, and orders are drawn by skill. Run {name} first.")
    orders = [schema.ORDER_SEPARATOR.join(order) for order in protocol.orders]
    earlier = data.participants.dropna(subset="order")
    measures = pd.concat([people["skill"].rename(HP_DIFFERENCE), data.baseline.loc[people.index]], axis="columns")
    placed = {str(person): orders.index(order) for person, order in people["order"].dropna().items()}
    drawn = draw_groups(measures, placed, len(orders), derive_seed(protocol.seed, "allocation", len(earlier)))
    with study.database.writing() as connection:
        if connection.scalar(select(func.count()).select_from(schema.allocations)) != len(earlier):
            raise InputError("Another 'sparlab allocate' ran at the same moment. Run this one again.")
        for participant, group in drawn.items():
            row = {"participant": participant, "order_group": group + 1, "opponents": orders[group]}
            connection.execute(schema.allocations.insert().values(**row, allocated_at=now()))
    return list(drawn)


def draw_groups(measures: pd.DataFrame, placed: Mapping[str, int], group_count: int, seed: int) -> dict[str, int]:
    """Groups, counted from 0, for those not yet placed. `measures` has a row a person, and skill first.

    Blocks by skill rank balance skill only, so draws are repeated until the other measures are even too.
    """
    random = Random(seed)
    ranked = measures.sort_index().sort_values(measures.columns[0], ascending=False, kind="stable")
    standardised = ((ranked - ranked.mean()) / ranked.std()).fillna(0).to_numpy()
    people = list(ranked.index)
    best, best_difference = [], np.inf
    for _ in range(MAX_DRAWS):
        groups = _draw_in_blocks([placed.get(person) for person in people], group_count, random)
        means = [standardised[np.equal(groups, group)].mean(axis=0) for group in set(groups)]
        difference = np.ptp(means, axis=0).max()
        if difference < best_difference - 1e-9:
            best, best_difference = groups, difference
        if difference <= ACCEPTABLE_DIFFERENCE_SD:
            break
    return {person: group for person, group in zip(people, best, strict=True) if person not in placed}


def _draw_in_blocks(by_rank: list[int | None], group_count: int, random: Random) -> list[int]:
    """Fill the empty places, always with one of the smallest groups.

    For a whole cohort that gives each block of neighbours in rank every group once.
    """
    groups = list(by_rank)
    sizes = Counter(by_rank)
    for rank, group in enumerate(by_rank):
        if group is None:
            # A latecomer joins the group that earlier allocations left rarest at their level of skill.
            nearby = Counter(by_rank[max(0, rank - group_count + 1) : rank + group_count])
            chosen = min(range(group_count), key=lambda one: (sizes[one], nearby[one], random.random()))
            groups[rank] = chosen
            sizes[chosen] += 1
    return [group for group in groups if group is not None]
