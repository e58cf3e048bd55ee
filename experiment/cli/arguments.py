"""Arguments that several commands take."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from experiment.cli.output import say

if TYPE_CHECKING:
    from experiment.study.folder import Study

Folder = Annotated[Path, typer.Argument(metavar="DIR", help="The study folder.")]
TypedId = Annotated[str, typer.Argument(metavar="ID", help="The participant.")]
OptionalId = Annotated[str | None, typer.Argument(metavar="[ID]", help="The participant.")]


def open_marked(folder: Path) -> "Study":
    """Open a study, and say so if its data is simulated."""
    from experiment.study.folder import open_study

    study = open_study(folder)
    if study.simulated:
        say("SIMULATED DATA: this folder is a pilot.")
    return study
