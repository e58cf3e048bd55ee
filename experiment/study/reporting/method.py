"""The paragraphs of a Method section that follow from the protocol."""

from collections import Counter
from collections.abc import Iterator

from analysis.formatting import counted, listing
from analysis.inputs import Plan
from experiment.fight import FRAMES_PER_SECOND
from experiment.protocol import Protocol
from experiment.protocol.model import (
    ALLOCATED,
    ConsentStep,
    GamesStep,
    InstructionsStep,
    PracticeStep,
    QuestionnaireStep,
    Step,
)
from experiment.protocol.shown import conditions_named

PARAMETERS = {
    "playouts": "{} playouts a frame of search",
    "milliseconds": "{} ms of search a frame",
    "exploration": "an exploration constant of {}",
    "expand_after": "expansion after {} visits",
    "max_depth": "a depth of up to {}",
    "playout_frames": "playouts of {} frames",
    "playout_actions": "{} actions a side",
    "lookahead": "the “{}” look-ahead",
    "opponent_model": "a {} model of the player",
    "distance_bands": "distance bands at {} pixels",
    "scale": "a scale of {} HP",
    "tolerance": "a tolerance of {} × maximum HP",
    "search_frames": "searches of {} frames",
    "near_pixels": "a near range of under {} pixels",
    "near_search_frames": "searches of {} frames when near",
    "near_max_depth": "a depth of up to {} when near",
    "near_playout_frames": "playouts of {} frames when near",
    "rank_seconds": "a change of rank every {} s",
}


def method_paragraphs(protocol: Protocol, plan: Plan) -> dict[str, str]:
    parts = {
        "Design": _design(protocol, plan),
        "Game and opponents": _game(protocol),
        "Procedure": _procedure(protocol),
        "Measures": _measures(protocol, plan),
    }
    return {heading: " ".join(sentences) for heading, sentences in parts.items()}


def _design(protocol: Protocol, plan: Plan) -> Iterator[str]:
    yield f"In a within-participants design, everyone played against {listing(protocol.conditions)}."
    square = "a Williams design" if protocol.allocation.orders == "williams" else "a Latin square"
    yield f"The order was counterbalanced with the {len(protocol.orders)} orders of {square}."
    if protocol.measures_skill:
        yield (
            f"Orders were allocated at random within blocks of similar skill, with the draw repeated to even out "
            f"{listing(measure.label for measure in plan.checked_measures)} between the order groups."
        )
    else:
        yield "On arrival, each participant was given an order at random from those that had been used least."
    if named := conditions_named(protocol):
        yield f"The participants’ texts named {listing(named)}."
    else:
        yield "No screen showed participants the names of these opponents."


def _game(protocol: Protocol) -> Iterator[str]:
    game = protocol.game
    character = "the character of the study’s own files" if game.character else "the character Kai"
    yield (
        f"Participants played sparlab’s two-dimensional fighting game, which follows the rules of FightingICE 4.5 at "
        f"{FRAMES_PER_SECOND} frames a second, on a keyboard{' or gamepad' * protocol.controls.allow_gamepad}."
    )
    yield (
        f"Both sides used {character}. A game had {counted(game.rounds, 'round')}. "
        f"A round began with {game.max_hp:,} HP on each side and "
        f"ended after {game.round_seconds:g} s or at a knock-out."
    )
    in_games = (name for session in protocol.sessions for step in session.games_steps for name in step.against)
    described: dict[str, list[str]] = {}
    for name in dict.fromkeys([*protocol.conditions, *(name for name in in_games if name != ALLOCATED)]):
        settings = protocol.opponent(name)
        values = settings.model_dump(exclude_none=True)
        if "milliseconds" in values:
            del values["playouts"]
        listed = [_parameter(key, value) for key, value in values.items() if value != ()]
        like = next((one for one, its in described.items() if its and set(its) <= set(listed)), None)
        described[name] = listed
        if like:
            listed = [f"the settings of {like}", *(one for one in listed if one not in described[like])]
        yield f"{name} was {settings.description}{f', with {listing(listed)}' if listed else ''}."


def _parameter(name: str, value: object) -> str:
    spelt = "/".join(map(str, value)) if isinstance(value, tuple) else str(value).removesuffix(".0")
    return PARAMETERS.get(name, f"{name.replace('_', ' ')} = {{}}").format(spelt)


def _procedure(protocol: Protocol) -> Iterator[str]:
    yield f"The study had {counted(len(protocol.sessions), 'session')}."
    for session in protocol.sessions:
        gap = f", at least {session.min_gap_hours:g} hours after the one before" if session.min_gap_hours else ""
        *others, last = (_step(protocol, step) for step in session.steps)
        yield f"In session “{session.name}”{gap}, participants {'; '.join([*others, 'and ' * bool(others) + last])}."


def _step(protocol: Protocol, step: Step) -> str:
    match step:
        case ConsentStep():
            return f"gave informed consent {'on paper' if step.on_paper else 'on screen'}"
        case InstructionsStep():
            return f"read {'instructions with the controls' if step.show_controls else f'the page “{step.title}”'}"
        case QuestionnaireStep():
            return f"answered {_questionnaire(protocol, step.questionnaire)}"
        case PracticeStep():
            opponent = "an idle opponent" if step.against == "idle" else step.against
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
    return f"“{asked.title}” ({counted(len(asked.items), 'item')}{source}{', in random order' * asked.shuffle})"


def _measures(protocol: Protocol, plan: Plan) -> Iterator[str]:
    yield from (skill.description for skill in plan.checked_measures[:1])
    for measure in plan.measures:
        yield f"{measure.label} is {measure.description[0].lower()}{measure.description[1:]}"
        if measure.ideal is not None:
            yield f"Its distance from {measure.ideal:g}, taken as the ideal, was analysed too."
    if sum(step.against.count(ALLOCATED) for session in protocol.sessions for step in session.games_steps) > 1:
        yield "Each participant’s scores were averaged over their games against an opponent."
    yield "Practice and interrupted rounds did not count; an interrupted round was played again."
