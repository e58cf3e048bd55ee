"""The window, its input and sound, and the pause from which a participant can leave."""

import os
from collections.abc import Callable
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
from experiment.screen.inputs import ENTER, Inputs, Press, Signal
from experiment.screen.lettering import Lettering
from experiment.screen.pacing import Pacer
from experiment.screen.speaker import Speaker
from experiment.session.participant import Left

INVISIBLE_DRIVERS = ("offscreen", "dummy", "evdev")
IDLE_MILLISECONDS = 100
SMALLEST_WINDOW = (640, 360)
# Room for the title bar and a task bar.
SHARE_OF_DESKTOP = 0.88


class Window:
    def __init__(self, lettering: Lettering, texts: Texts, display: Display, controls: Controls) -> None:
        self.lettering = lettering
        self.texts = texts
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
        # With text input on, an input method would swallow Z, X and C.
        pygame.key.stop_text_input()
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
        self._window.title = f"sparlab: {name}"

    def hint(self, text: str) -> str:
        """Name the key that confirms on the device in use."""
        return fill(text, enter=self.texts.start_button if self.inputs.on_gamepad else self.texts.enter_key)

    def show(self) -> None:
        picture, corner = self.canvas.surface, self._picture_area.topleft
        changes = [(picture, area.move(corner), area) for area in self.canvas.take_changes()]
        self._window.get_surface().blits(changes, doreturn=False)
        self._window.flip()

    def presses(self, *, wait: bool = False) -> list[Press]:
        """The input since the last call. After it, `canvas` is a new one if the window has changed size."""
        events = [pygame.event.wait(IDLE_MILLISECONDS)] if wait else []
        events += pygame.event.get()
        resized = any(event.type == pygame.WINDOWSIZECHANGED for event in events)
        if resized or self._window.get_surface().size != self._pixels:
            self._fit_canvas()
        presses = [press for event in events for press in self.inputs.notice(event)]
        return [replace(press, click=self._on_canvas(press.click)) if press.click else press for press in presses]

    def pause(self, cause: Signal | None = None) -> None:
        lost = f"{self.texts.gamepad_lost} " if cause is Signal.GAMEPAD_LOST else ""
        message = lost + self.texts.paused_hint
        self.hold(self.texts.paused, message, until=lambda presses: any(press.key == ENTER for press in presses))

    def hold(self, title: str, message: str, *, until: Callable[[list[Press]], bool]) -> None:
        """Cover the screen with a notice. Only here can the participant leave, by Ctrl+Q or the close button."""
        self.canvas.dim(SCREEN, 0.36)
        covered, caption = self.canvas.snapshot(), self._window.title
        self.name_screen(title)
        while True:
            if covered.size != self.canvas.surface.size:
                covered = pygame.transform.smoothscale(covered, self.canvas.surface.size)
            self.canvas.start_from(covered)
            self._draw_notice(title, self.hint(message))
            self.show()
            presses = self.presses(wait=True)
            if any(press.signal in (Signal.LEAVE, Signal.CLOSE) for press in presses):
                raise Left
            if until(presses):
                break
        self._window.title = caption

    def _fit_canvas(self) -> None:
        surface = self._window.get_surface()
        surface.fill("black")
        self._pixels = surface.size
        self.canvas = Canvas(surface.size, self.lettering)
        self._picture_area = self.canvas.surface.get_rect(center=surface.get_rect().center)

    def _on_canvas(self, click: tuple[float, float]) -> tuple[float, float]:
        # On a scaled desktop the mouse moves in points, which are larger than pixels.
        density = self._pixels[0] / self._window.size[0]
        x, y = (pygame.Vector2(click) * density - self._picture_area.topleft) / self.canvas.scale
        return x, y

    def _draw_notice(self, title: str, message: str) -> None:
        body = self.lettering.paragraph(message, 22, 720)
        panel = FRect(0, 0, 800, body.height + 136)
        panel.center = SCREEN.center
        self.canvas.box(panel, theme.PANEL, theme.RAISED, radius=16)
        self.canvas.write(title, 36, bold=True, within=720, center=(panel.centerx, panel.top + 56))
        self.canvas.write_lines(body, panel.centerx, panel.top + 100, centred=True)


def _starting_size(fullscreen: bool) -> tuple[int, int]:
    width, height = pygame.display.get_desktop_sizes()[0]
    if fullscreen:
        return width, height
    scale = min(1, SHARE_OF_DESKTOP * width / theme.WIDTH, SHARE_OF_DESKTOP * height / theme.HEIGHT)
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
