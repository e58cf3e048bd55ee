"""The rows of a questionnaire: a Likert item, or a number to type."""

from abc import ABC, abstractmethod

import pygame
from pygame import FRect

from experiment.protocol.model import Item
from experiment.protocol.texts import fill
from experiment.screen import theme
from experiment.screen.canvas import Canvas
from experiment.screen.inputs import DIGIT_KEYS
from experiment.screen.sheet import BODY_WIDTH
from experiment.screen.window import Window

PADDING = 16
INNER_WIDTH = BODY_WIDTH - 2 * PADDING
GAP = 8
STEPS = {pygame.KSCAN_LEFT: -1, pygame.KSCAN_RIGHT: 1}

Place = tuple[float, float]


class Question(ABC):
    """`box` and clicks are in the coordinates of the questionnaire's body."""

    def __init__(self, window: Window, item: Item, top: float, answer_height: int) -> None:
        self.item = item
        self.reminder = window.texts.unanswered
        self._wording = window.lettering.paragraph(item.text, 21, INNER_WIDTH)
        self.box = FRect(0, top, BODY_WIDTH, self._wording.height + answer_height + 19)
        self._answer_box = FRect(PADDING, top + self._wording.height + 9, INNER_WIDTH, answer_height)

    @property
    @abstractmethod
    def value(self) -> int | None:
        """The answer, or None while there is no valid one."""

    @abstractmethod
    def press(self, key: int) -> bool:
        """Take a key, and say whether the next question should get the focus."""

    def click(self, position: Place) -> None:
        """Most questions only take the focus."""
        return

    def draw(self, canvas: Canvas, corner: Place, outline: theme.Colour | None) -> None:
        """`corner` is where the body begins on the screen."""
        box = self.box.move(corner)
        canvas.box(box, theme.PANEL, outline, radius=10)
        canvas.write_lines(self._wording, box.left + PADDING, box.top + 6)
        self._draw_answer(canvas, corner, focused=outline is not None)

    @abstractmethod
    def _draw_answer(self, canvas: Canvas, corner: Place, *, focused: bool) -> None: ...


class LikertQuestion(Question):
    def __init__(self, window: Window, item: Item, top: float, scale: list[str]) -> None:
        width = (INNER_WIDTH + GAP) // len(scale) - GAP
        size = 16 if len(scale) <= 5 else 14
        # Each point shows its number anyway, so a label that only repeats it is left out.
        worded = ["" if label == str(point) else label for point, label in enumerate(scale, 1)]
        self._labels = [window.lettering.paragraph(label, size, width - 40) for label in worded]
        height = max(label.height for label in self._labels) + 14
        super().__init__(window, item, top, height)
        left, top = self._answer_box.topleft
        self._options = [FRect(left + index * (width + GAP), top, width, height) for index in range(len(scale))]
        self._point: int | None = None

    @property
    def value(self) -> int | None:
        return self._point

    def press(self, key: int) -> bool:
        points = len(self._options)
        if 1 <= DIGIT_KEYS.get(key, 0) <= points:
            self._point = DIGIT_KEYS[key]
            return True
        if key == pygame.KSCAN_RIGHT:
            self._point = min(points, (self._point or 0) + 1)
        elif key == pygame.KSCAN_LEFT:
            self._point = max(1, (self._point or points + 1) - 1)
        return False

    def click(self, position: Place) -> None:
        for point, option in enumerate(self._options, 1):
            if option.collidepoint(position):
                self._point = point

    def _draw_answer(self, canvas: Canvas, corner: Place, *, focused: bool) -> None:
        for point, (option, label) in enumerate(zip(self._options, self._labels, strict=True), 1):
            box, chosen = option.move(corner), point == self._point
            digit_colour, label_colour = (theme.OUTLINE, theme.OUTLINE) if chosen else (theme.SOFT_TEXT, theme.TEXT)
            canvas.box(box, theme.ACCENT if chosen else theme.RAISED, radius=8)
            canvas.write(str(point), 16, digit_colour, bold=True, center=(box.left + 17, box.centery))
            canvas.write_lines(label, box.left + 33, box.centery - label.height / 2, label_colour)


class NumberQuestion(Question):
    def __init__(self, window: Window, item: Item, top: float) -> None:
        super().__init__(window, item, top, answer_height=46)
        self.reminder = fill(window.texts.number_range, min=item.min, max=item.max)
        self._typed = ""

    @property
    def value(self) -> int | None:
        return int(self._typed) if self._typed and self.item.min <= int(self._typed) <= self.item.max else None

    def press(self, key: int) -> bool:
        # One digit too many is let through, so that 234 is refused instead of being stored as 23.
        if key in DIGIT_KEYS and len(self._typed) <= len(str(self.item.max)):
            self._typed += str(DIGIT_KEYS[key])
        elif key == pygame.KSCAN_BACKSPACE:
            self._typed = self._typed[:-1]
        elif key in STEPS:  # a gamepad has no digits
            stepped = self.item.min if self.value is None else self.value + STEPS[key]
            self._typed = str(max(self.item.min, min(stepped, self.item.max)))
        return False

    def _draw_answer(self, canvas: Canvas, corner: Place, *, focused: bool) -> None:
        field = FRect(self._answer_box.topleft, (200, self._answer_box.height)).move(corner)
        canvas.box(field, theme.RAISED, radius=8)
        typed = canvas.write(self._typed, 24, bold=True, midleft=(field.left + 14, field.centery))
        if focused:
            canvas.box(FRect(typed.right + 2, field.top + 10, 2, field.height - 20), theme.SOFT_TEXT)
        canvas.write(self.reminder, 17, theme.SOFT_TEXT, midleft=(field.right + 18, field.centery))
