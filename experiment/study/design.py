"""A protocol together with the character that it names: all that decides what a participant meets."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Self

from sqlalchemy import Connection, Row, select
from sqlalchemy.dialects.sqlite import insert

from experiment.errors import InputError
from experiment.fight import (
    FRAMES_PER_SECOND,
    Character,
    Setup,
    builtin_character,
    load_character,
    parse_character,
)
from experiment.protocol import Protocol, parse_protocol, read_protocol_text
from experiment.protocol.loading import Check
from experiment.protocol.mistakes import Mistake
from experiment.protocol.model import PracticeStep
from experiment.store import Database, StoreError, schema

PROTOCOL_FILE = "protocol.yaml"


@dataclass(frozen=True)
class Design:
    protocol_text: str
    protocol: Protocol
    character: Character

    @classmethod
    def from_text(cls, text: str, folder: Path, more_checks: Iterable[Check] = ()) -> Self:
        checks: list[Check] = [partial(_check_character, folder=folder), *more_checks]
        protocol = parse_protocol(text, folder / PROTOCOL_FILE, checks)
        return cls(text, protocol, _character(protocol, folder))

    @classmethod
    def from_folder(cls, folder: Path, more_checks: Iterable[Check] = ()) -> Self:
        if (folder / PROTOCOL_FILE).is_file():
            return cls.from_text(read_protocol_text(folder / PROTOCOL_FILE), folder, more_checks)
        cure = "Check the path, or make a study with 'sparlab new'."
        if (folder / f"{PROTOCOL_FILE}.txt").is_file():
            cure = f"It has {PROTOCOL_FILE}.txt, as Notepad names it: take '.txt' off that name."
        if folder.is_file():
            raise InputError(f"{folder} is a file. Name the study's folder, which holds {PROTOCOL_FILE}.")
        raise InputError(f"{folder} is not a study folder: it has no {PROTOCOL_FILE}. {cure}")

    @classmethod
    def from_row(cls, row: Row[Any]) -> Self:
        protocol = parse_protocol(row.protocol_text, "The protocol stored with the session")
        return cls(
            row.protocol_text,
            protocol,
            parse_character(row.character_settings_text, row.character_motions_text),
        )

    def store(self, connection: Connection) -> str:
        """Add it to the table `protocols`, unless it is there, and return its digest."""
        texts = {
            "protocol_text": self.protocol_text,
            "character_settings_text": self.character.settings_text,
            "character_motions_text": self.character.motions_text,
        }
        digest = hashlib.sha256(json.dumps(texts).encode("utf-8")).hexdigest()
        connection.execute(insert(schema.protocols).on_conflict_do_nothing(), {"digest": digest, **texts})
        return digest

    def has_character_in(self, folder: Path) -> bool:
        try:
            return bool(load_character(folder).numbers == self.character.numbers)
        except InputError:
            return False

    def setup(self) -> Setup:
        game = self.protocol.game
        return Setup(self.character, self.character, game.max_hp, round(game.round_seconds * FRAMES_PER_SECOND))

    def practice_setup(self, practice: PracticeStep, frames_played: int) -> Setup:
        """A round that lasts for the rest of the practice."""
        frames_left = round(practice.seconds * FRAMES_PER_SECOND) - frames_played
        return replace(self.setup(), frame_limit=frames_left, p1_energy=practice.energy)


def stored_design(database: Database, digest: str) -> Design:
    if not (stored := database.rows(select(schema.protocols).filter_by(digest=digest))):
        raise StoreError(f"{database.name} has lost the protocol of a session. Put a backup back in its place.")
    return Design.from_row(stored[0])


def _character(protocol: Protocol, folder: Path) -> Character:
    named = protocol.game.character
    return builtin_character() if named is None else load_character(folder / named)


def _check_character(protocol: Protocol, folder: Path) -> Iterator[Mistake]:
    try:
        _character(protocol, folder)
    except InputError as error:
        yield Mistake(("game", "character"), str(error))
