"""The hubs that a station has used. It is beside the database, so that a sync with nothing new changes no data."""

from pathlib import Path

from pydantic import AwareDatetime, TypeAdapter, ValidationError

from sparlab.errors import InputError
from sparlab.store import now
from sparlab.study.folder import OpenStudy, write_whole

_LOGBOOK = TypeAdapter(dict[str, AwareDatetime])


def _path(study: OpenStudy) -> Path:
    return study.database.path.with_name("hubs.json")


def last_syncs(study: OpenStudy) -> dict[str, AwareDatetime]:
    """By the hub's name, which holds no password. The latest is last."""
    path = _path(study)
    try:
        return _LOGBOOK.validate_json(path.read_bytes()) if path.exists() else {}
    except ValidationError:
        raise InputError(f"{path} is damaged. Delete it: it only lists the hubs that this station has used.") from None


def note_sync(study: OpenStudy, hub_name: str) -> None:
    others = {name: moment for name, moment in last_syncs(study).items() if name != hub_name}
    entries = _LOGBOOK.validate_python(others | {hub_name: now()})
    write_whole(_path(study), _LOGBOOK.dump_json(entries, indent=2).decode("utf-8"))
