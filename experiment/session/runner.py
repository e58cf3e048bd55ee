"""The one runner, for people and for simulated participants."""

from contextlib import nullcontext, suppress
from enum import Enum, auto
from random import Random

from experiment.fight import FRAMES_PER_SECOND, P2, Round, Setup
from experiment.opponents import Player, new_player
from experiment.protocol.model import ConsentStep, InstructionsStep, PracticeStep, QuestionnaireStep
from experiment.protocol.texts import fill, minutes_and_seconds
from experiment.seeds import derive_seed
from experiment.session.agenda import Entry, Game, agenda_of
from experiment.session.bout import Billing, Bout, Saving
from experiment.session.participant import Left, Occasion, Participant
from experiment.session.recording import SessionRecorder, summarise
from experiment.store import Database, Writer
from experiment.study.progress import Appointment, PlayedRound


class Ending(Enum):
    FINISHED = auto()
    DECLINED = auto()
    LEFT = auto()


def run_session(database: Database, appointment: Appointment, participant: Participant) -> Ending:
    """Take the participant through the steps that they have not finished, saving as they go."""
    with Writer(database) as writer:
        try:
            ending = _Runner(appointment, participant, writer).run()
        except Left:
            ending = Ending.LEFT
        with suppress(Left):
            participant.wait_for_saving(writer)
    return ending


class _Runner:
    def __init__(self, appointment: Appointment, participant: Participant, writer: Writer) -> None:
        self._appointment = appointment
        self._participant = participant
        self._writer = writer
        self._recorder = SessionRecorder(writer, appointment)
        self._design = appointment.design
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
            case Game() as game:
                self._play_game(entry, game)
        self._recorder.finish_step(entry)

    def _ask(self, entry: Entry, name: str) -> None:
        asked = self._protocol.questionnaires[name]
        if asked.shuffle:
            items = Random(self._seed("shuffle", entry)).sample(asked.items, len(asked.items))
            asked = asked.model_copy(update={"items": items})
        about = self._counted_rounds(entry.game.step_number) if entry.game else []
        answers = self._participant.answer(asked, Occasion(self._appointment.number, entry.number, about))
        self._recorder.finish_questionnaire(entry, name, asked, answers)

    def _practise(self, entry: Entry, practice: PracticeStep) -> None:
        """One long round. A knock-out starts another, for the time that is left."""

        def remainder() -> Setup:
            return self._design.practice_setup(practice, sum(one.frames for one in self._rounds_of(entry.number)))

        texts = self._protocol.texts
        opponent = new_player(self._protocol.opponent(practice.against), P2)
        if (frames_left := remainder().frame_limit) >= FRAMES_PER_SECOND:
            duration = minutes_and_seconds(frames_left)
            self._participant.read(texts.practice, fill(texts.practice_ready, duration=duration), show_controls=True)
        while (setup := remainder()).frame_limit >= FRAMES_PER_SECOND:
            self._play_round(entry, opponent, setup, len(self._rounds_of(entry.number)) + 1, rounds_in_game=None)

    def _play_game(self, entry: Entry, game: Game) -> None:
        texts, setup, rounds = self._protocol.texts, self._design.setup(), self._protocol.game.rounds
        opponent = new_player(self._protocol.opponent(game.opponent), P2)
        finished = self._counted_rounds(entry.number)
        for played in finished:
            _show_again(opponent, setup, played)
        if len(finished) < rounds:
            total = sum(isinstance(other.activity, Game) for other in self._agenda)
            self._participant.read(
                fill(texts.game, number=game.number, total=total), texts.game_ready, show_controls=True
            )
        for number in range(len(finished) + 1, rounds + 1):
            self._play_round(entry, opponent, setup, number, rounds)

    def _play_round(
        self, entry: Entry, opponent: Player, setup: Setup, number: int, rounds_in_game: int | None
    ) -> None:
        session, seed = self._appointment.number, self._seed("opponent", entry, number)
        attempt = 1 + sum(played.round == number for played in self._rounds_of(entry.number))
        margins = tuple(one.participant_hp - one.opponent_hp for one in self._counted_rounds(entry.number))
        billing = Billing(number, rounds_in_game, margins, session, entry.number)
        recorder = self._recorder.round_recorder(entry, number, attempt, seed)
        bout = Bout(setup, opponent, seed, billing, Saving(self._writer, recorder.save))
        try:
            self._participant.play(bout)
        finally:
            bout.save()
        live = bout.live
        self._rounds.append(PlayedRound(entry.number, number, live.over, **summarise(live), keys=live.log["keys"]))

    def _seed(self, purpose: str, entry: Entry, *within: int) -> int:
        place = (self._appointment.person.participant, self._appointment.number, entry.number)
        return derive_seed(self._protocol.seed, purpose, *place, *within)

    def _rounds_of(self, step: int) -> list[PlayedRound]:
        return [played for played in self._rounds if played.step == step]

    def _counted_rounds(self, step: int) -> list[PlayedRound]:
        return [played for played in self._rounds_of(step) if played.complete]


def _show_again(opponent: Player, setup: Setup, played: PlayedRound) -> None:
    """On resuming in mid-game, let the opponent learn what it had learnt from an earlier round."""
    live = Round(setup)
    opponent.start_round(live, seed=0)
    for keys in played.keys.tolist():
        live.advance(*keys)
