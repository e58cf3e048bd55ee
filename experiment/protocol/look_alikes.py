"""Characters from an input method or a web page that look like YAML's own, and are not."""

import re
from collections.abc import Iterator

_NAMES = {"\u3000": "a full-width space", "\xa0": "a no-break space"}
_SPACES = "".join(_NAMES)
_PLAIN = {"：": "': '", "、": "','", "，": "','"} | dict.fromkeys(_SPACES, "an ordinary space")
# Only next to a setting's name: within a text these are all in order.
_IN_SYNTAX = re.compile(rf"^[ -]*([{_SPACES}])[\s{{-]*[A-Za-z_]+:|(?:^[ -]*|[{{,] *)[a-z_]+(?:(：)|:([{_SPACES}]))")
_IN_VALUE = re.compile(r"""\[[^]\["'#]*([、，])|: *([０-９．]+) *(?:[,}#]|$)""")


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
