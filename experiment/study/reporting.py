"""Handing a study to the analysis, with an account of how it was conducted."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from analysis.inputs import Amendment
from analysis.report import REPORT_FILES, write_report
from experiment.study.amendments import unacknowledged_changes
from experiment.study.differences import differences
from experiment.study.folder import REPORT_FOLDER, Study
from experiment.study.roll import Event
from experiment.study.sync.conflicts import sessions_run_twice
from experiment.study.tables import Stored, analysis_plan, read_stored, study_data


def report_study(study: Study) -> Path:
    stored = read_stored(study)
    data = replace(
        study_data(study, stored),
        counts=_counts(study, stored),
        cautions=list(_cautions(study, stored)),
        left_out=_left_out(stored),
        deviations=dict(sorted(Counter(_deviations(study, stored)).items())),
        amendments=list(_amendments(study, stored)),
    )
    return write_report(analysis_plan(study.protocol), data, study.folder / REPORT_FOLDER)


def replace_report(study: Study) -> None:
    """If there is one. The old one goes even if no new one can be made."""
    if stale := [path for name in REPORT_FILES if (path := study.folder / REPORT_FOLDER / name).exists()]:
        for path in stale:
            path.unlink()
        report_study(study)


def _counts(study: Study, stored: Stored) -> dict[str, int]:
    finished = stored.included_sessions.dropna(subset="finished_at")
    rounds = stored.rounds[stored.rounds["participant"].isin(stored.included)]
    counted = len(rounds.index.intersection(stored.counted_rounds.index))
    left_out = sum(_left_out(stored).values())
    return {
        "Declined consent": int(stored.erasures["id_digest"].isna().sum()),
        "Enrolled": len(stored.included) + left_out,
        "Left out": left_out,
        **{
            f"Finished {session.name}": int((finished["session"] == number).sum())
            for number, session in enumerate(study.protocol.sessions, 1)
        },
        "Counted rounds": counted,
        "Interrupted rounds": len(rounds) - counted,
    }


def _left_out(stored: Stored) -> dict[str, int]:
    reasons: Counter[str] = Counter({"Withdrew, and had their data erased": stored.erasures["id_digest"].nunique()})
    for person in stored.roll:
        if stop := person.stop:
            reasons["Withdrew" if stop.kind == Event.WITHDRAWN else f"Excluded: {stop.text}"] += 1
        elif person.in_conflict:
            reasons["Stations disagree about their data"] += 1
    return dict(sorted((+reasons).items()))


def _deviations(study: Study, stored: Stored) -> Iterator[str]:
    early = stored.included_sessions.dropna(subset="early_reason")
    for number, reason in zip(early["session"], early["early_reason"], strict=True):
        yield f"{study.protocol.sessions[number - 1].name} began early: {reason}"
    for person in stored.roll:
        if person.is_included and any(event.kind == Event.SETTLED for event in person.events):
            for name in sessions_run_twice(study, person):
                yield f"{name} was run on two stations, and the researcher chose which run counts"


def _amendments(study: Study, stored: Stored) -> Iterator[Amendment]:
    for row in stored.amendments.sort_values(["sequence", "recorded_at"]).to_dict("records"):
        before = int((stored.sessions["started_at"] < row["recorded_at"]).sum())
        yield Amendment(row["recorded_at"][:10], before, row["reason"], row["changes"].split("\n"))
    if changes := unacknowledged_changes(study):
        yield Amendment("Not acknowledged", len(stored.sessions), "", changes)


def _cautions(study: Study, stored: Stored) -> Iterator[str]:
    if disputed := sum(person.in_conflict and not person.stop for person in stored.roll):
        yield f"Stations disagree about {disputed} of the participants, who are left out until that is settled."
    digests = stored.included_sessions["protocol"]
    changed = {digest: differences(stored.designs[digest], study.design) for digest in set(digests)}
    parts = sorted({change.replace(":", ".").partition(".")[0] for changes in changed.values() for change in changes})
    if parts:
        count = sum(bool(changed[digest]) for digest in digests)
        yield (
            f"{count} of {len(digests)} sessions ran under a protocol that differs from the present one in: "
            f"{', '.join(parts)}. This report pools them, and scores the answers as the present protocol says: "
            f"whoever was not asked every present item of a factor has no score on it."
        )
