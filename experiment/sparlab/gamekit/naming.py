"""From an opponent's name and parameters to its settings."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import chain, product
from typing import Any

from pydantic import ValidationError

from sparlab.errors import InputError, suggest
from sparlab.gamekit.own_code import REFERENCE
from sparlab.gamekit.separators import Parameter, require_one_reading
from sparlab.gamekit.settings import Settings

MAX_VARIANTS = 100
SYNTAX = "Give each player on its own, with any parameters after a colon and no spaces: BEAI:scale=10,30"


@dataclass(frozen=True)
class Variant:
    name: str
    parameters: dict[str, str]  # as they were typed
    settings: Settings

    @property
    def label(self) -> str:
        """What to type for this one alone."""
        listed = ",".join(f"{key}={value}" for key, value in self.parameters.items())
        return f"{self.name}:{listed}" if listed else self.name


def parse_variants(
    text: str, known: Mapping[str, Settings], from_file: Callable[[str], Settings] | None
) -> list[Variant]:
    """Read `BEAI`, `BEAI:playouts=2000,scale=20` or `mine.py:gentle:lead=20`. A list's values are joined with `+`.

    `BEAI:scale=10,30,90` is a sweep. With several such parameters, there is a variant for each combination.
    """
    name, base, listed = _split(text, known, from_file)
    values = _values_by_parameter(name, base, listed)
    if (count := math.prod(map(len, values.values()))) > MAX_VARIANTS:
        raise InputError(f"{name} has {count:,} combinations of values, and the limit is {MAX_VARIANTS}. Give fewer.")
    variants = []
    for combination in product(*values.values()):
        typed = dict(zip(values, combination, strict=True))
        parameters = {key: value.split("+") if "+" in value else value for key, value in typed.items()}
        try:
            variants.append(Variant(name, typed, base.with_parameters(parameters)))
        except ValidationError as error:
            problems = map(_problem, error.errors())
            hint = " A comma starts another value, so write 0.5 or 2000 without one." if count > 1 else ""
            raise InputError(f"In {text!r}: {' '.join(problems)}{hint}") from None
    if len(values.get("playouts", [])) > 1 and variants[0].settings.parameters.get("milliseconds"):
        raise InputError(f"In {text!r}: 'milliseconds' replaces 'playouts', so all would play alike. Use one of them.")
    return variants


def _split(
    text: str, known: Mapping[str, Settings], from_file: Callable[[str], Settings] | None
) -> tuple[str, Settings, str]:
    """The opponent as it was typed, its settings, and the parameters that follow."""
    name, _, listed = (part.strip() for part in text.partition(":"))
    if name in known:
        return name, known[name], listed
    if from_file and (found := REFERENCE.fullmatch(text.strip())):
        return found["opponent"], from_file(found["opponent"]), found["rest"] or ""
    is_fragment = "=" in name or "," in name or name[:1].isdigit()
    raise InputError(f"There is no opponent named {name!r}. {SYNTAX if is_fragment else suggest(name, known)}")


def _problem(found: Mapping[str, Any]) -> str:
    if found["type"] == "missing":
        return f"{found['loc'][0]} has no default. Give it a value."
    subject = f"{found['loc'][0]} is {found['input']!r}. " if found["loc"] else ""
    return f"{subject}{found['msg'].removeprefix('Value error, ')}."


def _values_by_parameter(name: str, base: Settings, listed: str) -> dict[str, list[str]]:
    annotations = {field.alias or key: field.annotation for key, field in base.parameter_model.model_fields.items()}
    runs = _runs_by_parameter(name, listed, list(annotations))
    for key, its_runs in runs.items():
        for run in its_runs:
            require_one_reading(Parameter(key, annotations[key], partial(_allows, base, key)), run)
    return {key: list(chain.from_iterable(its_runs)) for key, its_runs in runs.items()}


def _runs_by_parameter(name: str, listed: str, names: list[str]) -> dict[str, list[list[str]]]:
    """A run is the values that follow one `name=`."""
    runs: dict[str, list[list[str]]] = {}
    run: list[str] = []
    for part in filter(None, map(str.strip, listed.split(","))):
        key, equals, value = (word.strip() for word in part.partition("="))
        if equals and key not in names:
            raise InputError(f"{name} has no parameter {key!r}. {suggest(key, names)}")
        if equals and key in list(runs)[:-1]:
            raise InputError(f"{name} has {key} twice. Give it once; for a sweep, put its values next to each other.")
        if equals:
            run = [value]
            runs.setdefault(key, []).append(run)
        elif run and key not in names:
            run.append(part)
        else:
            raise InputError(f"{part!r} after {name} has no value. Write it as name=value.")
    return runs


def _allows(base: Settings, key: str, value: str) -> bool:
    """Within the parameter's own limits, whatever the others are."""
    try:
        base.with_parameters({key: value})
    except ValidationError as error:
        return all(problem["loc"][:1] != (key,) for problem in error.errors())
    return True
