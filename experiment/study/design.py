"""A protocol together with the character that it names: all that decides what a participant meets."""

import hashlib
import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from sqlalchemy import Row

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
from experiment.protocol.model import PracticeStep

PROTOCOL_FILE = "protocol.yaml"


@dataclass(frozen=True)
class Design:
    protocol_text: str
    protocol: Protocol
    character: Character

    @classmethod
    def from_text(cls, text: str, folder: Path) -> Self:
        protocol = parse_protocol(text, folder / PROTOCOL_FILE)
        named = protocol.game.character
        return cls(text, protocol, builtin_character() if named is None else load_character(folder / named))

    @classmethod
    def from_folder(cls, folder: Path) -> Self:
        if not (folder / PROTOCOL_FILE).is_file():
            raise InputError(
                f"{folder} is not a study folder: it has no {PROTOCOL_FILE}. "
                f"Check the path, or make a study with 'sparlab new'."
            )
        return cls.from_text(read_protocol_text(folder / PROTOCOL_FILE), folder)

    @classmethod
    def from_row(cls, row: Row[Any]) -> Self:
        protocol = parse_protocol(row.protocol_text, "The protocol stored with the session")
        return cls(
            row.protocol_text,
            protocol,
            parse_character(row.character_settings_text, row.character_motions_text),
        )

    def as_row(self) -> dict[str, str]:
        texts = {
            "protocol_text": self.protocol_text,
            "character_settings_text": self.character.settings_text,
            "character_motions_text": self.character.motions_text,
        }
        return {"digest": hashlib.sha256(json.dumps(texts).encode("utf-8")).hexdigest(), **texts}

    def setup(self) -> Setup:
        game = self.protocol.game
        return Setup(self.character, self.character, game.max_hp, round(game.round_seconds * FRAMES_PER_SECOND))

    def practice_setup(self, practice: PracticeStep, frames_played: int) -> Setup:
        """A round that lasts for the rest of the practice."""
        frames_left = round(practice.seconds * FRAMES_PER_SECOND) - frames_played
        return replace(self.setup(), frame_limit=frames_left, p1_energy=practice.energy)

    def differences_from(self, other: "Design") -> list[str]:
        """The parts that would give a participant another experience."""
        sections = ("game", "controls", "opponents", "conditions", "sessions", "questionnaires", "texts")
        changed = [name for name in sections if getattr(self.protocol, name) != getattr(other.protocol, name)]
        if self.protocol.display.sound != other.protocol.display.sound:
            changed.append("sound")
        return changed if self.character.numbers == other.character.numbers else [*changed, "character"]


def font_file(protocol: Protocol, folder: Path) -> Path | None:
    return folder / protocol.display.font if protocol.display.font else None
