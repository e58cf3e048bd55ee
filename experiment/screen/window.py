"""The window, its events, and the pause from which a participant can leave."""

import os
from collections.abc import Callable
from typing import Self

import pygame

from experiment.errors import InputError
from experiment.protocol.texts import Texts
from experiment.screen import theme
from experiment.screen.keyboard import ENTER_KEYS, Keyboard, pressed_key
from experiment.screen.lettering import Lettering
from experiment.session.participant import Left

INVISIBLE_DRIVERS = ("offscreen", "dummy", "evdev")
IDLE_MILLISECONDS = 100


def asks_for_pause(event: pygame.Event) -> bool:
    return event.type == pygame.QUIT or pressed_key(event) == pygame.KSCAN_ESCAPE


class Window:
    def __init__(self, lettering: Lettering, texts: Texts, *, fullscreen: bool = False) -> None:
        self.lettering = lettering
        self.texts = texts
        self.keyboard = Keyboard()
        self.require_display()
        pygame.display.set_icon(_icon())
        mode = pygame.SCALED | (pygame.FULLSCREEN if fullscreen else pygame.RESIZABLE)
        try:
            self.canvas = pygame.display.set_mode((theme.WIDTH, theme.HEIGHT), mode)
        except pygame.error as error:
            raise _no_window(error) from None
        # With text input on, an input method would swallow Z, X and C.
        pygame.key.stop_text_input()
        self.name_screen("")

    @staticmethod
    def require_display() -> None:
        try:
            pygame.display.init()
        except pygame.error as error:
            raise _no_window(error) from None
        # Without a display SDL quietly picks a driver that shows nothing.
        if pygame.display.get_driver() in INVISIBLE_DRIVERS and not os.environ.get("SDL_VIDEODRIVER"):
            pygame.display.quit()
            raise _no_window("no screen was found")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        pygame.display.quit()

    def name_screen(self, name: str) -> None:
        pygame.display.set_caption(f"sparlab: {name}" if name else "sparlab")

    def show(self) -> None:
        pygame.display.flip()

    def events(self, *, wait: bool = False) -> list[pygame.Event]:
        events = [pygame.event.wait(IDLE_MILLISECONDS)] if wait else []
        events += pygame.event.get()
        for event in events:
            self.keyboard.notice(event)
        return events

    def page_events(self) -> list[pygame.Event]:
        """Show the canvas and wait briefly for input. Pausing is dealt with here."""
        self.show()
        events = self.events(wait=True)
        if any(map(asks_for_pause, events)):
            self.pause()
            return []
        return events

    def pause(self) -> None:
        def resumes(events: list[pygame.Event]) -> bool:
            return any(pressed_key(event) in ENTER_KEYS for event in events)

        self.hold(self.texts.paused, self.texts.paused_hint, until=resumes)

    def hold(self, title: str, message: str, *, until: Callable[[list[pygame.Event]], bool]) -> None:
        """Cover the screen with a notice. Only here can the participant leave, by Ctrl+Q or the close button."""
        covered, (caption, _) = self.canvas.copy(), pygame.display.get_caption()
        self.name_screen(title)
        self._draw_notice(title, message)
        while True:
            self.show()
            events = self.events(wait=True)
            for event in events:
                quits = event.type == pygame.KEYDOWN and event.key == pygame.K_q and event.mod & pygame.KMOD_CTRL
                if quits or event.type == pygame.QUIT:
                    raise Left
            if until(events):
                break
        self.keyboard.take()
        self.canvas.blit(covered)
        pygame.display.set_caption(caption)

    def _draw_notice(self, title: str, message: str) -> None:
        self.canvas.fill((90, 90, 100), special_flags=pygame.BLEND_RGB_MULT)
        body = self.lettering.paragraph(message, 22, 760, centred=True)
        panel = pygame.Rect(0, 0, 840, body.height + 140)
        panel.center = self.canvas.get_rect().center
        pygame.draw.rect(self.canvas, theme.PANEL, panel, border_radius=16)
        self.lettering.write(self.canvas, title, 36, bold=True, center=(panel.centerx, panel.top + 56))
        self.canvas.blit(body, body.get_rect(midtop=(panel.centerx, panel.top + 100)))


def _no_window(cause: object) -> InputError:
    return InputError(
        f"Cannot open a window on a display: {cause}. Run this on the desktop of a PC with a screen "
        f"(on Linux, DISPLAY or WAYLAND_DISPLAY must be set). Nothing has been changed."
    )


def _icon() -> pygame.Surface:
    icon = pygame.Surface((64, 64), pygame.SRCALPHA)
    for x, colour in zip((20, 44), theme.SIDE_COLOURS, strict=True):
        pygame.draw.aacircle(icon, colour, (x, 32), 19)
    return icon
