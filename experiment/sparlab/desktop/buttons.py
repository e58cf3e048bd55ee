"""A row of buttons."""

import pygame

from sparlab.desktop.inputs import ENTER, Press
from sparlab.desktop.window import Window
from sparlab.gamekit import theme
from sparlab.gamekit.geometry import Rect

HEIGHT, GAP = 50, 16
# Without this, the second half of a double click or a double Enter would give consent or skip a page.
SETTLING_SECONDS = 0.5


class Buttons:
    """`lit` is the one that Enter presses. While it is None, Enter alone chooses nothing."""

    def __init__(self, window: Window, labels: list[str], *, lit: int | None = None) -> None:
        self._window, self._labels, self.lit = window, labels, lit
        self._boxes: list[Rect] = []

    def place(self, within: float, **anchor: tuple[float, float]) -> Rect:
        """Labels name the device in use, so they can change from one frame to the next."""
        widest = (within + GAP) / max(1, len(self._labels)) - GAP
        labels = map(self._window.hint, self._labels)
        widths = [min(widest, self._window.lettering.width(label, 20, True) + 48) for label in labels]
        row = Rect(0, 0, sum(widths) + GAP * (len(widths) - 1), HEIGHT).move_to(**anchor)
        lefts = (row.left + sum(widths[:index]) + GAP * index for index in range(len(widths)))
        self._boxes = [Rect(left, row.top, width, HEIGHT) for left, width in zip(lefts, widths, strict=True)]
        return row

    def draw(self, *, enabled: bool = True) -> None:
        canvas = self._window.canvas
        for index, (label, box) in enumerate(zip(self._labels, self._boxes, strict=True)):
            fill, ink = (theme.ACCENT, theme.OUTLINE) if enabled and index == self.lit else (theme.RAISED, theme.TEXT)
            canvas.box(box, fill, radius=10)
            canvas.write(self._window.hint(label), 20, ink, bold=True, within=box.width - 24, center=box.center)

    def clicked(self, press: Press) -> int | None:
        return next((index for index, box in enumerate(self._boxes) if press.click and box.contains(press.click)), None)

    def chosen_by(self, press: Press) -> int | None:
        if press.key in (pygame.KSCAN_LEFT, pygame.KSCAN_RIGHT) and self._labels:
            self.lit = 0 if press.key == pygame.KSCAN_LEFT else len(self._labels) - 1
        return self.lit if press.key == ENTER else self.clicked(press)
