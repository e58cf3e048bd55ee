"""Arguments that several commands take."""

from contextlib import AbstractContextManager, nullcontext
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from experiment.cli.output import prepare_game, say
from experiment.errors import InputError

if TYPE_CHECKING:
    from experiment.pilot.workers import Workers
    from experiment.study.folder import Study

Folder = Annotated[Path, typer.Argument(metavar="DIR", help="The study folder.")]
TypedId = Annotated[str, typer.Argument(metavar="ID", help="The participant.")]
OptionalId = Annotated[str | None, typer.Argument(metavar="[ID]", help="The participant.")]
CharacterFolder = Annotated[Path | None, typer.Option(metavar="FOLDER", help="A FightingICE character folder.")]
WorkerCount = Annotated[
    int | None, typer.Option(metavar="N", min=1, max=1024, help="Processes to use, if not one for each core.")
]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Use the Dask cluster with this scheduler.")]


def option_in(panel: str, help_text: str, metavar: str | None = None) -> Any:
    return typer.Option(
        help=help_text, metavar=metavar, rich_help_panel=panel, case_sensitive=False, show_default=False
    )


def open_workers(count: int | None, scheduler: str | None) -> "AbstractContextManager[Workers]":
    from experiment.pilot.workers import Cores

    if scheduler is None:
        prepare_game()  # once, and not in every worker
        return nullcontext(Cores(count))
    if count:
        raise InputError("--workers is for this PC's cores, and a cluster has its own. Leave it or --scheduler out.")
    if not find_spec("distributed"):
        raise InputError('--scheduler needs Dask. Install it from sparlab\'s folder with: pip install ".[dask]"')
    from experiment.pilot.cluster import Cluster

    return Cluster(scheduler)


def open_marked(folder: Path) -> "Study":
    """Open a study, and say so if its data is simulated."""
    from experiment.study.folder import open_study

    study = open_study(folder)
    if study.simulated:
        say("SIMULATED DATA: this folder is a pilot.")
    return study
