"""Next task, hand in its result. A window keeps one Sitting for a whole visit; a web request can make its own."""

from contextlib import ExitStack
from dataclasses import replace
from typing import Any, Self

from sqlalchemy import select

from sparlab.errors import InputError, StaleTask
from sparlab.gamekit.game import PlayedRounds
from sparlab.gamekit.rounds import StartRound
from sparlab.protocol.model import ConsentStep
from sparlab.session.agenda import Entry, agenda_of
from sparlab.session.bout import Bout, Saving
from sparlab.session.participant import Left
from sparlab.session.recording import SessionRecorder
from sparlab.session.tasks import Consent, Form, Page, Play, Task, plan_of, task_of
from sparlab.store import Database, Writer, frames, now, schema
from sparlab.store.writer import CLOSING_WAIT_SECONDS
from sparlab.study.progress import Appointment, PlayedRound


class Sitting:
    """All is saved by the end of its `with` block. Give `opened_at` to the next appointment to carry the sitting on."""

    def __init__(self, database: Database, appointment: Appointment) -> None:
        self.opened_at = appointment.opened_at or now()
        self.writer = Writer(database)
        self.declined = False
        self._database, self._appointment = database, appointment
        self._agenda = agenda_of(appointment.session, appointment.order)
        self._recorder = SessionRecorder(self.writer, appointment, self.opened_at)
        self._is_over = False
        self._opponent = ExitStack()
        self._start_round: StartRound | None = None

    def __enter__(self) -> Self:
        self.writer.__enter__()
        return self

    def __exit__(self, *error: object) -> None:
        try:
            self._give_up_the_game()
        finally:
            self.writer.__exit__(*error)

    def next_task(self) -> Task | None:
        """None once the session is over. Steps that need nothing more of the participant are stored on the way."""
        if self._is_over:
            return None
        for entry in self._agenda:
            if entry.number not in self._appointment.finished_steps:
                if task := task_of(entry, self._agenda, self._appointment):
                    return task
                self._start_round = None
                self._opponent.close()
                self._finish(entry, consent="paper")
        self._recorder.finish_session()
        self._is_over = True
        return None

    def meet(self, task: Play) -> StartRound:
        """The opponent stays for all of a game's rounds. Call this early to let it load in the meantime."""
        if not self._start_round:
            entry, appointment = self._entry_of(task), self._appointment
            occasion = f"game-{entry.game.number}" if entry.game else f"practice-{entry.number}"
            name = f"session-{appointment.number}-{occasion}-sitting-{appointment.sitting}"
            game, folder = appointment.design.game, appointment.opponents_folder and appointment.opponents_folder / name
            meeting = game.rounds_against(
                game.opponents[str(entry.opponent)], self._earlier_rounds(entry, task), folder
            )
            self._start_round = self._opponent.enter_context(meeting)
        return self._start_round

    def start(self, task: Play) -> Bout:
        """It saves as it goes. Hand it in whether or not it is played to its end."""
        entry, live = self._entry_of(task), self.meet(task)(task.plan)
        recorder = self._recorder.round_recorder(entry, task.plan.number, task.attempt, task.plan.seed)
        return Bout(live, task.billing, Saving(self.writer, recorder.save))

    def hand_in(self, task: Task, result: Any = None) -> None:
        """Raises InputError, and stores nothing, unless this is the next task and the result is one that it takes."""
        entry = self._entry_of(task)
        match task, result:
            case Consent(), False:
                self._recorder.leave_only_a_count()
                self.declined = self._is_over = True
            case Form(questionnaire=asked), [*answers] if len(answers) == len(asked.items):
                pairs = zip(asked.items, answers, strict=True)
                stored = [answer._replace(value=asked.stored(item, answer.value)) for item, answer in pairs]
                self._recorder.finish_questionnaire(entry, asked, stored)
                self._note(entry)
            case Play(), Bout(live=live) if result.billing == task.billing:
                result.save()
                if live.frames_played:
                    played = PlayedRound(entry.number, task.plan.number, live.over, live.results())
                    self._appointment = replace(self._appointment, rounds=[*self._appointment.rounds, played])
                if not live.over:
                    self._give_up_the_game()
            case (Consent(), True) | (Page(), None):
                self._finish(entry, consent="screen")
            case _:
                raise InputError(f"{result!r:.60} is no result of this task. {type(task).__doc__}")

    def _entry_of(self, task: Task) -> Entry:
        if task != self.next_task():
            raise StaleTask("This task has been handed in already, or is not due yet. Ask for the next one.")
        return self._agenda[task.step - 1]

    def _finish(self, entry: Entry, consent: str) -> None:
        if isinstance(entry.activity, ConsentStep):
            self._recorder.finish_consent(entry, consent, entry.activity.recorded_version)
        else:
            self._recorder.finish_step(entry)
        self._note(entry)

    def _note(self, entry: Entry) -> None:
        self._appointment = replace(self._appointment, finished_steps=self._appointment.finished_steps | {entry.number})

    def _give_up_the_game(self) -> None:
        self._start_round = None
        self._opponent.__exit__(Left, Left(), None)

    def _earlier_rounds(self, entry: Entry, task: Play) -> PlayedRounds:
        if not entry.game or not task.billing.earlier:
            return []
        self.writer.wait(CLOSING_WAIT_SECONDS)
        key = {"participant": self._appointment.person.participant, "session": task.session, "step": task.step}
        query = select(schema.rounds).filter_by(**key, status=schema.COMPLETE).order_by(schema.rounds.c.round)
        return [
            (
                plan_of(entry.game, row.round, self._appointment),
                frames.as_columns(frames.read_rows(self._database, row.round_id, row.frames)),
            )
            for row in self._database.rows(query)
        ]
