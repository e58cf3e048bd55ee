"""What callers pass. It is checked against the annotations, so that a slip gets a message and changes nothing."""

import inspect
import os
from collections.abc import Callable, Iterable
from dataclasses import fields
from functools import wraps
from typing import Annotated, Any, TypeVar, cast

from pydantic import Field, PlainValidator, TypeAdapter, ValidationError

from sparlab.errors import InputError, suggest
from sparlab.paths import at_home
from sparlab_analysis.advice import option

Checked = TypeVar("Checked", bound=Callable[..., Any])
Options = TypeVar("Options")


def _as_place(given: Any) -> str:
    if not isinstance(given, str | os.PathLike):
        raise ValueError("Input should be a path")
    return at_home(os.fspath(given))


def _as_names(given: Any) -> list[str]:
    return TypeAdapter(list[str]).validate_python([given] if isinstance(given, str) else given)


Place = Annotated[str | os.PathLike[str], PlainValidator(_as_place)]
Names = Annotated[Iterable[str], PlainValidator(_as_names)]
Count = Annotated[int, Field(ge=0)]
WorkerCount = Annotated[int, Field(ge=1, le=1024)] | None
# Is asked a question that only the user can answer.
Ask = Callable[[str], bool]


def _as(annotation: Any, name: str, value: object) -> Any:
    try:
        return TypeAdapter(annotation).validate_python(value)
    except ValidationError as error:
        cause = error.errors()[0]["msg"].removeprefix("Value error, ")
        raise InputError(f"{option(name)} cannot be {' '.join(repr(value).split()):.60}. {cause}.") from None


def checked(use: Checked) -> Checked:
    """For a function, or for all of a class's public methods."""
    if inspect.isclass(use):
        for name, method in vars(use).items():
            if inspect.isfunction(method) and (name == "__init__" or not name.startswith("_")):
                setattr(use, name, checked(method))
        return use
    signature = inspect.signature(use)

    @wraps(use)
    def call(*arguments: object, **keywords: object) -> object:
        bound = signature.bind(*arguments, **keywords)
        for name, value in bound.arguments.items():
            parameter = signature.parameters[name]
            if parameter.kind is parameter.VAR_POSITIONAL:
                bound.arguments[name] = [_as(parameter.annotation, name, one) for one in value]
            elif parameter.kind is not parameter.VAR_KEYWORD and parameter.annotation is not parameter.empty:
                bound.arguments[name] = _as(parameter.annotation, name, value)
        return use(*bound.args, **bound.kwargs)

    return cast(Checked, call)


def options_of(kind: type[Options], given: dict[str, Any]) -> Options:
    """A dataclass, from keywords that are named after its fields."""
    annotations = {one.name: one.type for one in fields(cast(Any, kind))}
    for name in given.keys() - annotations.keys():
        raise InputError(f"There is no option {name!r}. {suggest(name, annotations)}")
    unchecked = kind(**given)
    return kind(**{name: _as(annotations[name], name, getattr(unchecked, name)) for name in given})
