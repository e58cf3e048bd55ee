"""Drawing a monster in a posture, and the sign above it. Each state has one of each.

A point is a complex number: forward of the middle, plus 1j times the height above the feet, in pixels.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from sparlab.gamekit import theme
from sparlab.gamekit.art.figure import COSTUMES, INK, LINE_WIDTH, SHADE
from sparlab.gamekit.art.skeleton import turn, unit
from sparlab.gamekit.art.sparks import STAR
from sparlab.gamekit.canvas import Canvas
from sparlab.gamekit.geometry import pair
from sparlab.games.field.engine.monster import State


class Posture(NamedTuple):
    hip: complex
    shoulder: complex
    head: complex  # from the shoulder
    nod: float  # in degrees downward
    tail: float  # in degrees above straight back
    eye: float = 1  # how wide open
    jaw: float = 0
    rage: float = 0  # it raises the hackles, lowers the brow and reddens the coat
    sitting: float = 0

    def toward(self, other: "Posture", share: float) -> "Posture":
        return Posture._make(own + (wanted - own) * share for own, wanted in zip(self, other, strict=True))


POSTURES = {
    State.LOITER: Posture(-19 + 25j, 8 + 23j, 17 - 3j, nod=28, tail=20, eye=0.4),
    State.BOUNDARY_1: Posture(-17 + 23j, 8 + 32j, 8 + 21j, nod=-6, tail=80, eye=1.3),
    State.ATTACK: Posture(-19 + 27j, 8 + 21j, 20 + 4j, nod=-4, tail=38, jaw=0.6, rage=1),
    State.BOUNDARY_2: Posture(-12 + 12j, 6 + 30j, 5 + 20j, nod=-10, tail=8, eye=0.9, sitting=1),
    State.RETURN: Posture(-19 + 24j, 8 + 24j, 18 + 6j, nod=10, tail=-42, eye=0.55),
    State.DEFEATED: Posture(-19 + 11j, 8 + 12j, 21 + 0j, nod=8, tail=-6, eye=0, sitting=1),
}
REARING = Posture(-26 + 19j, -3 + 35j, 9 + 17j, nod=-26, tail=30, jaw=1.1, rage=1)
BITING = Posture(-3 + 26j, 25 + 24j, 21 + 3j, nod=6, tail=12, jaw=0.1, rage=1)
STRUCK = Posture(-27 + 21j, -2 + 28j, 7 + 15j, nod=-34, tail=0, eye=0, jaw=0.7, rage=0.6)

# The colours of the fighting game's opponent.
COAT, ANGRY_COAT, MANE, HORN = COSTUMES[1].top, (232, 78, 44), COSTUMES[1].trousers, COSTUMES[1].belt
MUZZLE, MOUTH = (255, 224, 184), (110, 22, 40)

# From the hip, along the spine.
BODY = np.array([-14 + 1j, -10 + 13j, 7 + 11j, 24 + 17j, 40 + 10j, 41 - 7j, 28 - 15j, 10 - 9j, -9 - 13j])
BELLY = np.array([-11 - 4j, 8 - 2j, 26 - 7j, 38 - 5j, 28 - 14j, 10 - 8j, -8 - 12j])
HACKLES = np.array([-4, 0, 5, 9, 14, 18, 24, 27, 34, 38]) + 9j
HACKLE_HEIGHTS = np.array([0, -4 + 9j, 3j, -5 + 13j, 4j, -6 + 18j, 6j, -5 + 20j, 6j, 0])
TAIL = np.array([3j, -12 + 3j, -20 + 10j, -37 + 5j, -37 + 5j, -26 - 2j, -18 - 7j, -10 - 2j, -3j])
# From the middle of the head.
RUFF = np.array(
    [2 + 14j, -12 + 19j, -11 + 12j, -22 + 9j, -16 + 3j, -23 - 5j, -14 - 6j, -15 - 16j, -5 - 12j, 2 - 16j, 5]
)
SKULL = np.array([-13 + 2j, -9 + 14j, 6 + 14j, 12 + 6j, 24 + 4j, 25 - 6j, 10 - 5j, -1 - 12j, -12 - 9j])
HORN_SHAPE = np.array([-4 + 10j, -8 + 19j, -3 + 30j, -3 + 30j, -1 + 19j, 5 + 11j])
FANGS = np.array([8 - 4j, 10.5 - 10j, 13 - 5j, 16 - 5j, 18.5 - 11j, 21 - 4j])
EYE = np.array([-4, -2 + 3.4j, 3 + 3.4j, 5, 3 - 3j, -2 - 3j])
HINGE = 1 - 5j
JAW = np.array([-4 + 1j, 10, 21 + 1j, 20 - 6j, 8 - 8j, -3 - 7j])

SIGN_HEIGHT = -47j  # on the screen, from the middle of the head
HOUSE = np.array([-12j, 15, 11, 11 + 12j, -11 + 12j, -11, -15])
DOOR = np.array([-3 + 2j, 3 + 2j, 3 + 12j, -3 + 12j])


class Painter:
    """`place` takes points of the figure to the screen."""

    def __init__(self, canvas: Canvas, place: Callable[[Any], Any], posture: Posture, paleness: float = 0) -> None:
        self._canvas, self._place, self._posture = canvas, place, posture
        # Rounded, so that there are few colours to mix.
        self._coat = theme.mix(theme.mix(COAT, ANGRY_COAT, round(posture.rage, 1)), theme.WHITE, round(paleness, 1))

    def whole(self, stride: float = 0, phase: float = 0) -> None:
        posture = self._posture
        spine = unit(posture.shoulder - posture.hip)
        self._part(posture.hip - 9 * spine + TAIL * turn(-posture.tail), MANE)
        self._legs(stride, phase + math.pi, theme.mix(self._coat, INK, 0.35), ahead=5)
        hackles = HACKLES + HACKLE_HEIGHTS * (0.55 + 0.75 * posture.rage)
        self._canvas.polygon(self._place(posture.hip + hackles * spine), MANE, INK, LINE_WIDTH)
        self._legs(stride, phase, self._coat, ahead=-2)
        self._part(posture.hip + BODY * spine, self._coat)
        self._canvas.blob(self._place(posture.hip + BELLY * spine), SHADE)
        self.head(posture.shoulder + posture.head)

    def head(self, centre: complex) -> None:
        canvas, posture, gaze = self._canvas, self._posture, turn(-self._posture.nod)

        def placed(shape: Any) -> Any:
            return self._place(centre + np.asarray(shape) * gaze)

        jaw = HINGE + JAW * turn(-36 * posture.jaw)
        canvas.polygon(placed(RUFF), MANE, INK, LINE_WIDTH)
        canvas.blob(placed(HORN_SHAPE + 8 - 2j), theme.mix(HORN, INK, 0.25), INK, LINE_WIDTH)
        if posture.jaw > 0.15:
            canvas.polygon(placed([HINGE, 20 - 4j, jaw[2]]), MOUTH)
        canvas.blob(placed(jaw), MUZZLE, INK, LINE_WIDTH)
        canvas.polygon(placed(FANGS), theme.WHITE, INK, LINE_WIDTH / 2)
        canvas.blob(placed(SKULL), self._coat, INK, LINE_WIDTH)
        canvas.blob(placed(HORN_SHAPE), HORN, INK, LINE_WIDTH)
        canvas.blob(placed([19 + 4j, 25 + 4j, 26 - 1j, 21]), INK)
        eye, brow = 5 + 3.5j, 5.5 * turn(-28 * posture.rage)
        if posture.eye > 0.15:
            canvas.blob(placed(eye + EYE.real + 1j * EYE.imag * posture.eye), theme.WHITE, INK, 0.9)
            canvas.blob(placed(eye + 1.8 + 0.42 * EYE.real + 0.7j * EYE.imag * min(1, posture.eye)), INK)
        lid = eye + 1j * posture.eye * (3.6 - 1.2 * posture.rage)
        canvas.line(placed([lid - brow, lid + brow]), INK, LINE_WIDTH)

    def _legs(self, stride: float, phase: float, colour: theme.Colour, ahead: float) -> None:
        posture = self._posture
        for top, lag, tucked in ((posture.hip - 2, 0.0, 11), (posture.shoulder + 1, 2.4, 4)):
            swing = stride * complex(math.cos(phase + lag), 0.5 * max(0, -math.sin(phase + lag)))
            foot = top.real + ahead + tucked * posture.sitting + swing
            across = 1j * unit(foot - top)
            leg = [top - 8 * across, top + 8 * across, foot + 6j + 3 * across, foot + 9 + 4j, foot + 9 - 1j]
            self._part(np.array([*leg, foot - 5 - 1j, foot + 7j - 5 * across]), colour)

    def _part(self, corners: Any, colour: theme.Colour) -> None:
        self._canvas.blob(self._place(corners), colour, INK, LINE_WIDTH)


def draw_sign(canvas: Canvas, state: State, centre: complex, size: float = 1) -> None:
    """They differ in shape as well as in colour. A monster that loiters has none."""
    match state:
        case State.BOUNDARY_1:
            canvas.circle(centre, 13 * size, theme.ACCENT, INK, LINE_WIDTH)
            canvas.write("?", round(19 * size), INK, bold=True, center=pair(centre))
        case State.ATTACK:
            canvas.polygon(centre + (STAR / abs(STAR) * 8 + STAR * 12) * size, ANGRY_COAT, INK, LINE_WIDTH)
            canvas.write("!", round(19 * size), theme.WHITE, bold=True, center=pair(centre))
        case State.BOUNDARY_2:
            canvas.ellipse(centre, (18 + 10j) * size, theme.TEXT, INK, LINE_WIDTH)
            for offset in (-8, 0, 8):
                canvas.circle(centre + offset * size, 2.4 * size, INK)
        case State.RETURN:
            canvas.polygon(centre + HOUSE * size, theme.ENERGY, INK, LINE_WIDTH)
            canvas.polygon(centre + DOOR * size, INK)
