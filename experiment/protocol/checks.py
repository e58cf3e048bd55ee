"""Mistakes that lie between sections: names that lead nowhere, and steps in an impossible order."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

from pydantic import BaseModel, ValidationError

from experiment.errors import suggest
from experiment.opponents import BUILT_IN
from experiment.protocol.model import (
    AHDTG,
    ALLOCATED,
    HP_DIFFERENCE,
    ConsentStep,
    GamesStep,
    InstructionsStep,
    PracticeStep,
    Protocol,
    Questionnaire,
    QuestionnaireStep,
)
from experiment.protocol.texts import PLACEHOLDER, Texts

Place = tuple[str | int, ...]


@dataclass(frozen=True)
class Mistake:
    place: Place
    message: str


def mistakes_of_model(error: ValidationError, model: type[BaseModel], within: Place = ()) -> Iterator[Mistake]:
    """Put pydantic's findings in our words."""
    schema = model.model_json_schema()
    sections = [schema, *schema.get("$defs", {}).values()]
    known_keys = [key for section in sections for key in section.get("properties", {})]
    for found in error.errors():
        place, given = found["loc"], found["input"]
        if place[0] == "sessions" and len(place) > 4:
            place = place[:4] + place[5:]  # pydantic puts in the kind of step, which is not a key
        shown = "nothing" if given is None else "this" if isinstance(given, dict | list) else repr(given)[:60]
        match found["type"]:
            case "extra_forbidden" | "invalid_key":
                guess = suggest(str(place[-1]), known_keys)
                is_guess = guess.startswith("Did you mean") and place[-1] not in known_keys
                cure = guess if is_guess else "Remove it, or check its spelling and indentation."
                if given is None and not is_guess:
                    cure = "If it is part of a text with a comma, put quotes around that text; otherwise remove it."
                message = f"There is no setting {place[-1]!r} here. {cure}"
            case "missing":
                message = f"{place[-1]!r} is missing. Add it."
            case "union_tag_invalid" | "union_tag_not_found":
                kinds = ("consent", "instructions", "questionnaire", "practice", "games")
                message = f"'step' must name a kind of step. {suggest(found['ctx'].get('tag', ''), kinds)}"
            case "model_type" | "model_attributes_type" | "dict_type":
                message = f"Found {shown}. Write indented 'name: value' lines here."
            case _:
                message = f"Cannot use {shown}. {found['msg'].removeprefix('Value error, ')}."
        yield Mistake((*within, *place), message)


def find_mistakes(protocol: Protocol) -> Iterator[Mistake]:
    yield from _check_opponents(protocol)
    yield from _check_questionnaires(protocol)
    yield from _check_steps(protocol)
    yield from _check_design(protocol)
    yield from _check_texts(protocol.texts)


def _unknown(place: Place, what: str, name: str, known: Collection[str]) -> Iterator[Mistake]:
    if name not in known:
        yield Mistake(place, f"There is no {what} named {name!r}. {suggest(name, known)}")


def _repeated(named: Iterable[tuple[Place, str]], taken: Iterable[str] = ()) -> Iterator[Mistake]:
    seen = set(taken)
    for place, name in named:
        if name in seen:
            yield Mistake(place, f"The name {name!r} is already in use. Choose another, or remove this one.")
        seen.add(name)


def _check_list(place: Place, what: str, names: list[str], known: Collection[str]) -> Iterator[Mistake]:
    yield from _repeated(((*place, index), name) for index, name in enumerate(names))
    for index, name in enumerate(names):
        yield from _unknown((*place, index), what, name, known)


def _check_opponents(protocol: Protocol) -> Iterator[Mistake]:
    yield from _repeated(((("opponents", name), name) for name in protocol.opponents), taken=[ALLOCATED])
    for name, parameters in protocol.opponents.items():
        place = ("opponents", name)
        base = str((parameters or {}).get("base", name))
        if base not in BUILT_IN:
            cure = f"{suggest(base, BUILT_IN)} A variant under a name of your own needs a line like 'base: BEAI'."
            yield Mistake(place, f"There is no built-in opponent named {base!r}. {cure}")
        elif name in BUILT_IN and base != name:
            yield Mistake(place, f"{name} is built in, so it cannot be based on {base}. Choose another name.")
        else:
            try:
                protocol.opponent(name)
            except ValidationError as error:
                yield from mistakes_of_model(error, type(BUILT_IN[base]), within=place)


def _check_questionnaire(place: Place, questionnaire: Questionnaire) -> Iterator[Mistake]:
    likert_items = [item.id for item in questionnaire.items if item.type == "likert"]
    if likert_items and len(questionnaire.scale) < 2:
        yield Mistake((*place, "scale"), "Likert items need a scale. List its 2 to 9 labels under 'scale'.")
    for index, item in enumerate(questionnaire.items):
        item_place = (*place, "items", index)
        for key in sorted(item.model_fields_set & ({"min", "max"} if item.type == "likert" else {"reverse"})):
            yield Mistake((*item_place, key), f"A {item.type} item has no {key!r}. Remove it or change 'type'.")
        if item.min > item.max:
            yield Mistake(item_place, f"'min' is {item.min}, above 'max' at {item.max}. Correct one of them.")
    for name, factor in questionnaire.factors.items():
        yield from _check_list((*place, "factors", name, "items"), "Likert item", factor.items, likert_items)
        if factor.ideal is not None and not 1 <= factor.ideal <= len(questionnaire.scale):
            message = f"{factor.ideal:g} is off the scale. Choose from 1 to {len(questionnaire.scale)}."
            yield Mistake((*place, "factors", name, "ideal"), message)


def _check_questionnaires(protocol: Protocol) -> Iterator[Mistake]:
    items: list[tuple[Place, str]] = []
    factors: list[tuple[Place, str]] = []
    numbers: list[str] = []
    for name, questionnaire in protocol.questionnaires.items():
        place = ("questionnaires", name)
        yield from _check_questionnaire(place, questionnaire)
        items += [((*place, "items", index), item.id) for index, item in enumerate(questionnaire.items)]
        factors += [((*place, "factors", factor), factor) for factor in questionnaire.factors]
        numbers += [item.id for item in questionnaire.items if item.type == "number"]
    factor_names = [name for _, name in factors]
    yield from _repeated(items)
    yield from _repeated(factors, taken=[AHDTG, HP_DIFFERENCE, *(f"{name}_distance" for name in factor_names)])
    for name in protocol.pilot.factors:
        yield from _unknown(("pilot", "factors", name), "factor", name, factor_names)
    for name in protocol.pilot.numbers:
        yield from _unknown(("pilot", "numbers", name), "number item", name, numbers)


def _check_steps(protocol: Protocol) -> Iterator[Mistake]:
    opponents = protocol.opponent_names
    for session_index, session in enumerate(protocol.sessions):
        for index, step in enumerate(session.steps):
            place = ("sessions", session_index, "steps", index)
            if isinstance(step, QuestionnaireStep | GamesStep) and step.questionnaire is not None:
                known = protocol.questionnaires
                yield from _unknown((*place, "questionnaire"), "questionnaire", step.questionnaire, known)
            if isinstance(step, PracticeStep):
                yield from _unknown((*place, "against"), "opponent", step.against, opponents)
            if isinstance(step, GamesStep):
                for name in dict.fromkeys(step.against):
                    yield from _unknown((*place, "against"), "opponent", name, [*opponents, ALLOCATED])
            if isinstance(step, ConsentStep):
                before = session.steps[:index]
                if session_index or not all(isinstance(page, InstructionsStep | ConsentStep) for page in before):
                    cure = "Move it to the first session, with only instructions before it."
                    yield Mistake(place, f"Consent must come before any data is collected. {cure}")


def _factors_asked_after(protocol: Protocol, steps: Iterable[GamesStep]) -> list[str]:
    asked = {step.questionnaire for step in steps}
    return [factor for name, one in protocol.questionnaires.items() if name in asked for factor in one.factors]


def _check_design(protocol: Protocol) -> Iterator[Mistake]:
    yield from _check_list(("conditions",), "opponent", protocol.conditions, protocol.opponent_names)
    groups = enumerate(protocol.analysis.skill_groups)
    yield from _repeated(((("analysis", "skill_groups", index), name) for index, name in groups), taken=["All"])

    first = next((number for number, one in enumerate(protocol.sessions, 1) if one.needs_allocation), None)
    if first is None:
        yield Mistake(("sessions",), f"Nobody meets the conditions. Give a games step 'against: {ALLOCATED}'.")
        return
    steps = [step for one in protocol.sessions for step in one.games_steps if ALLOCATED in step.against]
    measures = [AHDTG, *_factors_asked_after(protocol, steps)]
    yield from _check_list(("analysis", "measures"), "measure of the conditions", protocol.analysis.measures, measures)

    number = protocol.allocation.skill_session
    if first == 1:
        cure = "Put a session before it, with games against a fixed opponent such as MctsAi."
        yield Mistake(("sessions", 0), f"Orders are drawn by skill, so the first session cannot use them. {cure}")
        return
    if number >= first or not protocol.sessions[number - 1].games_steps:
        yield Mistake(
            ("allocation", "skill_session"),
            f"Session {number} cannot measure skill. Name a session that has games and comes before "
            f"session {first}, the first with allocated games.",
        )
        return
    factors = _factors_asked_after(protocol, protocol.sessions[number - 1].games_steps)
    yield from _check_list(("allocation", "check"), "factor of the skill session", protocol.allocation.check, factors)


def _check_texts(texts: Texts) -> Iterator[Mistake]:
    for name, field in Texts.model_fields.items():
        for placeholder in PLACEHOLDER.findall(getattr(texts, name)):
            yield from _unknown(("texts", name), "placeholder", placeholder, PLACEHOLDER.findall(field.default))
