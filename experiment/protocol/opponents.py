"""The section `opponents`: what each entry is based on, and its parameters."""

from collections.abc import Iterator

from pydantic import ValidationError

from experiment.errors import InputError, suggest
from experiment.opponents.own.data_files import find_data_files
from experiment.opponents.own.settings import DATA_FILES, IMPORTS, REFERENCE, own_opponent
from experiment.opponents.own.sources import Shelf, within_the_folder
from experiment.protocol.games import DEFAULT_RULES, FightRules
from experiment.protocol.mistakes import Mistake, mistakes_of_model, repeated
from experiment.protocol.model import ALLOCATED, Protocol


def read_opponents(protocol: Protocol, shelf: Shelf) -> Iterator[Mistake]:
    """Give the protocol the files that it names, and check every entry."""
    yield from repeated(((("opponents", name), name) for name in protocol.opponents), taken=[ALLOCATED])
    built_in = protocol.game.opponents
    for name, parameters in protocol.opponents.items():
        place = ("opponents", name)
        base = str((parameters or {}).get("base", name))
        if name in built_in and base != name:
            yield Mistake(place, f"{name} is built in, so it cannot be based on {base}. Choose another name.")
        elif base in built_in:
            # A mistake in the base is told there, and not again for each variant.
            yield from [*_check_parameters(protocol, base, base)] or _check_parameters(protocol, name, base)
        elif REFERENCE.fullmatch(base):
            yield from [*_adopt(protocol, name, base, shelf)] or _check_parameters(protocol, name, base)
        else:
            example = next((one for one in protocol.conditions if one in built_in), "idle")
            cure = f"{suggest(base, built_in)} A variant under a name of your own needs a line like 'base: {example}'"
            cure += (
                ", or 'base: mine.py:gentle' for code of your own." if isinstance(protocol.game, FightRules) else "."
            )
            yield Mistake(place, f"There is no built-in opponent named {base!r}. {other_game(base) or cure}")


def other_game(opponent: str) -> str:
    games = (name for name, rules in DEFAULT_RULES.items() if opponent in rules.opponents)
    return next((f"It belongs to another game: for that, put 'name: {name}' under 'game'." for name in games), "")


def _adopt(protocol: Protocol, name: str, base: str, shelf: Shelf) -> Iterator[Mistake]:
    place, found = ("opponents", name, "base"), REFERENCE.fullmatch(base)
    entry = protocol.opponents[name] or {}
    listed = (entry.get(key) or [] for key in (IMPORTS, DATA_FILES))
    imports, data = (one if isinstance(one, list) else [one] for one in listed)
    if not isinstance(protocol.game, FightRules):
        yield Mistake(place, "Only the fighting game takes opponents from files. Base it on a built-in one.")
    elif not found or found["rest"]:
        yield Mistake(place, "Write 'base' like mine.py:gentle, and give each parameter a line of its own.")
    elif not all(isinstance(one, str) and one.endswith(".py") for one in imports):
        yield Mistake(("opponents", name, IMPORTS), "List Python files of the study folder, like [lib/network.py].")
    elif shelf.folder and not all(isinstance(one, str) for one in data):
        yield Mistake(("opponents", name, DATA_FILES), "List files or folders of the study folder, like [models].")
    else:
        try:
            files = list(map(within_the_folder, [found["file"], *imports]))
            own = own_opponent(shelf, files, found["name"], is_recorded=True)
            digests = find_data_files(shelf, own.sources, entry.values(), data)
            protocol.adopt(name, own.model_copy(update={"data_files": digests}))
        except InputError as error:
            yield Mistake(place, str(error))


def _check_parameters(protocol: Protocol, name: str, base: str) -> Iterator[Mistake]:
    try:
        protocol.opponent(name)
    except ValidationError as error:
        model = (protocol.own_opponents.get(name) or protocol.game.opponents[base]).parameter_model
        yield from mistakes_of_model(error, model, within=("opponents", name))
