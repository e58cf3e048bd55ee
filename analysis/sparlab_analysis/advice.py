"""A message's cure names what to do by its name in the Python API. Each front end spells that in its own way."""

from contextvars import ContextVar
from itertools import starmap


class Spelling:
    """Python's."""

    def action(self, name: str, options: dict[str, str]) -> str:
        return f"{name}({', '.join(starmap(self.option, options.items()))})"

    def call(self, name: str, folder: object, *arguments: str) -> str:
        return f"Study({str(folder)!r}).{name}({', '.join(map(repr, arguments))})"

    def option(self, name: str, value: object) -> str:
        return f"'{name}'" if value is None else f"{name}={value!r}"


PYTHON = Spelling()
SPELLING = ContextVar("spelling", default=PYTHON)


def action(name: str, **options: str) -> str:
    return SPELLING.get().action(name, options)


def call(name: str, folder: object, *arguments: str) -> str:
    """An action on a study, ready to be pasted."""
    return SPELLING.get().call(name, folder, *arguments)


def option(name: str, value: object = None) -> str:
    return SPELLING.get().option(name, value)
