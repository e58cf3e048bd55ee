"""The paragraphs of a Method section that follow from the protocol."""

from collections import Counter
from collections.abc import Iterable, Iterator

from sparlab.protocol.languages import ENGLISH, name_of
from sparlab.protocol.model import (
    ALLOCATED,
    ConsentStep,
    GamesStep,
    InstructionsStep,
    PracticeStep,
    Protocol,
    QuestionnaireStep,
    Step,
)
from sparlab.protocol.shown import conditions_named
from sparlab.study.design import Design
from sparlab.study.tables import SESSION, Stored
from sparlab_analysis.formatting import counted, listing
from sparlab_analysis.inputs import Plan


def method_paragraphs(design: Design, plan: Plan, stored: Stored) -> dict[str, str]:
    protocol = design.protocol
    parts: dict[str, Iterable[str]] = {
        "Design": _design(protocol, plan),
        f"Game and {plan.condition_noun}s": protocol.game.method,
        "Procedure": _procedure(protocol),
        "Measures": _measures(protocol, plan),
        "Changes to the protocol": _changes(design, stored),
    }
    return {heading: " ".join(sentences) for heading, sentences in parts.items()}


def _changes(design: Design, stored: Stored) -> Iterator[str]:
    """The other paragraphs describe the present protocol."""
    for count, changes in stored.departures_from(design):
        yield (
            f"{count} of {counted(len(stored.included_sessions), 'session')} ran under another protocol than the one "
            f"described here. From theirs to this one, the changes were: {'; '.join(changes)}."
        )
    if resumed := len(stored.of_included(stored.sittings).dropna(subset="protocol").drop_duplicates(SESSION)):
        yield f"In {counted(resumed, 'session')}, the opponents’ amended files took over after an interruption."


def _design(protocol: Protocol, plan: Plan) -> Iterator[str]:
    yield f"In a within-participants design, everyone played against {listing(protocol.conditions)}."
    square = "a Williams design" if protocol.allocation.orders == "williams" else "a Latin square"
    yield f"The order was counterbalanced with the {len(protocol.orders)} orders of {square}."
    if protocol.measures_skill:
        yield (
            f"Orders were allocated at random within blocks of similar skill, with the draw repeated to even out "
            f"{listing(measure.label for measure in plan.checked_measures)} between the order groups."
        )
        yield "Anyone who came after the first draw was allocated so as to keep the groups alike."
    else:
        yield "On arrival, each participant was given an order at random from those that had been used least."
    if named := conditions_named(protocol):
        yield f"The participants’ texts named {listing(named)}."
    else:
        yield f"No screen showed participants the names of these {plan.condition_noun}s."


def _procedure(protocol: Protocol) -> Iterator[str]:
    yield f"The study had {counted(len(protocol.sessions), 'session')}."
    if protocol.language != ENGLISH:
        yield f"Its language was {name_of(protocol.language)}."
    for session in protocol.sessions:
        gap = f", at least {session.min_gap_hours:g} hours after the one before" if session.min_gap_hours else ""
        *others, last = (_step(protocol, step) for step in session.steps)
        steps = "; ".join([*others, f"and {last}"]) if others else last
        yield f"In session “{session.name}”{gap}, participants {steps}."


def _step(protocol: Protocol, step: Step) -> str:
    match step:
        case ConsentStep():
            return f"gave informed consent {'on paper' if step.on_paper else 'on screen'}"
        case InstructionsStep():
            return f"read {'instructions with the controls' if step.show_controls else f'the page “{step.title}”'}"
        case QuestionnaireStep():
            return f"answered {_questionnaire(protocol, step.questionnaire)}"
        case PracticeStep():
            opponent = protocol.game.idle if step.against == "idle" else step.against
            return f"practised for {step.seconds:g} s against {opponent}"
        case GamesStep():
            each = f"each of {listing(protocol.conditions)} in their allocated order"
            games = [
                f"{counted(count, 'game')} against {each if name == ALLOCATED else name}"
                for name, count in Counter(step.against).items()
            ]
            after = (
                f", answering {_questionnaire(protocol, step.questionnaire)} after each" if step.questionnaire else ""
            )
            return f"played {listing(games)}{after}"


def _questionnaire(protocol: Protocol, name: str) -> str:
    asked = protocol.questionnaires[name]
    source = f" from {asked.source}" if asked.source else ""
    order = ", in random order" if asked.shuffle else ""
    return f"“{asked.title}” ({counted(len(asked.items), 'item')}{source}{order})"


def _measures(protocol: Protocol, plan: Plan) -> Iterator[str]:
    yield from (skill.description for skill in plan.checked_measures[:1])
    for measure in plan.measures:
        yield f"{measure.label} is {measure.description[0].lower()}{measure.description[1:]}"
        if measure.ideal is not None:
            yield f"Its distance from {measure.ideal:g}, taken as the ideal, was analysed too."
    if sum(step.against.count(ALLOCATED) for session in protocol.sessions for step in session.games_steps) > 1:
        yield f"Each participant’s scores were averaged over their games against each {plan.condition_noun}."
    yield "Practice and interrupted rounds did not count; an interrupted round was played again."
