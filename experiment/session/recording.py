"""What a session writes to the store. Each change is saved whole or not at all."""

from importlib.metadata import version
from itertools import repeat
from typing import Any

from sqlalchemy import Connection, bindparam, select
from sqlalchemy.dialects.sqlite import insert

from experiment.fight import P1, P2, Round
from experiment.session.agenda import Entry
from experiment.session.bout import Bout
from experiment.store import Writer, now, schema
from experiment.study.progress import Appointment

# Frames go straight to the driver, as tuples: a pilot writes millions of them.
INSERT_FRAMES = f"INSERT INTO {schema.frames.name} VALUES ({', '.join('?' * len(schema.frames.columns))})"

# Built once: building them for each save would keep the interpreter from the game for several milliseconds.
_NEW_ROUND = insert(schema.rounds)
SAVE_ROUND = _NEW_ROUND.on_conflict_do_update(
    index_elements=schema.ROUND_KEY,
    set_={column.name: column for column in _NEW_ROUND.excluded if not column.primary_key},
)
FIND_ROUND = select(schema.rounds.c.round_id).filter_by(**{name: bindparam(name) for name in schema.ROUND_KEY})


def summarise(live: Round) -> dict[str, Any]:
    return {
        "frames": live.frames_played,
        "participant_hp": live.hp(P1),
        "opponent_hp": live.hp(P2),
        "ahdtg": live.ahdtg(),
        "opponent_attacks": live.attacks(P2),
        "opponent_misses": live.misses(P2),
    }


class SessionRecorder:
    def __init__(self, writer: Writer, appointment: Appointment) -> None:
        self._writer = writer
        self._appointment = appointment
        self._key = {"participant": appointment.participant, "session": appointment.number}

    def start_session(self) -> None:
        design = self._appointment.design.as_row()
        row = self._key | {
            "protocol": design["digest"],
            "sparlab_version": version("sparlab"),
            "started_at": now(),
        }
        self._submit(
            insert(schema.protocols).values(design).on_conflict_do_nothing(),
            insert(schema.sessions).values(row),
        )

    def finish_step(self, entry: Entry, *, questionnaire: str = "", answers: dict[str, int] | None = None) -> None:
        place = self._place(entry)
        is_condition = entry.game is not None and entry.game.is_condition
        self._submit(
            insert(schema.steps).values(**place, kind=entry.kind, is_condition=is_condition, finished_at=now()),
            *(
                insert(schema.answers).values(**place, questionnaire=questionnaire, item=item, value=str(value))
                for item, value in (answers or {}).items()
            ),
        )

    def finish_session(self) -> None:
        self._submit(schema.sessions.update().filter_by(**self._key).values(finished_at=now()))

    def leave_only_a_count(self) -> None:
        self._submit(
            schema.participants.delete().filter_by(participant=self._appointment.participant),
            schema.study.update().values(declined_consent=schema.study.c.declined_consent + 1),
        )

    def round_recorder(self, entry: Entry, number: int, attempt: int, seed: int) -> "RoundRecorder":
        identity = {"round": number, "attempt": attempt, "opponent_seed": seed, "started_at": now()}
        return RoundRecorder(self._writer, self._place(entry) | identity)

    def _place(self, entry: Entry) -> dict[str, Any]:
        game = entry.game.number if entry.game else None
        return self._key | {"step": entry.number, "game": game, "opponent": entry.opponent}

    def _submit(self, *statements: Any) -> None:
        def change(connection: Connection) -> None:
            for statement in statements:
                connection.execute(statement)

        self._writer.submit(change)


class RoundRecorder:
    """Saves new frames together with the round's row, so that the row always sums up the stored frames."""

    def __init__(self, writer: Writer, identity: dict[str, Any]) -> None:
        self._writer = writer
        self._identity = identity
        self._frames_saved = 0

    def save(self, bout: Bout) -> None:
        live = bout.live
        first, end = self._frames_saved, live.frames_played
        if first == end:
            return
        self._frames_saved = end
        log, playouts = live.log[first:end], bout.playouts[first:end]
        status = schema.COMPLETE if live.over else schema.INTERRUPTED
        state = summarise(live) | {"status": status, "late_frames": bout.late_frames}

        def change(connection: Connection) -> None:
            connection.execute(SAVE_ROUND, self._identity | state)
            round_id = connection.scalar(FIND_ROUND, self._identity)
            columns = (*log["hp"].T.tolist(), *log["keys"].T.tolist(), playouts)
            connection.exec_driver_sql(INSERT_FRAMES, list(zip(repeat(round_id), range(first, end), *columns)))

        self._writer.submit(change)
