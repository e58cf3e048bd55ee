"""From the crossing's state, frame after frame, to figures that move smoothly."""

import math

import numpy as np

from sparlab.gamekit import theme
from sparlab.gamekit.art import gauges, poses
from sparlab.gamekit.art.figure import FLASH_FRAMES, Figure, draw_fighter, placed
from sparlab.gamekit.art.skeleton import Pose, unit
from sparlab.gamekit.canvas import Canvas
from sparlab.gamekit.geometry import Rect, pair
from sparlab.gamekit.sounds import Sound
from sparlab.games.field.engine.crossing import Crossing
from sparlab.games.field.engine.monster import Monster, State
from sparlab.games.field.scene import beast
from sparlab.games.field.scene.scenery import to_screen

HERO_SCALE = 0.44
PUNCHING = Pose(22 + 84j, 20, 4 - 20j, 72 + 2j, 58 + poses.FLAT, -30 + poses.FLAT, twist=1)
# For how many frames each of these shows.
BLOW_FRAMES, SIGN_POP_FRAMES, FADING_FRAMES, GLANCE_FRAMES = 9, 8, 70, 24
SIZE_PER_LEVEL, MOST_LEVELS_SHOWN = 0.035, 6
CRESCENT = np.exp(1j * np.radians([-48, -48, -24, 0, 24, 48, 48, 20, -20])) * [1, 1, 1, 1, 1, 1, 1, 0.84, 0.84]
CHEST = -34j
# A strike's reach is measured to a monster's middle, and its snout is this much nearer.
SNOUT = 42
STATE_SOUNDS = {State.BOUNDARY_1: Sound.NOTICE, State.ATTACK: Sound.GROWL, State.DEFEATED: Sound.FALL}


def _turned_to(offset: complex, forward: int) -> int:
    return forward if abs(offset.real) < 0.3 else round(math.copysign(1, offset.real))


class Hero(Figure):
    """The participant's fighter, at a smaller scale."""

    def __init__(self, crossing: Crossing) -> None:
        super().__init__(HERO_SCALE)
        self.feet, self.forward = to_screen(crossing.place), 1
        self._crossing, self._hp, self._strikes = crossing, crossing.hp, crossing.strikes
        self._pose, self._aim, self._walked = poses.STANCE, 1 + 0j, 0.0
        self._since_strike = self._since_hit = BLOW_FRAMES
        self._settle()

    def follow(self, struck: "Beast | None") -> list[Sound]:
        crossing, sounds = self._crossing, []
        step, self.feet = to_screen(crossing.place) - self.feet, to_screen(crossing.place)
        self.forward = _turned_to(step, self.forward)
        self._walked += abs(step) / HERO_SCALE
        self._since_strike += 1
        self._since_hit += 1
        if crossing.strikes > self._strikes:
            self._aim = unit(struck.feet - self.feet) if struck else complex(self.forward)
            self._strikes, self._since_strike, self.forward = crossing.strikes, 0, _turned_to(self._aim, self.forward)
            sounds.append(Sound.SWING)
        if crossing.hp < self._hp:
            self._hp, self._since_hit = crossing.hp, 0
        self._pose = self._pose.toward(self._wanted_pose(bool(step)), 0.2 if crossing.over else 0.55)
        self._settle()
        return sounds

    def draw(self, canvas: Canvas) -> None:
        canvas.ellipse(self.feet, 25 + 6j, theme.SHADOW)
        draw_fighter(canvas, theme.LEFT, self)
        if self._since_strike < BLOW_FRAMES:
            reach = max(30, self._crossing.field.strike_reach - SNOUT)
            colour = theme.faded(theme.WHITE, 0.8 * (1 - self._since_strike / BLOW_FRAMES))
            canvas.blob(self.feet + CHEST + CRESCENT * self._aim * reach, colour)

    def _wanted_pose(self, is_moving: bool) -> Pose:
        crossing = self._crossing
        if crossing.over:
            return poses.CHEERING if crossing.arrived else poses.DEJECTED if crossing.hp else poses.LYING
        if self._since_strike < BLOW_FRAMES:
            return PUNCHING
        pose = (
            poses.striding(poses.DASHING, self._walked, 52) if is_moving else poses.breathing(poses.STANCE, self.tick)
        )
        return poses.with_legs_of(poses.REELING, pose) if self._since_hit < BLOW_FRAMES else pose

    def _settle(self) -> None:
        self.flash, self.hurt = max(0, FLASH_FRAMES - self._since_hit), self._since_hit < BLOW_FRAMES or not self._hp
        self.settle(self._pose)


class Beast:
    def __init__(self, monster: Monster, label: str, player: complex) -> None:
        self.feet = to_screen(monster.place)
        self.was_struck = self.has_hit = False  # on the last frame
        self._monster, self._label = monster, label
        self._size = 1 + SIZE_PER_LEVEL * max(-MOST_LEVELS_SHOWN, min(monster.level_difference, MOST_LEVELS_SHOWN))
        self._seen = (monster.state, monster.hp, monster.bites, monster.hits)
        self._posture, self._forward = beast.POSTURES[monster.state], _turned_to(player - self.feet, -1)
        self._phase = self._stride = 0.0
        self._since_change = SIGN_POP_FRAMES + (FADING_FRAMES if monster.state is State.DEFEATED else 0)
        self._since_struck = self._since_bite = BLOW_FRAMES

    @property
    def is_gone(self) -> bool:
        return self._monster.state is State.DEFEATED and self._since_change >= FADING_FRAMES

    def follow(self, player: complex) -> list[Sound]:
        monster, (state, hp, bites, hits) = self._monster, self._seen
        self._seen = (monster.state, monster.hp, monster.bites, monster.hits)
        self.was_struck, self.has_hit = monster.hp < hp, monster.hits > hits
        self._since_change = 0 if monster.state is not state else self._since_change + 1
        self._since_struck = 0 if self.was_struck else self._since_struck + 1
        self._since_bite = 0 if monster.bites > bites else self._since_bite + 1

        step, self.feet = to_screen(monster.place) - self.feet, to_screen(monster.place)
        self._stride += (min(12, 6 * abs(step)) - self._stride) * 0.3
        self._phase += min(0.55, abs(step) / 6)
        self._turn(step, player)
        self._posture = self._posture.toward(self._wanted_posture(), 0.4)
        heard = [(self.was_struck, Sound.HIT), (self.has_hit, Sound.HEAVY_HIT)]
        sounds = [sound for happened, sound in heard if happened]
        if monster.state is not state and monster.state in STATE_SOUNDS:
            sounds.append(STATE_SOUNDS[monster.state])
        return sounds

    def draw(self, canvas: Canvas) -> None:
        shrinking = 1.0
        if self._monster.state is State.DEFEATED:
            shrinking = poses.ease((FADING_FRAMES - self._since_change) / 16)
        size = self._size * shrinking
        canvas.ellipse(self.feet, (34 + 7j) * size, theme.SHADOW)
        feet = self.feet - 0.16j * self._stride * abs(math.sin(self._phase))
        paleness = 0.7 * max(0, 1 - self._since_struck / FLASH_FRAMES)
        painter = beast.Painter(canvas, lambda spot: placed(spot, feet, self._forward, size), self._posture, paleness)
        painter.whole(self._stride, self._phase)

    def draw_labels(self, canvas: Canvas) -> None:
        monster = self._monster
        if not monster.hp:
            return
        canvas.write(self._label, 12, bold=True, shadow=True, within=90, center=pair(self.feet + 14j))
        if monster.hp < monster.settings.hp:
            bar = Rect(self.feet.real - 20, self.feet.imag + 24, 40, 5)
            gauges.draw_empty_bar(canvas, theme.LEFT, bar)
            gauges.draw_bar(canvas, theme.LEFT, bar, 0, monster.hp / monster.settings.hp, theme.SIDE_COLOURS[1])
        head = placed(self._posture.shoulder + self._posture.head, self.feet, self._forward, self._size)
        pop = 1 + 0.4 * max(0, 1 - self._since_change / SIGN_POP_FRAMES)
        beast.draw_sign(canvas, monster.state, head + beast.SIGN_HEIGHT * self._size, pop)

    def _turn(self, step: complex, player: complex) -> None:
        state = self._monster.state
        if state in (State.BOUNDARY_1, State.ATTACK):
            self._forward = _turned_to((player - self.feet) / 20, self._forward)
        elif state is State.BOUNDARY_2 and self._since_change % GLANCE_FRAMES == GLANCE_FRAMES - 1:
            self._forward *= -1
        else:
            self._forward = _turned_to(step * 3, self._forward)

    def _wanted_posture(self) -> beast.Posture:
        monster = self._monster
        if self._since_struck < BLOW_FRAMES:
            return beast.STRUCK
        if self._since_bite < BLOW_FRAMES:
            return beast.BITING
        return beast.REARING if monster.wind_up else beast.POSTURES[monster.state]
