"""Where a fighter's joints are in each action.

A pose has a row for each joint: distance forward of the body's centre, and height above the feet,
for a fighter 200 tall. Strikes are aimed at the attack box, so they fit any character.
"""

import math

import numpy as np
from numpy.typing import NDArray

from experiment.compiled import Record
from experiment.fight import Action, AttackType, State

Pose = NDArray[np.float64]
HIP, NECK, LEAD_HAND, REAR_HAND, LEAD_FOOT, REAR_FOOT = range(6)
FIGURE_HEIGHT = 200
ARM, LEG = 68, 98
STRIKE_FRAMES = 3


def _pose(*joints: tuple[float, float]) -> Pose:
    return np.array(joints, np.float64)


STANCE = _pose((-3, 94), (3, 156), (38, 146), (20, 140), (25, 6), (-27, 6))
CROUCHING = _pose((-12, 44), (8, 100), (42, 94), (26, 86), (28, 6), (-26, 6))
AIRBORNE = _pose((-2, 96), (5, 158), (34, 156), (14, 142), (18, 42), (-16, 24))
GUARDING = _pose((-7, 91), (-6, 152), (21, 182), (24, 168), (24, 6), (-32, 6))
LOW_GUARDING = _pose((-14, 43), (0, 98), (27, 126), (30, 110), (28, 6), (-28, 6))
REELING = _pose((-2, 90), (-28, 146), (18, 122), (-44, 104), (26, 8), (-28, 6))
LOW_REELING = _pose((-10, 42), (-24, 98), (20, 84), (-38, 58), (30, 6), (-24, 6))
FALLING = _pose((4, 72), (-46, 106), (-12, 146), (-62, 62), (78, 84), (62, 40))
LYING = _pose((8, 17), (-52, 17), (-8, 10), (-30, 8), (98, 8), (82, 7))
HEAVING = _pose((2, 92), (10, 153), (52, 196), (40, 200), (30, 6), (-36, 6))
DASHING = _pose((0, 88), (24, 144), (54, 128), (-6, 116), (30, 6), (-30, 6))
RETREATING = _pose((-6, 96), (6, 155), (36, 146), (20, 138), (34, 22), (-22, 10))

STILL_POSES: dict[Action, Pose] = {
    Action.BACK_STEP: RETREATING,
    Action.STAND_GUARD: GUARDING,
    Action.STAND_GUARD_RECOV: GUARDING,
    Action.AIR_GUARD: np.vstack([GUARDING[:LEAD_FOOT], AIRBORNE[LEAD_FOOT:]]),
    Action.CROUCH_GUARD: LOW_GUARDING,
    Action.CROUCH_GUARD_RECOV: LOW_GUARDING,
    Action.STAND_RECOV: REELING,
    Action.AIR_RECOV: REELING,
    Action.CROUCH_RECOV: LOW_REELING,
    Action.CHANGE_DOWN: FALLING,
    Action.THROW_SUFFER: FALLING,
    Action.DOWN: LYING,
    Action.LANDING: (STANCE + CROUCHING) / 2,
    Action.THROW_HIT: HEAVING,
}


def blend(start: Pose, end: Pose, share: float) -> Pose:
    share = min(1.0, max(0.0, share))
    blended: Pose = start + (end - start) * share * share * (3 - 2 * share)
    return blended


def pose_of(action: Action, move: Record, frames_in: int, tick: int, *, airborne: bool, unit: float) -> Pose:
    """`tick` is a running count of frames, for cycles. `unit` is the character's pixels per unit of a pose."""
    base = AIRBORNE if airborne else CROUCHING if move["state"] == State.CROUCH else STANCE
    if move["attack_type"] != AttackType.NONE:
        return _attacking(action, move, base, frames_in, unit)
    if action == Action.RISE:
        progress = 2 * frames_in / max(1, move["length"])
        return blend(LYING, CROUCHING, progress) if progress < 1 else blend(CROUCHING, STANCE, progress - 1)
    if action == Action.DOWN and airborne:
        return FALLING
    if action in STILL_POSES:
        return STILL_POSES[action]
    if action in (Action.FORWARD_WALK, Action.DASH):
        return _striding(DASHING, tick * 0.42, 42) if action == Action.DASH else _striding(STANCE, tick * 0.24, 30)
    breathing = base.copy()
    breathing[:LEAD_FOOT, 1] += 2 * math.sin(tick * 0.09)
    return breathing


def _striding(base: Pose, phase: float, stride: float) -> Pose:
    pose = base.copy()
    for foot, angle in ((LEAD_FOOT, phase), (REAR_FOOT, phase + math.pi)):
        pose[foot] = stride * math.sin(angle), 6 + max(0, 0.45 * stride * math.cos(angle))
    return pose


def _attacking(action: Action, move: Record, base: Pose, frames_in: int, unit: float) -> Pose:
    body, box = move["body"], move["attack"]
    fires = move["projectile_speed_forward"] + move["projectile_speed_down"] != 0
    low, high = (body["bottom"] - box["bottom"]) / unit, (body["bottom"] - box["top"]) / unit
    reach = (box["right"] - (body["left"] + body["right"]) / 2) / unit - 9
    height = min(high - 12, 235) if high - low > 80 else (low + high) / 2
    if fires or move["attack_type"] == AttackType.THROW:
        limbs = [LEAD_HAND, REAR_HAND]
    elif height < 70 or (action.name.endswith("B") and height < 130):
        limbs = [LEAD_FOOT]
    else:
        limbs = [REAR_HAND if action.name.endswith("B") else LEAD_HAND]
    target = np.array([min(max(reach, 45), 66) if fires else reach, max(6, height)])
    coiled, struck = _coil(base, limbs), _strike(base, limbs, target)

    startup = int(move["startup"])
    held_until = startup + (10 if fires else int(move["active"]) + 1)
    if frames_in < startup - STRIKE_FRAMES:
        return blend(base, coiled, frames_in / (startup - STRIKE_FRAMES))
    if frames_in <= held_until:
        return blend(coiled, struck, 1 - (startup - frames_in) / STRIKE_FRAMES)
    return blend(struck, base, (frames_in - held_until) / max(1, move["length"] - held_until))


def _coil(base: Pose, limbs: list[int]) -> Pose:
    pose = base.copy()
    pose[NECK, 0] -= 10
    pose[HIP, 0] -= 4
    for limb in limbs:
        pose[limb] = pose[HIP] + (16, -min(44, pose[HIP, 1] - 12)) if limb == LEAD_FOOT else pose[NECK] + (-14, -32)
    return pose


def _strike(base: Pose, limbs: list[int], target: Pose) -> Pose:
    """Put the limbs on the target, and lunge as far as that takes."""
    pose = base.copy()
    kicks = limbs == [LEAD_FOOT]
    root, length = (HIP, LEG) if kicks else (NECK, ARM)
    rise = min(abs(target[1] - pose[root, 1]), 0.8 * length)
    lunge = max(0.0, target[0] - pose[root, 0] - math.sqrt(length**2 - rise**2))
    if kicks:
        pose[:LEAD_FOOT, 0] += lunge
        pose[NECK:LEAD_FOOT] += (-24, -5)
        pose[REAR_FOOT, 0] += lunge + 12
    else:
        lean = min(lunge, 22)
        pose[NECK:LEAD_FOOT] += (lunge, -lean / 3)
        pose[HIP] += (lunge - lean, -lean / 5)
        pose[LEAD_FOOT, 0] += lunge - lean / 2
        pose[REAR_FOOT, 0] += max(0, lunge - 45)
    for index, limb in enumerate(limbs):
        pose[limb] = target + np.array([-6, -16]) * index
    return pose
