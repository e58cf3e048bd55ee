"""Printing. Users' text is never read as markup."""

import csv
import sys
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path

import typer
from rich import box
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn
from rich.table import Table


def _console(*, stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def say(message: str) -> None:
    print(message, flush=True)


def agrees(question: str) -> bool:
    """No answer is a no."""
    try:
        return typer.confirm(question)
    except typer.Abort:
        return False


def as_argument(path: Path) -> str:
    """The path as it would be typed in a command."""
    return f'"{path}"' if " " in str(path) else str(path)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]], *, may_wrap: bool = True) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=may_wrap, pad_edge=may_wrap, collapse_padding=not may_wrap)
    for heading in headings:
        table.add_column(heading, overflow="fold")
    for row in rows:
        table.add_row(*map(str, row))
    console = _console()
    if not may_wrap and not console.is_terminal:
        console.width = sys.maxsize
    console.print(table)


def print_csv(rows: Sequence[Mapping[str, object]], columns: Sequence[str] = ()) -> None:
    """`columns` are needed only if there may be no row."""

    def as_text(cell: str | bool) -> object:
        from analysis.csv_files import as_cell  # slow to import

        return as_cell(cell)

    writer = csv.DictWriter(sys.stdout, columns or rows[0], lineterminator="\n")
    writer.writeheader()
    for row in rows:
        writer.writerow({name: as_text(cell) if isinstance(cell, str | bool) else cell for name, cell in row.items()})


def progress_bar() -> Progress:
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
    )
    return Progress(*columns, console=_console(stderr=True), redirect_stdout=False)


@cache
def prepare_game() -> None:
    from experiment.opponents import compile_kernels

    print("Preparing the game (slow only the first time) ...", file=sys.stderr, flush=True)
    compile_kernels()
