"""A table's header and rows, and where each cell stood in its file."""

import re
import unicodedata
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property, lru_cache
from textwrap import shorten

from openpyxl.utils import get_column_letter

from sparlab_analysis.errors import TableError
from sparlab_analysis.formatting import listing

Cell = str | float  # a float is a workbook's own number
UNSAVED_FORMULA = "(a formula whose result was not saved)"
MAX_CELLS = 3_000_000
MAX_LISTED = 20


@dataclass(frozen=True)
class Row:
    number: int
    cells: list[Cell]


def text_of(cell: Cell) -> str:
    return cell if isinstance(cell, str) else repr(cell).removesuffix(".0")


@lru_cache(maxsize=100_000)
def folded(cell: Cell) -> str:
    """Without what a reader cannot see or would overlook: letter case, character width and invisible characters."""
    text = unicodedata.normalize("NFKC", text_of(cell)).casefold()
    return "".join(character for character in text if character.isprintable() or character.isspace()).strip()


@lru_cache(maxsize=10_000)
def key_of(cell: Cell) -> str:
    """What a name is matched by. Spaces do for underscores."""
    return re.sub(r"[\s_]+", "_", folded(cell))


def quoted(cell: Cell) -> str:
    text = text_of(cell)
    return repr(text if len(text) <= 40 else text[:39] + "…")


def some_of(texts: list[str]) -> str:
    more = len(texts) - MAX_LISTED
    return listing([*texts[:MAX_LISTED], f"{more:,} more"] if more > 0 else texts)


def choices(wanted: str, names: list[str]) -> str:
    """The cure for a name that is not among the names."""
    by_key = {key_of(name): name for name in names if name}
    if guess := get_close_matches(key_of(wanted), by_key, n=1, cutoff=0.7):
        return f"Did you mean {quoted(by_key[guess[0]])}?"
    return f"It has: {shorten(', '.join(map(quoted, by_key.values())), 300, placeholder=' …')}."


@dataclass(frozen=True)
class Sheet:
    name: str
    header: list[str]
    rows: list[Row]  # those below the header that are not empty, each as long as the header
    separator: str = ""
    hidden: frozenset[int] = frozenset()  # the numbers of rows that a spreadsheet does not show
    notes: dict[str, str] = field(default_factory=dict)  # what was done in reading it, for the report

    @cached_property
    def keys(self) -> list[str]:
        return [key_of(name) for name in self.header]

    def find(self, given: str | None, *usual: str) -> int | None:
        """The column that the user named, which must exist; or else the first of the usual ones that does."""
        if given is not None:
            return self.named(given)
        return next((self.only(self.keys.index(name)) for name in usual if name in self.keys), None)

    def named(self, name: str) -> int:
        """Of `ID` and `id`, the one that is spelt just so."""
        if key_of(name) not in self.keys:
            raise TableError(f"{self.name} has no column {quoted(name)}. {choices(name, self.header)}")
        return self.header.index(name) if self.header.count(name) == 1 else self.only(self.keys.index(key_of(name)))

    def only(self, column: int) -> int:
        """The column, if no other has its name."""
        return self.one_of([index for index, key in enumerate(self.keys) if key == self.keys[column]])

    def one_of(self, columns: list[int]) -> int:
        if len(columns) > 1:
            first, second = (f"{get_column_letter(one + 1)} ({self.header[one]})" for one in columns[:2])
            raise TableError(f"{self.name}: columns {first} and {second} name the same thing. Rename or delete one.")
        return columns[0]

    def place(self, row: Row, column: int) -> str:
        return f"{self.name}, row {row.number}, column {get_column_letter(column + 1)} ({self.header[column]})"

    def mistake(self, row: Row, column: int, problem: str) -> TableError:
        return TableError(f"{self.place(row, column)}: {problem}")
