"""A protocol with its game, and the character, code and data that it names: all that a participant meets."""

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
from experiment.fight import Character, load_character, parse_character
from experiment.fight.character import BUILT_IN_NAME
from experiment.games import Game, new_game
from experiment.opponents.own.data_files import read_recorded
from experiment.opponents.own.sources import Shelf
from experiment.protocol import Protocol, parse_protocol, read_protocol_text
from experiment.protocol.games import GameRules
from experiment.protocol.loading import Check
from experiment.protocol.mistakes import Mistake
from experiment.protocol.reading import Reading
from experiment.store import Database, StoreError, schema

PROTOCOL_FILE = "protocol.yaml"
STORED = "The protocol stored with the session"


@dataclass(frozen=True)
class Design:
    protocol_text: str
    protocol: Protocol
    game: Game

    @classmethod
    def from_text(cls, text: str, folder: Path, more_checks: Iterable[Check] = (), like: Self | None = None) -> Self:
        """With `like`, as the sparlab that stored that design would read it."""
        checks: list[Check] = [partial(_check_character, folder=folder), *more_checks]
        reading = like.protocol.reading if like else None
        shelf = Shelf(folder.absolute(), has_data=not (reading and reading.is_first_format))
        protocol = parse_protocol(text, folder / PROTOCOL_FILE, checks, shelf, reading)
        return cls(text, protocol, new_game(protocol.game, _named_character(protocol, folder)))

    @classmethod
    def from_folder(cls, folder: Path, more_checks: Iterable[Check] = (), like: Self | None = None) -> Self:
        if (folder / PROTOCOL_FILE).is_file():
            return cls.from_text(read_protocol_text(folder / PROTOCOL_FILE), folder, more_checks, like)
        cure = "Check the path, or make a study with 'sparlab new'."
        if (folder / f"{PROTOCOL_FILE}.txt").is_file():
            cure = f"It has {PROTOCOL_FILE}.txt, as Notepad names it: take '.txt' off that name."
        if folder.is_file():
            raise InputError(f"{folder} is a file. Name the study's folder, which holds {PROTOCOL_FILE}.")
        raise InputError(f"{folder} is not a study folder: it has no {PROTOCOL_FILE}. {cure}")

    @classmethod
    def from_row(cls, row: Row[Any]) -> Self:
        """Its own opponents cannot play: a database may have come from anywhere."""
        shelf = Shelf(stored=json.loads(row.opponent_sources or "{}"), stored_data=json.loads(row.data_files or "{}"))
        protocol = parse_protocol(row.protocol_text, STORED, (), shelf, Reading.model_validate_json(row.reading))
        named, files = protocol.game.character_folder, (row.character_settings_text, row.character_motions_text)
        character = parse_character(*files, folder=Path(named or BUILT_IN_NAME)) if all(files) else None
        return cls(row.protocol_text, protocol, new_game(protocol.game, character))

    def with_code_from(self, folder: Path) -> Self:
        """And with the data files that are there."""
        shelf = Shelf(folder.absolute())
        return replace(self, protocol=parse_protocol(self.protocol_text, STORED, (), shelf, self.protocol.reading))

    def store(self, connection: Connection) -> str:
        """Add it to the table `protocols`, unless it is there, and return its digest."""
        character = self.game.character
        texts = {
            "protocol_text": self.protocol_text,
            "character_settings_text": character and character.settings_text,
            "character_motions_text": character and character.motions_text,
            "reading": json.dumps(self.protocol.reading.model_dump(), sort_keys=True),
        }
        if digests := self.protocol.data_files:
            texts["data_files"] = json.dumps(digests, sort_keys=True, ensure_ascii=False)
        if sources := self.protocol.opponent_sources:
            texts["opponent_sources"] = json.dumps(sources, sort_keys=True, ensure_ascii=False)
        digest = hashlib.sha256(json.dumps(texts).encode("utf-8")).hexdigest()
        connection.execute(insert(schema.protocols).on_conflict_do_nothing(), {"digest": digest, **texts})
        return digest

    def store_data_files(self, database: Database) -> None:
        """Apart from `store`, since they can be large: this is done before a session, and once for a whole pilot."""
        held = {row.digest for row in database.rows(select(schema.files.c.digest))}
        for file, digest in self.protocol.data_files.items():
            if self.own_folder and digest not in held:
                row = {"digest": digest, "content": read_recorded(self.own_folder, file, digest)}
                with database.writing() as connection:
                    connection.execute(insert(schema.files).on_conflict_do_nothing(), row)

    @property
    def own_folder(self) -> Path | None:
        """That its own opponents' files were read from."""
        return next((one.folder for one in self.protocol.own_opponents.values()), None)

    def has_character(self, character: Character | None) -> bool:
        own = self.game.character
        return bool(own.numbers == character.numbers) if own and character else own is character

    def with_rules(self, rules: GameRules) -> Self:
        protocol = self.protocol.model_copy(update={"game": rules})
        return replace(self, protocol=protocol, game=new_game(rules, self.game.character))


def stored_design(database: Database, digest: str) -> Design:
    if not (stored := database.rows(select(schema.protocols).filter_by(digest=digest))):
        raise StoreError(f"{database.name} has lost the protocol of a session. Put a backup back in its place.")
    return Design.from_row(stored[0])


def _named_character(protocol: Protocol, folder: Path) -> Character | None:
    named = protocol.game.character_folder
    return None if named is None else load_character(folder / named)


def _check_character(protocol: Protocol, folder: Path) -> Iterator[Mistake]:
    try:
        _named_character(protocol, folder)
    except InputError as error:
        yield Mistake(("game", "character"), str(error))
