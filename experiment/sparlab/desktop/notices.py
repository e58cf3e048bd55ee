"""Notices that cover the screen: the pause, the question before leaving, and the wait for saving."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter

import pygame

from sparlab.desktop import buttons
from sparlab.desktop.buttons import SETTLING_SECONDS, Buttons
from sparlab.desktop.inputs import Press, Signal
from sparlab.desktop.window import Window
from sparlab.gamekit import theme
from sparlab.gamekit.geometry import SCREEN, Rect
from sparlab.session.participant import Left
from sparlab.store import Fault, Writer

# With the quarter of a second between saves, no more than a second of play is ever unsaved.
MAX_SAVING_LAG_SECONDS = 0.7
LEAVING_SIGNALS = (Signal.LEAVE, Signal.CLOSE)
LEFT_BUTTON, RIGHT_BUTTON = 0, 1


class Cover:
    """The screen as it was, dimmed."""

    def __init__(self, window: Window) -> None:
        self._window = window
        window.canvas.dim(SCREEN, 0.36)
        self._picture = window.canvas.snapshot()

    def wipe(self) -> None:
        canvas = self._window.canvas
        if self._picture.size != canvas.surface.size:
            self._picture = pygame.transform.smoothscale(self._picture, canvas.surface.size)
        canvas.start_from(self._picture)

    def ask(self, title: str, message: str, row: Buttons | None = None) -> list[Press]:
        """Show a notice, and wait briefly for input."""
        window, canvas = self._window, self._window.canvas
        self.wipe()
        body = window.lettering.paragraph(window.hint(message), 22, 720)
        panel = Rect(0, 0, 800, body.height + 136 + (buttons.HEIGHT + 20 if row else 0)).move_to(center=SCREEN.center)
        canvas.box(panel, theme.PANEL, theme.RAISED, radius=16)
        canvas.write(title, 36, bold=True, within=720, center=(panel.centerx, panel.top + 56))
        canvas.write_lines(body, panel.centerx, panel.top + 100, centred=True)
        if row:
            row.place(720, midbottom=(panel.centerx, panel.bottom - 30))
            row.draw()
        window.name_screen(title)
        window.show()
        return window.presses(wait=True)

    def confirms_leaving(self, reason: str = "") -> bool:
        texts, settled_at = self._window.texts, perf_counter() + SETTLING_SECONDS
        row = Buttons(self._window, [texts.leaving_yes, texts.leaving_no])
        while True:
            for press in self.ask(texts.leaving_title, f"{reason}\n{texts.leaving}".strip(), row):
                if press.signal is Signal.ESCAPE:
                    return False
                if (chosen := row.chosen_by(press)) is not None and perf_counter() >= settled_at:
                    return chosen == LEFT_BUTTON


@contextmanager
def _interruption(window: Window) -> Iterator[Cover]:
    name, began = window.screen_name, perf_counter()
    window.inputs.text.stop()
    yield Cover(window)
    window.name_screen(name)
    window.seconds_paused += perf_counter() - began


def confirms_declining(window: Window) -> bool:
    with _interruption(window) as cover:
        return cover.confirms_leaving(window.texts.decline_check)


def pause(window: Window, cause: Signal | None = None) -> None:
    texts = window.texts
    message = f"{texts.gamepad_lost}\n{texts.paused_hint}" if cause is Signal.GAMEPAD_LOST else texts.paused_hint
    row = Buttons(window, [texts.leave_button, texts.go_on_button], lit=RIGHT_BUTTON)
    with _interruption(window) as cover:
        while True:
            presses = cover.ask(texts.paused, message, row)
            chosen = {row.chosen_by(press) for press in presses}
            if LEFT_BUTTON in chosen or any(press.signal in LEAVING_SIGNALS for press in presses):
                if cover.confirms_leaving():
                    raise Left
                row.lit = RIGHT_BUTTON
            elif RIGHT_BUTTON in chosen:
                return


def wait_for_saving(window: Window, writer: Writer) -> None:
    """A wish to leave is granted once all is saved, since closing the window sooner would lose what is waiting."""
    if writer.wait(MAX_SAVING_LAG_SECONDS):
        return
    texts, leaving = window.texts, False
    causes = {Fault.FULL: texts.saving_disk_full, Fault.LOCKED: texts.saving_locked}
    print(f"Waiting to save. {writer.problem} Do not close this terminal.", file=sys.stderr, flush=True)
    with _interruption(window) as cover:
        while not writer.wait(0):
            presses = cover.ask(texts.saving_title, f"{causes.get(writer.fault, texts.saving_failed)}\n{texts.saving}")
            if any(press.signal in LEAVING_SIGNALS for press in presses):
                leaving = cover.confirms_leaving()
    if leaving:
        raise Left
