"""CSV tables and their codebook."""

import csv
from collections.abc import Iterable, Iterator
from contextlib import suppress
from decimal import Decimal
from pathlib import Path

import pandas as pd

from analysis import NotComputable
from analysis.csv_files import write_csv
from analysis.findings import name_skill_groups
from experiment.errors import InputError
from experiment.protocol import Protocol
from experiment.store import frames, new_key, schema
from experiment.study.design import Design
from experiment.study.folder import Study
from experiment.study.roll import Event
from experiment.study.tables import Stored, participants_table, read_stored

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
    "value": "The answer as given: a point on the scale, from 1 and not reversed, a number, an option or text. "
    "Empty if it was declined, and for free text unless that was asked for.",
    "declined": "True if the participant preferred not to answer.",
    "position": "Where the item stood on the page, from 1.",
    "response_ms": "Milliseconds from the page's appearing to the last change of this answer, without pauses.",
    "order_group": "The allocation group, from 1. Empty before allocation.",
    "order": "The conditions in the order allocated.",
    "skill": "Mean end-of-round HP in the skill session, participant minus opponent. Empty until it is finished.",
    "skill_group": "The k-means group on skill. Empty while there are too few participants.",
    "consent": "'screen' or 'paper'. Empty until consent has been given.",
    "consent_version": "The version of the consent form.",
    "standing": "'included', 'withdrawn', 'excluded', or 'in conflict' between stations.",
    "reason": "Why they withdrew or were excluded. Empty unless free text was asked for.",
    "notes": "The assistants' notes. Empty unless free text was asked for.",
    "early_sessions": "How many of their sessions began before the minimum gap had passed.",
    "included": "False if the participant is left out of the report.",
    "simulated": "True if the row comes from a simulated participant, not a person.",
}
ROUND_KEY = ["participant", "session", "game", "round", "attempt"]
MARKS = ["included", "simulated"]
COLUMNS = {
    "participants": [
        *("participant", "order", "skill", "skill_group", "order_group", "standing", "reason"),
        *("consent", "consent_version", "early_sessions", "notes"),
    ],
    "rounds": [
        *(*ROUND_KEY, "status", "opponent", "frames", "participant_hp", "opponent_hp", "ahdtg"),
        *("opponent_attacks", "opponent_misses", "late_frames"),
    ],
    "responses": [
        *("participant", "session", "game", "opponent", "item", "value"),
        *("questionnaire", "declined", "position", "response_ms"),
    ],
    "frames": [*ROUND_KEY, *frames.VALUES],
}


def export_study(study: Study, folder: Path, *, free_text: bool = False) -> list[Path]:
    paths = {name: folder / f"{name}.csv" for name in [*COLUMNS, "codebook"]}
    for path in paths.values():
        if path.exists():
            raise InputError(f"{path} already exists, and nothing is overwritten. Choose another folder for --out.")
    stored = read_stored(study)
    tables = {
        "participants": _participants(study, stored, free_text=free_text),
        "rounds": stored.rounds,
        "responses": _responses(stored.answers, free_text=free_text),
    }
    folder.mkdir(parents=True, exist_ok=True)
    _remember(study, stored, folder)
    # The long job goes first and under another name, so that a cut-off export cannot pass for a whole one.
    unfinished = folder / "unfinished.tmp"
    _write_frames(study, stored, unfinished)
    unfinished.replace(paths["frames"])
    for name, table in tables.items():
        included = table["participant"].isin(stored.included)
        write_csv(table[COLUMNS[name]].assign(included=included, simulated=study.simulated), paths[name])
    write_csv(_codebook(study.protocol, stored.designs.values()), paths["codebook"])
    return list(paths.values())


def _remember(study: Study, stored: Stored, folder: Path) -> None:
    """So that an erasure can name this export."""
    row = {"export": new_key(), "folder": str(folder.resolve())}
    row["enrolments"] = " ".join(person.enrolment for person in stored.roll)
    with study.database.writing() as connection:
        connection.execute(schema.exports.insert(), row | study.signature())


def _participants(study: Study, stored: Stored, *, free_text: bool) -> pd.DataFrame:
    table = participants_table(study, stored).assign(skill_group=None)
    with suppress(NotComputable):
        skill = table.loc[stored.included, "skill"]
        table["skill_group"] = name_skill_groups(skill, study.protocol.analysis.skill_groups).reindex(table.index)
    people = sorted(stored.roll, key=lambda person: person.participant)
    consents = stored.consents.groupby("participant")[["method", "version"]].agg(", ".join).reindex(table.index)
    early = stored.sessions.groupby("participant")["early_reason"].count()
    notes = ["\n".join(event.text for event in one.events if event.kind == Event.NOTE) for one in people]
    return table.assign(
        standing=[person.status for person in people],
        reason=[person.stop.text if person.stop and free_text else "" for person in people],
        notes=notes if free_text else "",
        consent=consents["method"],
        consent_version=consents["version"],
        early_sessions=early.reindex(table.index, fill_value=0),
    ).reset_index()


def _responses(answers: pd.DataFrame, *, free_text: bool) -> pd.DataFrame:
    def exported(value: object, item_type: str) -> object:
        if not isinstance(value, str) or (item_type == "text" and not free_text):
            return None
        # As text, a negative number would be guarded like a formula.
        return Decimal(value) if item_type == "number" else value

    values = pd.Series(map(exported, answers["value"], answers["item_type"]), answers.index, dtype=object)
    return answers.assign(value=values, declined=answers["value"].isna())


def _write_frames(study: Study, stored: Stored, path: Path) -> None:
    """A round at a time: memory stays flat, and a session that is saving never waits for long."""
    included = set(stored.included)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow([*COLUMNS["frames"], *MARKS])
        for round_id, count, *key in stored.rounds[["round_id", "frames", *ROUND_KEY]].astype(object).to_numpy():
            marks = (key[0] in included, study.simulated)
            writer.writerows((*key, *row, *marks) for row in study.database.rows(frames.select_frames(round_id, count)))


def _codebook(protocol: Protocol, earlier: Iterable[Design]) -> pd.DataFrame:
    rows = [
        (f"{table}.csv", column, "", MEANINGS[column])
        for table, columns in COLUMNS.items()
        for column in [*columns, *MARKS]
    ]
    items = dict.fromkeys(_describe_items(protocol), "")
    for design in earlier:
        for described in _describe_items(design.protocol):
            items.setdefault(described, "In an earlier version of the protocol: ")
    rows += [("responses.csv", "item", item, version + meaning) for (item, meaning), version in items.items()]
    return pd.DataFrame(rows, columns=["file", "column", "code", "meaning"])


def _describe_items(protocol: Protocol) -> Iterator[tuple[str, str]]:
    for questionnaire in protocol.questionnaires.values():
        for item in questionnaire.items:
            factors = [name for name, factor in questionnaire.factors.items() if item.id in factor.items]
            use = f" {'Reversed in' if item.reverse else 'Part of'}: {', '.join(factors)}." if factors else ""
            yield item.id, f"{item.text} ({questionnaire.coding(item)}).{use}"
