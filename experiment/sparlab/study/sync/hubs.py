"""Opening the hub that a user has named, and making sure that it is this study's."""

import re
from collections.abc import Callable
from pathlib import Path

from sparlab.errors import InputError, require_extra
from sparlab.store import Database
from sparlab.study.design import PROTOCOL_FILE
from sparlab.study.folder import DATABASE_FILE, OpenStudy
from sparlab.study.mirrors import mirror_in_words
from sparlab.study.sync.joining import began_as_a_copy, is_same_study, join
from sparlab_analysis.advice import option

HUB_FILE = "sparlab-hub.sqlite"


def is_address(target: str) -> bool:
    """Also a mistyped one, whose password must not end up in a message or a file's name. 'E:' is a drive."""
    return bool(re.search(r"^\s*[\w+]{2,}:|://|password\s*=", target, re.IGNORECASE))


def is_missing_file(target: str) -> bool:
    return not is_address(target) and not _hub_file(Path(target)).exists()


def open_hub(study: OpenStudy, target: str, may_join: Callable[[str], bool] = lambda _: False) -> Database:
    """A hub that is missing or empty becomes this study's. `may_join` is asked if it cannot be told whose one is."""
    identity = study.database.identity
    if is_address(target):
        require_extra("postgres", "psycopg", "A hub on a PostgreSQL server")
        from sparlab.store.postgres import ServerDatabase

        hub: Database = ServerDatabase(target.strip(), create_as=identity)
    else:
        path = _hub_file(Path(target))
        if not study.simulated and (cause := mirror_in_words(path)):
            raise InputError(
                f"{cause} Keep the hub on a USB stick, a network share or a PostgreSQL server. If there is one there "
                f"already, move it, and delete its old versions in that service."
            )
        hub = Database(path, create_as=identity)
    if (hub.identity.pilot is not None) != study.simulated:
        theirs, ours = ("people's", "simulated") if study.simulated else ("simulated", "people's")
        raise InputError(f"{hub.name} holds {theirs} data, which never mixes with {ours} data. Use another hub.")
    if not is_same_study(study, hub):
        if not began_as_a_copy(study, hub) and not may_join(hub.name):
            raise InputError(
                f"{hub.name} belongs to a different study. Use another hub; or, if this folder is meant as a station "
                f"of that study, sync with {option('join')}. That merges their data, and cannot be undone."
            )
        join(study, hub)
    return hub


def _belongs_to_a_station(path: Path) -> bool:
    stations = (folder for folder in (path, *path.parents) if (folder / PROTOCOL_FILE).exists())
    return any(path == folder or path.is_relative_to(folder / DATABASE_FILE.parent) for folder in stations)


def _hub_file(path: Path) -> Path:
    if _belongs_to_a_station(path.resolve()):
        raise InputError(
            f"{path} is a station or its data, not a hub. Name a file or folder that all stations can reach."
        )
    if not path.parent.is_dir():
        raise InputError(
            f"There is no folder {path.parent}. Plug in the stick or connect the share, or check the path."
        )
    if not path.is_dir():
        return path.resolve()
    if not (path / HUB_FILE).exists() and (others := sorted(path.glob("*.sqlite"))):
        raise InputError(f"{others[0]} may be the hub. Name that file, or {path / HUB_FILE} to make a new hub.")
    return path.resolve() / HUB_FILE
