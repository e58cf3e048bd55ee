"""What a file defines, read from its text: a status or a report must not run anyone's code."""

import ast
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from types import EllipsisType

from experiment.errors import InputError, suggest
from experiment.opponents.own.sources import Sources, parse

EVALUATED = ["before", "after"]
WHAT_COUNTS = "a function of (before, after), a class with the method 'act', or a pyftg AI"

Value = bool | int | float | str | None
# An ellipsis stands for no default.
Parameter = tuple[str, Value | EllipsisType]


class Kind(Enum):
    EVALUATION = auto()
    CLASS = auto()
    PYFTG = auto()


@dataclass(frozen=True)
class Definition:
    file: str
    name: str
    kind: Kind
    parameters: tuple[Parameter, ...]


def find_definition(sources: Sources, file: str, name: str | None) -> Definition:
    """Without a name, the file must have just one opponent."""
    nodes = {node.name: node for node in parse(sources[file]).body if isinstance(node, ast.FunctionDef | ast.ClassDef)}
    classes = [one for text in sources.values() for one in parse(text).body if isinstance(one, ast.ClassDef)]
    kinds = {key: kind for key, node in nodes.items() if (kind := _kind_of(node, classes))}
    if name is None and len(kinds) > 1:
        raise InputError(f"{file} has several opponents. Name one: {', '.join(f'{file}:{key}' for key in kinds)}.")
    if name in nodes and name not in kinds:
        raise InputError(f"{file}:{name} is no opponent. Make it {WHAT_COUNTS}, with any base class in its folder.")
    if not kinds:
        raise InputError(f"{file} has no opponent. At its top level, define {WHAT_COUNTS}.")
    if (name := name or next(iter(kinds))) not in kinds:
        raise InputError(f"{file} does not define {name!r}. {suggest(name, kinds)}")
    node = nodes[name]
    parameters = _arguments(node, len(EVALUATED)) if isinstance(node, ast.FunctionDef) else _of_class(node, classes)
    return Definition(file, name, kinds[name], tuple(_with_plain_defaults(parameters)))


def _kind_of(node: ast.FunctionDef | ast.ClassDef, classes: list[ast.ClassDef]) -> Kind | None:
    if isinstance(node, ast.FunctionDef):
        return Kind.EVALUATION if [one.arg for one in _positional(node)[:2]] == EVALUATED else None
    lineage = _lineage(node, classes)
    if any("AIInterface" in _base_names(one) or _method(one, "get_information") for one in lineage):
        return Kind.PYFTG
    return Kind.CLASS if any(_method(one, "act") for one in lineage) else None


def _base_names(node: ast.ClassDef) -> list[str]:
    return [ast.unparse(base).rpartition(".")[2] for base in node.bases]


def _lineage(node: ast.ClassDef, classes: list[ast.ClassDef]) -> list[ast.ClassDef]:
    """The class, and those of these that it inherits from."""
    lineage = [node]
    for heir in lineage:
        lineage += [one for one in classes if one.name in _base_names(heir) and one not in lineage]
    return lineage


def _method(node: ast.ClassDef, name: str) -> ast.FunctionDef | None:
    return next((one for one in node.body if isinstance(one, ast.FunctionDef) and one.name == name), None)


def _positional(function: ast.FunctionDef) -> list[ast.arg]:
    return [*function.args.posonlyargs, *function.args.args]


def _arguments(function: ast.FunctionDef, skipped: int) -> dict[str, ast.expr | None]:
    """With their defaults."""
    positional, given = _positional(function), function.args
    defaults = [*[None] * (len(positional) - len(given.defaults)), *given.defaults, *given.kw_defaults]
    pairs = list(zip([*positional, *given.kwonlyargs], defaults, strict=True))
    return {argument.arg: default for argument, default in pairs[skipped:]}


def _of_class(node: ast.ClassDef, classes: list[ast.ClassDef]) -> dict[str, ast.expr | None]:
    fields: dict[str, ast.expr | None] = {}
    for one in reversed(_lineage(node, classes)):
        if initialiser := _method(one, "__init__"):
            fields = _arguments(initialiser, 1)
        elif any("dataclass" in ast.unparse(decorator) for decorator in one.decorator_list):
            lines = (line for line in one.body if isinstance(line, ast.AnnAssign))
            fields |= {ast.unparse(line.target): line.value for line in lines if "ClassVar" not in ast.unparse(line)}
    return fields


def _with_plain_defaults(parameters: dict[str, ast.expr | None]) -> Iterator[Parameter]:
    """One whose default is anything else keeps it."""
    for name, default in parameters.items():
        with suppress(ValueError, TypeError):
            value = ... if default is None else ast.literal_eval(default)
            if isinstance(value, Value | EllipsisType):
                yield name, value
