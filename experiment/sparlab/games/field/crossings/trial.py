"""The experiment of Kim and Kim (2015): a scripted player walks straight past more and more monsters."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from sparlab.gamekit.keys import Key, frames_in
from sparlab.gamekit.seeds import derive_seed
from sparlab.gamekit.workers import Pool
from sparlab.games.field.engine.crossing import Crossing
from sparlab.games.field.engine.settings import FieldSettings, MonsterSettings

LAYOUTS_A_TASK = 25
# The script never fights back, and must not be knocked out on the way.
UNBEATABLE_HP = 10**15

Row = dict[str, float | str]


@dataclass(frozen=True)
class Trial:
    field: FieldSettings
    controllers: dict[str, MonsterSettings]
    crossings: int  # for each number of monsters and each controller
    seed: int

    @property
    def monster_counts(self) -> list[int]:
        return sorted(set(self.field.monster_counts))

    @property
    def size(self) -> int:
        return len(self.monster_counts) * len(self.controllers) * self.crossings


def run_trial(trial: Trial, workers: Pool) -> Iterator[Row]:
    """A row for each crossing. Those with one number have one layout, to which monsters are added as in the paper."""
    numbers = range(1, trial.crossings + 1)
    tasks = [
        partial(_cross, trial, count, name, numbers[start : start + LAYOUTS_A_TASK])
        for count in trial.monster_counts
        for name in trial.controllers
        for start in range(0, trial.crossings, LAYOUTS_A_TASK)
    ]
    for rows in workers.run(tasks):
        yield from rows


def _cross(trial: Trial, count: int, name: str, numbers: range) -> list[Row]:
    field, rows = trial.field.model_copy(update={"max_hp": UNBEATABLE_HP}), list[Row]()
    for number in numbers:
        seed = derive_seed(trial.seed, "crossing", number)
        crossing = Crossing(field, trial.controllers[name], count, seed, frames_in(field.crossing_seconds))
        while not crossing.over:
            crossing.advance(Key.RIGHT)
        rows.append({"monsters": count, "controller": name, "crossing": number, **crossing.outcomes()})
    return rows
