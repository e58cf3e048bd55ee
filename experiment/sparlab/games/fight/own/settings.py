"""A researcher's opponent with its parameters, and with its source, so that a worker needs none of the files."""

import json
import math
import re
from collections.abc import Mapping
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, Field, InstanceOf, create_model

from sparlab.gamekit.own_code import DATA_FILES, IMPORTS, OwnCode, split_reference
from sparlab.gamekit.settings import Settings
from sparlab.games.fight.opponents.settings import SearchSettings

# Stored studies may have an own parameter called like that key, or like this parameter of the search. Theirs wins.
TIES = "ties"


class Kind(StrEnum):
    EVALUATION = "evaluation"
    CLASS = "class"
    PYFTG = "pyftg"


DESCRIPTIONS = {
    None: "the opponent {}",
    Kind.EVALUATION: "a Monte-Carlo tree search that scores its playouts with the function {}",
    Kind.CLASS: "the class {}, which sees the fight 15 frames late",
    Kind.PYFTG: "the pyftg AI {}, which is sent both the delayed and the present frame",
}


def _as_number(value: object) -> object:
    """If it spells one. A whole number stays whole."""
    if isinstance(value, str) and re.fullmatch(r"[-+]?\d{1,18}", value):
        return int(value)
    return float(value) if isinstance(value, str) and re.fullmatch(r"[-+]?\d*\.?\d+(e[-+]?\d+)?", value) else value


def _require_number(value: object) -> object:
    if isinstance(number := _as_number(value), bool) or not isinstance(number, int | float):
        raise ValueError("Input should be a number")
    return number


# By the type of the default.
TYPES: dict[type, Any] = {
    bool: bool,
    int: Annotated[int | float, BeforeValidator(_require_number)],
    float: float,
    str: str,
}
ANY_PLAIN_VALUE = Annotated[Any, BeforeValidator(_as_number)]


class OwnSettings(Settings):
    """Unless its code has been loaded, its kind is unknown, and its parameters are just those that were given."""

    code: InstanceOf[OwnCode]
    values: dict[str, Any] = Field(default_factory=dict)
    keeps_files_in: Path | None = None  # where the files that it writes in a game go

    @property
    def own_code(self) -> OwnCode:
        return self.code

    @property
    def name(self) -> str:
        """Of its function or class."""
        return str((self.code.definition or {}).get("name") or split_reference(self.code.reference)[1] or "")

    @property
    def kind_of_code(self) -> Kind | None:
        return Kind(self.code.definition["kind"]) if self.code.definition else None

    @property
    def kind(self) -> str:
        return f"{self.code.file}:{self.name}".removesuffix(":")

    @property
    def description(self) -> str:  # type: ignore[override]
        return DESCRIPTIONS[self.kind_of_code].format(f"{self.name} of the study’s own file {self.code.file}".lstrip())

    @property
    def parameters(self) -> dict[str, Any]:
        return self.values

    @property
    def parameter_model(self) -> type[BaseModel]:
        return _model_of(json.dumps(self.code.definition))

    @property
    def argument_names(self) -> list[str]:
        return [name for name, *_ in self.code.definition["parameters"]] if self.code.definition else list(self.values)

    @property
    def arguments(self) -> dict[str, Any]:
        """The parameters of the function or class itself."""
        return {name: self.values[name] for name in self.argument_names}

    @property
    def search_parameters(self) -> dict[str, Any]:
        return {name: value for name, value in self.values.items() if name not in self.arguments}

    def _with_values(self, values: Mapping[str, object]) -> Self:
        given = {
            key: one for key, one in values.items() if key not in (IMPORTS, DATA_FILES) or key in self.argument_names
        }
        checked = (
            self.parameter_model.model_validate(given).model_dump(by_alias=True) if self.code.definition else given
        )
        return self.model_copy(update={"values": checked})


@cache
def _model_of(definition_text: str) -> type[BaseModel]:
    definition = json.loads(definition_text)
    # Under aliases, since a parameter may be called like one of pydantic's attributes.
    fields: dict[str, Any] = {
        f"argument_{index}": (_type_for(*default), Field(*default, alias=name))
        for index, (name, *default) in enumerate(definition["parameters"])
    }
    if any(name == TIES for name, *_ in definition["parameters"]):
        fields[TIES] = (str, Field(SearchSettings.model_fields[TIES].default, alias="ties of the search", exclude=True))
    base = SearchSettings if definition["kind"] == Kind.EVALUATION else Settings
    return create_model(definition["name"], __base__=base, **fields)


def _type_for(default: object = None) -> Any:
    if isinstance(default, float) and math.isinf(default):
        return Annotated[float, Field(allow_inf_nan=True, ge=-math.inf)]
    return TYPES.get(type(default), ANY_PLAIN_VALUE)
