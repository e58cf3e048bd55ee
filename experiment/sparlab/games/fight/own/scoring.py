"""Compiling a researcher's evaluation function, for the one search to call."""

import inspect
import random
import re
from collections.abc import Callable, Mapping
from math import isfinite, nan
from numbers import Real
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

import numpy as np
from numba import cfunc, float64, from_dtype, njit
from numba.extending import register_jitable

from sparlab.gamekit.kernels import kernel
from sparlab.gamekit.records import Record
from sparlab.games.fight.engine.round import Round
from sparlab.games.fight.opponents.search import NoScore
from sparlab.games.fight.opponents.searcher import Searcher
from sparlab.games.fight.opponents.settings import Evaluation, SearchSettings
from sparlab.games.fight.opponents.situation import OUTCOME
from sparlab.games.fight.own.launcher import Mistake
from sparlab.games.fight.own.moments import Moment

CAN_USE = "An evaluation function can use numbers, tuples, math, NumPy and its own files' undecorated functions."
# How Numba's message says what is wrong, and where.
CAUSE = re.compile(r"^(?!Failed in)\S.*", re.MULTILINE)
PLACE = re.compile(r'^File "(.*?)", line (\d+)', re.MULTILINE)


class _ScoredSearch(SearchSettings):
    evaluation = Evaluation.OWN

    address: int

    def for_kernels(self, max_hp: int) -> dict[str, Any]:
        return super().for_kernels(max_hp) | {"own_evaluation": self.address}


@kernel
def _seed_compiled_chance(seed: int) -> None:
    """Compiled code has generators of its own."""
    random.seed(seed)
    np.random.seed(seed)


class Scorer:
    def __init__(self, modules: list[ModuleType], name: str, arguments: Mapping[str, object]) -> None:
        found = getattr(modules[0], name)
        self._function = getattr(found, "py_func", found)  # if it has @njit already
        for module in modules:
            for helper in filter(inspect.isfunction, vars(module).values()):
                if helper.__module__ == module.__name__:
                    register_jitable(boundscheck=True)(helper)
        bound = inspect.signature(self._function).bind(None, None, **arguments)
        bound.apply_defaults()
        self._arguments = arguments
        try:
            self._compiled = _compile(self._function, tuple(bound.arguments.values())[2:])
        except Exception as error:  # Numba's have no common base
            self._run_in_python(np.ones(1, OUTCOME)[0])
            raise Mistake(f"cannot be compiled{_in_short(error)}. {CAN_USE}") from None

    def searcher(self, side: int, search_parameters: Mapping[str, Any]) -> "ScoredSearcher":
        return ScoredSearcher(side, _ScoredSearch(address=self._compiled.address, **search_parameters), self)

    def fail_on(self, outcome: Record) -> NoReturn:
        score = self._run_in_python(outcome)
        raise Mistake(f"gave no score when compiled, and {score} in Python. Check it for overflow and for chance.")

    def _run_in_python(self, outcome: Record) -> float:
        """Which tells what is wrong, and where, better than compiled code can."""
        score = self._function(Moment(outcome["before"]), Moment(outcome["after"]), **self._arguments)
        if not isinstance(score, Real) or not isfinite(score):
            raise Mistake(f"returned {score!r:.100}. It must return a finite number for every playout.")
        return float(score)


class ScoredSearcher(Searcher):
    def __init__(self, side: int, settings: SearchSettings, scorer: Scorer) -> None:
        super().__init__(side, settings)
        self._scorer = scorer

    @property
    def waits_for_control(self) -> bool:
        return not self._pending

    def start_round(self, live: Round, seed: int) -> None:
        _seed_compiled_chance(seed % 2**32)
        super().start_round(live, seed)

    def keys(self) -> int:
        try:
            return super().keys()
        except NoScore as error:
            self._scorer.fail_on(error.outcome)


def _compile(function: Callable[..., float], values: tuple[object, ...]) -> Any:
    evaluation = njit(boundscheck=True)(function)

    def score(outcome: Record) -> float:
        arguments = (outcome.before, outcome.after) + values  # noqa: RUF005 (Numba cannot unpack here)
        try:
            return float(evaluation(*arguments))
        except Exception:
            return nan

    return cfunc(float64(from_dtype(OUTCOME)))(score)


def _in_short(error: Exception) -> str:
    message = re.sub(r"\x1b\[[\d;]*m", "", str(error))
    cause, place = CAUSE.search(message), PLACE.search(message)
    file = Path(place[1]).name if place else None
    where = f" at {file}, line {place[2]}" if place and file != Path(__file__).name else ""
    return f"{where}: {cause[0][:200].rstrip('.: ')}" if cause else where
