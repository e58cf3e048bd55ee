"""The command that lets pyftg AIs play here."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

import sparlab
from sparlab.cli.arguments import Seed, StudyFolder
from sparlab.cli.output import progress_bar, say

FIGHTINGICE_PORT = 31415
CHARACTER_HELP = "A FightingICE character folder, or a folder of them. Repeat it for more."


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any that is free.")] = FIGHTINGICE_PORT,
    host: Annotated[str, typer.Option(help="The address to listen on. There is no login.")] = "127.0.0.1",
    folders: Annotated[
        list[Path] | None, typer.Option("--character", "--characters", metavar="FOLDER", help=CHARACTER_HELP)
    ] = None,
    study: StudyFolder = None,
    rounds: Annotated[int | None, typer.Option(metavar="N", min=1, max=99, help="In a game, if not 3.")] = None,
    round_seconds: Annotated[int | None, typer.Option(metavar="N", min=1, max=3600, help="If not 60.")] = None,
    max_hp: Annotated[int | None, typer.Option(metavar="N", min=1, max=1_000_000, help="If not 400.")] = None,
    seed: Seed = 1,
    patience: Annotated[int, typer.Option(metavar="N", min=1, max=86_400, help="Seconds to wait for a client.")] = 60,
) -> None:
    """Let AIs written for pyftg 2.3 fight each other, or sparlab's opponents by name."""
    with suppress(KeyboardInterrupt):
        sparlab.serve(
            port,
            host,
            characters=folders or [],
            study=study,
            seed=seed,
            patience=patience,
            notify=say,
            progress=progress_bar,
            rounds=rounds,
            round_seconds=round_seconds,
            max_hp=max_hp,
        )
