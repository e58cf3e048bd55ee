"""The window, with its input and sound."""

import os
from dataclasses import replace
from typing import Self

import pygame
from pygame import FRect

from experiment.errors import InputError
from experiment.protocol.controls import Controls
from experiment.protocol.model import Display
from experiment.protocol.texts import Texts, fill
from experiment.screen import theme
from experiment.screen.canvas import SCREEN, Canvas
from experiment.screen.events import take_events
from experiment.screen.inputs import Inputs, Press
from experiment.screen.lettering import Lettering
from experiment.screen.pacing import Pacer
from experiment.screen.speaker import Speaker

INVISIBLE_DRIVERS = ("offscreen", "dummy", "evdev")
IDLE_MILLISECONDS = 100
SMALLEST_WINDOW = (640, 360)
# Of the desktop's width or height. The larger leaves room for a task bar below a centred window, at any scaling.
LEAST_SHARE, MOST_SHARE = 2 / 3, 0.8


class Window:
    def __init__(self, lettering: Lettering, texts: Texts, display: Display, controls: Controls) -> None:
        self.lettering = lettering
        self.texts = texts
        self.badge = ""  # shown over everything, when this is no real session
        self.screen_name = ""
        self.seconds_paused = 0.0
        self.require_display()
        Canvas(SMALLEST_WINDOW, lettering).circle(0, 1, theme.TEXT)  # compiles, before there is anything to see
        if pygame.display.get_driver() == "x11":
            # Shared memory is quicker than a detour through OpenGL. Wayland and macOS have only the detour.
            os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
        try:
            self._window = pygame.Window(
                "sparlab",
                _starting_size(display.fullscreen),
                pygame.WINDOWPOS_CENTERED,
                fullscreen_desktop=display.fullscreen,
                resizable=True,
                allow_high_dpi=True,
            )
            self._fit_canvas()
        except pygame.error as error:
            raise _no_window(error) from None
        self._window.minimum_size = SMALLEST_WINDOW
        self._window.set_icon(_icon())
        self.inputs = Inputs(controls)
        self.speaker = Speaker(muted=not display.sound)
        self.pacer = Pacer()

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
        self.speaker.close()
        self.inputs.close()
        self._window.destroy()
        pygame.display.quit()

    def resize(self, size: tuple[int, int]) -> None:
        self._window.size = size
        self._fit_canvas()

    def name_screen(self, name: str) -> None:
        if name != self.screen_name:
            self.screen_name, self._window.title = name, f"sparlab: {name}"

    def hint(self, text: str) -> str:
        """Name the key that confirms on the device in use."""
        return fill(text, enter=self.texts.start_button if self.inputs.on_gamepad else self.texts.enter_key)

    def show(self) -> None:
        if self.badge:
            self._draw_badge()
        picture, corner = self.canvas.surface, self._picture_area.topleft
        changes = [(picture, area.move(corner), area) for area in self.canvas.take_changes()]
        self._window.get_surface().blits(changes, doreturn=False)
        self._window.flip()

    def presses(self, *, wait: bool = False) -> list[Press]:
        """The input since the last call. After it, `canvas` is a new one if the window has changed size."""
        events = take_events(IDLE_MILLISECONDS if wait else 0)
        resized = any(event.type == pygame.WINDOWSIZECHANGED for event in events)
        if resized or self._window.get_surface().size != self._pixels:
            self._fit_canvas()
        presses = [press for event in events for press in self.inputs.notice(event)]
        return [replace(press, click=self._on_canvas(press.click)) if press.click else press for press in presses]

    def start_typing(self, caret: FRect) -> None:
        """Take text from now on, once the game's keys have been left alone."""
        if self.inputs.text.is_on or self.inputs.is_quiet:
            corner = (pygame.Vector2(caret.topleft) * self.canvas.scale + self._picture_area.topleft) / self._density
            self.inputs.text.start(pygame.Rect(corner, pygame.Vector2(caret.size) * self.canvas.scale / self._density))

    def _fit_canvas(self) -> None:
        surface = self._window.get_surface()
        surface.fill("black")
        self._pixels = surface.size
        self.canvas = Canvas(surface.size, self.lettering)
        self._picture_area = self.canvas.surface.get_rect(center=surface.get_rect().center)

    @property
    def _density(self) -> float:
        """On macOS and Wayland, the mouse and the input method measure in points, which are larger than pixels."""
        return self._pixels[0] / self._window.size[0]

    def _on_canvas(self, click: tuple[float, float]) -> tuple[float, float]:
        x, y = (pygame.Vector2(click) * self._density - self._picture_area.topleft) / self.canvas.scale
        return x, y

    def _draw_badge(self) -> None:
        label = FRect(0, 0, self.lettering.width(self.badge, 13, True) + 24, 19).move_to(bottomleft=SCREEN.bottomleft)
        self.canvas.box(label, theme.ALERT, radius=4)
        self.canvas.write(self.badge, 13, theme.OUTLINE, bold=True, center=label.center)


def _starting_size(fullscreen: bool) -> tuple[int, int]:
    width, height = pygame.display.get_desktop_sizes()[0]
    if fullscreen:
        return width, height
    filling = min(width / theme.WIDTH, height / theme.HEIGHT)
    scale = min(max(1, LEAST_SHARE * filling), MOST_SHARE * filling)
    return round(theme.WIDTH * scale), round(theme.HEIGHT * scale)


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
