"""A researcher's opponent with its parameters, and with its source, so that a worker needs none of the files."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, Field, create_model

from experiment.errors import InputError
from experiment.opponents.own.definitions import Definition, Kind, find_definition
from experiment.opponents.own.sources import Shelf, gather
from experiment.opponents.settings import SearchSettings
from experiment.settings import Settings

# mine.py, mine.py:gentle or mine.py:gentle:lead=20. On Windows a path has a colon of its own.
REFERENCE = re.compile(r"(?P<opponent>(?P<file>.+?\.py)(?::\s*(?P<name>\w+))?)(?::(?P<rest>.*))?")
# In a protocol, the key for files that it imports in ways that its text does not show.
IMPORTS = "imports"
# And for files and folders that it reads, and whose names its text does not show.
DATA_FILES = "data_files"
# Stored studies may have an own parameter called like that key, or like this parameter of the search. Theirs wins.
TIES = "ties"
DESCRIPTIONS = {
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
    definition: Definition
    sources: dict[str, str]
    folder: Path | None  # that the paths start from. None if the sources come from a database.
    is_recorded: bool  # if so, it runs in a private copy of its sources and data files, and may use no others
    values: dict[str, Any]
    data_files: dict[str, str] = Field(default_factory=dict)  # their digests, by path
    keeps_files_in: Path | None = None  # where the files that it writes in a game go

    @property
    def reference(self) -> str:
        return f"{self.definition.file}:{self.definition.name}"

    @property
    def description(self) -> str:  # type: ignore[override]
        found = self.definition
        return DESCRIPTIONS[found.kind].format(f"{found.name} of the study’s own file {found.file}")

    @property
    def parameters(self) -> dict[str, Any]:
        return self.values

    @property
    def parameter_model(self) -> type[BaseModel]:
        return _model_of(self.definition)

    @property
    def arguments(self) -> dict[str, Any]:
        """The parameters of the function or class itself."""
        return {name: self.values[name] for name, _ in self.definition.parameters}

    @property
    def search_parameters(self) -> dict[str, Any]:
        return {name: value for name, value in self.values.items() if name not in self.arguments}

    def with_values(self, values: Mapping[str, object]) -> Self:
        checked = self.parameter_model.model_validate(values)
        return self.model_copy(update={"values": checked.model_dump(by_alias=True)})


def own_opponent(shelf: Shelf, files: Sequence[str], name: str | None, *, is_recorded: bool) -> OwnSettings:
    """It is defined in the first file. It has no values yet: `with_parameters` fills in the defaults."""
    sources, file = gather(shelf, files), files[0]
    definition = find_definition(sources, file, name)
    taken = {"base", IMPORTS, *(SearchSettings.model_fields if definition.kind is Kind.EVALUATION else ())}
    if clashes := (taken - {TIES}) & dict(definition.parameters).keys():
        raise InputError(f"{file}:{definition.name} has a parameter {min(clashes)!r}, as sparlab has. Rename it.")
    return OwnSettings(definition=definition, sources=sources, folder=shelf.folder, is_recorded=is_recorded, values={})


@cache
def _model_of(definition: Definition) -> type[BaseModel]:
    # Under aliases, since a parameter may be called like one of pydantic's attributes.
    fields: dict[str, Any] = {
        f"argument_{index}": (TYPES.get(type(default), ANY_PLAIN_VALUE), Field(default, alias=name))
        for index, (name, default) in enumerate(definition.parameters)
    }
    if TIES in dict(definition.parameters):
        fields[TIES] = (str, Field(SearchSettings.model_fields[TIES].default, alias="ties of the search", exclude=True))
    base = SearchSettings if definition.kind is Kind.EVALUATION else Settings
    return create_model(definition.name, __base__=base, **fields)
