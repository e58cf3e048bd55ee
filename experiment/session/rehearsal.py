"""A shortened session for an assistant to click through. What it saves is thrown away."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from experiment.protocol.model import PracticeStep, Session
from experiment.session.participant import Participant
from experiment.session.runner import Ending, run_session
from experiment.store import Identity, Pilot
from experiment.study.design import Design
from experiment.study.enrolment import enrol
from experiment.study.folder import Study, new_database
from experiment.study.progress import Appointment
from experiment.study.roll import Enrolled

ROUND_SECONDS = 10


@contextmanager
def scratch_study(design: Design, within: Path | None = None) -> Iterator[tuple[Study, Enrolled]]:
    """A study with one participant that is deleted afterwards."""
    with TemporaryDirectory(prefix="sparlab-scratch-", dir=within) as name:
        study = Study(Path(name), design, new_database(Path(name), Identity(pilot=Pilot(0, 1))))
        person = Enrolled("nobody")
        enrol(study, [person])
        yield study, person


def shortened(design: Design) -> Design:
    """Every page and game stays, and a game or a practice is one short round."""

    def brief(session: Session) -> Session:
        steps = [
            step.model_copy(update={"seconds": min(step.seconds, ROUND_SECONDS)})
            if isinstance(step, PracticeStep)
            else step
            for step in session.steps
        ]
        return session.model_copy(update={"steps": steps})

    protocol = design.protocol
    game = protocol.game.model_copy(
        update={"rounds": 1, "round_seconds": min(protocol.game.round_seconds, ROUND_SECONDS)}
    )
    sessions = [*map(brief, protocol.sessions)]
    return replace(design, protocol=protocol.model_copy(update={"sessions": sessions})).with_rules(game)


def rehearse(design: Design, numbers: Iterable[int], participant: Participant) -> None:
    with scratch_study(shortened(design)) as (study, person):
        for number in numbers:
            appointment = Appointment(person, number, study.design, design.protocol.orders[0], study.station)
            if run_session(study.database, appointment, participant) is not Ending.FINISHED:
                return
