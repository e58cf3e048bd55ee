"""Piloting a protocol: simulated participants go through the real runner, into a folder of their own."""

import io
from collections.abc import Iterator
from pathlib import Path

from joblib import Parallel, delayed
from ruamel.yaml import YAML

from experiment.errors import InputError
from experiment.pilot.participant import SimulatedParticipant
from experiment.seeds import derive_seed
from experiment.session.runner import Ending, run_session
from experiment.store import Database, Pilot
from experiment.study.design import Design
from experiment.study.enrolment import claim, enrol, enrolled_ids
from experiment.study.folder import DATABASE_FILE, Study, create_study, open_study
from experiment.study.progress import next_appointment, standings

CHARACTER_FOLDER = "character"


def open_pilot(design: Design, folder: Path, pilot: Pilot) -> Study:
    """Make the pilot's folder, or take up the same pilot where it stopped."""
    text = _with_own_character_folder(design)
    if (folder / DATABASE_FILE).exists():
        stored = Database(folder / DATABASE_FILE).pilot
        if stored is None:
            raise InputError(
                f"{folder} is a study of people, and simulated data never mixes with theirs. Choose another --out."
            )
        earlier = Design.from_folder(folder)
        same_design = earlier.protocol_text == text and earlier.character.numbers == design.character.numbers
        if stored != pilot or not same_design:
            held = f"--participants {stored.participants} --seed {stored.seed}" if same_design else "another protocol"
            raise InputError(
                f"{folder} holds a pilot made with {held}, and nothing is overwritten. "
                f"Choose another --out, or delete that folder."
            )
    else:
        if design.protocol.game.character and (folder / CHARACTER_FOLDER).exists():
            raise InputError(
                f"{folder} already holds {CHARACTER_FOLDER}, and nothing is overwritten. Choose another --out."
            )
        create_study(folder, text, pilot=pilot)
        if design.protocol.game.character:
            design.character.save(folder / CHARACTER_FOLDER)

    study = open_study(folder)
    enrolled = set(enrolled_ids(study))
    for number in range(1, pilot.participants + 1):
        if (participant := f"SIM-{number:03}") not in enrolled:
            enrol(study, participant)
    return study


def run_pilot(study: Study, *, workers: int = -1) -> Iterator[str]:
    """Run every session that is still to do, and yield its name as each participant finishes it."""
    from experiment.study.allocation import allocate  # brings in pandas, which the workers can do without

    with Parallel(n_jobs=workers, return_as="generator_unordered", batch_size=1) as parallel:
        for number, session in enumerate(study.protocol.sessions, 1):
            if session.needs_allocation:
                allocate(study)
            due = [one.participant for one in standings(study) if one.finished_sessions < number]
            for _ in parallel(delayed(_attend)(study.folder.resolve(), participant, number) for participant in due):
                yield session.name


def _attend(folder: Path, participant: str, number: int) -> None:
    study = open_study(folder)
    if study.database.pilot is None:
        raise InputError(f"{folder} is a study of people. Pilot it with 'sparlab simulate', into another folder.")
    with claim(study, participant):
        appointment = next_appointment(study, participant, number)
        seed = derive_seed(study.database.pilot.seed, "participant", participant)
        ending = run_session(study.database, appointment, SimulatedParticipant(appointment.design.protocol, seed))
    if ending is not Ending.FINISHED:
        raise InputError(f"Saving to {study.database.path} stalled. Run the same command again to go on.")


def _with_own_character_folder(design: Design) -> str:
    if design.protocol.game.character is None:
        return design.protocol_text
    yaml, text = YAML(), io.StringIO()
    document = yaml.load(design.protocol_text)
    document["game"]["character"] = CHARACTER_FOLDER
    yaml.dump(document, text)
    return text.getvalue()
