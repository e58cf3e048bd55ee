"""A Psych-DS folder: CSV tables, their codebook and metadata."""

import csv
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from analysis.csv_files import as_cell, csv_bytes
from experiment.errors import InputError
from experiment.store import Fault, StoreError, frames, new_key, schema
from experiment.store.details import spread
from experiment.study.export.codebook import (
    CONTENTS,
    data_file,
    dataset_description,
    fixed_meanings,
    frame_meanings,
    make_codebook,
    readme,
)
from experiment.study.export.tables import (
    ROUND_KEY,
    Extras,
    participants_table,
    responses_table,
    rounds_table,
    sessions_table,
    wide_table,
)
from experiment.study.export.workbook import write_workbook
from experiment.study.folder import DATABASE_FILE, Study
from experiment.study.plan import analysis_plan
from experiment.study.roll import Enrolled
from experiment.study.tables import Stored, read_stored, study_data

__all__ = ["Extras", "export_study"]

CODEBOOK, WORKBOOK, README, DESCRIPTION = "codebook.csv", "tables.xlsx", "README.txt", "dataset_description.json"
MARKS = ("included", "simulated")


@dataclass(frozen=True)
class Export:
    paths: list[Path]
    left_out: list[Enrolled]
    is_remembered: bool  # false if the database is read-only


def export_study(study: Study, folder: Path, extras: Extras) -> Export:
    study.require_no_edits()
    paths = [folder / name for name in [*map(data_file, CONTENTS), CODEBOOK, WORKBOOK, README, DESCRIPTION]]
    if (folder / DATABASE_FILE).exists():
        raise InputError(
            f"{folder} is a study folder, and sharing it would give away the database. Choose another --out."
        )
    for path in paths:
        if path.exists():
            raise InputError(f"{path} already exists, and nothing is overwritten. Choose another folder for --out.")
    everyone, protocol = read_stored(study), study.protocol
    stored = everyone.of([person for person in everyone.roll if extras.covers(person)])
    plan, data = analysis_plan(study.design), study_data(study, stored)
    tables = {
        "participants": participants_table(study, stored, plan, data, extras),
        "sessions": sessions_table(stored, extras),
        "rounds": rounds_table(study, stored, extras),
        "responses": responses_table(stored, extras),
    }
    tables = {name: table.assign(included=table["participant"].isin(stored.included)) for name, table in tables.items()}
    earlier = list(stored.designs.values())
    meanings, of_a_frame = fixed_meanings(study.design, earlier), ["frame", *frame_meanings([study.design, *earlier])]
    tables["wide"], of_the_wide_table = wide_table(protocol, plan, data, tables["participants"], meanings)
    tables = {name: table.assign(simulated=study.simulated) for name, table in tables.items()}
    columns = {name: list(table.columns) for name, table in tables.items()}
    columns["frames"] = [*ROUND_KEY, *of_a_frame, *MARKS]
    codebook = make_codebook(
        columns, meanings | of_the_wide_table, protocol, [stored.wordings[digest] for digest in stored.designs]
    )

    paths[0].parent.mkdir(parents=True, exist_ok=True)
    is_remembered = _remember(study, stored, folder)
    # The long job goes first and under another name, so that a cut-off export cannot pass for a whole one.
    unfinished = folder / "unfinished.tmp"
    _write_frames(study, stored, of_a_frame, unfinished)
    unfinished.replace(folder / data_file("frames"))
    for name, table in tables.items():
        (folder / data_file(name)).write_bytes(csv_bytes(table))
    (folder / CODEBOOK).write_bytes(csv_bytes(codebook))
    write_workbook(
        {name: tables[name] for name in CONTENTS if name in tables} | {"codebook": codebook}, folder / WORKBOOK
    )
    for name, text in (
        (README, readme(protocol, simulated=study.simulated)),
        (DESCRIPTION, dataset_description(protocol, codebook, simulated=study.simulated)),
    ):
        (folder / name).write_text(text, encoding="utf-8", newline="\n")
    return Export(paths, [person for person in everyone.roll if not extras.covers(person)], is_remembered)


def _remember(study: Study, stored: Stored, folder: Path) -> bool:
    """So that an erasure can name this export."""
    row = {"export": new_key(), "folder": str(folder.resolve())}
    row["enrolments"] = " ".join(person.enrolment for person in stored.roll)
    try:
        with study.database.writing() as connection:
            connection.execute(schema.exports.insert(), row | study.signature())
    except StoreError as error:
        if error.fault is not Fault.READ_ONLY:
            raise
        return False
    return True


def _write_frames(study: Study, stored: Stored, names: list[str], path: Path) -> None:
    """A round at a time: memory stays flat, and a session that is saving never waits for long."""
    included = set(stored.included)
    plain, in_details = ([name for name in names if (name in frames.VALUES) == wanted] for wanted in (True, False))
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow([*ROUND_KEY, *plain, *in_details, *MARKS])
        for round_id, count, *key in stored.rounds[["round_id", "frames", *ROUND_KEY]].astype(object).to_numpy():
            marks = (as_cell(key[0] in included), as_cell(study.simulated))
            rows: Iterable[Iterable[object]]
            if in_details:
                found = study.database.rows(frames.select_frames(round_id, count, [*plain, "details"]))
                rows = ((*row[:-1], *map(spread(row[-1]).get, in_details)) for row in found)
            else:
                rows = study.database.rows(frames.select_frames(round_id, count, plain))
            writer.writerows((*key, *row, *marks) for row in rows)
