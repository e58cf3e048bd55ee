"""What the opponents of every game have in common: parameters that a protocol or a command sets by name."""

from collections.abc import Mapping
from typing import Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict

from sparlab.gamekit.own_code import OwnCode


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

    @property
    def kind(self) -> str:
        return type(self).__name__.removesuffix("Settings")

    @property
    def own_code(self) -> OwnCode | None:
        """If it comes from a researcher's file."""
        return None

    def with_parameters(self, changes: Mapping[str, object]) -> Self:
        """The same kind of opponent with some parameters changed. Raises pydantic's ValidationError."""
        kept = self.parameters
        groups = {
            key: kept[key] | one
            for key, one in changes.items()
            if isinstance(kept.get(key), dict) and isinstance(one, dict)
        }
        return self._with_values({**kept, **changes, **groups})

    def _with_values(self, values: Mapping[str, object]) -> Self:
        return self.model_validate(values)
