"""A questionnaire on one page. Nothing is preselected, and any answer can be changed until all are confirmed."""

from time import monotonic

import pygame

from experiment.protocol.model import Questionnaire
from experiment.screen import theme
from experiment.screen.keyboard import GAME_KEYS, click_position, pressed_key
from experiment.screen.questions import LikertQuestion, NumberQuestion, Question
from experiment.screen.sheet import Sheet
from experiment.screen.window import Window

QUESTION_GAP = 6
# The game's keys answer nothing until they have been left alone for this long.
QUIET_SECONDS = 0.7
FOCUS_KEYS = {pygame.KSCAN_UP: -1, pygame.KSCAN_DOWN: 1, pygame.KSCAN_TAB: 1}


def ask_questionnaire(window: Window, questionnaire: Questionnaire) -> dict[str, int]:
    form = _Form(window, questionnaire)
    while True:
        form.draw()
        for event in form.sheet.events():
            if form.confirmed_by(event):
                return form.answers


class _Form:
    def __init__(self, window: Window, questionnaire: Questionnaire) -> None:
        self._texts = window.texts
        self.sheet = Sheet(window, questionnaire.title, [window.texts.confirm_button])
        self._questions: list[Question] = []
        for item in questionnaire.items:
            top = self._questions[-1].box.bottom + QUESTION_GAP if self._questions else 0
            self._questions.append(
                LikertQuestion(window, item, top, questionnaire.scale)
                if item.type == "likert"
                else NumberQuestion(window, item, top)
            )
        self.sheet.body_height = self._questions[-1].box.bottom
        # One past the last question is the button, so that a digit too many changes no answer.
        self._focus = 0
        self._refused = False
        self._quiet_at = monotonic() + QUIET_SECONDS

    @property
    def answers(self) -> dict[str, int]:
        return {one.item.id: one.value for one in self._questions if one.value is not None}

    def confirmed_by(self, event: pygame.Event) -> bool:
        key = pressed_key(event)
        if key in GAME_KEYS and monotonic() < self._quiet_at:
            self._quiet_at = monotonic() + QUIET_SECONDS
        elif self.sheet.asks_to_go_on(event):
            return self._is_complete_or_show_gap()
        elif key in FOCUS_KEYS:
            self._move_focus(self._focus + FOCUS_KEYS[key])
        elif key is not None and self._focus < len(self._questions):
            self._move_focus(self._focus + self._questions[self._focus].press(key))
        elif (click := click_position(event)) and self.sheet.view.collidepoint(click):
            self._click((click[0] - self.sheet.view.left, click[1] - self.sheet.view.top + self.sheet.offset))
        return False

    def draw(self) -> None:
        focused = self._questions[self._focus] if self._focus < len(self._questions) else None
        reminder = focused.reminder if self._refused and focused and focused.value is None else None
        body = self.sheet.draw(
            reminder or self._texts.questionnaire_hint,
            lit_button=0 if len(self.answers) == len(self._questions) else None,
            hint_colour=theme.ALERT if reminder else theme.SOFT_TEXT,
        )
        outline = theme.ALERT if reminder else theme.TEXT
        for question in self._questions:
            question.draw(body, self.sheet.offset, outline if question is focused else None)

    def _is_complete_or_show_gap(self) -> bool:
        gaps = [index for index, question in enumerate(self._questions) if question.value is None]
        if gaps:
            self._refused = True
            self._move_focus(gaps[0])
        return not gaps

    def _move_focus(self, index: int) -> None:
        self._focus = max(0, min(index, len(self._questions)))
        for question in self._questions[self._focus : self._focus + 1]:
            self.sheet.reveal(question.box.top, question.box.bottom)

    def _click(self, position: tuple[int, int]) -> None:
        for index, question in enumerate(self._questions):
            if question.box.collidepoint(position):
                self._focus = index
                question.click(position)
