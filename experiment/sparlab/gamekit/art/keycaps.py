"""Pictures of keys and gamepad buttons."""

import numpy as np

from sparlab.gamekit import theme
from sparlab.gamekit.art.skeleton import turn
from sparlab.gamekit.canvas import Canvas
from sparlab.gamekit.geometry import Rect
from sparlab.gamekit.keys import Key
from sparlab.gamekit.look import Screen
from sparlab.gamekit.texts import Texts

SIZE = 25
GAP = 3
HEADER_HEIGHT = 46
RULE = (72, 84, 110)
ARROW = np.array([1, 0.1 + 0.85j, 0.1 + 0.3j, -0.95 + 0.3j, -0.95 - 0.3j, 0.1 - 0.3j, 0.1 - 0.85j]) * SIZE * 0.3
ARROW_DEGREES = {"→": 0, "↘": 45, "↓": 90, "↙": 135, "←": 180, "↑": 270}
FACE_BUTTONS = {"A": 1j, "B": 1, "X": -1, "Y": -1j}


def draw_controls(screen: Screen[Texts], card: Rect, attacks: dict[tuple[Key, ...], str], goal: str = "") -> None:
    """The head of a card: the keys that move, attack and pause, and what to aim for. All its words have one size."""
    canvas, texts = screen.canvas, screen.texts
    jobs = {(Key.UP, Key.LEFT, Key.DOWN, Key.RIGHT): texts.controls_directions, **attacks, (): texts.controls_pause}
    pausing = texts.start_button if screen.on_gamepad else texts.escape_key
    caps = cap_width(canvas, pausing) + sum(binding_width(screen, key) for keys in jobs for key in keys)
    room = card.width - 40 - caps - 38 * len(jobs)
    needed = sum(canvas.text_width(name, 17, True) for name in jobs.values())
    size = 17 * min(1, room / (needed + canvas.text_width(goal, 17, False)))
    left, middle = card.left + 20, card.top + HEADER_HEIGHT / 2
    for keys, name in jobs.items():
        for key in keys:
            left = draw_binding(screen, key, left, middle)
        if not keys:
            left = draw_cap(canvas, pausing, left, middle)
        left = canvas.write(name, size, bold=True, midleft=(left + 6, middle)).right + 32
    canvas.write(goal, size, theme.ACCENT, midright=(card.right - 20, middle))
    canvas.box(Rect(card.left + 16, card.top + HEADER_HEIGHT - 1, card.width - 32, 1.5), RULE)


def binding_width(screen: Screen[Texts], key: Key) -> float:
    return cap_width(screen.canvas, screen.label_of(key))


def draw_binding(screen: Screen[Texts], key: Key, left: float, middle: float) -> float:
    """Like `draw_cap`, it returns where the next picture goes."""
    canvas, label = screen.canvas, screen.label_of(key)
    if not (screen.on_gamepad and label in FACE_BUTTONS):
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
    return max(SIZE, canvas.text_width(label, _letter_size(label), True) + 7) + GAP


def draw_cap(canvas: Canvas, label: str, left: float, middle: float) -> float:
    cap = Rect(left, middle - SIZE / 2, cap_width(canvas, label) - GAP, SIZE)
    canvas.box(cap, theme.SOFT_TEXT, radius=5)
    face = Rect(cap.left, cap.top, cap.width, SIZE - 2.5)
    canvas.box(face, theme.TEXT, radius=5)
    if label in ARROW_DEGREES:
        canvas.polygon(complex(*face.center) + ARROW * turn(ARROW_DEGREES[label]), theme.OUTLINE)
    else:
        canvas.write(label, _letter_size(label), theme.OUTLINE, bold=True, center=face.center)
    return cap.right + GAP
