"""Fonts and line breaking. Text is measured at one size, so that it breaks alike on every screen."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import matplotlib
import pygame
import pygame.freetype

from experiment.errors import InputError
from experiment.screen.theme import Colour

# Matplotlib brings DejaVu to every machine, so all stations show the same letters.
_DEJAVU = Path(matplotlib.get_data_path(), "fonts", "ttf")
_MEASURING_SIZE = 200

# A line may break after a space or a Japanese or Chinese character, but not before closing punctuation.
_IDEOGRAPH = "\u3000-\u9fff\uff00-\uffef"
_UNBREAKABLE = re.compile(rf"[「『（]*(?:[{_IDEOGRAPH}]|[^ {_IDEOGRAPH}]+)[、。，．！？）」』ー]* *| +")


@dataclass(frozen=True)
class Paragraph:
    lines: list[str]
    size: int
    bold: bool

    @property
    def pitch(self) -> int:
        return round(self.size * 1.4)

    @property
    def height(self) -> int:
        return self.pitch * len(self.lines)


class Lettering:
    def __init__(self, font_file: Path | None = None) -> None:
        pygame.font.init()
        pygame.freetype.init()
        self._regular = font_file or _DEJAVU / "DejaVuSans.ttf"
        self._bold = font_file or _DEJAVU / "DejaVuSans-Bold.ttf"
        try:
            self._face = pygame.freetype.Font(self._regular, 20)
        except OSError:
            raise InputError(
                f"Cannot read the font {self._regular}. Under 'display: font:' in the protocol, "
                f"name a .ttf, .otf or .ttc file in the study folder."
            ) from None
        self._font = lru_cache(maxsize=64)(self._load)
        self.render = lru_cache(maxsize=512)(self._render)
        self.width = lru_cache(maxsize=512)(self._width)

    def require_glyphs(self, texts: Iterable[str]) -> None:
        characters = sorted({character for text in texts for character in text if not character.isspace()})
        # Unlike pygame.font, freetype tells a missing glyph from the box that stands in for it.
        if missing := [character for character in characters if self._face.get_metrics(character)[0] is None]:
            raise InputError(
                f"The font {self._regular.name} cannot show {' '.join(missing[:12])} ({len(missing)} in all). "
                f"Put a font that has them in the study folder, and name it under 'display: font:' in the protocol."
            )

    def paragraph(self, text: str, size: int, width: float, *, bold: bool = False) -> Paragraph:
        def fits(line: str) -> bool:
            return self.width(line.rstrip(), size, bold) <= width

        lines = [""]
        for word in _UNBREAKABLE.findall(" ".join(filter(None, re.split(r"[ \t\n]", text)))):
            for piece in [word] if fits(word) else word:
                if lines[-1] and not fits(lines[-1] + piece):
                    lines.append("")
                lines[-1] += piece
        return Paragraph([line.rstrip() for line in lines], size, bold)

    def _load(self, pixels: int, bold: bool) -> pygame.font.Font:
        return pygame.font.Font(self._bold if bold else self._regular, pixels)

    def _width(self, text: str, size: float, bold: bool) -> float:
        return self._font(_MEASURING_SIZE, bold).size(text)[0] * size / _MEASURING_SIZE

    def _render(self, text: str, pixels: int, colour: Colour, bold: bool) -> pygame.Surface:
        return self._font(pixels, bold).render(text, True, colour)
