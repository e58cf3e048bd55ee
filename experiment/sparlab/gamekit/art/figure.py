"""Drawing a fighter on a skeleton."""

import math
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple, TypeVar

import numpy as np

from sparlab.gamekit import theme
from sparlab.gamekit.art.skeleton import ANKLE_HEIGHT, Chain, Limb, Pose, Skeleton, skeleton_of, turn, unit
from sparlab.gamekit.canvas import Canvas, Points
from sparlab.gamekit.theme import Colour

INK = (20, 16, 28)
SHADE = (30, 14, 56, 60)
LINE_WIDTH = 1.7
FLASH_FRAMES = 6
RIBBON_LINKS, LINK_LENGTH = 4, 10
Spots = TypeVar("Spots", complex, np.ndarray)


def placed(spot: Spots, feet: complex, forward: int, size: float) -> Spots:
    """From a figure's own points to the screen."""
    on_screen: Spots = feet + (spot.conjugate() * size if forward > 0 else spot * -size)
    return on_screen


class Figure:
    """A fighter who is ready to be drawn. A subclass moves them, and calls `settle` once a frame."""

    feet: complex  # on the screen
    forward: int  # 1 when facing right, else -1
    skeleton: Skeleton

    def __init__(self, size: float) -> None:
        self.size, self.tick = size, 0
        self.ribbon: list[complex] = []  # on the screen
        self.flash = 0  # frames left
        self.hurt = False

    def on_screen(self, spot: Spots) -> Spots:
        return placed(spot, self.feet, self.forward, self.size)

    def settle(self, pose: Pose) -> None:
        """Take up the pose. A headband's ends or a ponytail follow: each link is drawn after the one before it."""
        self.tick += 1
        self.skeleton = skeleton_of(pose)
        link = LINK_LENGTH * self.size
        trailing = [self.on_screen(self.skeleton.head + (-14 + 7j) * self.skeleton.gaze)]
        for index in range(1, RIBBON_LINKS + 1):
            flutter = 0.55 + 0.45 * math.sin(self.tick * 0.16 - index * 1.1)
            at_rest = trailing[-1] + link * unit(complex(-self.forward, flutter))
            drifted = at_rest + (self.ribbon[index] - at_rest) * 0.55 if self.ribbon else at_rest
            trailing.append(trailing[-1] + link * unit(drifted - trailing[-1]))
        self.ribbon = trailing


class Costume(NamedTuple):
    top: Colour
    trim: Colour
    trousers: Colour
    belt: Colour
    gloves: Colour
    shoes: Colour
    skin: Colour
    hair: Colour
    cloth: Colour  # the headband or the mask


# They differ in outline and lightness too: sleeves, a headband and pale trousers; or bare arms, a mask and dark ones.
COSTUMES = (
    Costume(
        top=theme.SIDE_COLOURS[0],
        trim=(226, 238, 255),
        trousers=(232, 236, 244),
        belt=(28, 36, 70),
        gloves=(250, 250, 246),
        shoes=(240, 196, 158),
        skin=(240, 196, 158),
        hair=(58, 42, 44),
        cloth=(252, 252, 250),
    ),
    Costume(
        top=theme.SIDE_COLOURS[1],
        trim=(58, 44, 60),
        trousers=(62, 50, 70),
        belt=(255, 208, 96),
        gloves=(214, 54, 46),
        shoes=(214, 54, 46),
        skin=(206, 150, 112),
        hair=(36, 30, 44),
        cloth=(214, 54, 46),
    ),
)


def _shape(*corners: complex) -> Any:
    return np.array(corners, complex)


# From the hip, with the spine pointing up.
TORSO = _shape(-15, -14 + 18j, -25 + 42j, -24 + 61j, -5 + 67j, 9 + 66j, 24 + 58j, 24 + 40j, 14 + 18j, 16)
TORSO_SHADE = _shape(-15, -14 + 18j, -25 + 42j, -24 + 60j, -12 + 46j, -4 + 26j, 6 + 14j, 15 + 12j, 16)
COLLAR = _shape(-9 + 65j, -9 + 65j, -3 + 48j, 9 + 26j, 9 + 26j, 17 + 46j, 14 + 63j, 14 + 63j)
NECK = _shape(-4 + 78j, -5 + 66j, -1 + 54j, 8 + 40j, 8 + 40j, 11 + 54j, 9 + 66j, 10 + 78j)
SKIRT = _shape(-15 + 12j, -20 - 2j, -21 - 13j, -21 - 13j, 2 - 17j, 4 - 6j, 8 - 15j, 21 - 10j, 21 - 10j, 15 + 12j)
BELT = _shape(-16 + 15j, -18 + 7j, 4j, 17 + 6j, 16 + 14j, 12j)
BELT_ENDS = _shape(8 + 10j, 1 - 3j, 1 - 17j, 7 - 16j, 9 + 2j, 14 - 12j, 20 - 10j, 16 + 4j, 14 + 11j)
# From the middle of the head.
FACE = _shape(-13 + 9j, -4 + 17j, 10 + 15j, 14 + 6j, 13 + 2j, 18 - 4j, 13 - 5j, 14 - 12j, 8 - 18j, -3 - 13j, -13 - 5j)
SPIKY_HAIR = _shape(
    *(-9 - 8j, -16 - 2j, -15 + 4j, -22 + 10j, -15 + 12j, -18 + 21j, -8 + 18j, -6 + 27j, 1 + 19j),
    *(8 + 25j, 9 + 18j, 18 + 18j, 13 + 11j, 8j, -2, -6),
)
TIED_HAIR = _shape(-9 - 9j, -17 + 1j, -21 + 9j, -14 + 16j, 20j, 13 + 17j, 15 + 9j, 6 + 11j, -1 + 7j, -2 - 1j, -7)
HEADBAND = _shape(-16 + 9j, -16 + 3j, -2 + 6j, 15 + 7j, 14 + 13j, -2 + 12j)
MASK = _shape(-12 - 2j, -12 - 2j, 2 - 4j, 15 + 1j, 19 - 4j, 15 - 12j, 9 - 20j, -2 - 17j, -11 - 11j)
EYE = _shape(4 + 4j, 12 + 2.5j, 11 - 0.6j, 5.5 - 0.2j)
PUPIL = _shape(8.2 + 3.2j, 11.4 + 2.6j, 10.8 - 0.5j, 8.4 - 0.4j)
WINCE = _shape(5 + 4j, 11 + 1.5j, 5 - 0.5j)
MOUTH = _shape(7.5 - 10j, 12.5 - 9j)
# From the wrist or the ankle, pointing along the hand or foot.
FIST = _shape(-7 + 6j, 9j, 9 + 8j, 10 - 6j, 2 - 9j, -7 - 6j)
FOOT = _shape(-7 + 7j, 4 + 7j, 9, 21 - 1j, 21 - 7.5j, 6 - 7j, -9 - 7.5j)

# Half the thickness at the root, the first bone's middle, the joint, the second bone's middle, and the end.
ARM_RADII = (9, 9, 6, 7, 4.5)
LEG_RADII = (14, 15, 11.5, 12, 9)
SLEEVE = _shape(-11 + 7j, 12j, 12 + 11j, 25 + 11j, 25 + 11j, 25 - 11j, 25 - 11j, 12 - 11j, -12j, -11 - 7j)


@cache
def _costume(side: int, flash: int, far_side: bool) -> Costume:
    colours = (theme.mix(colour, INK, 0.2 * far_side) for colour in COSTUMES[side])
    return Costume._make(theme.mix(colour, theme.WHITE, 0.6 * flash / FLASH_FRAMES) for colour in colours)


def _edges(chain: Chain, radii: tuple[float, ...], shortened_by: float) -> tuple[Any, Any]:
    """The two sides of a limb, as matching points from root to end: round outside the bend, creased inside."""
    root, joint, end = chain
    upper, lower = unit(joint - root), unit(end - joint)
    end -= lower * shortened_by
    middle = unit(upper + lower)
    cosine = max(0.3, (middle / upper).real)
    sides = []
    for side in (1j, -1j):
        if (lower / upper).imag * side.imag > 0:
            bend = [joint + middle * side * radii[2] / cosine] * 3
            inset = 0.2 + 0.25 * cosine
        else:
            bend = [joint + (upper * side - upper / 3) * radii[2], joint + middle * side * radii[2] * 1.1]
            bend += [joint + (lower * side + lower / 3) * radii[2]]
            inset = 0.45
        sides.append(
            _shape(
                root + (upper * side * 0.7 - upper) * radii[0],
                root + upper * side * radii[0],
                root + (joint - root) * inset + upper * side * radii[1],
                *bend,
                end + (joint - end) * inset * 1.3 + lower * side * radii[3],
                *[end + lower * side * radii[4]] * 2,
            )
        )
    return sides[0], sides[1]


class Painter:
    """Paints one fighter's parts. `place` takes points of the figure to the screen."""

    def __init__(self, canvas: Canvas, side: int, place: Callable[[Any], Any], flash: int = 0) -> None:
        self._canvas, self._side, self._place = canvas, side, place
        self._near, self._far = (_costume(side, flash, far_side) for far_side in (False, True))

    def arm(self, chain: Chain, *, far_side: bool) -> None:
        costume = self._far if far_side else self._near
        self._limb(chain, ARM_RADII, costume.skin, shaded=not far_side)
        if self._side == theme.LEFT:
            self._part(chain.root + SLEEVE * unit(chain.joint - chain.root), costume.top)
        self._part(chain.end + FIST * unit(chain.end - chain.joint), costume.gloves)

    def leg(self, chain: Chain, *, far_side: bool) -> None:
        costume = self._far if far_side else self._near
        shin = unit(chain.end - chain.joint)
        # Flat on the floor, and pointed the more the foot is lifted or the shin is level.
        lifted = min(1.0, max(0.0, (chain.end.imag - ANKLE_HEIGHT) / 14, (shin.real - 0.6) * 4))
        self._part(chain.end + FOOT * unit(1 - lifted + lifted * shin * turn(38)), costume.shoes)
        self._limb(chain, LEG_RADII, costume.trousers, shaded=not far_side, shortened_by=5)

    def torso(self, hip: complex, ahead: complex) -> None:
        costume = self._near
        self._part(hip + SKIRT * ahead, costume.top)
        self._part(hip + TORSO * ahead, costume.top)
        self._part(hip + TORSO_SHADE * ahead, SHADE, outlined=False)
        self._part(hip + COLLAR * ahead, costume.trim, outlined=False)
        self._part(hip + NECK * ahead, self._far.skin, outlined=False)
        self._part(hip + BELT * ahead, costume.belt)
        self._part(hip + 10j * ahead + (BELT_ENDS - 10j) * unit(ahead + 1), costume.belt)

    def head(self, centre: complex, gaze: complex, *, hurt: bool = False) -> None:
        costume, canvas = self._near, self._canvas

        def placed(shape: Any) -> Any:
            return self._place(centre + shape * gaze)

        canvas.blob(placed(FACE), costume.skin, INK, LINE_WIDTH)
        if self._side == theme.LEFT:
            canvas.polygon(placed(SPIKY_HAIR), costume.hair, INK, LINE_WIDTH)
            canvas.polygon(placed(HEADBAND), costume.cloth, INK, LINE_WIDTH / 2)
            canvas.line(placed(MOUTH), INK, 4 if hurt else 1.3)
        else:
            canvas.blob(placed(TIED_HAIR), costume.hair, INK, LINE_WIDTH)
            canvas.blob(placed(MASK), costume.cloth, INK, LINE_WIDTH)
        if hurt:
            canvas.line(placed(WINCE), INK, LINE_WIDTH)
        else:
            canvas.polygon(placed(EYE), theme.WHITE, INK, 0.9)
            canvas.polygon(placed(PUPIL), INK)

    def ribbon(self, links: list[complex]) -> None:
        """Its links are on the screen already."""
        spine = np.array(links)
        across = np.gradient(spine) * 1j
        if self._side == theme.LEFT:
            half, colour = across * (0.15, 0.25, 0.3, 0.34, 0.3), self._near.cloth
        else:
            half, colour = across * (0.3, 0.75, 0.65, 0.4, 0), self._near.hair
        upper, lower = spine + half, spine - half
        self._canvas.blob([*upper, upper[-1], *lower[::-1]], colour, INK, LINE_WIDTH)

    def _limb(
        self, chain: Chain, radii: tuple[float, ...], colour: Colour, *, shaded: bool, shortened_by: float = 0
    ) -> None:
        front, back = _edges(chain, radii, shortened_by)
        self._part(np.concatenate([front, back[::-1]]), colour)
        if shaded:
            self._part(np.concatenate([back + (front - back) * 0.36, back[::-1]]), SHADE, outlined=False)

    def _part(self, corners: Points, colour: Colour, *, outlined: bool = True) -> None:
        self._canvas.blob(self._place(corners), colour, INK if outlined else None, LINE_WIDTH)


def draw_fighter(canvas: Canvas, side: int, figure: Figure) -> None:
    painter, skeleton = Painter(canvas, side, figure.on_screen, figure.flash), figure.skeleton
    painter.ribbon(figure.ribbon)
    painter.arm(skeleton.limbs[Limb.LEAD_HAND], far_side=True)
    painter.leg(skeleton.limbs[Limb.LEAD_FOOT], far_side=True)
    near_leg = skeleton.limbs[Limb.REAR_FOOT]
    # The jacket hangs over the leg, unless the knee is raised in front of it.
    is_raised = ((near_leg.joint - near_leg.root) / skeleton.ahead).imag > 12
    if not is_raised:
        painter.leg(near_leg, far_side=False)
    painter.torso(skeleton.hip, skeleton.ahead)
    if is_raised:
        painter.leg(near_leg, far_side=False)
    painter.head(skeleton.head, skeleton.gaze, hurt=figure.hurt)
    painter.arm(skeleton.limbs[Limb.REAR_HAND], far_side=False)
