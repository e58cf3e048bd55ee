"""The one runner, for people and for simulated participants."""

from contextlib import nullcontext, suppress
from enum import Enum, auto
from random import Random

from experiment.errors import OpponentFailure
from experiment.games import LiveRound, RoundPlan
from experiment.keys import FRAMES_PER_SECOND
from experiment.opponents import OwnSettings
from experiment.protocol.model import ConsentStep, InstructionsStep, PracticeStep, QuestionnaireStep
from experiment.protocol.texts import fill, minutes_and_seconds
from experiment.seeds import derive_seed
from experiment.session.agenda import Entry, ListedGame, agenda_of
from experiment.session.bout import Billing, Bout, Saving
from experiment.session.participant import Left, Occasion, Participant
from experiment.session.recording import SessionRecorder
from experiment.settings import Settings
from experiment.store import Database, Writer
from experiment.study.progress import Appointment, PlayedRound


class Ending(Enum):
    FINISHED = auto()
    DECLINED = auto()
    LEFT = auto()


def run_session(database: Database, appointment: Appointment, participant: Participant) -> Ending:
    """Take the participant through the steps that they have not finished, saving as they go.

    Raises OpponentFailure, once the round has been marked and all is saved.
    """
    with Writer(database) as writer:
        try:
            ending = _Runner(appointment, participant, writer).run()
        except Left:
            ending = Ending.LEFT
        except OpponentFailure:
            texts = appointment.design.protocol.texts
            with suppress(Left):
                participant.wait_for_saving(writer)
                participant.read(texts.stopped_title, texts.stopped)
            raise
        with suppress(Left):
            participant.wait_for_saving(writer)
    return ending


class _Runner:
    def __init__(self, appointment: Appointment, participant: Participant, writer: Writer) -> None:
        self._appointment = appointment
        self._participant = participant
        self._writer = writer
        self._recorder = SessionRecorder(writer, appointment)
        self._game = appointment.design.game
        self._protocol = appointment.design.protocol
        self._agenda = agenda_of(appointment.session, appointment.order)
        self._rounds = list(appointment.rounds)

    def run(self) -> Ending:
        for entry in self._agenda:
            if entry.number in self._appointment.finished_steps:
                continue
            self._participant.wait_for_saving(self._writer)
            if not isinstance(entry.activity, ConsentStep):
                self._carry_out(entry)
            elif not self._take_consent(entry, entry.activity):
                return Ending.DECLINED
        self._recorder.finish_session()
        return Ending.FINISHED

    def _take_consent(self, entry: Entry, step: ConsentStep) -> bool:
        # `sparlab run` does not get this far with a form on paper unless it has been attested.
        on_paper = step.on_paper or self._appointment.signed_on_paper
        if on_paper or self._participant.consents(step.title, step.text):
            self._recorder.finish_consent(entry, "paper" if on_paper else "screen", step.recorded_version)
            return True
        self._recorder.leave_only_a_count()
        with suppress(Left):
            self._participant.read(self._protocol.texts.declined_title, self._protocol.texts.declined)
        return False

    def _carry_out(self, entry: Entry) -> None:
        match entry.activity:
            case QuestionnaireStep(questionnaire=name):
                self._ask(entry, name)
                return
            case InstructionsStep() as page:
                # Closing the window is as good a way as any to end a session's last page.
                with suppress(Left) if entry is self._agenda[-1] else nullcontext():
                    self._participant.read(page.title, page.text, show_controls=page.show_controls)
            case PracticeStep() as practice:
                self._practise(entry, practice)
            case ListedGame() as game:
                self._play_game(entry, game)
        self._recorder.finish_step(entry)

    def _ask(self, entry: Entry, name: str) -> None:
        asked = self._protocol.questionnaires[name]
        if asked.shuffle:
            items = Random(self._seed("shuffle", entry.number)).sample(asked.items, len(asked.items))
            asked = asked.model_copy(update={"items": items})
        about = [one.results for one in self._counted_rounds(entry.game.step_number)] if entry.game else []
        answers = self._participant.answer(asked, Occasion(self._appointment.number, entry.number, about))
        self._recorder.finish_questionnaire(entry, name, asked, answers)

    def _practise(self, entry: Entry, practice: PracticeStep) -> None:
        """A round may last all the time that is left. If it ends sooner, another starts."""

        def next_round() -> RoundPlan:
            earlier = self._rounds_of(entry.number)
            number, frames = len(earlier) + 1, sum(int(one.results["frames"]) for one in earlier)
            return RoundPlan(number, self._seed("opponent", entry.number, number), practice, frames)

        texts, rules = self._protocol.texts, self._protocol.game
        if (frames_left := next_round().frame_limit(rules)) < FRAMES_PER_SECOND:
            return
        with self._game.rounds_against(self._opponent(practice.against, f"practice-{entry.number}")) as start_round:
            duration = minutes_and_seconds(frames_left)
            self._participant.read(texts.practice, fill(texts.practice_ready, duration=duration), show_controls=True)
            while (plan := next_round()).frame_limit(rules) >= FRAMES_PER_SECOND:
                self._play_round(entry, plan, start_round(plan))

    def _play_game(self, entry: Entry, game: ListedGame) -> None:
        texts, rounds = self._protocol.texts, self._protocol.game.rounds
        finished = self._counted_rounds(entry.number)
        if len(finished) >= rounds:
            return
        place = f"cycle {game.cycle}" if game.is_condition and self._game.pairs_conditions else entry.number
        plans = [RoundPlan(number, self._seed("opponent", place, number)) for number in range(1, rounds + 1)]
        earlier = [(plan, played.frames) for plan, played in zip(plans, finished, strict=False)]
        total = sum(isinstance(other.activity, ListedGame) for other in self._agenda)
        title = fill(texts.game, number=game.number, total=total)
        with self._game.rounds_against(self._opponent(game.opponent, f"game-{game.number}"), earlier) as start_round:
            self._participant.read(title, texts.game_ready, show_controls=True)
            for plan in plans[len(finished) :]:
                self._play_round(entry, plan, start_round(plan))

    def _play_round(self, entry: Entry, plan: RoundPlan, live: LiveRound) -> None:
        attempt = 1 + sum(played.round == plan.number for played in self._rounds_of(entry.number))
        rounds_in_game = None if plan.practice else self._protocol.game.rounds
        earlier = tuple(one.results for one in self._counted_rounds(entry.number))
        billing = Billing(plan.number, rounds_in_game, earlier, self._appointment.number, entry.number)
        recorder = self._recorder.round_recorder(entry, plan.number, attempt, plan.seed)
        bout = Bout(live, billing, Saving(self._writer, recorder.save))
        try:
            self._participant.play(bout)
        except OpponentFailure as failure:
            bout.failure = str(failure)
            raise
        finally:
            bout.save()
        self._rounds.append(PlayedRound(entry.number, plan.number, live.over, live.results()))

    def _opponent(self, name: str, occasion: str) -> Settings:
        opponent, appointment = self._protocol.opponent(name), self._appointment
        if not isinstance(opponent, OwnSettings) or not appointment.opponents_folder:
            return opponent
        folder = f"session-{appointment.number}-{occasion}-sitting-{appointment.sitting}"
        return opponent.model_copy(update={"keeps_files_in": appointment.opponents_folder / folder})

    def _seed(self, purpose: str, *place: int | str) -> int:
        appointment = self._appointment
        return derive_seed(self._protocol.seed, purpose, appointment.person.participant, appointment.number, *place)

    def _rounds_of(self, step: int) -> list[PlayedRound]:
        return [played for played in self._rounds if played.step == step]

    def _counted_rounds(self, step: int) -> list[PlayedRound]:
        return [played for played in self._rounds_of(step) if played.complete]
