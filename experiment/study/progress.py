"""Where each participant stands, and what their next session starts from."""

from dataclasses import dataclass

import numpy as np
from sqlalchemy import select

from experiment.errors import InputError
from experiment.protocol.model import Session
from experiment.store import schema
from experiment.study.design import Design
from experiment.study.enrolment import enrolled_ids
from experiment.study.folder import Study


@dataclass(frozen=True)
class Standing:
    participant: str
    finished_sessions: int
    in_session: bool
    allocated: bool


@dataclass(frozen=True)
class PlayedRound:
    step: int
    round: int
    complete: bool
    frames: int
    participant_hp: int
    opponent_hp: int
    ahdtg: float
    opponent_attacks: int
    opponent_misses: int
    keys: np.ndarray  # a row a frame: the participant's, the opponent's


@dataclass(frozen=True)
class Appointment:
    """A session that is about to start or resume."""

    participant: str
    number: int
    design: Design
    order: list[str]
    resumed: bool
    finished_steps: frozenset[int]
    rounds: list[PlayedRound]

    @property
    def session(self) -> Session:
        return self.design.protocol.sessions[self.number - 1]


def standings(study: Study) -> list[Standing]:
    people = enrolled_ids(study)
    finished: dict[str, list[bool]] = {}
    for row in study.database.rows(select(schema.sessions)):
        finished.setdefault(row.participant, []).append(row.finished_at is not None)
    allocated = {row.participant for row in study.database.rows(select(schema.allocations))}
    return [
        Standing(one, sum(finished.get(one, [])), not all(finished.get(one, [])), one in allocated) for one in people
    ]


def next_step_in_words(study: Study, standing: Standing) -> str:
    remaining = study.protocol.sessions[standing.finished_sessions :]
    if not remaining:
        return "finished"
    if standing.in_session:
        return f"resume {remaining[0].name}"
    if remaining[0].needs_allocation and not standing.allocated:
        return f"allocate, then run {remaining[0].name}"
    return f"run {remaining[0].name}"


def next_appointment(study: Study, participant: str, expected_number: int | None = None) -> Appointment:
    """The participant's first unfinished session. They need not be enrolled yet."""
    table = schema.sessions
    begun = study.database.rows(select(table).where(table.c.participant == participant).order_by(table.c.session))
    unfinished = begun[-1] if begun and begun[-1].finished_at is None else None
    number = len(begun) if unfinished else len(begun) + 1
    design = study.design
    if unfinished:
        # Steps are stored by number, so an edited protocol must not shift them under a session.
        (stored,) = study.database.rows(
            select(schema.protocols).where(schema.protocols.c.digest == unfinished.protocol)
        )
        design = Design.from_row(stored)
    _check_session_is_next(design, participant, number, expected_number)

    steps = select(schema.steps).where(schema.steps.c.participant == participant, schema.steps.c.session == number)
    return Appointment(
        participant=participant,
        number=number,
        design=design,
        order=_order_for_session(study, design, participant, number),
        resumed=unfinished is not None,
        finished_steps=frozenset(row.step for row in study.database.rows(steps)),
        rounds=_played_rounds(study, participant, number),
    )


def _check_session_is_next(design: Design, participant: str, number: int, expected: int | None) -> None:
    sessions = design.protocol.sessions
    if expected is not None and not 1 <= expected <= len(sessions):
        raise InputError(f"The protocol has no session {expected}. Choose from 1 to {len(sessions)}.")
    if number > len(sessions):
        raise InputError(f"{participant} has finished every session. If this is someone else, check the ID.")
    if expected is not None and expected != number:
        wanted, due = sessions[expected - 1].name, sessions[number - 1].name
        cause = f"has already finished {wanted}" if expected < number else f"cannot do {wanted} before finishing {due}"
        raise InputError(f"{participant} {cause}. Check the ID, or leave out --session to run {due}.")


def _order_for_session(study: Study, design: Design, participant: str, number: int) -> list[str]:
    session = design.protocol.sessions[number - 1]
    if not session.needs_allocation:
        return []
    found = study.database.rows(select(schema.allocations).where(schema.allocations.c.participant == participant))
    if not found:
        raise InputError(
            f"{participant} has no order of opponents yet, and {session.name} needs one. "
            f"Run 'sparlab allocate' on this study first."
        )
    order: list[str] = found[0].opponents.split(schema.ORDER_SEPARATOR)
    return order


def _played_rounds(study: Study, participant: str, number: int) -> list[PlayedRound]:
    rounds, frames = schema.rounds.c, schema.frames.c
    query = select(schema.rounds).where(rounds.participant == participant, rounds.session == number)
    played = []
    for row in study.database.rows(query.order_by(rounds.round_id)):
        keys = select(frames.participant_keys, frames.opponent_keys).where(frames.round_id == row.round_id)
        played.append(
            PlayedRound(
                step=row.step,
                round=row.round,
                complete=row.status == schema.COMPLETE,
                frames=row.frames,
                participant_hp=row.participant_hp,
                opponent_hp=row.opponent_hp,
                ahdtg=row.ahdtg,
                opponent_attacks=row.opponent_attacks,
                opponent_misses=row.opponent_misses,
                keys=np.array([tuple(pair) for pair in study.database.rows(keys.order_by(frames.frame))]),
            )
        )
    return played
