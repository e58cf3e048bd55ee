"""What has just happened, found by comparing two frames. Effects and sounds both follow these cues."""

from collections.abc import Iterator
from typing import NamedTuple

from sparlab.gamekit.sounds import Sound
from sparlab.games.fight.engine.names import JUMPS, P1, P2, Action
from sparlab.games.fight.scene.sight import Attack, Sight

HEAVY_DAMAGE = 12
GUARD_STUN = (Action.STAND_GUARD_RECOV, Action.CROUCH_GUARD_RECOV, Action.AIR_GUARD_RECOV)
FALLING = (Action.CHANGE_DOWN, Action.DOWN, Action.RISE, Action.THROW_SUFFER)
BLOWS = (Sound.HIT, Sound.HEAVY_HIT, Sound.THROW)


class Cue(NamedTuple):
    """Something that has happened, known by its sound."""

    sound: Sound
    side: int  # for a blow or a guard, the one who is struck
    place: complex  # on the stage
    knocks_down: bool = False


def cues_between(before: Sight, after: Sight) -> list[Cue]:
    return [cue for side in (P1, P2) for cue in (*_deeds(before, after, side), *_blows(before, after, side))]


def _deeds(before: Sight, after: Sight, side: int) -> Iterator[Cue]:
    was, now = before.fighters[side], after.fighters[side]
    started = now.action if now.action != was.action else None
    if started == Action.STAND_D_DF_FC:
        yield Cue(Sound.ULTIMATE, side, now.body.centre)
    elif started in (*JUMPS, Action.DASH, Action.BACK_STEP):
        yield Cue(Sound.JUMP, side, was.feet)

    if now.action in FALLING:
        lay_already = was.action == Action.DOWN and not was.airborne
        if not now.airborne and not lay_already and (was.airborne or started == Action.DOWN):
            yield Cue(Sound.FALL, side, now.feet)
    elif was.airborne and not now.airborne:
        yield Cue(Sound.LANDING, side, now.feet)

    if now.attacks > was.attacks:
        if fired := [one for one in after.projectiles if one.owner == side and one.age == 0]:
            yield Cue(Sound.PROJECTILE, side, fired[0].box.centre)
        else:
            light = now.action.name.endswith("A")
            yield Cue(Sound.SWING if light else Sound.HEAVY_SWING, side, now.body.centre)


def _blows(before: Sight, after: Sight, side: int) -> Iterator[Cue]:
    was, now = before.fighters[side], after.fighters[side]
    if after.fighters[1 - side].contacts == before.fighters[1 - side].contacts:
        return
    attacks: list[Attack | None] = [before.fighters[1 - side].melee]
    attacks += [one for one in before.projectiles if one.owner != side]
    touched = (attack.box.overlap(was.body) for attack in attacks if attack)
    place = next((overlap.centre for overlap in touched if overlap), was.body.centre)
    damage = was.hp - now.hp
    # A guard stun of one frame is over by now, so the guard before it counts too.
    if now.action in GUARD_STUN or (Action.STAND_GUARD <= was.action < Action.STAND_RECOV and now.action <= Action.AIR):
        yield Cue(Sound.GUARD, side, place)
    elif now.action == Action.THROW_SUFFER and damage:
        yield Cue(Sound.THROW, side, place)
    elif now.action == Action.CHANGE_DOWN:
        yield Cue(Sound.HEAVY_HIT, side, place, knocks_down=True)
    elif damage:  # none if a throw has grasped at someone in the air
        yield Cue(Sound.HEAVY_HIT if damage >= HEAVY_DAMAGE else Sound.HIT, side, place)
