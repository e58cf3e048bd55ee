"""Whether this station kept up in its last sitting."""

from sqlalchemy import func, select

from sparlab.store import schema
from sparlab.store.frames import MAX_LATE_SHARE
from sparlab.study.folder import OpenStudy
from sparlab_analysis.advice import action


def slowness_in_words(study: OpenStudy) -> str | None:
    sittings, rounds = schema.sittings.c, schema.rounds.c
    same_session = (rounds.participant == sittings.participant) & (rounds.session == sittings.session)
    query = (
        select(func.sum(rounds.late_frames).label("late"), func.sum(rounds.frames).label("frames"))
        .join_from(schema.sittings, schema.rounds, same_session & (rounds.started_at >= sittings.recorded_at))
        .where(sittings.station == study.station)
        .group_by(sittings.participant, sittings.session, sittings.sitting)
        .order_by(func.max(sittings.recorded_at).desc())
        .limit(1)
    )
    for row in study.database.rows(query):
        if row.frames and (share := row.late / row.frames) > MAX_LATE_SHARE:
            return (
                f"THIS PC IS TOO SLOW: in its last session, {share:.0%} of the frames were late, so the game "
                f"stuttered or ran slowly. Close other programs, and use {action('check_station')}."
            )
    return None
