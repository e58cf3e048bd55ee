"""A pose, and the joints that follow from it.

A point is a complex number: forward of the body's centre, plus 1j times the height above the feet,
for a fighter who stands 200 tall.
"""

import cmath
import math
from enum import Enum
from typing import NamedTuple

FIGURE_HEIGHT = 200
SPINE, ARM, LEG = 62, 66, 94
FIST, FOOT = 8, 17  # how far each goes beyond its joint
ANKLE_HEIGHT = 7


class Limb(Enum):
    """The lead limbs are those nearer the opponent, and further from the viewer."""

    LEAD_HAND = "lead_hand"
    REAR_HAND = "rear_hand"
    LEAD_FOOT = "lead_foot"
    REAR_FOOT = "rear_foot"

    @property
    def is_leg(self) -> bool:
        return self in (Limb.LEAD_FOOT, Limb.REAR_FOOT)


class Pose(NamedTuple):
    hip: complex
    lean: float  # of the spine, in degrees forward
    lead_hand: complex  # from the neck
    rear_hand: complex
    lead_foot: complex
    rear_foot: complex
    twist: float = 0  # at 1, the rear shoulder has come to the front
    nod: float = 0  # of the head, in degrees forward
    roll: float = 0  # of the whole body about the hip, in degrees backward

    def toward(self, other: "Pose", share: float) -> "Pose":
        return Pose._make(own + (wanted - own) * share for own, wanted in zip(self, other, strict=True))


class Chain(NamedTuple):
    root: complex
    joint: complex
    end: complex


class Skeleton(NamedTuple):
    hip: complex
    ahead: complex  # where the chest faces; times 1j, it points up the spine
    head: complex
    gaze: complex
    limbs: dict[Limb, Chain]


def turn(degrees: float) -> complex:
    """Multiplying by it turns a point anticlockwise."""
    return cmath.rect(1, math.radians(degrees))


def unit(vector: complex) -> complex:
    return vector / abs(vector) if vector else 1


def neck_of(pose: Pose) -> complex:
    return pose.hip + SPINE * 1j * turn(-pose.lean)


def root_of(pose: Pose, limb: Limb) -> complex:
    """The shoulder or the hip joint."""
    if limb.is_leg:
        return pose.hip + (5 if limb is Limb.LEAD_FOOT else -4)
    across = 11 - 17 * pose.twist if limb is Limb.LEAD_HAND else 20 * pose.twist - 10
    return pose.hip + complex(across, SPINE - 10) * turn(-pose.lean)


def skeleton_of(pose: Pose) -> Skeleton:
    neck, rolled = neck_of(pose), turn(pose.roll)

    def place(spot: complex) -> complex:
        return pose.hip + (spot - pose.hip) * rolled

    def chain(limb: Limb, wanted: complex, length: float, bend: complex) -> Chain:
        root = root_of(pose, limb)
        heading, span = unit(wanted - root), min(abs(wanted - root), length)
        joint = root + heading * (span + bend * math.sqrt(length**2 - span**2)) / 2
        return Chain(place(root), place(joint), place(root + heading * span))

    gaze = turn(-pose.nod - pose.lean / 3)
    limbs = {
        Limb.LEAD_HAND: chain(Limb.LEAD_HAND, neck + pose.lead_hand, ARM, -1j),
        Limb.REAR_HAND: chain(Limb.REAR_HAND, neck + pose.rear_hand, ARM, -1j),
        Limb.LEAD_FOOT: chain(Limb.LEAD_FOOT, pose.lead_foot, LEG, 1j),
        Limb.REAR_FOOT: chain(Limb.REAR_FOOT, pose.rear_foot, LEG, 1j),
    }
    head = neck + 10j * turn(-pose.lean) + (4 + 12j) * gaze
    return Skeleton(pose.hip, turn(-pose.lean) * rolled, place(head), gaze * rolled, limbs)
