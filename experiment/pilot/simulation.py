"""Piloting a protocol: simulated participants go through the real runner, into a folder of their own."""

import io
import os
import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from random import Random

import psutil
from joblib import Parallel, delayed
from ruamel.yaml import YAML
from sqlalchemy import select

from experiment.errors import InputError
from experiment.pilot.participant import SimulatedParticipant
from experiment.seeds import derive_seed
from experiment.session.runner import run_session
from experiment.store import Database, Identity, Pilot, new_key, schema
from experiment.study import ids
from experiment.study.design import PROTOCOL_FILE, Design
from experiment.study.enrolment import enrol
from experiment.study.folder import (
    DATABASE_FILE,
    REPORT_FOLDER,
    Study,
    new_database,
    open_study,
    require_room,
    write_whole,
)
from experiment.study.locks import claim, hold
from experiment.study.progress import Standing, next_appointment, standings
from experiment.study.roll import Enrolled, roll_of

CHARACTER_FOLDER = "character"
# For the workers of a pilot that has just been killed to notice it.
CLAIM_PATIENCE_SECONDS = 30


def open_pilot(design: Design, folder: Path, pilot: Pilot, source: Path | None = None) -> Study:
    """Make the pilot's folder, or take up the same pilot where it stopped. `source` is the study that is piloted."""
    text, has_character = _with_own_character_folder(design), design.protocol.game.character is not None
    if not (folder / DATABASE_FILE).exists():
        require_room(folder, [PROTOCOL_FILE, REPORT_FOLDER, *[CHARACTER_FOLDER] * has_character])
    # The protocol is written last: without a database, a pilot's folder would pass for a real study.
    is_set_up = (folder / PROTOCOL_FILE).exists()
    database = (
        Database(folder / DATABASE_FILE) if is_set_up else new_database(folder, Identity(_study_key(source), pilot))
    )
    if (stored := database.identity.pilot) is None:
        raise InputError(
            f"{folder} is a study of people, and simulated data never mixes with theirs. Choose another --out."
        )
    earlier = Design.from_folder(folder) if is_set_up else None
    same_design = not earlier or (
        earlier.protocol_text == text and earlier.character.numbers == design.character.numbers
    )
    if stored != pilot or not same_design:
        held = f"--participants {stored.participants} --seed {stored.seed}" if same_design else "another protocol"
        raise InputError(
            f"{folder} holds a pilot made with {held}, and nothing is overwritten. "
            f"Choose another --out, or delete that folder."
        )
    if not is_set_up:
        if has_character:
            design.character.save(folder / CHARACTER_FOLDER)
        write_whole(folder / PROTOCOL_FILE, text)

    study = open_study(folder)
    known = {person.enrolment for person in roll_of(study)}
    known |= {row.enrolment for row in database.rows(select(schema.erasures))}
    enrol(study, [person for person in _population(study) if person.enrolment not in known])
    return study


def _study_key(source: Path | None) -> str:
    """Pilots of one study can share a hub, as its stations do."""
    return (
        Database(source / DATABASE_FILE).identity.study if source and (source / DATABASE_FILE).exists() else new_key()
    )


def _pilot_of(study: Study) -> Pilot:
    if (pilot := study.database.identity.pilot) is None:
        raise InputError(f"{study.folder} is a study of people. Pilot it with 'sparlab simulate', into another folder.")
    return pilot


def _population(study: Study) -> list[Enrolled]:
    pilot, people = _pilot_of(study), dict[str, Enrolled]()
    random = Random(derive_seed(pilot.seed, "IDs"))
    while len(people) < pilot.participants:
        participant = ids.issue_id(ids.SIMULATED, random)
        people[participant] = Enrolled(participant, f"{random.getrandbits(128):032x}")
    return list(people.values())


def taking_part(study: Study) -> list[Standing]:
    """The pilot's own participants, and not those that a sync has brought."""
    own = {person.enrolment for person in _population(study)}
    return [one for one in standings(study) if one.person.enrolment in own and one.person.is_included]


def run_pilot(study: Study, *, workers: int = -1) -> Iterator[str]:
    """Run every session that is still to do, and yield its name as each participant finishes it."""
    from experiment.study.allocation import allocate  # brings in pandas, which the workers can do without

    with (
        hold(study, "pilot", f"Another 'sparlab simulate' is working in {study.folder}. Wait until it has ended."),
        Parallel(
            workers, return_as="generator_unordered", batch_size=1, initializer=_end_with, initargs=(os.getpid(),)
        ) as parallel,
    ):
        for number, session in enumerate(study.protocol.sessions, 1):
            due = [one for one in taking_part(study) if one.finished_sessions < number]
            if session.needs_allocation and not all(one.allocated for one in due):
                allocate(study)
            tasks = (delayed(_attend)(study.folder.resolve(), one.person.participant, number) for one in due)
            for _ in parallel(tasks):
                yield session.name


def _end_with(parent_id: int) -> None:
    """Left alone, the workers of a killed pilot would go on writing, and then idle for minutes."""

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            psutil.Process(parent_id).wait()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _attend(folder: Path, participant: str, number: int) -> None:
    study = Study(folder, Design.from_folder(folder), Database(folder / DATABASE_FILE))
    seed = derive_seed(_pilot_of(study).seed, "participant", participant)
    for person in roll_of(study, participant):
        with claim(study, person, CLAIM_PATIENCE_SECONDS):
            if any(one.finished_sessions < number for one in standings(study, participant)):
                appointment = next_appointment(study, person, number)
                run_session(study.database, appointment, SimulatedParticipant(appointment.design.protocol, seed))


def _with_own_character_folder(design: Design) -> str:
    if design.protocol.game.character is None:
        return design.protocol_text
    yaml, text = YAML(), io.StringIO()
    document = yaml.load(design.protocol_text)
    document["game"]["character"] = CHARACTER_FOLDER
    yaml.dump(document, text)
    return text.getvalue()
