"""Drawing a fighter from a pose."""

import math

import pygame
from pygame import Vector2

from experiment.compiled import Record
from experiment.fight import P1, Action, AttackType, Character
from experiment.fight.names import FLOOR
from experiment.screen import poses, theme
from experiment.screen.stage import FLOOR_Y, ZOOM, to_screen

SKIN = (236, 190, 152)
HAIR = (44, 34, 40)
WRAPS = (246, 246, 240)
FLASH_FRAMES = 5
EASING = 0.45


class Figure:
    """The two sides differ in more than colour: P1 wears a headband and light trousers, P2 a mask and dark ones."""

    def __init__(self, side: int, character: Character) -> None:
        self._side = side
        self._moves = character.numbers.moves
        standing = self._moves[Action.STAND]["body"]
        self._unit = max(40, int(standing["bottom"] - standing["top"])) / poses.FIGURE_HEIGHT
        self._pose = poses.STANCE
        self._tick = 0
        self._flash = 0
        self._feet = Vector2()
        self._forward = 1

    @property
    def head_top(self) -> Vector2:
        return self._place(self._pose[poses.NECK] + (0, 48))

    @property
    def chest(self) -> Vector2:
        return self._place(self._pose[poses.NECK] + (16, -22))

    def flash(self) -> None:
        self._flash = FLASH_FRAMES

    def follow(self, fighter: Record, *, knocked_out: bool) -> None:
        """Move on by one frame. Once knocked out the figure falls, although the rules have stopped."""
        self._tick += 1
        self._flash = max(0, self._flash - 1)
        body, action = fighter["body"], Action(fighter["action"])
        move, bottom = self._moves[action], int(fighter["y"] + body["bottom"])
        if knocked_out:
            self._feet.y = min(FLOOR_Y, self._feet.y + 9)
            self._pose = self._pose + (poses.LYING - self._pose) * 0.14
            return
        self._feet = to_screen(fighter["x"] + (body["left"] + body["right"]) / 2, min(bottom, FLOOR))
        self._forward = 1 if fighter["faces_right"] else -1
        frames_in = int(move["length"] - fighter["timer"])
        target = poses.pose_of(action, move, frames_in, self._tick, airborne=bottom < FLOOR, unit=self._unit)
        # A strike must be where its box is on the very frame, so only other poses are eased into.
        striking = move["attack_type"] != AttackType.NONE and frames_in >= min(3, move["startup"])
        self._pose = target if striking else self._pose + (target - self._pose) * EASING

    def draw_shadow(self, canvas: pygame.Surface) -> None:
        shadow = pygame.Rect(0, 0, max(50, 120 - (FLOOR_Y - self._feet.y) / 4), 18)
        shadow.center = (round(self._place(self._pose[poses.HIP]).x), FLOOR_Y)
        pygame.draw.ellipse(canvas, (58, 42, 44), shadow)

    def draw(self, canvas: pygame.Surface) -> None:
        hip, neck, lead_hand, rear_hand, lead_foot, rear_foot = (self._place(joint) for joint in self._pose)
        jacket = theme.SIDE_COLOURS[self._side]
        trousers = theme.mix(jacket, WRAPS, 0.72) if self._side == P1 else (72, 58, 70)
        shoulder = neck.lerp(hip, 0.14)
        self._draw_arm(canvas, shoulder, rear_hand, theme.mix(jacket, theme.OUTLINE, 0.3))
        self._draw_leg(canvas, hip, rear_foot, theme.mix(trousers, theme.OUTLINE, 0.28))
        self._draw_leg(canvas, hip, lead_foot, trousers)
        self._draw_limb(canvas, jacket, [hip.lerp(neck, 0.08), neck.lerp(hip, 0.24)], [15, 19])
        up = (neck - hip).normalize() if neck != hip else Vector2(0, -1)
        ahead = up.rotate(90 * self._forward)
        size = self._unit * ZOOM
        self._draw_limb(canvas, HAIR, [hip + (up * 5 - ahead * 13) * size, hip + (up * 5 + ahead * 13) * size], [3, 3])
        self._draw_head(canvas, neck, up * size, ahead * size)
        self._draw_arm(canvas, shoulder, lead_hand, theme.mix(jacket, WRAPS, 0.15))

    def _place(self, joint: poses.Pose) -> Vector2:
        return self._feet + Vector2(joint[0] * self._forward, -joint[1]) * self._unit * ZOOM

    def _bend(self, root: Vector2, end: Vector2, length: float, toward: int) -> Vector2:
        """The elbow or knee of a limb with two equal halves."""
        span = end - root
        slack = math.sqrt(max(0.0, (length * self._unit * ZOOM) ** 2 - span.length_squared())) / 2
        return root + span / 2 + span.rotate(90 * toward * self._forward) * slack / max(1.0, span.length())

    def _draw_arm(self, canvas: pygame.Surface, shoulder: Vector2, hand: Vector2, colour: theme.Colour) -> None:
        elbow = self._bend(shoulder, hand, poses.ARM, toward=1)
        self._draw_limb(canvas, SKIN, [elbow, hand], [6.5, 5])
        self._draw_limb(canvas, colour, [shoulder, elbow], [9, 7.5])
        self._draw_limb(canvas, WRAPS if self._side == P1 else (178, 40, 44), [hand], [9])

    def _draw_leg(self, canvas: pygame.Surface, hip: Vector2, foot: Vector2, colour: theme.Colour) -> None:
        knee = self._bend(hip, foot, poses.LEG, toward=-1)
        shin = (foot - knee) / max(1.0, (foot - knee).length())
        grounded = self._feet.y - foot.y < 12 * self._unit * ZOOM and shin.y > 0.5
        toes = Vector2(self._forward, 0) if grounded else shin.rotate(-60 * self._forward)
        self._draw_limb(canvas, SKIN, [foot, foot + toes * 13 * self._unit * ZOOM], [6, 4.5])
        self._draw_limb(canvas, colour, [hip, knee, foot.lerp(knee, 0.2)], [13, 10.5, 8])

    def _draw_head(self, canvas: pygame.Surface, neck: Vector2, up: Vector2, ahead: Vector2) -> None:
        centre = neck + up * 22 + ahead * 3
        if self._side == P1:
            knot, flutter = centre - ahead * 16 + up * 6, 4 * math.sin(self._tick * 0.2)
            self._draw_limb(
                canvas,
                WRAPS,
                [knot, knot - ahead * 11 - up * 4, knot - ahead * 22 + up * (flutter - 8)],
                [2.5, 2.5, 1.5],
            )
        else:
            self._draw_limb(canvas, HAIR, [centre + up * 19 - ahead * 8], [7])
        self._draw_limb(canvas, HAIR, [centre + up * 2.5 - ahead * 2], [16.5])
        self._draw_limb(canvas, SKIN, [centre - up * 2 + ahead * 2], [14], outlined=False)
        if self._side == P1:
            band = [centre + up * 6 - ahead * 15, centre + up * 8 + ahead * 13]
            self._draw_limb(canvas, WRAPS, band, [3, 3], outlined=False)
        else:
            mask = [centre - up * 8 - ahead * 5, centre - up * 9 + ahead * 9]
            self._draw_limb(canvas, (178, 40, 44), mask, [7, 7], outlined=False)
        self._draw_limb(canvas, theme.OUTLINE, [centre + ahead * 9 + up * 1], [2], outlined=False)

    def _draw_limb(
        self,
        canvas: pygame.Surface,
        colour: theme.Colour,
        joints: list[Vector2],
        radii: list[float],
        *,
        outlined: bool = True,
    ) -> None:
        sizes = [radius * self._unit * ZOOM for radius in radii]
        if outlined:
            _draw_tapered(canvas, theme.OUTLINE, joints, [size + 2 for size in sizes])
        _draw_tapered(canvas, theme.mix(colour, WRAPS, 0.6 * self._flash / FLASH_FRAMES), joints, sizes)


def _draw_tapered(canvas: pygame.Surface, colour: theme.Colour, joints: list[Vector2], radii: list[float]) -> None:
    for index, (joint, radius) in enumerate(zip(joints, radii, strict=True)):
        pygame.draw.aacircle(canvas, colour, joint, radius)
        if index and (span := joint - joints[index - 1]).length() > 1:
            across, start = span.normalize().rotate(90), joints[index - 1]
            near, far = across * (radii[index - 1] - 1), across * (radius - 1)
            corners = [start + near, joint + far, joint - far, start - near]
            pygame.draw.polygon(canvas, colour, corners)
            pygame.draw.aalines(canvas, colour, True, corners)
