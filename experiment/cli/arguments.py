"""Arguments that several commands take."""

from contextlib import AbstractContextManager, nullcontext
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from experiment.cli.output import as_argument, prepare_game
from experiment.errors import InputError

if TYPE_CHECKING:
    from experiment.games.fight import Fight
    from experiment.pilot.workers import Workers
    from experiment.settings import Settings
    from experiment.study.design import Design

SEED_HELP = "For the random numbers."

Folder = Annotated[Path, typer.Argument(metavar="DIR", help="The study folder.")]
TypedId = Annotated[str, typer.Argument(metavar="ID", help="The participant.")]
OptionalId = Annotated[str | None, typer.Argument(metavar="[ID]", help="The participant.")]
CharacterFolder = Annotated[Path | None, typer.Option(metavar="FOLDER", help="A FightingICE character folder.")]
StudyFolder = Annotated[Path | None, typer.Option(metavar="DIR", help="Use this study's rules and opponents.")]
WorkerCount = Annotated[
    int | None, typer.Option(metavar="N", min=1, max=1024, help="Processes to use, if not one for each core.")
]
Seed = Annotated[int, typer.Option(metavar="N", help=SEED_HELP)]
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


def opponents_of(design: "Design") -> dict[str, "Settings"]:
    return {name: design.protocol.opponent(name) for name in design.protocol.opponent_names}


def fight_of(study: Path | None) -> tuple["Fight", dict[str, "Settings"]]:
    """The fighting game and its opponents: a study's, or else the usual ones."""
    from experiment.games.fight import Fight
    from experiment.protocol.games import FightRules

    if study is None:
        return Fight(FightRules(), None), dict(FightRules().opponents)
    from experiment.study.design import Design

    design = Design.from_folder(study)
    if not isinstance(design.game, Fight):
        raise InputError(f"That study is not of the fighting game. Use: sparlab field --study {as_argument(study)}")
    return design.game, opponents_of(design)


def code_folders(study: Path | None) -> list[Path]:
    """Where an opponent's file that is named in a command may be."""
    return [Path(), study] if study else [Path()]
