"""What the opponents of every game have in common: parameters that a protocol or a command sets by name."""

from collections.abc import Mapping
from typing import Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    # For a report's Method section, after the name and "was".
    description: ClassVar[str]
    # Raise it when the same parameters come to play differently: studies under way then see a change of design.
    edition: ClassVar[int] = 1

    @property
    def parameters(self) -> dict[str, Any]:
        return self.model_dump()

    @property
    def parameter_model(self) -> type[BaseModel]:
        return type(self)

    def with_values(self, values: Mapping[str, object]) -> Self:
        """Of all its parameters. Raises pydantic's ValidationError."""
        return self.model_validate(values)
