"""A pilot's own study folder."""

from dataclasses import replace
from pathlib import Path

from sqlalchemy import select

from experiment.errors import InputError
from experiment.opponents.own import sources
from experiment.opponents.own.data_files import read_recorded
from experiment.pilot.population import Member, population
from experiment.protocol.spelling import edited_text
from experiment.store import Database, Identity, Pilot, new_key, schema
from experiment.study.amendments import unacknowledged_changes, with_changes
from experiment.study.design import PROTOCOL_FILE, Design
from experiment.study.differences import differences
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
from experiment.study.roll import roll_of

CHARACTER_FOLDER = "character"


def open_pilot(design: Design, folder: Path, pilot: Pilot, source: Path | None = None) -> Study:
    """Make the pilot's folder, or take up the same pilot where it stopped. `source` is the study that is piloted."""
    text, has_character = _with_own_character_folder(design), design.protocol.game.character_folder is not None
    code, data = design.protocol.opponent_sources, design.protocol.data_files
    if not (folder / DATABASE_FILE).exists():
        require_room(folder, [PROTOCOL_FILE, REPORT_FOLDER, *[CHARACTER_FOLDER] * has_character, *code, *data])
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
    same_design = not earlier or (earlier.protocol_text == text and not differences(earlier, design))
    if stored != pilot or not same_design:
        held = stored.options if same_design else "another protocol, character or opponent"
        raise InputError(
            f"{folder} holds a pilot made with {held}, and nothing is overwritten. "
            f"Choose another --out, or delete that folder."
        )
    if not is_set_up:
        if has_character and design.game.character:
            design.game.character.save(folder / CHARACTER_FOLDER)
        sources.save(code, folder)
        _copy_data_files(design, folder)
        write_whole(folder / PROTOCOL_FILE, text)

    # Own opponents' files come from the study's folder, which a cluster's workers may share.
    study = replace(open_study(folder), design=replace(design, protocol_text=text))
    if changes := unacknowledged_changes(study):
        heading = f"{folder} holds a pilot from another version of sparlab, which differs in:"
        raise InputError(with_changes(heading, changes, "Choose another --out, or delete that folder."))
    study.design.store_data_files(database)
    known = {person.enrolment for person in roll_of(study)}
    known |= {row.enrolment for row in database.rows(select(schema.erasures))}
    enrol(study, [one.person for one in members_of(study) if one.person.enrolment not in known])
    return study


def _copy_data_files(design: Design, folder: Path) -> None:
    for own in design.protocol.own_opponents.values():
        for file, digest in own.data_files.items():
            if own.folder:
                (folder / file).parent.mkdir(parents=True, exist_ok=True)
                (folder / file).write_bytes(read_recorded(own.folder, file, digest))


def _study_key(source: Path | None) -> str:
    """Pilots of one study can share a hub, as its stations do."""
    return (
        Database(source / DATABASE_FILE).identity.study if source and (source / DATABASE_FILE).exists() else new_key()
    )


def members_of(study: Study) -> list[Member]:
    """The pilot's own participants, and not those that a sync has brought."""
    if (pilot := study.database.identity.pilot) is None:
        raise InputError(f"{study.folder} is a study of people. Pilot it with 'sparlab simulate', into another folder.")
    return population(study.protocol, pilot)


def _with_own_character_folder(design: Design) -> str:
    if design.protocol.game.character_folder is None:
        return design.protocol_text
    return edited_text(design.protocol_text, lambda document: document["game"].update(character=CHARACTER_FOLDER))
