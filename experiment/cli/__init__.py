"""The `sparlab` command. Commands import what they need when they run, so that --help is quick."""

import io
import sys
from collections.abc import Callable

import typer

from experiment.cli import (
    crossings,
    games,
    logs,
    matches,
    people,
    pilots,
    protocols,
    replays,
    server,
    sessions,
    stations,
    studies,
    tables,
)
from experiment.cli.help_pages import Command, Group
from experiment.cli.paths import expanding_paths
from experiment.errors import InputError

BAD_INPUT = 2

app = typer.Typer(
    cls=Group,
    help="Lab studies on game opponents that adapt to the player. Start with 'sparlab demo' or 'sparlab play'.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
PANELS: dict[str, list[Callable[..., None]]] = {
    "Trying it": [pilots.demo, games.play, matches.match, crossings.field],
    "Preparing a study": [protocols.new, protocols.check, sessions.rehearse, pilots.simulate, protocols.amend],
    "In the lab": [sessions.run, people.status, studies.allocate, stations.sync, stations.settle],
    "Participants": [people.note, people.exclude, people.withdraw, people.reinstate],
    "Results": [studies.report, studies.export, tables.analyze, replays.replay],
    "From FightingICE": [logs.logs, server.serve],
}
for panel, commands in PANELS.items():
    for command in commands:
        app.command(cls=Command, rich_help_panel=panel)(expanding_paths(command))


def main(arguments: list[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Redirected output may be in a legacy code page, which cannot spell every path.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        # On Windows, Typer would expand ~, $NAME, %NAME% and patterns in every argument, even a note.
        app(arguments, prog_name="sparlab", windows_expand_args=False)
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(BAD_INPUT)
    except OSError as error:
        print(
            f"Error: cannot use {error.filename or 'a file'}: {error.strerror or error}. Check the path, that "
            f"you may write there, that the disk has room, and that no other program has the file open.",
            file=sys.stderr,
        )
        sys.exit(BAD_INPUT)
