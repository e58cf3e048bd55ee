"""Finding out what a researcher's file defines and imports, by loading it in a process of its own."""

import sys
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from typing import Any

from sparlab.errors import InputError, OpponentFailure, suggest
from sparlab.gamekit.own_code import IMPORTS, OwnCode, Shelf, read_code, split_reference
from sparlab.games.fight.opponents.settings import SearchSettings
from sparlab.games.fight.own import launcher
from sparlab.games.fight.own.process import PREPARING_SECONDS, OpponentProcess, pyftg_python
from sparlab.games.fight.own.settings import TIES, Kind, OwnSettings

WHAT_COUNTS = "a function of (before, after), a class with the method 'act', or a pyftg AI"


def own_opponent(shelf: Shelf, name: str, entry: Mapping[str, Any]) -> OwnSettings:
    """It has no values yet: `with_parameters` fills in the defaults."""
    own = OwnSettings(code=read_code(shelf, name, entry, _examine))
    taken = {"base", IMPORTS, *(SearchSettings.model_fields if own.kind_of_code is Kind.EVALUATION else ())}
    if clashes := (taken - {TIES}).intersection(own.argument_names):
        raise InputError(f"{own.kind} has a parameter {min(clashes)!r}, as sparlab has. Rename it.")
    return own


def _examine(code: OwnCode, record: Callable[[str], None]) -> dict[str, Any]:
    """Only a pyftg AI is played by another Python, and it may load in no other."""
    if (other := pyftg_python()) == sys.executable:
        return _definition(other, code, record)
    try:
        return _definition(sys.executable, code, record)
    except OpponentFailure:
        with suppress(OpponentFailure):
            if (definition := _definition(other, code, record))["kind"] == Kind.PYFTG:
                return definition
        raise


def _definition(python: str, code: OwnCode, record: Callable[[str], None]) -> dict[str, Any]:
    file, name = code.file, split_reference(code.reference)[1]
    with closing(OpponentProcess(python, code, launcher.EXAMINE)) as process:
        while isinstance(reply := process.reply(code.reference, PREPARING_SECONDS)[0], str):
            record(reply)
            process.send(process.copy.catch_up() if process.copy else [])
    opponents = {key: one for key, one in reply.items() if one["kind"]}
    own = [key for key, one in opponents.items() if one["is_own"]]
    if name is None and len(own) > 1:
        raise InputError(f"{file} has several opponents. Name one: {', '.join(f'{file}:{key}' for key in own)}.")
    if name in reply and name not in opponents:
        raise InputError(f"{file}:{name} is no opponent. Make it {WHAT_COUNTS}.")
    if not own and name not in opponents:
        raise InputError(f"{file} has no opponent. At its top level, define {WHAT_COUNTS}.")
    if (name := name or own[0]) not in opponents:
        raise InputError(f"{file} does not define {name!r}. {suggest(name, own)}")
    return {"name": name, "kind": opponents[name]["kind"], "parameters": opponents[name]["parameters"]}
