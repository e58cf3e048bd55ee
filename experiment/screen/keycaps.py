"""Pictures of keys and gamepad buttons."""

import cmath
import math
from functools import cache

import numpy as np
import pygame
from pygame import FRect

from experiment.keys import Key
from experiment.screen import theme
from experiment.screen.canvas import Canvas, point
from experiment.screen.inputs import DIRECTIONS, SCANCODES
from experiment.screen.window import Window

SIZE = 25
GAP = 3
HEADER_HEIGHT = 46
RULE = (72, 84, 110)
ARROW = np.array([1, 0.1 + 0.85j, 0.1 + 0.3j, -0.95 + 0.3j, -0.95 - 0.3j, 0.1 - 0.3j, 0.1 - 0.85j]) * SIZE * 0.3
ARROW_DEGREES = {"→": 0, "↘": 45, "↓": 90, "↙": 135, "←": 180, "↑": 270}
ARROW_KEYS = {"Up": "↑", "Down": "↓", "Left": "←", "Right": "→"}
FACE_BUTTONS = {"A": 1j, "B": 1, "X": -1, "Y": -1j}


@cache
def printed_on(name: str) -> str:
    """What this keyboard's layout prints on a key: a German one has Y where a US one has Z."""
    # pygame has no call for this, but it indexes the pressed keys by character and looks them up by place.
    places = pygame.key.ScancodeWrapper(range(512))  # type: ignore[arg-type]
    characters = (chr(code) for code in range(ord("!"), 0x100) if places[code] == SCANCODES[name])
    return next(
        (character if character == "ß" else character.upper() for character in characters),
        name,
    )


def draw_controls(window: Window, card: FRect, attacks: dict[tuple[Key, ...], str], goal: str = "") -> None:
    """The head of a card: the keys that move, attack and pause, and what to aim for. All its words have one size."""
    canvas, texts = window.canvas, window.texts
    jobs = {(Key.UP, Key.LEFT, Key.DOWN, Key.RIGHT): texts.controls_directions, **attacks, (): texts.controls_pause}
    pausing = texts.start_button if window.inputs.on_gamepad else texts.escape_key
    caps = cap_width(canvas, pausing) + sum(binding_width(window, key) for keys in jobs for key in keys)
    room = card.width - 40 - caps - 38 * len(jobs)
    needed = sum(canvas.lettering.width(name, 17, True) for name in jobs.values())
    size = 17 * min(1, room / (needed + canvas.lettering.width(goal, 17, False)))
    left, middle = card.left + 20, card.top + HEADER_HEIGHT / 2
    for keys, name in jobs.items():
        for key in keys:
            left = draw_binding(window, key, left, middle)
        if not keys:
            left = draw_cap(canvas, pausing, left, middle)
        left = canvas.write(name, size, bold=True, midleft=(left + 6, middle)).right + 32
    canvas.write(goal, size, theme.ACCENT, midright=(card.right - 20, middle))
    canvas.box(FRect(card.left + 16, card.top + HEADER_HEIGHT - 1, card.width - 32, 1.5), RULE)


def _label(window: Window, key: Key) -> str:
    """Of what presses a game key on the device in use."""
    controls = window.inputs.controls
    if not window.inputs.on_gamepad:
        name = controls.keyboard.first_for(key)
        return ARROW_KEYS.get(name) or printed_on(name).replace("Keypad", window.texts.keypad_key)
    arrows = {direction: ARROW_KEYS[name] for name, direction in DIRECTIONS.items()}
    return arrows.get(key) or controls.gamepad.first_for(key)


def binding_width(window: Window, key: Key) -> float:
    return cap_width(window.canvas, _label(window, key))


def draw_binding(window: Window, key: Key, left: float, middle: float) -> float:
    """Like `draw_cap`, it returns where the next picture goes."""
    canvas, label = window.canvas, _label(window, key)
    if not (window.inputs.on_gamepad and label in FACE_BUTTONS):
        return draw_cap(canvas, label, left, middle)
    # Makers letter these four differently, so the picture shows the place.
    for button, offset in FACE_BUTTONS.items():
        centre = complex(left + SIZE / 2, middle) + offset * 8
        canvas.circle(centre, 5 if button == label else 3.6, theme.TEXT if button == label else (88, 100, 126))
    return left + SIZE + GAP


def _letter_size(label: str) -> int:
    return 14 if len(label) <= 3 else 11


def cap_width(canvas: Canvas, label: str) -> float:
    """With the gap after it."""
    return max(SIZE, canvas.lettering.width(label, _letter_size(label), True) + 7) + GAP


def draw_cap(canvas: Canvas, label: str, left: float, middle: float) -> float:
    cap = FRect(left, middle - SIZE / 2, cap_width(canvas, label) - GAP, SIZE)
    canvas.box(cap, theme.SOFT_TEXT, radius=5)
    face = FRect(cap.left, cap.top, cap.width, SIZE - 2.5)
    canvas.box(face, theme.TEXT, radius=5)
    if label in ARROW_DEGREES:
        canvas.polygon(point(face.center) + ARROW * cmath.rect(1, math.radians(ARROW_DEGREES[label])), theme.OUTLINE)
    else:
        canvas.write(label, _letter_size(label), theme.OUTLINE, bold=True, center=face.center)
    return cap.right + GAP
