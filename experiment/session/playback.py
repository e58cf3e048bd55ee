"""Playing stored rounds again from their keys, under the protocol and character that they were played with."""

import math
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import Any

import numpy as np
from sqlalchemy import Row, select

from experiment.fight import P1, P2, Key, Round, Setup
from experiment.protocol.model import PracticeStep
from experiment.session.agenda import agenda_of
from experiment.session.bout import Billing
from experiment.session.recording import summarise
from experiment.store import Database, schema
from experiment.store.frames import select_frames
from experiment.study.design import stored_design


@dataclass(frozen=True)
class StoredRound:
    database: Database
    row: Row[Any]  # of the table `rounds`
    setup: Setup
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
    def frames(self) -> np.ndarray:
        """A row a frame: the participant's keys, the opponent's, and then their HP."""
        columns = ("participant_keys", "opponent_keys", "participant_hp", "opponent_hp")
        ours = select_frames(self.row.round_id, self.row.frames, columns)
        return np.array([tuple(frame) for frame in self.database.rows(ours)], np.int64).reshape(-1, 4)

    def played_to(self, frames: int) -> Round:
        live = Round(self.setup)
        for p1_keys, p2_keys in self.frames[:frames, :2].tolist():
            if not live.over:
                live.advance(p1_keys, p2_keys)
        return live

    @cached_property
    def difference(self) -> str | None:
        """In words, how the replay departs from what is stored; None if it does not."""
        row, live = self.row, self.played_to(len(self.frames))
        if len(impossible := np.flatnonzero((self.frames[:, :2] & ~sum(Key)).any(axis=1))):
            return f"the keys of frame {impossible[0]} are not from 0 to {sum(Key)}"
        replayed, stored = live.log["hp"], self.frames[: live.frames_played, 2:]
        if len(unequal := np.flatnonzero((replayed != stored).any(axis=1))):
            frame = unequal[0]
            return f"on frame {frame} the HP is {_versus(*replayed[frame])}, and {_versus(*stored[frame])} is stored"
        ending = (live.frames_played, live.hp(P1), live.hp(P2))
        if ending != (row.frames, row.participant_hp, row.opponent_hp):
            return (
                f"it ends {_versus(*ending[1:])} after {ending[0]} frames, "
                f"and {_versus(row.participant_hp, row.opponent_hp)} after {row.frames} is stored"
            )
        for column, value in summarise(live).items() if live.frames_played else ():
            if not isinstance(kept := getattr(row, column), int | float) or not math.isclose(kept, value):
                return f"its {column} is {value:g}, and {kept} is stored"
        if live.over != self.is_complete:
            return f"it is {'over' if live.over else 'not over'} after its last frame, and is stored as {row.status}"
        return None


def _versus(participant_hp: int, opponent_hp: int) -> str:
    return f"{participant_hp} to {opponent_hp}"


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
            setup, billing = (
                design.practice_setup(activity, sum(one.frames for one in earlier)),
                Billing(row.round, None),
            )
        else:
            margins = tuple(one.participant_hp - one.opponent_hp for one in earlier if one.status == schema.COMPLETE)
            setup, billing = design.setup(), Billing(row.round, protocol.game.rounds, margins)
        found.append(StoredRound(database, row, setup, billing))
        earlier.append(row)
    return found
