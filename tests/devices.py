"""Keys, clicks and a gamepad for a window without a display."""

import ctypes

import pygame

from sparlab.desktop.events import sdl
from sparlab.desktop.lettering import Lettering
from sparlab.desktop.window import Window
from sparlab.games.fight.texts import FightTexts
from sparlab.protocol.controls import Controls
from sparlab.protocol.model import Display


def open_window(*, size=(1280, 720), sound=False, texts=None, **controls):
    window = Window(Lettering(), texts or FightTexts(), Display(sound=sound), Controls(**controls))
    window.resize(size)
    window.presses()
    return window


def key(name, kind=pygame.KEYDOWN, letter=0):
    return pygame.Event(kind, scancode=getattr(pygame, f"KSCAN_{name}"), key=letter, mod=0)


def tap(name):
    return [key(name), key(name, pygame.KEYUP)]


def click(x, y):
    return pygame.Event(pygame.MOUSEBUTTONDOWN, pos=(x, y), button=pygame.BUTTON_LEFT)


class Gamepad:
    """One of SDL's virtual gamepads, which reaches the program by the same path as a real one."""

    GAME_CONTROLLER, AXES, BUTTONS = 1, 6, 15

    def __init__(self):
        sdl.SDL_JoystickOpen.restype = ctypes.c_void_p
        self._index = sdl.SDL_JoystickAttachVirtual(self.GAME_CONTROLLER, self.AXES, self.BUTTONS, 0)
        self._handle = ctypes.c_void_p(sdl.SDL_JoystickOpen(self._index))

    def set(self, button, down):
        sdl.SDL_JoystickSetVirtualButton(self._handle, getattr(pygame, f"CONTROLLER_BUTTON_{button}"), down)
        pygame.event.pump()

    def tap(self, button):
        self.set(button, 1)
        self.set(button, 0)

    def move(self, axis, travel):
        value = ctypes.c_int16(round(travel * 32767))
        sdl.SDL_JoystickSetVirtualAxis(self._handle, getattr(pygame, f"CONTROLLER_AXIS_{axis}"), value)
        pygame.event.pump()

    def unplug(self):
        sdl.SDL_JoystickDetachVirtual(self._index)


class StillWaiting(Exception):
    pass


def feed(window, *inputs):
    """Each time that the window is shown, the next key is pressed, event posted or function called."""
    waiting = list(inputs)

    def show():
        if not waiting:
            raise StillWaiting
        given = waiting.pop(0)
        if callable(given):
            given()
        else:
            pygame.event.post(key(given) if isinstance(given, str) else given)

    window.show = show
    return window
