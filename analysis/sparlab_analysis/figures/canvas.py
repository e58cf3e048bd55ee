"""What all figures share: style, fonts, panels and saving."""

import io
import math
import re
import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from textwrap import fill
from typing import TypeVar
from unicodedata import east_asian_width

from matplotlib import font_manager, style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

# Okabe and Ito's palette, which people with colour blindness can tell apart. Colour is never the only cue.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00")
MARKERS = ("o", "s", "^", "P", "v")
DASHES = ("-", (0, (5, 1.5)), (0, (1, 1)), (0, (5, 1.5, 1, 1.5)), (0, (9, 2)))
INK, FAINT, GRID, ALERT = "#1f2933", "#7b8794", "#eef1f4", "#b42318"
WIDTH_INCHES = 9.4
PANELS_A_ROW, CATEGORIES_A_ROW, LETTERS_A_ROW = 4, 20, 90
MAX_LABEL_LINES = 3
STYLE = {
    "font.size": 10,
    "axes.titlesize": 10.5,
    "axes.edgecolor": "#9aa5b1",
    "axes.axisbelow": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "grid.color": GRID,
    "legend.frameon": False,
    "svg.fonttype": "none",  # the browser draws the text, and has fonts for every script
    "svg.hashsalt": "sparlab",  # the same data gives the same file
    "text.parse_math": False,
}
JAPANESE_FAMILY = re.compile("Sans.* JP|Meiryo|Yu Gothic|Hiragino Sans")

Choice = TypeVar("Choice")


@dataclass(frozen=True)
class Picture:
    svg: bytes
    pdf: bytes


def in_turn(choices: Sequence[Choice], index: int) -> Choice:
    return choices[index % len(choices)]


def dot_opacity(count: int) -> float:
    """Fainter for a large sample, or its dots would merge."""
    return min(1.0, (40 / max(1, count)) ** 0.5)


def label(text: str, width: int = 24) -> str:
    """Users' words, wrapped and cut to fit. The tables have them whole."""
    printable = "".join(character if character.isprintable() else " " for character in text)
    return fill(printable, width, max_lines=MAX_LABEL_LINES, placeholder="…")


def panels(
    figure: Figure, count: int, height_inches: float, categories: Sequence[str] = (), *, same_scale: bool = True
) -> list[Axes]:
    """In as few rows as leave room for the categories, which are named along each x axis."""
    rows = math.ceil(count / min(PANELS_A_ROW, max(1, CATEGORIES_A_ROW // max(1, len(categories)))))
    columns = math.ceil(count / rows)
    is_narrow = columns == 1 and len(categories) < CATEGORIES_A_ROW / 3
    figure.set_size_inches(WIDTH_INCHES * (0.6 if is_narrow else 1), height_inches * rows)
    grid = list(figure.subplots(rows, columns, sharey=same_scale, squeeze=False).flat)
    for panel in grid:
        panel.locator_params(axis="y", nbins=5)
    for spare in grid[count:]:
        spare.remove()
    if names := [label(name) for name in categories]:
        widest = max(sum(2 if east_asian_width(letter) in "WF" else 1 for letter in name) for name in names)
        is_tight = widest * len(names) * (2 if is_narrow else columns) > LETTERS_A_ROW
        angle, side = (40, "right") if is_tight else (0, "center")
        for panel in grid[:count]:
            panel.set_xticks(range(len(names)), names, rotation=angle, ha=side, rotation_mode="anchor")
            panel.set_xlim(-0.55, len(names) - 0.45)
    return grid[:count]


def fallback_fonts(words: Iterable[str]) -> list[str]:
    """Installed families for the letters that Matplotlib's own font lacks. A PDF must carry its fonts."""

    def lacking(family: str, letters: set[str]) -> set[str]:
        font = font_manager.get_font(font_manager.findfont(font_manager.FontProperties(family=[family])))
        return {letter for letter in letters if not font.get_char_index(ord(letter))}

    missing = lacking("DejaVu Sans", set(filter(str.isprintable, "".join(words))))
    installed = {one.name for one in font_manager.fontManager.ttflist if one.weight == 400 and "Resort" not in one.name}
    families = []
    for family in sorted(installed, key=lambda name: (not JAPANESE_FAMILY.search(name), name)):
        if missing and (still := lacking(family, missing)) != missing:
            families.append(family)
            missing = still
    return families


def render(draw: Callable[[Figure], None], fallbacks: list[str], *, simulated: bool) -> Picture:
    # Publishers ask for TrueType, but Matplotlib cannot embed every font as that.
    fonts = {"font.family": ["sans-serif", *fallbacks], "pdf.fonttype": 3 if fallbacks else 42}
    with style.context(["default", STYLE, fonts]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        figure = Figure(layout="constrained")
        draw(figure)
        if simulated:
            figure.suptitle("SIMULATED DATA", x=0.995, ha="right", color=ALERT, size=9)
        # Laid out once: each save would otherwise do it again, and draw everything twice.
        ConstrainedLayoutEngine().execute(figure)
        figure.set_layout_engine(None)
        svg, pdf = io.BytesIO(), io.BytesIO()
        figure.savefig(svg, format="svg", metadata={"Date": None})
        figure.savefig(pdf, format="pdf", metadata={"CreationDate": None})
    return Picture(svg.getvalue(), pdf.getvalue())
