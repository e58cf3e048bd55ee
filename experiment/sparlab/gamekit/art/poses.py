"""The poses of a fighter who is not attacking."""

import math

from sparlab.gamekit.art.skeleton import ANKLE_HEIGHT, Pose

FLAT = ANKLE_HEIGHT * 1j

STANCE = Pose(-4 + 89j, 7, 42 - 9j, 16 - 20j, 31 + FLAT, -40 + FLAT)
CROUCHING = Pose(-14 + 42j, 26, 30 - 6j, 12 - 14j, 26 + FLAT, -24 + FLAT)
RISING = Pose(100j, 0, 26 + 10j, -6 - 40j, 16 + 38j, -14 + 7j, nod=-8)
TUCKED = Pose(-4 + 100j, 16, 30 - 12j, 12 - 22j, 16 + 56j, -14 + 44j)
DROPPING = Pose(-2 + 99j, 6, 40 - 2j, -26 - 26j, 20 + 16j, -22 + 24j, nod=8)
LANDED = STANCE.toward(CROUCHING, 0.55)
DASHING = Pose(-2 + 84j, 30, 26 - 22j, -44 - 30j, 0, 0, nod=-6)
HOPPING_BACK = Pose(-10 + 98j, 18, 30 - 10j, 12 - 16j, 40 + 22j, -22 + 22j)
GUARDING = Pose(-10 + 88j, 6, 27 + 27j, 23 + 19j, 31 + FLAT, -42 + FLAT, twist=0.8, nod=16)
LOW_GUARDING = Pose(-18 + 40j, 18, 28 + 23j, 25 + 15j, 26 + FLAT, -26 + FLAT, twist=0.8, nod=14)
REELING = Pose(-4 + 91j, -30, 46 - 18j, 22 - 48j, 34 + 12j, -40 + FLAT, twist=-0.3, nod=-24)
LOW_REELING = Pose(-16 + 40j, -22, 42 - 12j, -24 - 48j, 34 + FLAT, -20 + FLAT, nod=-24)
FLUNG = Pose(84j, -14, 52 + 16j, 40 - 30j, 44 + 16j, 6 + 4j, nod=14, roll=52)
LYING = Pose(6 + 16j, 0, 4 - 64j, -16 - 62j, 4 - 58j, -72j, nod=4, roll=90)
SITTING_UP = Pose(-6 + 17j, -24, 36 - 30j, -26 - 60j, 50 + FLAT, 72 + FLAT, nod=22)
HEAVING = Pose(2 + 95j, -4, 40 + 44j, 32 + 50j, 30 + FLAT, -36 + FLAT, twist=0.7, nod=-20)
CHEERING = Pose(-2 + 99j, -3, 24 - 46j, -18 + 58j, 20 + FLAT, -24 + FLAT, twist=-0.1, nod=-10)
DEJECTED = Pose(-12 + 94j, 26, 2 - 68j, -14 - 68j, 16 + FLAT, -22 + FLAT, twist=0.3, nod=30)


def ease(share: float) -> float:
    share = min(1.0, max(0.0, share))
    return share * share * (3 - 2 * share)


def in_flight(speed_down: float) -> Pose:
    return TUCKED.toward(DROPPING if speed_down > 0 else RISING, ease(abs(speed_down) / 18))


def with_legs_of(pose: Pose, legs: Pose) -> Pose:
    return pose._replace(hip=legs.hip, lead_foot=legs.lead_foot, rear_foot=legs.rear_foot)


def breathing(pose: Pose, tick: int) -> Pose:
    bob, lagging = math.sin(tick * 0.11), math.sin(tick * 0.11 - 0.9)
    return pose._replace(
        hip=pose.hip + 2.2j * bob, lead_hand=pose.lead_hand + 1.5j * lagging, rear_hand=pose.rear_hand + 1.5j * lagging
    )


def striding(pose: Pose, distance: float, stride: float) -> Pose:
    """The cycle follows the distance covered, so that the planted foot does not skate."""
    phase = distance / (4 * stride) % 1

    def foot(at: float) -> complex:
        if at < 0.5:
            return stride * (1 - 4 * at) - 4 + FLAT
        return stride * (4 * at - 3) - 4 + FLAT - 0.5j * stride * math.sin(2 * math.pi * at)

    bob = -3j * math.cos(4 * math.pi * phase)
    return pose._replace(hip=pose.hip + bob, lead_foot=foot(phase), rear_foot=foot((phase + 0.5) % 1))


def getting_up(progress: float) -> Pose:
    stages = (LYING, SITTING_UP, CROUCHING, STANCE)
    stage, share = divmod(min(0.999, progress) * 3, 1)
    return stages[int(stage)].toward(stages[int(stage) + 1], share)
