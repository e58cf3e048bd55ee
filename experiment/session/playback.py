"""Playing stored rounds again from their keys, under the protocol and character that they were played with."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import Any

from sqlalchemy import Row, select

from experiment.games import Frame, LiveRound, RoundPlan
from experiment.keys import ALL_KEYS
from experiment.protocol.model import PracticeStep
from experiment.session.agenda import agenda_of
from experiment.session.bout import Billing
from experiment.store import Database, schema
from experiment.store.details import results_of, spread
from experiment.store.frames import DETAILS, OPPONENT_HP, OPPONENT_KEYS, PARTICIPANT_HP, PARTICIPANT_KEYS, read_frames
from experiment.study.design import Design, stored_design

BOTH_HP = slice(PARTICIPANT_HP, OPPONENT_HP + 1)


@dataclass(frozen=True)
class StoredRound:
    database: Database
    row: Row[Any]  # of the table `rounds`
    design: Design
    plan: RoundPlan
    billing: Billing

    @property
    def name(self) -> str:
        row = self.row
        game = "practice" if row.game is None else f"game {row.game}"
        attempt = f", attempt {row.attempt}" if row.attempt > 1 else ""
        return f"Session {row.session}, {game}, round {row.round}{attempt}"

    @property
    def is_complete(self) -> bool:
        return bool(self.row.status == schema.COMPLETE)

    @cached_property
    def frames(self) -> list[Frame]:
        return read_frames(self.database, self.row.round_id, self.row.frames)

    def keys_on(self, frame: int) -> int:
        return int(self.frames[frame][PARTICIPANT_KEYS])

    def played_to(self, frames: int) -> LiveRound:
        live = self.design.game.replay(self.design.protocol.opponent(self.row.opponent), self.plan, self.frames)
        while not live.over and live.frames_played < min(frames, len(self.frames)):
            live.advance(self.keys_on(live.frames_played))
        return live

    @cached_property
    def difference(self) -> str | None:
        """In words, how the replay departs from what is stored; None if it does not."""
        for number, frame in enumerate(self.frames):
            if (frame[PARTICIPANT_KEYS] | (frame[OPPONENT_KEYS] or 0)) & ~ALL_KEYS:
                return f"the keys of frame {number} are not from 0 to {ALL_KEYS}"
        row, live = self.row, self.played_to(len(self.frames))
        for number, (replayed, stored) in enumerate(zip(live.frames_from(0), self.frames, strict=False)):
            if replayed[BOTH_HP] != stored[BOTH_HP]:
                return f"on frame {number} the HP is {_hp(replayed)}, and {_hp(stored)} is stored"
            if replayed[DETAILS] != stored[DETAILS]:
                return f"on frame {number} {_first_unlike(spread(replayed[DETAILS]), spread(stored[DETAILS]))}"
        if live.frames_played != row.frames or not row.frames:
            return f"it ends after {live.frames_played} frames, and {row.frames} are stored"
        if (results := live.results()) != (kept := results_of(row)):
            return _first_unlike(results, kept)
        if live.over != self.is_complete:
            return f"it is {'over' if live.over else 'not over'} after its last frame, and is stored as {row.status}"
        return None


def _hp(frame: Frame) -> str:
    return f"{frame[PARTICIPANT_HP]} to {frame[OPPONENT_HP]}"


def _first_unlike(replayed: Mapping[str, Any], stored: Mapping[str, Any]) -> str:
    unlike = (name for name in {**replayed, **stored} if replayed.get(name) != stored.get(name))
    told = (f"its {name} is {replayed.get(name)}, and {stored.get(name)} is stored" for name in unlike)
    return next(told, "its details have been rewritten")


def stored_rounds(database: Database, participant: str) -> list[StoredRound]:
    """All of a participant's rounds in the order played, with practice and interrupted ones."""
    rounds, sessions = schema.rounds, schema.sessions
    query = select(rounds, sessions.c.protocol).join_from(rounds, sessions).where(rounds.c.participant == participant)

    design_of = cache(partial(stored_design, database))
    steps: dict[tuple[int, int], list[Row[Any]]] = {}
    found = []
    for row in database.rows(query.order_by(rounds.c.session, rounds.c.step, rounds.c.round, rounds.c.attempt)):
        design, earlier = design_of(row.protocol), steps.setdefault((row.session, row.step), [])
        protocol = design.protocol
        activity = agenda_of(protocol.sessions[row.session - 1], protocol.conditions)[row.step - 1].activity
        if isinstance(activity, PracticeStep):
            plan = RoundPlan(row.round, row.opponent_seed, activity, sum(one.frames for one in earlier))
            billing = Billing(row.round, None)
        else:
            counted = tuple(results_of(one) for one in earlier if one.status == schema.COMPLETE)
            plan, billing = RoundPlan(row.round, row.opponent_seed), Billing(row.round, protocol.game.rounds, counted)
        found.append(StoredRound(database, row, design, plan, billing))
        earlier.append(row)
    return found
