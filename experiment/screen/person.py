"""A person at the screen, as the runner's participant."""

from collections.abc import Iterator
from pathlib import Path

from experiment.fight import Character
from experiment.protocol import Protocol
from experiment.protocol.model import ConsentStep, InstructionsStep, Questionnaire
from experiment.screen import fighting
from experiment.screen.arena.move_list import MoveList
from experiment.screen.form import ask_questionnaire
from experiment.screen.lettering import Lettering
from experiment.screen.pages import ask_consent, show_page
from experiment.screen.window import Window
from experiment.session.bout import Bout
from experiment.session.participant import Occasion
from experiment.store import Writer


def _shown_texts(protocol: Protocol) -> Iterator[str]:
    yield from protocol.texts.model_dump().values()
    for session in protocol.sessions:
        for step in session.steps:
            if isinstance(step, ConsentStep | InstructionsStep):
                yield from (step.title, step.text)
    for questionnaire in protocol.questionnaires.values():
        yield from (questionnaire.title, *questionnaire.scale, *(item.text for item in questionnaire.items))


def lettering_for(protocol: Protocol, font_file: Path | None) -> Lettering:
    """The font, once it is known to have every character that participants will see."""
    lettering = Lettering(font_file)
    lettering.require_glyphs(_shown_texts(protocol))
    return lettering


class Person:
    def __init__(self, window: Window, character: Character) -> None:
        self._window = window
        self._moves = MoveList(window, character)

    def consents(self, title: str, text: str) -> bool:
        return ask_consent(self._window, title, text)

    def read(self, title: str, text: str, *, show_controls: bool = False) -> None:
        show_page(self._window, title, text, self._moves if show_controls else None)

    def answer(self, questionnaire: Questionnaire, occasion: Occasion) -> dict[str, int]:
        return ask_questionnaire(self._window, questionnaire)

    def play(self, bout: Bout) -> None:
        fighting.play_bout(self._window, bout, self._moves if bout.billing.in_practice else None)

    def wait_for_saving(self, writer: Writer) -> None:
        fighting.wait_for_saving(self._window, writer)
