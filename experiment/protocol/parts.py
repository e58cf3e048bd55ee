"""What the sections of a protocol have in common."""

import re
from typing import TYPE_CHECKING, Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    StringConstraints,
    ValidationError,
    ValidationInfo,
    ValidatorFunctionWrapHandler,
    field_validator,
    model_validator,
)

from experiment.errors import closest

# The context in which to validate a protocol that is known to have mistakes, to get at what can still be read.
SALVAGING = "salvaging"
_UNREADABLE = object()


class Unreadable(AttributeError):
    """A salvaged section was asked for a value that was wrong or missing."""


def _check_name(name: str) -> str:
    if not re.fullmatch(r"\w[\w.-]{0,59}", name):
        raise ValueError("Use up to 60 letters, digits, '_', '-' and '.', starting with a letter or digit")
    return name


Name = Annotated[str, AfterValidator(_check_name)]
Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=20_000)]
Label = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _salvage_keys(cls, given: object, info: ValidationInfo) -> object:
        if info.context != SALVAGING or isinstance(given, Section):
            return given
        fields = cls.model_fields
        if not isinstance(given, dict):
            return dict.fromkeys(fields, _UNREADABLE)
        meant = {key: key if key in fields else closest(str(key), fields.keys() - given.keys()) for key in given}
        required = {name: _UNREADABLE for name, field in fields.items() if field.is_required()}
        return required | {name: given[key] for key, name in meant.items() if name}

    @field_validator("*", mode="wrap")
    @classmethod
    def _salvage_value(cls, given: object, validate: ValidatorFunctionWrapHandler, info: ValidationInfo) -> Any:
        try:
            return given if given is _UNREADABLE else validate(given)
        except ValidationError:
            if info.context != SALVAGING:
                raise
            return _UNREADABLE

    @model_validator(mode="after")
    def _forget_the_unreadable(self) -> Self:
        for name in [name for name, value in vars(self).items() if value is _UNREADABLE]:
            del vars(self)[name]
        return self

    if not TYPE_CHECKING:  # with it, mypy would accept any attribute

        def __getattr__(self, name):
            # Also the name of a property that failed for want of a field.
            if not name.startswith("_") and len(vars(self)) < len(type(self).model_fields):
                raise Unreadable(name)
            return super().__getattr__(name)
