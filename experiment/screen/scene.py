"""One picture of the fight: stage, fighters, projectiles, sparks and the HUD."""

from dataclasses import dataclass

import pygame
from pygame import Vector2

from experiment.fight import P1, P2, Action
from experiment.screen import theme
from experiment.screen.figure import Figure
from experiment.screen.hud import Hud
from experiment.screen.stage import ZOOM, to_screen
from experiment.screen.window import Window
from experiment.session.bout import Bout

SPARK_FRAMES = 9
GUARD_COLOUR = (190, 236, 255)


@dataclass
class _Spark:
    centre: Vector2
    guarded: bool
    age: int = 0


class Scene:
    def __init__(self, window: Window, bout: Bout, backdrop: pygame.Surface) -> None:
        self._window = window
        self._live = bout.live
        self._backdrop = backdrop
        self._hud = Hud(window, bout)
        self._figures = (Figure(P1, bout.live.setup.p1), Figure(P2, bout.live.setup.p2))
        self._contacts_seen = [0, 0]
        self._sparks: list[_Spark] = []

    def draw(self, banner: str = "") -> None:
        """Call once a frame: it also moves the animations on."""
        canvas, fighters = self._window.canvas, self._live.fight["fighters"]
        canvas.blit(self._backdrop)
        for side, figure in enumerate(self._figures):
            figure.follow(fighters[side], knocked_out=self._live.hp(side) == 0)
            figure.draw_shadow(canvas)
        self._notice_contacts()
        for figure in reversed(self._figures):
            figure.draw(canvas)
        self._draw_projectiles()
        self._draw_sparks()
        self._draw_marker()
        self._hud.draw()
        if banner:
            canvas.fill((110, 110, 120), (0, 250, theme.WIDTH, 96), special_flags=pygame.BLEND_RGB_MULT)
            self._window.lettering.write(canvas, banner, 54, bold=True, center=(theme.WIDTH // 2, 298))

    def _notice_contacts(self) -> None:
        fighters = self._live.fight["fighters"]
        for side in (P1, P2):
            contacts = int(fighters[side]["attacks_connected"])
            if contacts > self._contacts_seen[side]:
                action, struck = fighters[1 - side]["action"], self._figures[1 - side]
                guarded = Action.STAND_GUARD_RECOV <= action <= Action.AIR_GUARD_RECOV
                self._sparks.append(_Spark(struck.chest, guarded))
                if not guarded:
                    struck.flash()
            self._contacts_seen[side] = contacts

    def _draw_sparks(self) -> None:
        canvas = self._window.canvas
        for spark in self._sparks:
            spark.age += 1
            radius, thickness = 14 + 5 * spark.age, 1 + (SPARK_FRAMES - spark.age) // 2
            if spark.guarded:
                pygame.draw.aacircle(canvas, GUARD_COLOUR, spark.centre, radius, thickness)
                continue
            for angle in range(10, 370, 45):
                ray = Vector2(radius, 0).rotate(angle)
                pygame.draw.line(canvas, theme.ACCENT, spark.centre + ray * 0.5, spark.centre + ray, thickness + 1)
        self._sparks = [spark for spark in self._sparks if spark.age < SPARK_FRAMES]

    def _draw_projectiles(self) -> None:
        canvas, fight = self._window.canvas, self._live.fight
        for projectile in fight["projectiles"][: fight["projectile_count"]]:
            box, colour = projectile["box"], theme.SIDE_COLOURS[projectile["owner"]]
            centre = to_screen((box["left"] + box["right"]) / 2, (box["top"] + box["bottom"]) / 2)
            radius = min(120, max(8, (box["right"] - box["left"] + box["bottom"] - box["top"]) * ZOOM / 4))
            behind = -Vector2(int(projectile["speed_x"]), int(projectile["speed_y"])).normalize() * radius
            for step in (3, 2, 1):
                tail = theme.mix(colour, theme.BACKGROUND, 0.14 * step)
                pygame.draw.aacircle(canvas, tail, centre + behind * 0.62 * step, radius * (1 - 0.22 * step))
            pulse = 0.05 * (projectile["age"] % 6 // 3)
            for size, whiteness in ((1, 0), (0.76 + pulse, 0.5), (0.48 + pulse, 1)):
                pygame.draw.aacircle(canvas, theme.mix(colour, theme.TEXT, whiteness), centre, radius * size)

    def _draw_marker(self) -> None:
        canvas, tip = self._window.canvas, self._figures[P1].head_top - (0, 6)
        pygame.draw.polygon(canvas, theme.TEXT, [tip, tip + Vector2(-7, -10), tip + Vector2(7, -10)])
        self._window.lettering.write(canvas, self._window.texts.you, 16, bold=True, midbottom=(tip.x, tip.y - 12))
