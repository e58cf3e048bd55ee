"""From the text of protocol.yaml to a checked Protocol, or to its mistakes with their lines."""

from collections.abc import Iterable
from importlib import resources
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from ruamel.yaml import YAML, events
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from experiment.errors import InputError, suggest
from experiment.protocol.checks import Mistake, find_mistakes, mistakes_of_model
from experiment.protocol.model import Protocol

MAX_FILE_BYTES = 1_000_000
MAX_NESTING = 20
MAX_VALUES = 100_000
MAX_MISTAKES_SHOWN = 30


def bundled_protocol_text(name: str) -> str:
    files = resources.files("experiment.protocols").iterdir()
    bundled = {file.name.removesuffix(".yaml"): file for file in files if file.name.endswith(".yaml")}
    if name not in bundled:
        raise InputError(f"There is no bundled protocol named {name!r}. {suggest(name, sorted(bundled))}")
    return bundled[name].read_text(encoding="utf-8")


def read_protocol_text(path: Path) -> str:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise InputError(f"{path} is over {MAX_FILE_BYTES:,} bytes. Check that it is the protocol, or shorten it.")
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it again with the encoding set to UTF-8.") from None


def parse_protocol(text: str, source: str | Path = "protocol.yaml") -> Protocol:
    document = _parse_yaml(text, source)
    try:
        protocol = Protocol.model_validate(document)
    except ValidationError as error:
        raise _refusal(mistakes_of_model(error, Protocol), document, source) from None
    if mistakes := list(find_mistakes(protocol)):
        raise _refusal(mistakes, document, source)
    return protocol


def _parse_yaml(text: str, source: str | Path) -> Any:
    try:
        _check_size(text, source)
        document = YAML().load(text)
    except MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        start = error.context_mark
        begun = f" ({error.context} from line {start.line + 1})" if start and start.line != mark.line else ""
        problem = str(error.problem or error.context).partition(" with value")[0]
        raise InputError(
            f"{source}, line {mark.line + 1}: {problem}{begun}. Indent with spaces, give each key once, "
            f"and put quotes around text that contains ': ' or starts with a symbol."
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
    for event in YAML().parse(text):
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


def _locate(mistake: Mistake, document: Any) -> tuple[int, str]:
    """The line of the deepest part of the place that exists, and the keys that lead there."""
    line, keys, node = 0, [], document
    for part in mistake.place:
        positions = getattr(getattr(node, "lc", None), "data", None) or {}
        if part in positions:
            line, node = positions[part][0], node[part]
            keys += [] if isinstance(part, int) else [part]
    return line + 1, ".".join(keys)


def _refusal(mistakes: Iterable[Mistake], document: Any, source: str | Path) -> InputError:
    # An alias repeats its anchor's mistakes, on the anchor's line.
    located = sorted({(*_locate(mistake, document), mistake.message) for mistake in mistakes})
    lines = [f"  line {line}{f' ({keys})' if keys else ''}: {message}" for line, keys, message in located]
    if len(lines) > MAX_MISTAKES_SHOWN:
        lines[MAX_MISTAKES_SHOWN:] = [f"  and {len(lines) - MAX_MISTAKES_SHOWN} more."]
    count = "a mistake" if len(located) == 1 else f"{len(located)} mistakes"
    return InputError("\n".join([f"{source} has {count}:", *lines]))
