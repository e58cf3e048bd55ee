"""A worker's task: one simulated participant's session, played into a database of its own."""

from experiment.pilot.participant import SimulatedParticipant
from experiment.pilot.population import Dropout, Member
from experiment.session.runner import run_session
from experiment.store.parcels import pack, unpacked
from experiment.study.enrolment import enrol
from experiment.study.folder import Study
from experiment.study.progress import Appointment


def attend(member: Member, appointment: Appointment, blank: bytes) -> bytes:
    """From a packed empty database to one with the session in it."""
    design = appointment.design
    with unpacked(blank) as database:
        if member.dropout != Dropout(appointment.number):
            enrol(Study(database.path.parent, design, database), [member.person])
            run_session(database, appointment, SimulatedParticipant(design, member.seed, member.dropout))
        return pack(database)
