"""Finding fonts: the one that comes with sparlab, a study's own, and those installed on the PC."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import matplotlib
import pygame.freetype

from experiment.errors import InputError, closest

# Tried first, so that kanji get their Japanese shapes: those of Linux, Windows and macOS.
PREFERRED_FAMILIES = (
    *("Noto Sans CJK JP", "Noto Sans JP", "IPAexGothic", "IPAPGothic", "TakaoPGothic", "VL PGothic"),
    *("Meiryo", "Yu Gothic", "MS Gothic"),
    *("Hiragino Sans", "Hiragino Kaku Gothic ProN", "Hiragino Kaku Gothic Pro"),
)
REGULAR_STYLES, BOLD_STYLES = ("regular", "book", "normal", "roman", "w3"), ("bold", "w6")


@dataclass(frozen=True)
class Typeface:
    family: str
    regular: Path
    bold: Path

    @cached_property
    def _face(self) -> pygame.freetype.Font:
        return _open(self.regular)

    def has(self, character: str) -> bool:
        # Unlike pygame.font, freetype tells a missing glyph from the box that stands in for it.
        return self._face.get_metrics(character)[0] is not None


def _open(path: Path) -> pygame.freetype.Font:
    pygame.freetype.init()
    return pygame.freetype.Font(path, 20)


def built_in_typeface() -> Typeface:
    """Matplotlib brings DejaVu to every machine, so all stations show the same letters."""
    folder = Path(matplotlib.get_data_path(), "fonts", "ttf")
    return Typeface("DejaVu Sans", folder / "DejaVuSans.ttf", folder / "DejaVuSans-Bold.ttf")


def installed_typeface_with(character: str) -> Typeface | None:
    # Each is tried on a copy, so that hundreds of font files do not stay open.
    copies = (Typeface(one.family, one.regular, one.bold) for one in _installed_typefaces())
    return next((one for one in copies if one.has(character)), None)


@cache
def _installed_typefaces() -> list[Typeface]:
    from matplotlib.font_manager import findSystemFonts  # slow to import

    families: dict[str, dict[str, Path]] = {}
    for path in map(Path, sorted(findSystemFonts())):
        try:
            face = _open(path)
        except (OSError, pygame.error):
            continue
        # LastResort has a labelled box for every character.
        if face.scalable and "lastresort" not in face.name.lower().replace(" ", ""):
            families.setdefault(face.name, {}).setdefault(face.style_name.lower(), path)
    found = []
    for family, styles in families.items():
        regular = next((styles[style] for style in REGULAR_STYLES if style in styles), next(iter(styles.values())))
        found.append(Typeface(family, regular, next((styles[one] for one in BOLD_STYLES if one in styles), regular)))
    rank = {family: place for place, family in enumerate(PREFERRED_FAMILIES)}
    return sorted(found, key=lambda one: (rank.get(one.family, len(rank)), one.family))


def named_typeface(name: str, folder: Path) -> Typeface:
    """A file in the study folder, or else an installed family."""
    if (path := folder / name).is_file():
        try:
            return Typeface(_open(path).name, path, path)
        except (OSError, pygame.error):
            raise InputError(f"Cannot read the font {path}. Name a .ttf, .otf or .ttc file.") from None
    installed = {one.family.casefold(): one for one in [*_installed_typefaces(), built_in_typeface()]}
    if name.casefold() not in installed:
        guess = closest(name, [one.family for one in installed.values()])
        cure = f"Did you mean {guess!r}?" if guess else "Put the font's file there, or remove this line."
        raise InputError(f"{name!r} is neither a file in {folder} nor a font installed on this PC. {cure}")
    return installed[name.casefold()]
