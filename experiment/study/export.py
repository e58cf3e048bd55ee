"""CSV tables and their codebook."""

import csv
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import pandas as pd
from sqlalchemy import select

from analysis import NotComputable
from analysis.csv_files import write_csv
from analysis.findings import name_skill_groups
from experiment.errors import InputError
from experiment.protocol import Protocol
from experiment.store import schema
from experiment.study.design import Design
from experiment.study.folder import Study
from experiment.study.tables import read_stored, study_data

KEYS = "as a sum of A 1, B 2, C 4, up 8, right 16, down 32, left 64"
MEANINGS = {
    "participant": "The participant's ID. Read it as text.",
    "session": "The session, from 1.",
    "game": "The game within the session, from 1. Empty for answers about no game.",
    "round": "The round within the game, from 1.",
    "attempt": "From 1. It goes up when an interrupted round is played again.",
    "status": "'complete' if the round counts, otherwise 'interrupted'.",
    "opponent": "The opponent's name in the protocol.",
    "frames": "The number of frames played, at 60 a second.",
    "frame": "The frame within the round, from 0.",
    "participant_hp": "The participant's HP after the frame, or at the end of the round. Never below 0.",
    "opponent_hp": "The opponent's HP after the frame, or at the end of the round. Never below 0.",
    "ahdtg": "The absolute HP difference, averaged over the round's frames.",
    "opponent_attacks": "The attacks that the opponent threw.",
    "opponent_misses": "Those of them that made no contact.",
    "late_frames": "Frames that began over half a frame after they were due.",
    "participant_keys": f"The participant's keys on the frame, {KEYS}.",
    "opponent_keys": f"The opponent's keys on the frame, {KEYS}.",
    "opponent_playouts": "The playouts that the opponent spent on a decision for this frame; 0 if it made none.",
    "questionnaire": "The questionnaire's name in the protocol.",
    "item": "The item's ID in the protocol. The rows of this codebook for 'item' give the wording.",
    "value": "The answer as given: a point on the scale, from 1 and not reversed, or a number.",
    "order_group": "The allocation group, from 1. Empty before allocation.",
    "order": "The conditions in the order allocated.",
    "skill": "Mean end-of-round HP in the skill session, participant minus opponent. Empty until it is finished.",
    "skill_group": "The k-means group on skill. Empty while there are too few participants.",
    "consented": "True if consent was given on screen.",
    "simulated": "True if the row comes from a simulated participant, not a person.",
}
ROUND_KEY = ["participant", "session", "game", "round", "attempt"]
FRAME_VALUES = [column.name for column in schema.frames.columns if column.name != "round_id"]
COLUMNS = {
    "participants": ["participant", "order", "skill", "skill_group", "order_group", "consented"],
    "rounds": [
        *(*ROUND_KEY, "status", "opponent", "frames", "participant_hp", "opponent_hp", "ahdtg"),
        *("opponent_attacks", "opponent_misses", "late_frames"),
    ],
    "responses": ["participant", "session", "game", "opponent", "item", "value", "questionnaire"],
    "frames": [*ROUND_KEY, *FRAME_VALUES],
}


def export_study(study: Study, folder: Path) -> list[Path]:
    paths = {name: folder / f"{name}.csv" for name in [*COLUMNS, "codebook"]}
    for path in paths.values():
        if path.exists():
            raise InputError(f"{path} already exists, and nothing is overwritten. Choose another folder for --out.")
    stored = read_stored(study)
    participants = study_data(study, stored).participants.assign(skill_group=None)
    participants["consented"] = participants.index.isin(stored.steps.query("kind == 'consent'")["participant"])
    with suppress(NotComputable):
        participants["skill_group"] = name_skill_groups(participants["skill"], study.protocol.analysis.skill_groups)

    folder.mkdir(parents=True, exist_ok=True)
    # The long job goes first and under another name, so that a cut-off export cannot pass for a whole one.
    unfinished = folder / "unfinished.tmp"
    _write_frames(study, stored.rounds, unfinished)
    unfinished.replace(paths["frames"])
    tables = {
        "participants": participants.reset_index(),
        "rounds": stored.rounds,
        "responses": stored.answers,
    }
    for name, table in tables.items():
        write_csv(table[COLUMNS[name]].assign(simulated=study.simulated), paths[name])
    write_csv(_codebook(study.protocol, stored.designs), paths["codebook"])
    return list(paths.values())


def _write_frames(study: Study, rounds: pd.DataFrame, path: Path) -> None:
    """A round at a time: memory stays flat, and a session that is saving never waits for long."""
    frames = schema.frames.c
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow([*COLUMNS["frames"], "simulated"])
        for round_id, count, *key in rounds[["round_id", "frames", *ROUND_KEY]].astype(object).to_numpy():
            query = select(*(frames[name] for name in FRAME_VALUES)).order_by(frames.frame)
            rows = study.database.rows(query.where(frames.round_id == round_id, frames.frame < count))
            writer.writerows((*key, *row, study.simulated) for row in rows)


def _codebook(protocol: Protocol, earlier: list[Design]) -> pd.DataFrame:
    rows = [
        (f"{table}.csv", column, "", MEANINGS[column])
        for table, columns in COLUMNS.items()
        for column in [*columns, "simulated"]
    ]
    items = dict.fromkeys(_describe_items(protocol), "")
    for design in earlier:
        for described in _describe_items(design.protocol):
            items.setdefault(described, "In an earlier version of the protocol: ")
    rows += [("responses.csv", "item", item, version + meaning) for (item, meaning), version in items.items()]
    return pd.DataFrame(rows, columns=["file", "column", "code", "meaning"])


def _describe_items(protocol: Protocol) -> Iterator[tuple[str, str]]:
    for questionnaire in protocol.questionnaires.values():
        scale = "; ".join(f"{point} = {label}" for point, label in enumerate(questionnaire.scale, 1))
        for item in questionnaire.items:
            coding = scale if item.type == "likert" else f"a whole number from {item.min} to {item.max}"
            factors = [name for name, factor in questionnaire.factors.items() if item.id in factor.items]
            use = f" {'Reversed in' if item.reverse else 'Part of'}: {', '.join(factors)}." if factors else ""
            yield item.id, f"{item.text} ({coding}).{use}"
