"""A questionnaire on one page. Nothing is preselected, and any answer can be changed until all are confirmed."""

from time import perf_counter
from typing import NamedTuple

import pygame

from sparlab.desktop.buttons import SETTLING_SECONDS
from sparlab.desktop.forms.fields import Field, NumberQuestion, TextQuestion
from sparlab.desktop.forms.options import ChoiceQuestion, LikertQuestion
from sparlab.desktop.forms.question import Place, Question
from sparlab.desktop.forms.screen_keyboard import type_on_screen
from sparlab.desktop.inputs import ENTER, Press, Signal
from sparlab.desktop.sheet import PAGE_KEYS, Sheet
from sparlab.desktop.window import Window
from sparlab.gamekit import theme
from sparlab.gamekit.theme import BODY_WIDTH
from sparlab.protocol.questionnaires import Item, Questionnaire
from sparlab.session.tasks import Answer

QUESTION_GAP = 6
FOCUS_KEYS = {pygame.KSCAN_UP: -1, pygame.KSCAN_DOWN: 1, pygame.KSCAN_TAB: 1}
DECLINING_KEYS = (ENTER, pygame.KSCAN_SPACE, pygame.KSCAN_LEFT, pygame.KSCAN_RIGHT)


class _Stop(NamedTuple):
    """A place for the focus. The last has no question, so that a digit too many changes no answer."""

    question: Question | None
    on_decline: bool = False


def ask_questionnaire(window: Window, questionnaire: Questionnaire) -> list[Answer]:
    form = _Form(window, questionnaire)
    try:
        while True:
            form.draw()
            for press in form.sheet.presses():
                if form.confirmed_by(press):
                    return form.answers
    finally:
        window.inputs.text.stop()


def _new_question(window: Window, questionnaire: Questionnaire, item: Item, top: float) -> Question:
    match item.type:
        case "likert":
            return LikertQuestion(window, item, top, questionnaire.points(item))
        case "choice":
            return ChoiceQuestion(window, item, top)
        case "number":
            return NumberQuestion(window, item, top)
        case "text":
            return TextQuestion(window, item, top)


class _Form:
    def __init__(self, window: Window, questionnaire: Questionnaire) -> None:
        self._window, self._title = window, questionnaire.title
        self._introduction = window.lettering.paragraph(questionnaire.text or "", 20, BODY_WIDTH)
        self._questions: list[Question] = []
        self._stops: list[_Stop] = []
        top = self._introduction.height + 12.0 if questionnaire.text else 0
        for item in questionnaire.items:
            question = _new_question(window, questionnaire, item, top)
            self._questions.append(question)
            self._stops += [_Stop(question)] if item.required else [_Stop(question), _Stop(question, on_decline=True)]
            top = question.box.bottom + QUESTION_GAP
        self.sheet = Sheet(window, self._title, [window.texts.confirm_button])
        self.sheet.buttons.lit, self.sheet.body_height = 0, self._questions[-1].box.bottom
        self._stops.append(_Stop(None))
        self._focus = self._stops[0]
        self._refused = False
        self._shown_at = self._seconds()
        self._confirms_from = 0.0
        self._response_ms: dict[Question, int] = {}

    @property
    def answers(self) -> list[Answer]:
        return [Answer(None if one.declined else one.value, self._response_ms.get(one)) for one in self._questions]

    def confirmed_by(self, press: Press) -> bool:
        before = [(one.declined, one.value) for one in self._questions]
        confirmed = self._obey(press)
        for question, state in zip(self._questions, before, strict=True):
            if (question.declined, question.value) != state:
                self._response_ms[question] = round(1000 * (self._seconds() - self._shown_at))
        return confirmed

    def draw(self) -> None:
        window, (focused, on_decline) = self._window, self._focus
        reminder = focused.reminder if self._refused and focused and not focused.is_done else None
        with self.sheet.drawing(
            reminder or self._hint(),
            ready=all(question.is_done for question in self._questions),
            hint_colour=theme.ALERT if reminder else theme.SOFT_TEXT,
        ) as corner:
            window.canvas.write_lines(self._introduction, *corner, theme.SOFT_TEXT)
            for question in self._questions:
                box = question.box.move(corner)
                if box.top < self.sheet.view.bottom and box.bottom > self.sheet.view.top:
                    outline = (theme.ALERT if reminder else theme.TEXT) if question is focused else None
                    question.draw(corner, outline, on_decline=on_decline)
        self._listen_for_text()

    def _seconds(self) -> float:
        return perf_counter() - self._window.seconds_paused

    def _hint(self) -> str:
        texts, on_gamepad = self._window.texts, self._window.inputs.on_gamepad
        if self._focus.on_decline:
            return texts.declining_hint
        if isinstance(self._focus.question, Field):
            return texts.gamepad_typing_hint if on_gamepad else texts.typing_hint
        return texts.gamepad_questionnaire_hint if on_gamepad else texts.questionnaire_hint

    def _listen_for_text(self) -> None:
        if isinstance(self._focus.question, TextQuestion) and not self._focus.on_decline:
            self._window.start_typing(self._focus.question.caret_box)
        else:
            self._window.inputs.text.stop()

    def _obey(self, press: Press) -> bool:
        (question, on_decline), key = self._focus, press.key
        if press.signal is Signal.START or self.sheet.buttons.clicked(press) is not None:
            return self._is_complete_or_show_gap()
        if press.click:
            self._click(press.click)
        elif press.wheel or key in PAGE_KEYS:
            pass  # the sheet has scrolled
        elif question and not press.text and (distance := self._hidden_by(question)) > 0 and key != pygame.KSCAN_UP:
            self.sheet.scroll(min(distance, self.sheet.page))  # nothing is answered or passed over unseen
        elif key in FOCUS_KEYS:
            self._step(-1 if press.shift and key == pygame.KSCAN_TAB else FOCUS_KEYS[key])
        elif question and on_decline:
            if key in DECLINING_KEYS:
                question.declined = not question.declined
        elif key == ENTER:
            return self._enter(question)
        elif question:
            self._answer(question, press)
        return False

    def _hidden_by(self, question: Question) -> float:
        return self.sheet.distance_to(question.active_box)

    def _enter(self, question: Question | None) -> bool:
        if isinstance(question, Field) and self._window.inputs.on_gamepad:
            type_on_screen(self._window, question, self._title)
        elif isinstance(question, TextQuestion):
            self._go_past(question)  # people press Enter for a new line, or once too often after a conversion
        else:
            return perf_counter() >= self._confirms_from and self._is_complete_or_show_gap()
        self._confirms_from = perf_counter() + SETTLING_SECONDS
        return False

    def _answer(self, question: Question, press: Press) -> None:
        if question.press(press):
            self._go_past(question)
        else:
            self.sheet.scroll(self._hidden_by(question))

    def _is_complete_or_show_gap(self) -> bool:
        if gap := next((question for question in self._questions if not question.is_done), None):
            self._refused = True
            self._move_focus(_Stop(gap))
        elif self._has_unseen_questions():
            self._move_focus(_Stop(self._questions[-1]))
        else:
            return True
        return False

    def _has_unseen_questions(self) -> bool:
        """Optional text needs no answer, but must have been shown."""
        last = self._questions[-1]
        return last not in self._response_ms and self._hidden_by(last) > 0

    def _step(self, by: int) -> None:
        index = self._stops.index(self._focus) + by
        if index < 0:
            self.sheet.scroll(-self.sheet.page)
        else:
            self._move_focus(self._stops[min(index, len(self._stops) - 1)])

    def _go_past(self, question: Question) -> None:
        self._move_focus(self._stops[self._stops.index(_Stop(question, not question.item.required)) + 1])

    def _move_focus(self, stop: _Stop) -> None:
        self._focus = stop
        if question := stop.question:
            box = question.decline_box if stop.on_decline else None
            self.sheet.scroll(self.sheet.distance_to(box or question.box))
        self._listen_for_text()

    def _click(self, on_screen: Place) -> None:
        if not self.sheet.view.contains(on_screen):
            return
        position = (on_screen[0] - self.sheet.view.left, on_screen[1] - self.sheet.view.top + self.sheet.offset)
        for question in (one for one in self._questions if one.box.contains(position)):
            self._focus = _Stop(question, bool(question.decline_box and question.decline_box.contains(position)))
            if self._focus.on_decline:
                question.declined = not question.declined
            elif isinstance(question, Field) and question.keyboard_button.contains(position):
                type_on_screen(self._window, question, self._title)
            else:
                question.click(position)
