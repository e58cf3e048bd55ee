"""A questionnaire on one page. Nothing is preselected, and any answer can be changed until all are confirmed."""

import pygame

from experiment.protocol.model import Questionnaire
from experiment.screen import theme
from experiment.screen.inputs import Press
from experiment.screen.questions import LikertQuestion, NumberQuestion, Question
from experiment.screen.sheet import Sheet
from experiment.screen.window import Window

QUESTION_GAP = 6
FOCUS_KEYS = {pygame.KSCAN_UP: -1, pygame.KSCAN_DOWN: 1, pygame.KSCAN_TAB: 1}


def ask_questionnaire(window: Window, questionnaire: Questionnaire) -> dict[str, int]:
    form = _Form(window, questionnaire)
    while True:
        form.draw()
        for press in form.sheet.presses():
            if form.confirmed_by(press):
                return form.answers


class _Form:
    def __init__(self, window: Window, questionnaire: Questionnaire) -> None:
        self._window = window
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

    @property
    def answers(self) -> dict[str, int]:
        return {one.item.id: one.value for one in self._questions if one.value is not None}

    def confirmed_by(self, press: Press) -> bool:
        key, click = press.key, press.click
        if self.sheet.asks_to_go_on(press):
            return self._is_complete_or_show_gap()
        if key in FOCUS_KEYS:
            self._move_focus(self._focus + FOCUS_KEYS[key])
        elif key is not None and self._focus < len(self._questions):
            self._move_focus(self._focus + self._questions[self._focus].press(key))
        elif click and self.sheet.view.collidepoint(click):
            self._click((click[0] - self.sheet.view.left, click[1] - self.sheet.view.top + self.sheet.offset))
        return False

    def draw(self) -> None:
        window = self._window
        focused = self._questions[self._focus] if self._focus < len(self._questions) else None
        reminder = focused.reminder if self._refused and focused and focused.value is None else None
        hint = window.texts.gamepad_questionnaire_hint if window.inputs.on_gamepad else window.texts.questionnaire_hint
        outline = theme.ALERT if reminder else theme.TEXT
        with self.sheet.drawing(
            reminder or hint,
            lit_button=0 if len(self.answers) == len(self._questions) else None,
            hint_colour=theme.ALERT if reminder else theme.SOFT_TEXT,
        ) as corner:
            for question in self._questions:
                if question.box.move(corner).colliderect(self.sheet.view):
                    question.draw(window.canvas, corner, outline if question is focused else None)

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

    def _click(self, position: tuple[float, float]) -> None:
        for index, question in enumerate(self._questions):
            if question.box.collidepoint(position):
                self._focus = index
                question.click(position)
