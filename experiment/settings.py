"""What the opponents of every game have in common: parameters that a protocol or a command sets by name."""

from typing import ClassVar

from pydantic import BaseModel, ConfigDict


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    # For a report's Method section, after the name and "was".
    description: ClassVar[str]
