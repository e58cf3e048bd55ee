"""The commands that run a study on simulated participants."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from experiment.cli.arguments import SEED_HELP, Folder, Scheduler, WorkerCount, open_workers
from experiment.cli.opening import mention_unfinished_erasures
from experiment.cli.output import prepare_game, progress_bar, say
from experiment.errors import InputError

if TYPE_CHECKING:
    from experiment.store import Pilot
    from experiment.study.design import Design

DEMO_PROTOCOL = "ishihara2018"
PAPER_PARTICIPANTS = 38
DEFAULT_SEED = 1
MAX_SEED = 2**63 - 1  # what the database holds; too long for --help

Out = Annotated[Path, typer.Option(metavar="DIR", help="The pilot's own study folder.")]


def demo(out: Out = Path("data", "demo")) -> None:
    """Run the 2018 study on 38 simulated participants, through to its report."""
    from experiment.protocol import bundled_protocol_text
    from experiment.store import Pilot
    from experiment.study.design import Design

    design = Design.from_text(bundled_protocol_text(DEMO_PROTOCOL), out)
    _pilot(design, Pilot(DEFAULT_SEED, PAPER_PARTICIPANTS), out)


def simulate(
    folder: Folder,
    out: Out,
    participants: Annotated[
        int, typer.Option(metavar="N", min=1, max=1000, help="How many to simulate.")
    ] = PAPER_PARTICIPANTS,
    seed: Annotated[int, typer.Option(metavar="N", min=0, help=SEED_HELP)] = DEFAULT_SEED,
    dropouts: Annotated[int, typer.Option(metavar="N", min=0, help="How many of them give up on the way.")] = 0,
    workers: WorkerCount = None,
    scheduler: Scheduler = None,
) -> None:
    """Pilot a study's protocol on simulated participants, in a separate folder."""
    from experiment.store import Pilot
    from experiment.study.design import Design

    if seed > MAX_SEED:
        raise InputError(f"--seed is too large to be stored. Choose one from 0 to {MAX_SEED}.")
    if dropouts > participants:
        raise InputError(f"--dropouts counts people, and {dropouts} is more than the {participants} who take part.")
    mention_unfinished_erasures(folder)
    _pilot(Design.from_folder(folder), Pilot(seed, participants, dropouts), out, folder, workers, scheduler)


def _pilot(
    design: "Design",
    pilot: "Pilot",
    out: Path,
    source: Path | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
) -> None:
    from experiment.pilot.pilot_folder import open_pilot
    from experiment.pilot.simulation import run_pilot, sessions_to_do
    from experiment.session.trials import load_own_opponents
    from experiment.study.reporting import report_study

    if design.protocol.own_opponents and not scheduler:
        prepare_game()
        load_own_opponents(design.game, map(design.protocol.opponent, design.protocol.opponents_met))
    study = open_pilot(design, out, pilot, source)
    say(f"SIMULATED DATA: a pilot with n = {pilot.participants}, in {out}. If it is cut short, run it again to go on.")
    with open_workers(workers, scheduler) as pool, progress_bar() as progress:
        task = progress.add_task("Sessions", total=sessions_to_do(study))
        for session_name in run_pilot(study, pool):
            progress.update(task, advance=1, description=f"Sessions ({session_name})")
    say(f"Report: {report_study(study).resolve()}")
