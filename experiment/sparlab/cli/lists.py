"""Options that take several names, with commas between. A comma within a name has a backslash before it."""

import re


def listed(text: str) -> list[str]:
    return [part.strip().replace("\\,", ",") for part in re.split(r"(?<!\\),", text) if part.strip()]


def as_list_option(names: list[str]) -> str:
    # On one line, or the command could not be pasted.
    return ",".join(re.sub(r"[\r\n\t]+", " ", name).replace(",", "\\,") for name in names)
