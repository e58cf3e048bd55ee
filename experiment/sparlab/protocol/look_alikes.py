"""Characters from an input method or a web page that look like YAML's own, and are not."""

import re
from collections.abc import Iterator

from ruamel.yaml.nodes import MappingNode, Node, SequenceNode

_NAMES = {"\u3000": "a full-width space", "\xa0": "a no-break space"}
_SPACES = "".join(_NAMES)
_PLAIN = {"：": "': '", "、": "','", "，": "','"} | dict.fromkeys(_SPACES, "an ordinary space")
# Only next to a setting's name: within a text these are all in order.
_IN_SYNTAX = re.compile(rf"^[ -]*([{_SPACES}])[\s{{-]*[A-Za-z_]+:|(?:^[ -]*|[{{,] *)[a-z_]+(?:(：)|:([{_SPACES}]))")
_IN_VALUE = re.compile(r"""\[[^]\["'#]*([、，])|: *([０-９．]+) *(?:[,}#]|$)""")
_IN_PLACEHOLDER = re.compile(r"｛[a-z]+[}｝]|{[a-z]+｝")


def _cure(found: re.Match[str]) -> str:
    typed = found[found.lastindex or 0]
    name = _NAMES.get(typed, f"the full-width {typed!r}")
    return f"This line has {name}. Type {_PLAIN.get(typed, 'half-width digits')} there."


def cure_for_line(line: str) -> str:
    """For a line that is known to have a mistake. It is empty if no look-alike is to blame."""
    return _cure(found) if (found := _IN_SYNTAX.search(line) or _IN_VALUE.search(line)) else ""


def breaking_the_syntax(text: str) -> Iterator[tuple[int, str]]:
    """Line numbers and cures. The parser stumbles only further down, and only over the first."""
    for number, line in enumerate(text.split("\n"), 1):
        if found := _IN_SYNTAX.search(line.partition("#")[0]):
            yield number, _cure(found)


def changing_the_meaning(node: Node, place: tuple[str | int, ...] = ()) -> Iterator[tuple[tuple[str | int, ...], str]]:
    """Places and cures, for those that YAML accepts: two labels become one, or a placeholder is shown as it is."""
    if isinstance(node, MappingNode):
        for key, value in node.value:
            yield from changing_the_meaning(value, (*place, str(key.value)))
    elif isinstance(node, SequenceNode):
        for index, entry in enumerate(node.value):
            if (
                node.flow_style
                and isinstance(entry.value, str)
                and not entry.style
                and re.search("[、，]", entry.value)
            ):
                cure = "Between entries, type ','. If it is one entry, put quotes around it."
                yield (*place, index), f"A full-width comma does not divide {entry.value[:60]!r}. {cure}"
            yield from changing_the_meaning(entry, (*place, index))
    elif place[:1] == ("texts",) and (found := _IN_PLACEHOLDER.search(node.value)):
        yield place, f"{found[0]} would be shown as it is. Type half-width braces."
