"""Putting a study's agreed design back in its folder."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any

from sqlalchemy import select

from experiment.errors import InputError
from experiment.fight import load_character
from experiment.opponents.own import data_files, sources
from experiment.protocol import Protocol
from experiment.protocol.reading import Reading
from experiment.protocol.spelling import edited_text
from experiment.store import Database, StoreError, schema
from experiment.study.amendments import agreed_designs, rival_amendments
from experiment.study.design import PROTOCOL_FILE, Design
from experiment.study.folder import DATABASE_FILE, write_whole


@dataclass(frozen=True)
class Restored:
    moved: list[Path] = field(default_factory=list)  # where the files that were replaced have gone
    pinned: dict[str, dict[str, Any]] = field(default_factory=dict)  # parameters whose defaults sparlab has changed

    def move_aside(self, path: Path) -> None:
        if path.exists():
            stamp = f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}"
            self.moved.append(path.rename(path.with_stem(f"{path.stem}-replaced-{stamp}")))


def restore(folder: Path) -> Restored:
    database = Database(folder / DATABASE_FILE)
    if not (designs := agreed_designs(database)):
        raise InputError("Nobody has taken part yet, so there is no stored design to restore.")
    if conflict := rival_amendments(designs):
        raise InputError(conflict)
    agreed = designs[0]
    restored = Restored(pinned=_earlier_defaults(agreed.protocol))
    _restore_character(folder, agreed, restored)
    _restore_opponents(folder, database, agreed, restored)
    text = (
        edited_text(agreed.protocol_text, partial(_pin, restored.pinned)) if restored.pinned else agreed.protocol_text
    )
    if not _holds_text(folder, PROTOCOL_FILE, text):
        restored.move_aside(folder / PROTOCOL_FILE)
        write_whole(folder / PROTOCOL_FILE, text)
    return restored


def _earlier_defaults(protocol: Protocol) -> dict[str, dict[str, Any]]:
    """Of the built-in opponents that are met, or that those are based on."""
    entries = {name: entry or {} for name, entry in protocol.opponents.items()}
    in_use = {entries.get(name, {}).get("base", name) for name in protocol.opponents_met}
    present, pinned = Reading.present().defaults, {}
    for name in sorted(in_use & protocol.reading.defaults.keys()):
        defaults = protocol.reading.defaults[name].items()
        changed = {key: value for key, value in defaults if value != present[name][key]}
        if unset := {key: value for key, value in changed.items() if key not in entries.get(name, {})}:
            pinned[name] = unset
    return pinned


def _pin(pinned: dict[str, dict[str, Any]], document: Any) -> None:
    opponents = document["opponents"] = document.get("opponents") or {}
    for name, parameters in pinned.items():
        opponents[name] = opponents.get(name) or {}
        opponents[name].update(parameters)


def _restore_character(folder: Path, agreed: Design, restored: Restored) -> None:
    character, named = agreed.game.character, agreed.protocol.game.character_folder
    if character and named and not _holds_character(folder / named, agreed):
        # The path may have come through a hub, so it must not lead anywhere else on this PC.
        if folder.resolve() not in (folder / named).resolve().parents:
            raise InputError(f"The character in {folder / named} is not the study's. Copy the right one there.")
        restored.move_aside(folder / named)
        character.save(folder / named)


def _restore_opponents(folder: Path, database: Database, agreed: Design, restored: Restored) -> None:
    code, data = agreed.protocol.opponent_sources, agreed.protocol.data_files
    for file, text in code.items():
        if not _holds_text(folder, file, text):
            restored.move_aside(folder / file)
            sources.save({file: text}, folder)
    for file, digest in data.items():
        path = folder / file
        if not path.is_file() or data_files.digest_of(path) != digest:
            stored = database.rows(select(schema.files).filter_by(digest=digest))
            if not stored or not data_files.may_be_data(file):
                raise StoreError(f"{database.name} cannot bring {file} back. Sync, or copy it from another station.")
            restored.move_aside(path)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(stored[0].content)
    # Files that have been added since, and that this code would import or read.
    now = agreed.with_code_from(folder).protocol
    added = now.opponent_sources.keys() - code.keys()
    if not agreed.protocol.reading.is_first_format:
        added |= now.data_files.keys() - data.keys()
    for file in sorted(added):
        restored.move_aside(folder / file)


def _holds_character(folder: Path, design: Design) -> bool:
    try:
        return design.has_character(load_character(folder))
    except InputError:
        return False


def _holds_text(folder: Path, file: str, text: str) -> bool:
    try:
        return sources.Shelf(folder).read(file) == text
    except InputError:
        return False
