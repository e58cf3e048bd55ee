"""What a participant is to do next. It follows from the protocol and what is stored, and names no opponent."""

from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from sparlab.gamekit.keys import FRAMES_PER_SECOND, frames_in
from sparlab.gamekit.rounds import Billing, Results, RoundPlan
from sparlab.gamekit.seeds import derive_seed
from sparlab.gamekit.texts import fill, minutes_and_seconds
from sparlab.protocol.model import ConsentStep, InstructionsStep, PracticeStep, QuestionnaireStep
from sparlab.protocol.questionnaires import Questionnaire
from sparlab.session.agenda import Entry, ListedGame
from sparlab.study.progress import Appointment


class Answer(NamedTuple):
    value: str | None  # None if the item was declined
    response_ms: int | None = None  # from the page's appearing to the last change, without pauses


@dataclass(frozen=True)
class Occasion:
    """When a questionnaire is asked, and the counted rounds of the game that it is about."""

    session: int
    step: int
    rounds: list[Results]


@dataclass(frozen=True)
class Task:
    session: int
    step: int
    title: str
    text: str


@dataclass(frozen=True)
class Consent(Task):
    """Its result is True or False."""


@dataclass(frozen=True)
class Page(Task):
    """It has no result."""

    show_controls: bool
    is_last: bool


@dataclass(frozen=True)
class Form(Task):
    """Its result is an Answer for each item, in their order."""

    questionnaire: Questionnaire
    occasion: Occasion


@dataclass(frozen=True)
class Play(Task):
    """One round. Its result is the Bout. The title and text are for a page ahead of the first that a sitting plays."""

    plan: RoundPlan
    attempt: int
    billing: Billing


def task_of(entry: Entry, agenda: list[Entry], appointment: Appointment) -> Task | None:
    """None if nothing of this step is left for the participant to do."""
    place = (appointment.number, entry.number)
    match entry.activity:
        case ConsentStep() as form:
            return None if form.on_paper or appointment.signed_on_paper else Consent(*place, form.title, form.text)
        case InstructionsStep() as page:
            return Page(*place, page.title, page.text, page.show_controls, is_last=entry is agenda[-1])
        case QuestionnaireStep(questionnaire=name):
            asked = appointment.design.protocol.questionnaires[name]
            if asked.shuffle:
                items = Random(_seed(appointment, "shuffle", entry.number)).sample(asked.items, len(asked.items))
                asked = asked.model_copy(update={"items": items})
            about = _counted(appointment, entry.game.step_number) if entry.game else []
            return Form(*place, asked.title, asked.text or "", asked, Occasion(*place, about))
        case PracticeStep() as practice:
            return _practice(entry, practice, appointment)
        case ListedGame() as game:
            return _round(game, sum(isinstance(other.activity, ListedGame) for other in agenda), appointment)


def plan_of(listed: ListedGame, number: int, appointment: Appointment) -> RoundPlan:
    game = appointment.design.game
    place = f"cycle {listed.cycle}" if listed.is_condition and game.pairs_conditions else listed.step_number
    return game.plan(number, _seed(appointment, "opponent", place, number))


def _practice(entry: Entry, practice: PracticeStep, appointment: Appointment) -> Play | None:
    """A round may last all the time that is left. If it ends sooner, another starts."""
    earlier = [int(one.results["frames"]) for one in appointment.rounds if one.step == entry.number]
    number, frames_left = len(earlier) + 1, frames_in(practice.seconds) - sum(earlier)
    if frames_left < FRAMES_PER_SECOND:
        return None
    place, texts = (appointment.number, entry.number), appointment.design.game.texts
    plan = RoundPlan(number, _seed(appointment, "opponent", entry.number, number), frames_left, practice.game)
    ready = fill(texts.practice_ready, duration=minutes_and_seconds(frames_left))
    return Play(*place, texts.practice, ready, plan, 1, Billing(number, None, (), *place))


def _round(listed: ListedGame, games: int, appointment: Appointment) -> Play | None:
    game, place = appointment.design.game, (appointment.number, listed.step_number)
    earlier = _counted(appointment, listed.step_number)
    if (number := len(earlier) + 1) > game.rules.rounds:
        return None
    attempt = 1 + sum((one.step, one.round) == (listed.step_number, number) for one in appointment.rounds)
    title = fill(game.texts.game, number=listed.number, total=games)
    billing = Billing(number, game.rules.rounds, tuple(earlier), *place)
    return Play(*place, title, game.texts.game_ready, plan_of(listed, number, appointment), attempt, billing)


def _counted(appointment: Appointment, step: int) -> list[Results]:
    return [one.results for one in appointment.rounds if one.step == step and one.complete]


def _seed(appointment: Appointment, purpose: str, *place: int | str) -> int:
    seed, participant = appointment.design.protocol.seed, appointment.person.participant
    return derive_seed(seed, purpose, participant, appointment.number, *place)
