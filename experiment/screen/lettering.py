"""Fonts, line breaking and drawing text."""

import re
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

import matplotlib
import pygame
import pygame.freetype

from experiment.errors import InputError
from experiment.screen.theme import TEXT, Colour

# Matplotlib brings DejaVu to every machine, so all stations show the same letters.
_DEJAVU = Path(matplotlib.get_data_path(), "fonts", "ttf")

# A line may break after a space or a Japanese or Chinese character, but not before closing punctuation.
_IDEOGRAPH = "\u3000-\u9fff\uff00-\uffef"
_UNBREAKABLE = re.compile(rf"[「『（]*(?:[{_IDEOGRAPH}]|[^ {_IDEOGRAPH}]+)[、。，．！？）」』ー]* *| +")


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
        self._font = lru_cache(maxsize=None)(self._load)
        self.render = lru_cache(maxsize=512)(self._render)

    def require_glyphs(self, texts: Iterable[str]) -> None:
        characters = sorted({character for text in texts for character in text if not character.isspace()})
        # Unlike pygame.font, freetype tells a missing glyph from the box that stands in for it.
        if missing := [character for character in characters if self._face.get_metrics(character)[0] is None]:
            raise InputError(
                f"The font {self._regular.name} cannot show {' '.join(missing[:12])} ({len(missing)} in all). "
                f"Put a font that has them in the study folder, and name it under 'display: font:' in the protocol."
            )

    def wrap(self, text: str, size: int, width: int, *, bold: bool = False) -> list[str]:
        font = self._font(size, bold)
        lines = [""]
        for word in _UNBREAKABLE.findall(" ".join(filter(None, re.split(r"[ \t\n]", text)))):
            for piece in [word] if font.size(word.rstrip())[0] <= width else word:
                if lines[-1] and font.size((lines[-1] + piece).rstrip())[0] > width:
                    lines.append("")
                lines[-1] += piece
        return [line.rstrip() for line in lines]

    def paragraph(
        self,
        text: str,
        size: int,
        width: int,
        colour: Colour = TEXT,
        *,
        bold: bool = False,
        centred: bool = False,
    ) -> pygame.Surface:
        lines, pitch = self.wrap(text, size, width, bold=bold), round(size * 1.4)
        block = pygame.Surface((width, pitch * len(lines)), pygame.SRCALPHA)
        for index, line in enumerate(lines):
            image = self.render(line, size, colour, bold)
            left = (width - image.width) // 2 if centred else 0
            block.blit(image, image.get_rect(left=left, centery=index * pitch + pitch // 2))
        return block

    def write(
        self,
        target: pygame.Surface,
        text: str,
        size: int,
        colour: Colour = TEXT,
        *,
        bold: bool = False,
        **anchor: tuple[float, float],
    ) -> pygame.Rect:
        """One line, placed by an attribute of its rectangle, such as `center=(x, y)`."""
        image = self.render(text, size, colour, bold)
        place = image.get_rect(**anchor)
        target.blit(image, place)
        return place

    def _load(self, size: int, bold: bool) -> pygame.font.Font:
        return pygame.font.Font(self._bold if bold else self._regular, size)

    def _render(self, text: str, size: int, colour: Colour, bold: bool) -> pygame.Surface:
        return self._font(size, bold).render(text, True, colour)
