"""The whole picture of a crossing."""

import numpy as np

from sparlab.gamekit import theme
from sparlab.gamekit.art import gauges, sparks
from sparlab.gamekit.canvas import Canvas, Picture
from sparlab.gamekit.geometry import Rect, pair
from sparlab.gamekit.look import Call, Screen
from sparlab.gamekit.rounds import Billing
from sparlab.gamekit.sounds import Sound
from sparlab.gamekit.texts import fill
from sparlab.games.field.engine.ground import PIXEL
from sparlab.games.field.engine.monster import State
from sparlab.games.field.rounds import FieldRound
from sparlab.games.field.scene import beast
from sparlab.games.field.scene.actors import CHEST, Beast, Hero
from sparlab.games.field.scene.legend import Legend
from sparlab.games.field.scene.scenery import meadow_picture, paint_den, to_screen
from sparlab.games.field.texts import FieldTexts

PIP = np.array([-9j, 7, 9j, -7])
SPARK = (sparks.paint_star, 24, 9)  # of a hit on a small figure
RANGE_COLOURS = {State.BOUNDARY_1: theme.ACCENT, State.ATTACK: theme.ALERT}


class Meadow:
    def __init__(self, screen: Screen[FieldTexts]) -> None:
        self.card = Legend(screen)
        self._screen = screen

    def scene(self, live: FieldRound, billing: Billing, names: tuple[str, str] | None = None) -> "FieldScene":
        return FieldScene(self._screen, live, billing, names)


class FieldScene:
    banner = Rect(0, 106, theme.WIDTH, 52)  # the sky, between the gauges and the field

    def __init__(
        self, screen: Screen[FieldTexts], live: FieldRound, billing: Billing, names: tuple[str, str] | None
    ) -> None:
        texts, crossing = screen.texts, live.crossing
        counted = fill(texts.crossing, number=billing.round, total=billing.rounds_in_game)
        self.name, self.starting_call = texts.practice if billing.in_practice else counted, texts.go
        self._screen, self._crossing, self._billing = screen, crossing, billing
        self._names = names or (texts.you, texts.monsters)
        self._hero = Hero(crossing)
        self._beasts = [
            Beast(one, fill(texts.level, number=crossing.level_of(one)), self._hero.feet) for one in crossing.monsters
        ]
        self._life_bar = gauges.LifeBar(theme.LEFT, crossing.hp, crossing.field.max_hp)
        self._effects: list[sparks.Effect] = []
        self._painted: tuple[Canvas, Picture] | None = None

    def follow(self) -> list[Sound]:
        player = to_screen(self._crossing.place)
        sounds = [sound for one in self._beasts for sound in one.follow(player)]
        struck = next((one for one in self._beasts if one.was_struck), None)
        sounds += self._hero.follow(struck)
        self._life_bar.follow(self._crossing.hp)
        self._effects = sparks.aged(self._effects)
        if struck:
            self._effects.append(sparks.Effect(*SPARK, struck.feet + CHEST))
        if any(one.has_hit for one in self._beasts):
            self._effects.append(sparks.Effect(*SPARK, player + CHEST))
            self._life_bar.hold_trail()
        return list(dict.fromkeys(sounds))

    def draw(self) -> None:
        canvas, crossing = self._screen.canvas, self._crossing
        canvas.start_from(self._backdrop())
        self._life_bar.draw(canvas)
        gauges.draw_clock(canvas, crossing.frame_limit - crossing.frames_played, in_minutes=self._billing.in_practice)
        self._draw_pips(canvas)
        beasts = sorted((one for one in self._beasts if not one.is_gone), key=lambda one: one.feet.imag)
        for one in beasts:
            one.draw(canvas)
        for one in beasts:
            one.draw_labels(canvas)
        self._hero.draw(canvas)  # last, or a pack would hide him
        for effect in self._effects:
            effect.draw(canvas)

    def draw_workings(self) -> None:
        """Each monster's boundary range and state, and the reach of a strike."""
        canvas, crossing = self._screen.canvas, self._crossing
        canvas.circle(self._hero.feet, crossing.field.strike_reach, None, theme.ENERGY, 1.5)
        for monster in (one for one in crossing.monsters if one.hp):
            feet, colour = to_screen(monster.place), RANGE_COLOURS.get(monster.state, theme.SOFT_TEXT)
            canvas.circle(feet, monster.range / PIXEL, None, colour, 1.5)
            canvas.write(monster.state, 15, theme.TEXT, bold=True, shadow=True, center=pair(feet + 40j))

    def closing_calls(self) -> list[Call]:
        texts = self._screen.texts
        if self._crossing.arrived:
            return [Call(texts.arrived, Sound.WON)]
        return [Call(texts.time_up, Sound.TIME_UP) if self._crossing.hp else Call(texts.knock_out, Sound.KNOCK_OUT)]

    def _backdrop(self) -> Picture:
        canvas, crossing = self._screen.canvas, self._crossing
        if self._painted is None or self._painted[0] is not canvas:
            canvas.start_from(meadow_picture(canvas))
            for monster in crossing.monsters:
                paint_den(canvas, monster.home, monster.settings.home_radius)
            self._paint_display(canvas)
            self._painted = (canvas, canvas.snapshot())
        return self._painted[1]

    def _paint_display(self, canvas: Canvas) -> None:
        gauges.draw_plaque(canvas, self.name)
        gauges.draw_empty_bar(canvas, theme.LEFT, gauges.LIFE_BAR)
        gauges.draw_portrait(canvas, theme.LEFT)
        level = fill(self._screen.texts.level, number=self._crossing.field.player_level)
        gauges.write(canvas, theme.LEFT, level, 14, theme.ENERGY, gauges.NAME + 58j, inward=True)
        for side, name in enumerate(self._names):
            gauges.write(canvas, side, name, 18, theme.TEXT, gauges.NAME, inward=True)
        gauges.draw_medallion(canvas, theme.RIGHT)
        centre, posture = gauges.mirrored(theme.RIGHT, gauges.PORTRAIT) + 5j, beast.POSTURES[State.BOUNDARY_1]
        beast.Painter(canvas, lambda spot: centre - 1.1 * spot, posture).head(0)

    def _draw_pips(self, canvas: Canvas) -> None:
        """One for each monster, lit while it stands."""
        count = len(self._beasts)
        standing = count - self._crossing.defeated
        for index in range(count):
            across = gauges.LIFE_BAR.left + 12 + index * min(22, gauges.LIFE_BAR.width / count)
            colour = theme.SIDE_COLOURS[theme.RIGHT] if index < standing else gauges.EMPTY
            centre = gauges.mirrored(theme.RIGHT, complex(across, gauges.LIFE_BAR.centery))
            canvas.polygon(centre + PIP, colour, gauges.FRAME)
