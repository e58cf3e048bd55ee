"""Sparks, shields and dust, the sweep of an attack, and projectiles."""

import math

import numpy as np

from sparlab.gamekit import theme
from sparlab.gamekit.art.skeleton import unit
from sparlab.gamekit.art.sparks import Effect, paint_star
from sparlab.gamekit.canvas import Canvas
from sparlab.gamekit.sounds import Sound
from sparlab.gamekit.theme import SHADOW, faded
from sparlab.games.fight.engine.names import Action
from sparlab.games.fight.scene.animation import Animation
from sparlab.games.fight.scene.cues import Cue
from sparlab.games.fight.scene.sight import Attack
from sparlab.games.fight.scene.stage import FLOOR_Y, ZOOM, to_screen
from sparlab.games.fight.scene.strikes import Strike, Technique

SHIELD = (176, 234, 255)
DUST = (226, 200, 180)
SWEEP_FADE_FRAMES = 4
MAX_PROJECTILES_IN_DETAIL = 8
# Through how many degrees a limb is seen to have swung, anticlockwise for a fighter who faces right.
ARCS = {Technique.OVERHEAD: -80, Technique.UPPERCUT: 95, Technique.KICK: 60}
FLAME = np.array(
    [1.15, 0.7 + 0.9j, -0.5 + 1.05j, -2 + 0.7j, -1.3 + 0.35j, -3.3, -1.3 - 0.35j, -2 - 0.7j, -0.5 - 1.05j, 0.7 - 0.9j]
)


def _ring(canvas: Canvas, effect: Effect, progress: float) -> None:
    radius = effect.size * (0.3 + 0.7 * progress**0.5)
    canvas.circle(effect.place, radius, None, faded(theme.WHITE, 1 - progress), 5)


def _shield(canvas: Canvas, effect: Effect, progress: float) -> None:
    radii = complex(0.36, 1) * effect.size * (0.85 + 0.25 * progress)
    strength = 1 - progress
    canvas.ellipse(effect.place, radii, faded(SHIELD, 0.5 * strength), faded(theme.WHITE, 1.6 * strength), 3)
    canvas.ellipse(effect.place, radii * 0.55, None, faded(SHIELD, 1.3 * strength), 2)


def _dust(canvas: Canvas, effect: Effect, progress: float) -> None:
    for spread, bulk in ((-1, 0.2), (-0.55, 0.28), (0.5, 0.26), (1, 0.18)):
        radius = effect.size * bulk * (0.5 + 0.6 * progress)
        centre = complex(effect.place.real + spread * effect.size * (0.4 + progress), FLOOR_Y - 0.7 * radius)
        canvas.circle(centre, radius, faded(DUST, 0.55 * (1 - progress)))


# What is drawn, how large, and for how many frames.
EFFECTS = {
    Sound.HIT: [(paint_star, 36, 9)],
    Sound.HEAVY_HIT: [(paint_star, 56, 12), (_ring, 84, 12)],
    Sound.THROW: [(_ring, 60, 12), (_ring, 110, 18)],
    Sound.GUARD: [(_shield, 66, 14)],
    Sound.ULTIMATE: [(_ring, 200, 16)],
    Sound.JUMP: [(_dust, 30, 14)],
    Sound.LANDING: [(_dust, 36, 14)],
    Sound.FALL: [(_dust, 84, 22)],
}
KNOCK_DOWN = [(paint_star, 68, 14), (_ring, 124, 16)]


def effects_of(cue: Cue) -> list[Effect]:
    recipes = KNOCK_DOWN if cue.knocks_down else EFFECTS.get(cue.sound, [])
    return [Effect(*recipe, to_screen(cue.place)) for recipe in recipes]


def draw_shadow(canvas: Canvas, animation: Animation) -> None:
    width = max(26, 58 - (FLOOR_Y - animation.feet.imag) / 9) * animation.scale
    centre = complex(animation.on_screen(animation.skeleton.hip).real, FLOOR_Y)
    canvas.ellipse(centre, complex(width, 9), SHADOW)


def draw_exertion(canvas: Canvas, side: int, animation: Animation) -> None:
    """The energy that gathers before a special move, and the sweep of any attack."""
    strike, fighter = animation.strike, animation.fighter
    if strike is None:
        return
    is_special = fighter.action >= Action.STAND_D_DF_FA
    colour = theme.mix(theme.SIDE_COLOURS[side], theme.WHITE, 0.45 if is_special else 0.9)
    since_launch = fighter.frames_in - strike.startup
    if since_launch < 0 and is_special:
        limb = animation.on_screen(animation.skeleton.limbs[strike.limb].end)
        largest = 40 if fighter.action == Action.STAND_D_DF_FC else 19
        _draw_orb(canvas, limb - 8j, largest * fighter.frames_in / strike.startup, side)
    elif 0 <= since_launch <= strike.active + SWEEP_FADE_FRAMES and strike.technique is not Technique.CAST:
        strength = min(1, 1 - (since_launch - strike.active) / (SWEEP_FADE_FRAMES + 1))
        _draw_sweep(canvas, animation, strike, faded(colour, 0.75 * strength), fresh=since_launch <= 3)


def _draw_sweep(canvas: Canvas, animation: Animation, strike: Strike, colour: theme.Colour, *, fresh: bool) -> None:
    # A crescent marks the far side of the box, which a limb may stop short of.
    middle, half = (strike.low + strike.high) / 2, (strike.high - strike.low) / 2 + 6
    depth = min(strike.far - strike.near, 14 + half, 60)
    tips = [complex(strike.far - depth, middle + sign * half) for sign in (1, -1)]
    outer = [complex(strike.far + 2, middle + sign * half * 0.6) for sign in (1, -1)]
    hollow = complex(strike.far - 2, middle)
    canvas.blob(animation.on_screen(np.array([tips[0], tips[0], *outer, tips[1], tips[1], hollow])), colour)
    if fresh and strike.technique in ARCS and half < 45:  # a tall crescent is arc enough
        root, _, end = animation.skeleton.limbs[strike.limb]
        arc = (end - root) * np.exp(-1j * math.radians(ARCS[strike.technique]) * np.linspace(0, 1, 5))
        crescent = np.concatenate([arc * 1.18, (arc * np.linspace(0.8, 1.18, 5))[::-1]])
        canvas.blob(animation.on_screen(root + crescent), faded(colour, 0.45))


def _draw_orb(canvas: Canvas, centre: complex, radius: float, side: int) -> None:
    canvas.circle(centre, radius * 1.25, faded(theme.SIDE_COLOURS[side], 0.45))
    canvas.circle(centre, radius * 0.9, theme.mix(theme.SIDE_COLOURS[side], theme.WHITE, 0.5))
    canvas.circle(centre, radius * 0.58, theme.WHITE)


def draw_projectiles(canvas: Canvas, projectiles: list[Attack]) -> None:
    for projectile in projectiles:
        centre, size = to_screen(projectile.box.centre), projectile.box.size * ZOOM
        radius = min(120, max(12, (size.real + size.imag) / 4))
        colour = theme.SIDE_COLOURS[projectile.owner]
        if len(projectiles) > MAX_PROJECTILES_IN_DETAIL:
            canvas.circle(centre, radius, theme.mix(colour, theme.WHITE, 0.5))
            continue
        is_ultimate = projectile.action == Action.STAND_D_DF_FC
        radius = max(radius, 44) if is_ultimate else radius
        heading = unit(projectile.speed) * radius
        flicker = 1 + 0.14 * np.sin(projectile.age * 0.9 + np.arange(len(FLAME)) * 2.4) * (FLAME.real < -1)
        flame = FLAME.real * flicker * min(1, 0.5 + projectile.age / 12) + 1j * FLAME.imag
        canvas.blob(centre + flame * heading * 1.1, colour, theme.mix(colour, theme.WHITE, 0.6), 2)
        canvas.blob(centre + flame * heading * 0.76, theme.mix(colour, theme.WHITE, 0.55))
        canvas.circle(centre + heading * 0.08, radius * 0.5, theme.WHITE)
        if is_ultimate:
            for phase in (0, 6):
                progress = (projectile.age + phase) % 12 / 12
                radii = complex(0.3, 1.25 + 0.5 * progress) * radius
                canvas.ellipse(centre - heading * 2.4 * progress, radii, None, faded(theme.WHITE, 1 - progress), 4)
