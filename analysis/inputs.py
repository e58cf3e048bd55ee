"""What the analysis is given: a plan and tidy tables."""

from dataclasses import dataclass, field

import pandas as pd


@dataclass(frozen=True)
class Measure:
    name: str
    label: str
    description: str = ""
    limits: tuple[float, float] | None = None
    ideal: float | None = None


@dataclass(frozen=True)
class Plan:
    title: str
    conditions: list[str]
    measures: list[Measure]
    skill: Measure
    skill_group_names: list[str]  # from low to high
    # Besides skill, what the groups of each order should be alike in.
    checked_measures: list[Measure] = field(default_factory=list)


@dataclass(frozen=True)
class Amendment:
    """A change to the design after the study had begun."""

    date: str
    sessions_before: int
    reason: str
    changes: list[str]


@dataclass(frozen=True)
class StudyData:
    # Indexed by participant: skill, order_group and order, each missing until it is known.
    participants: pd.DataFrame
    # Indexed by participant: a column for each of the plan's checked measures.
    baseline: pd.DataFrame
    # participant, condition, measure, value. Several values for one cell are averaged.
    scores: pd.DataFrame
    simulated: bool
    # Shown at the head of the report, by their labels.
    counts: dict[str, int] = field(default_factory=dict)
    cautions: list[str] = field(default_factory=list)
    # By reason: how many participants are not in the tables above, and how many sessions broke the protocol.
    left_out: dict[str, int] = field(default_factory=dict)
    deviations: dict[str, int] = field(default_factory=dict)
    amendments: list[Amendment] = field(default_factory=list)
