"""Checks on how people played and answered: pauses, breaks, delays, devices and sound."""

from collections.abc import Iterator

import pandas as pd

from sparlab.study.scoring import GAME
from sparlab.study.tables import SESSION, Stored, participants_in
from sparlab_analysis.formatting import counted, listing
from sparlab_analysis.inputs import QualityCheck

LONG_PAUSE_SECONDS = 10
LATE_ANSWER_MINUTES = 10
LONG_BREAK_MINUTES = 60


def circumstance_checks(stored: Stored) -> Iterator[QualityCheck]:
    steps = stored.of_included(stored.steps)
    steps = steps.assign(ended=_moments(steps["finished_at"]))
    yield _late_answers(steps)
    yield _long_breaks(steps)
    rounds = stored.rounds_of_finished_games
    recorded = rounds.dropna(subset="pauses")
    unknown = (
        f" Not recorded for {counted(len(rounds) - len(recorded), 'round')}." if len(recorded) < len(rounds) else ""
    )
    yield _pauses(recorded, unknown)
    yield _devices(recorded, unknown)
    yield _sound(stored, recorded, unknown)


def _moments(times: pd.Series) -> pd.Series:
    return pd.to_datetime(times, utc=True, format="ISO8601")


def _longest(delays: pd.Series) -> str:
    if delays.empty:
        return ""
    minutes = delays.max().total_seconds() / 60
    amount, unit = next(
        (minutes / size, unit) for size, unit in ((1440, "day"), (60, "hour"), (1, "minute")) if minutes >= 2 * size
    )
    return f" The longest: {counted(round(amount), unit)}."


def _late_answers(steps: pd.DataFrame) -> QualityCheck:
    games = steps.loc[steps["kind"] == "game", [*GAME, "ended"]]
    pages = steps[steps["kind"] == "questionnaire"].merge(games, on=GAME, suffixes=("", "_game"))
    delays = pages["ended"] - pages["ended_game"]
    late = delays > pd.Timedelta(minutes=LATE_ANSWER_MINUTES)
    result = (
        f"{int(late.sum()):,} of {counted(len(pages), 'questionnaire')} about a game were finished over "
        f"{LATE_ANSWER_MINUTES} minutes after it.{_longest(delays[late])}"
    )
    return QualityCheck("Late answers", result, participants_in(pages[late]), is_serious=True)


def _long_breaks(steps: pd.DataFrame) -> QualityCheck:
    gaps = steps.groupby(SESSION)["ended"].diff()
    long = gaps > pd.Timedelta(minutes=LONG_BREAK_MINUTES)
    broken, sessions = (len(rows.drop_duplicates(SESSION)) for rows in (steps[long], steps))
    result = (
        f"In {broken:,} of {counted(sessions, 'session')}, over {LONG_BREAK_MINUTES} minutes passed "
        f"between the ends of two steps.{_longest(gaps[long])}"
    )
    return QualityCheck("Long breaks", result, participants_in(steps[long]), is_serious=True)


def _pauses(rounds: pd.DataFrame, unknown: str) -> QualityCheck:
    paused = rounds[rounds["pauses"] > 0]
    long = paused[paused["paused_ms"] > 1000 * LONG_PAUSE_SECONDS]
    result = f"{len(paused):,} of {counted(len(rounds), 'counted round')} were paused"
    if len(paused):
        result += f", for up to {paused['paused_ms'].max() / 1000:,.0f} s. "
        result += f"Those listed paused one for over {LONG_PAUSE_SECONDS} s"
    return QualityCheck("Pauses", f"{result}.{unknown}", participants_in(long), is_serious=True)


def _devices(rounds: pd.DataFrame, unknown: str) -> QualityCheck:
    used = rounds[rounds["input_device"] != "none"].groupby("participant")["input_device"]
    devices = used.first().where(used.nunique() == 1, "both")
    counts = [f"{device}: {count}" for device, count in devices.value_counts().sort_index().items()]
    result = (
        f"Participants by what they played with. {listing(counts).capitalize()}."
        if counts
        else "No round tells what it was played with."
    )
    return QualityCheck("Input devices", result + unknown, sorted(devices.index[devices == "both"]))


def _sound(stored: Stored, rounds: pd.DataFrame, unknown: str) -> QualityCheck:
    wanted = [digest for digest, design in stored.designs.items() if design.protocol.display.sound]
    meant = rounds.merge(stored.sessions.loc[stored.sessions["protocol"].isin(wanted), SESSION])
    silent = meant[~meant["sound"].astype(bool)]
    result = f"{len(silent):,} of {counted(len(meant), 'counted round')} that should have had sound were silent."
    return QualityCheck("Sound", result + unknown, participants_in(silent), is_serious=True)
