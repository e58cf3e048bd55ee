"""Scripted crossings of the monster field, beside Tables 1 to 3 of Kim and Kim (2015)."""

from dataclasses import dataclass

import pandas as pd

from sparlab_analysis.stats.intervals import Estimate, as_columns, mean_of_amounts, mean_with_interval

LABELS = {"switches": "Switches to attack", "attack_seconds": "Time under attack, s", "hits": "Hits taken"}
# One run for each number of monsters, before and after the paper applied its algorithm.
PAPER_COUNTS, PAPER_SECONDS = range(4, 11), 3
PAPER: dict[str, dict[str, tuple[float, ...]]] = {
    "switches": {"FSM": (2, 3, 3, 4, 5, 7, 8), "FuSM": (2, 3, 3, 3, 4, 4, 4)},
    "attack_seconds": {"FSM": (1.1, 1.7, 1.8, 2.1, 2.2, 2.6, 2.7), "FuSM": (1.0, 1.6, 1.6, 1.7, 2.0, 2.2, 2.2)},
    "hits": {"FSM": (1, 1, 2, 3, 3, 3, 4), "FuSM": (1, 1, 1, 2, 2, 3, 3)},
}


@dataclass(frozen=True)
class Cell:
    measure: str
    monsters: int
    controller: str
    mean: Estimate
    # From the first controller, layout by layout.
    difference: Estimate | None
    paper: float | None

    @property
    def label(self) -> str:
        return LABELS[self.measure]


def summarise_crossings(crossings: pd.DataFrame, *, with_paper: bool) -> list[Cell]:
    """From the columns monsters, controller, crossing and those in LABELS."""
    cells, controllers = [], list(dict.fromkeys(crossings["controller"]))
    first = controllers[0]
    for measure in LABELS:
        for monsters in sorted(set(crossings["monsters"])):
            rows = crossings[crossings["monsters"] == monsters]
            values = rows.pivot(index="crossing", columns="controller", values=measure)
            for name in controllers:
                difference = mean_with_interval(values[name] - values[first]) if name != first else None
                published = dict(zip(PAPER_COUNTS, PAPER[measure].get(name, ()), strict=False)) if with_paper else {}
                mean = mean_of_amounts(values[name])
                cells.append(Cell(measure, monsters, name, mean, difference, published.get(monsters)))
    return cells


def cells_as_table(cells: list[Cell]) -> pd.DataFrame:
    return pd.DataFrame(
        {"measure": one.measure, "monsters": one.monsters, "controller": one.controller}
        | as_columns("mean", one.mean)
        | as_columns("difference", one.difference)
        | {"paper": one.paper}
        for one in cells
    )
