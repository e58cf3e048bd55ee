"""The commands that run a study on simulated participants."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from experiment.cli.arguments import Folder
from experiment.cli.output import prepare_game, progress_bar, say

if TYPE_CHECKING:
    from experiment.study.design import Design

DEMO_PROTOCOL = "ishihara2018"
PAPER_PARTICIPANTS = 38
DEFAULT_SEED = 1

Out = Annotated[Path, typer.Option(help="The pilot's own study folder.")]


def demo(out: Out = Path("data", "demo")) -> None:
    """Run the 2018 study on 38 simulated participants, through to its report."""
    from experiment.protocol import bundled_protocol_text
    from experiment.study.design import Design

    _pilot(Design.from_text(bundled_protocol_text(DEMO_PROTOCOL), out), out, PAPER_PARTICIPANTS, DEFAULT_SEED)


def simulate(
    folder: Folder,
    out: Out,
    participants: Annotated[int, typer.Option(min=1, max=1000)] = PAPER_PARTICIPANTS,
    seed: Annotated[int, typer.Option(min=0, max=2**63 - 1)] = DEFAULT_SEED,
) -> None:
    """Pilot a study's protocol on simulated participants, in a separate folder."""
    from experiment.study.design import Design

    _pilot(Design.from_folder(folder), out, participants, seed, folder)


def _pilot(design: "Design", out: Path, participants: int, seed: int, source: Path | None = None) -> None:
    from experiment.pilot.simulation import open_pilot, run_pilot, taking_part
    from experiment.store import Pilot
    from experiment.study.reporting import report_study

    study = open_pilot(design, out, Pilot(seed, participants), source)
    say(f"SIMULATED DATA: a pilot with n = {participants}, in {out}. If it is cut short, run it again to go on.")
    prepare_game()
    done = [one.finished_sessions for one in taking_part(study)]
    with progress_bar() as progress:
        task = progress.add_task("Sessions", total=len(done) * len(study.protocol.sessions), completed=sum(done))
        for session_name in run_pilot(study):
            progress.update(task, advance=1, description=f"Sessions ({session_name})")
    say(f"Report: {report_study(study).resolve()}")
