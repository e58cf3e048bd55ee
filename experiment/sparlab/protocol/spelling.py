"""YAML takes 007, 2.50, true and 2026-04-01 for other things than text. Where text is wanted, they stay as typed."""

import io
import sys
from collections.abc import Callable
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.constructor import RoundTripConstructor, SafeConstructor
from ruamel.yaml.nodes import ScalarNode
from ruamel.yaml.representer import RoundTripRepresenter

_TAG = "tag:yaml.org,2002:"


class Spelt:
    """pydantic reads one as a number or a truth value where that is wanted, and takes `str` of it for text."""

    node: ScalarNode
    plain: int | float | bool

    def __repr__(self) -> str:
        return str(self.node.value)

    __str__ = __repr__


class _Whole(Spelt, int):
    pass


class _Fractional(Spelt, float):
    pass


class _Constructor(RoundTripConstructor):
    def construct_spelt(self, node: ScalarNode) -> Spelt:
        plain = SafeConstructor.yaml_constructors[str(node.tag)](self, node)
        spelt: Spelt = _Fractional(plain) if isinstance(plain, float) else _Whole(plain)
        spelt.node, spelt.plain = node, plain
        return spelt


class _Representer(RoundTripRepresenter):
    def represent_spelt(self, spelt: Spelt) -> Any:
        return self.represent_scalar(spelt.node.tag, spelt.node.value)


for _kind in ("int", "float", "bool"):
    _Constructor.add_constructor(_TAG + _kind, _Constructor.construct_spelt)
_Constructor.add_constructor(_TAG + "timestamp", lambda _, node: str(node.value))
for _type in (_Whole, _Fractional):
    _Representer.add_representer(_type, _Representer.represent_spelt)


def new_yaml() -> YAML:
    yaml = YAML()
    yaml.Constructor, yaml.Representer = _Constructor, _Representer
    return yaml


def edited_text(text: str, edit: Callable[[Any], None]) -> str:
    """With its comments and spellings kept."""
    yaml, edited = new_yaml(), io.StringIO()
    yaml.preserve_quotes, yaml.width = True, sys.maxsize  # a new line break could change a Japanese text
    yaml.indent(mapping=2, sequence=4, offset=2)
    edit(document := yaml.load(text))
    yaml.dump(document, edited)
    return edited.getvalue()
