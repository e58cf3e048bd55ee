"""From the text of protocol.yaml to a checked Protocol, or to its mistakes with their lines."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from importlib import resources
from itertools import islice, starmap
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from ruamel.yaml import events
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.scalarstring import FoldedScalarString

from experiment.errors import InputError, suggest
from experiment.opponents.own.sources import Shelf
from experiment.protocol.checks import as_far_as_readable, find_mistakes
from experiment.protocol.look_alikes import breaking_the_syntax, changing_the_meaning
from experiment.protocol.mistakes import MAX_MISTAKES_SHOWN, Mistake, list_mistakes, mistakes_of_model
from experiment.protocol.model import Protocol
from experiment.protocol.opponents import read_opponents
from experiment.protocol.parts import SALVAGING
from experiment.protocol.questionnaires import Questionnaire
from experiment.protocol.reading import Reading
from experiment.protocol.spelling import Spelt, new_yaml
from experiment.protocol.texts import IDEOGRAPHS

MAX_FILE_BYTES = 1_000_000
MAX_NESTING = 20
MAX_VALUES = 100_000

_BETWEEN_IDEOGRAPHS = re.compile(rf"(?<=[{IDEOGRAPHS}]) [{IDEOGRAPHS}]")

Check = Callable[[Protocol], Iterator[Mistake]]


def bundled_protocols() -> list[str]:
    files = resources.files("experiment.protocols").iterdir()
    return sorted(file.name.removesuffix(".yaml") for file in files if file.name.endswith(".yaml"))


def bundled_protocol_text(name: str) -> str:
    if name not in bundled_protocols():
        raise InputError(f"There is no bundled protocol named {name!r}. {suggest(name, bundled_protocols())}")
    return (resources.files("experiment.protocols") / f"{name}.yaml").read_text(encoding="utf-8")


def read_protocol_text(path: Path) -> str:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise InputError(f"{path} is over {MAX_FILE_BYTES:,} bytes. Check that it is the protocol, or shorten it.")
    try:
        # YAML allows the same encodings as JSON. They include Notepad's UTF-8 and UTF-16.
        return path.read_text(encoding=json.detect_encoding(path.read_bytes()))
    except UnicodeError:
        raise InputError(f"{path} is not Unicode text. Save it again with the encoding set to UTF-8.") from None


def parse_protocol(
    text: str,
    source: str | Path = "protocol.yaml",
    more_checks: Iterable[Check] = (),
    shelf: Shelf | None = None,
    reading: Reading | None = None,
) -> Protocol:
    """`shelf` has the files of its own opponents. `reading` is that of the sparlab that stored it, if not this one."""
    document, mistakes = _parse_yaml(text, source), list[Mistake]()
    if reading is None and re.search("[、，｛｝]", text):
        mistakes += starmap(Mistake, changing_the_meaning(new_yaml().compose(text)))
    reading = reading or Reading.present()
    settings = _settings_of(document, reading)
    try:
        protocol = Protocol.model_validate(settings)
    except ValidationError as error:
        mistakes += mistakes_of_model(error, Protocol)
        protocol = Protocol.model_validate(settings, context=SALVAGING)
    protocol.read_with(reading)
    checks: list[Check] = [partial(read_opponents, shelf=shelf or Shelf()), find_mistakes, *more_checks]
    mistakes += as_far_as_readable(*(check(protocol) for check in checks))
    if mistakes:
        raise InputError(f"{source} has {list_mistakes(mistakes, document, text)}")
    return protocol


def questionnaires_in(text: str, reading: Reading) -> dict[str, Questionnaire]:
    """Of a protocol that was sound under another reading."""
    protocol = Protocol.model_validate(_settings_of(_parse_yaml(text, ""), reading), context=SALVAGING)
    protocol.read_with(reading)
    return protocol.questionnaires


# The slow part of opening a study, and a command may do that several times.
@lru_cache(maxsize=16)
def _parse_yaml(text: str, source: str | Path) -> Any:
    try:
        _check_size(text, source)
        document = new_yaml().load(text)
    except MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        start = error.context_mark
        begun = f" ({error.context} from line {start.line + 1})" if start and start.line != mark.line else ""
        problem = str(error.problem or error.context).partition(" with value")[0]
        suspects = "".join(
            f"\n  Also check line {line}: {cure}"
            for line, cure in islice(breaking_the_syntax(text), MAX_MISTAKES_SHOWN)
        )
        raise InputError(
            f"{source}, line {mark.line + 1}: {problem}{begun}. Indent with ordinary spaces, give each key once, "
            f"and put quotes around text that contains ': ' or starts with a symbol.{suspects}"
        ) from None
    except (YAMLError, ValueError, KeyError) as error:
        raise InputError(f"{source} is not valid YAML: {str(error).splitlines()[0]}. Retype that part.") from None
    if not isinstance(document, dict):
        raise InputError(f"{source} holds no settings. Start from the protocol that 'sparlab new' writes.")
    return document


def _check_size(text: str, source: str | Path) -> None:
    """Count values as they would be with every alias written out, before building any of them."""
    values = 0
    open_collections: list[tuple[str | None, int]] = []
    anchored_sizes: dict[str | None, int] = {}
    for event in new_yaml().parse(text):
        if isinstance(event, events.CollectionStartEvent):
            open_collections.append((event.anchor, values))
            anchored_sizes[event.anchor] = MAX_VALUES  # an alias inside its own anchor has no end
        elif isinstance(event, events.CollectionEndEvent):
            anchor, values_before = open_collections.pop()
            anchored_sizes[anchor] = values - values_before
        values += anchored_sizes.get(event.anchor, 1) if isinstance(event, events.AliasEvent) else 1
        if len(open_collections) > MAX_NESTING or values > MAX_VALUES:
            raise InputError(
                f"{source}, line {event.start_mark.line + 1}: a protocol may nest {MAX_NESTING} levels deep "
                f"and hold {MAX_VALUES:,} values, counting those that aliases repeat. Simplify it."
            )


def _settings_of(document: Any, reading: Reading) -> dict[str, Any]:
    settings: dict[str, Any] = _plain(document, keeps_spelling=not reading.is_first_format)
    # Opponents' parameters may be of any type, so nothing else would make plain numbers of them.
    if isinstance(opponents := settings.get("opponents"), dict):
        settings["opponents"] = {name: _plain(entry, keeps_spelling=False) for name, entry in opponents.items()}
    return settings


def _plain(node: Any, *, keeps_spelling: bool) -> Any:
    plain = partial(_plain, keeps_spelling=keeps_spelling)
    if isinstance(node, dict):
        return {plain(key): plain(value) for key, value in node.items()}
    if isinstance(node, list):
        return list(map(plain, node))
    if isinstance(node, Spelt) and not keeps_spelling:
        return node.plain
    return _unfold(node) if isinstance(node, FoldedScalarString) else node


def _unfold(node: FoldedScalarString) -> str:
    """YAML joins the lines after '>' with spaces, which Japanese and Chinese do not put between words."""
    joins = {at for at in getattr(node, "fold_pos", []) if _BETWEEN_IDEOGRAPHS.match(node, at)}
    return "".join(character for at, character in enumerate(node) if at not in joins)
