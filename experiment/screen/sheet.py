"""The frame that pages and questionnaires share: a title, a body that scrolls, a hint and buttons."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

from pygame import FRect

from experiment.screen import theme
from experiment.screen.inputs import ENTER, Press, Signal
from experiment.screen.window import Window

BODY_WIDTH = theme.WIDTH - 2 * theme.MARGIN
FOOTER_TOP = theme.HEIGHT - 84
SCROLL_STEP = 70
# Without this, the second half of a double click or a double Enter would give consent or skip a page.
SETTLING_SECONDS = 0.5
PAUSING_SIGNALS = (Signal.ESCAPE, Signal.CLOSE, Signal.GAMEPAD_LOST)


class Sheet:
    def __init__(self, window: Window, title: str, buttons: list[str]) -> None:
        self._window = window
        self._title = window.lettering.paragraph(title, 32, BODY_WIDTH, bold=True)
        self._labels = buttons
        top = 26 + self._title.height + 12
        self.view = FRect(theme.MARGIN, top, BODY_WIDTH, FOOTER_TOP - top - 6)
        self.body_height = 0.0
        self.offset = 0.0
        window.presses()  # what was pressed before this page appeared was not meant for it
        window.name_screen(title)
        self._settled_at = monotonic() + SETTLING_SECONDS

    def presses(self) -> list[Press]:
        """Show the page, and wait briefly for the input that is meant for it. Pausing and the wheel are dealt with."""
        self._window.show()
        presses = self._window.presses(wait=True)
        if causes := [press.signal for press in presses if press.signal in PAUSING_SIGNALS]:
            self._window.pause(causes[0])
            self._settled_at = monotonic() + SETTLING_SECONDS
            return []
        self.scroll(-SCROLL_STEP * sum(press.wheel for press in presses))
        if monotonic() < self._settled_at:
            return [press for press in presses if not press.click and press.key != ENTER]
        return presses

    @property
    def more_below(self) -> bool:
        return self.offset + self.view.height < self.body_height

    def scroll(self, distance: float) -> None:
        self.offset = max(0, min(self.offset + distance, self.body_height - self.view.height))

    def reveal(self, top: float, bottom: float) -> None:
        self.scroll(max(0, bottom - self.offset - self.view.height))
        self.scroll(min(0, top - self.offset))

    def clicked_button(self, press: Press) -> int | None:
        boxes = enumerate(box for _, box in self._buttons())
        return next((index for index, box in boxes if press.click and box.collidepoint(press.click)), None)

    def asks_to_go_on(self, press: Press) -> bool:
        return press.key == ENTER or self.clicked_button(press) is not None

    @contextmanager
    def drawing(
        self, hint: str, *, lit_button: int | None, hint_colour: theme.Colour = theme.SOFT_TEXT
    ) -> Iterator[tuple[float, float]]:
        """Draw the frame, keep further drawing within the view, and give where the scrolled body's corner is."""
        canvas, buttons = self._window.canvas, self._buttons()
        canvas.clear(theme.BACKGROUND)
        canvas.write_lines(self._title, theme.MARGIN, 26)
        canvas.box(FRect(0, FOOTER_TOP, theme.WIDTH, theme.HEIGHT - FOOTER_TOP), theme.PANEL)
        room = max(200, buttons[0][1].left - 16 - theme.MARGIN)
        words = canvas.lettering.paragraph(self._window.hint(hint), 18, room)
        canvas.write_lines(words, theme.MARGIN, (FOOTER_TOP + theme.HEIGHT - words.height) / 2, hint_colour)
        for index, (label, box) in enumerate(buttons):
            lit = index == lit_button
            canvas.box(box, theme.ACCENT if lit else theme.RAISED, radius=10)
            canvas.write(label, 20, theme.OUTLINE if lit else theme.TEXT, bold=True, center=box.center)
        if self.body_height > self.view.height:
            share = self.view.height / self.body_height
            track = FRect(self.view.right + 24, self.view.top, 8, self.view.height)
            thumb = FRect(track.left, track.top + self.offset * share, 8, max(12, track.height * share))
            canvas.box(track, theme.PANEL, radius=4)
            canvas.box(thumb, theme.SOFT_TEXT, radius=4)
        with canvas.clipped(self.view.inflate(40, 4)):
            yield self.view.left, self.view.top - self.offset

    def _buttons(self) -> list[tuple[str, FRect]]:
        buttons: list[tuple[str, FRect]] = []
        right = float(self.view.right)
        for label in map(self._window.hint, reversed(self._labels)):
            width = self._window.lettering.width(label, 20, True) + 48
            buttons.insert(0, (label, FRect(right - width, FOOTER_TOP + 17, width, 50)))
            right -= width + 16
        return buttons
