"""What the sections of a protocol have in common, a game's among them."""

import re
from typing import Annotated

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, StringConstraints

ANY_CASE = BeforeValidator(lambda word: word.lower() if isinstance(word, str) else word)


def _check_name(name: str) -> str:
    if not re.fullmatch(r"\w[\w.-]{0,59}", name):
        raise ValueError("Use up to 60 letters, digits, '_', '-' and '.', starting with a letter or digit")
    return name


Name = Annotated[str, AfterValidator(_check_name)]
Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=20_000)]
Label = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False)
