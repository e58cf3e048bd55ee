"""The frame that pages and questionnaires share: a title, a body that scrolls, a hint and buttons."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter

import pygame

from sparlab.desktop.buttons import SETTLING_SECONDS, Buttons
from sparlab.desktop.inputs import ENTER, Press, Signal
from sparlab.desktop.notices import pause
from sparlab.desktop.window import Window
from sparlab.gamekit import theme
from sparlab.gamekit.geometry import Rect
from sparlab.gamekit.theme import BODY_WIDTH

FOOTER_TOP = theme.HEIGHT - 84
SCROLL_STEP = 70
PAGE_KEYS = {pygame.KSCAN_PAGEUP: -1, pygame.KSCAN_PAGEDOWN: 1}


class Sheet:
    def __init__(self, window: Window, title: str, labels: list[str]) -> None:
        self._window = window
        self._title = window.lettering.paragraph(title, 32, BODY_WIDTH, bold=True)
        self.buttons = Buttons(window, labels)
        top = 26 + self._title.height + 12
        self.view = Rect(theme.MARGIN, top, BODY_WIDTH, FOOTER_TOP - top - 6)
        self.body_height = 0.0
        self.offset = 0.0
        window.presses()  # what was pressed before this page appeared was not meant for it
        window.name_screen(title)
        self.settle()

    def settle(self) -> None:
        self._settled_at = perf_counter() + SETTLING_SECONDS

    def presses(self) -> list[Press]:
        """Show the page, and wait briefly for the input that is meant for it. Pausing and scrolling are dealt with."""
        self._window.show()
        presses = self._window.presses(wait=True)
        if causes := [press.signal for press in presses if press.signal not in (None, Signal.START)]:
            pause(self._window, causes[0])
            self.settle()
            return [press for press in presses if press.text]
        for press in presses:
            self.scroll(self.page * PAGE_KEYS.get(press.key or 0, 0) - SCROLL_STEP * press.wheel)
        if perf_counter() < self._settled_at:
            return [press for press in presses if not press.click and press.key != ENTER]
        return presses

    @property
    def page(self) -> float:
        return self.view.height - SCROLL_STEP

    @property
    def more_below(self) -> bool:
        return self.offset < self.body_height - self.view.height

    def scroll(self, distance: float) -> None:
        self.offset = max(0, min(self.offset + distance, self.body_height - self.view.height))

    def distance_to(self, area: Rect) -> float:
        """How far to scroll to show this part of the body, or its top if it is too tall."""
        return min(area.top - self.offset, max(0, area.bottom - self.offset - self.view.height))

    def asks_to_go_on(self, press: Press) -> bool:
        return press.key == ENTER or self.buttons.clicked(press) is not None

    @contextmanager
    def drawing(
        self, hint: str, *, ready: bool, hint_colour: theme.Colour = theme.SOFT_TEXT
    ) -> Iterator[tuple[float, float]]:
        """Draw the frame, keep further drawing within the view, and give where the scrolled body's corner is."""
        canvas = self._window.canvas
        canvas.clear(theme.BACKGROUND)
        canvas.write_lines(self._title, theme.MARGIN, 26)
        canvas.box(Rect(0, FOOTER_TOP, theme.WIDTH, theme.HEIGHT - FOOTER_TOP), theme.PANEL)
        row = self.buttons.place(BODY_WIDTH - 300, topright=(self.view.right, FOOTER_TOP + 17))
        self.buttons.draw(enabled=ready)
        words = canvas.lettering.paragraph(self._window.hint(hint), 18, row.left - 16 - theme.MARGIN)
        canvas.write_lines(words, theme.MARGIN, (FOOTER_TOP + theme.HEIGHT - words.height) / 2, hint_colour)
        if self.body_height > self.view.height:
            share = self.view.height / self.body_height
            track = Rect(self.view.right + 24, self.view.top, 8, self.view.height)
            thumb = Rect(track.left, track.top + self.offset * share, 8, max(12, track.height * share))
            canvas.box(track, theme.PANEL, radius=4)
            canvas.box(thumb, theme.SOFT_TEXT, radius=4)
        with canvas.clipped(self.view.inflate(40, 4)):
            yield self.view.left, self.view.top - self.offset
