"""How a fighter attacks. The technique is chosen from the move's box and aimed into it, so any character fits."""

import math
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, NamedTuple

from sparlab.gamekit.art.poses import FLAT, ease
from sparlab.gamekit.art.skeleton import ARM, FIGURE_HEIGHT, FIST, FOOT, LEG, Limb, Pose, neck_of, root_of
from sparlab.gamekit.records import Record
from sparlab.games.fight import Action, AttackType, Character, State

RELEASE_FRAMES = 3
SHORTEST_HOLD_FRAMES = 5
CASTING_HOLD_FRAMES = 12
# A limb goes to the far side of its box unless the body would have to travel further than this.
LONGEST_LUNGE = 34
# For a near box the body stays back, so that the limb still straightens.
LONGEST_RETREAT = 14
# How deep a fist or foot sinks into an opponent who stands within the box.
FOLLOW_THROUGH = 26


class Technique(Enum):
    JAB = auto()
    CROSS = auto()
    OVERHEAD = auto()
    UPPERCUT = auto()
    KICK = auto()
    SWEEP = auto()
    SLIDE = auto()
    FLYING_KICK = auto()
    GRAB = auto()
    CAST = auto()


class Form(NamedTuple):
    """How the pose differs from standing, crouching or falling. Hips are shifts; kicking feet start from the hip."""

    limb: Limb
    coiled: dict[str, Any]
    released: dict[str, Any]


FORMS = {
    Technique.JAB: Form(
        Limb.LEAD_HAND,
        {"hip": -3, "lean": -2, "lead_hand": 16 - 18j, "twist": 0.3},
        {"hip": 2, "lean": 8, "rear_hand": 12 - 8j, "twist": -0.1},
    ),
    Technique.CROSS: Form(
        Limb.REAR_HAND,
        {"hip": -10 - 4j, "lean": -14, "lead_hand": 52 - 4j, "rear_hand": -30 - 34j, "twist": -0.5},
        {"hip": 8 - 5j, "lean": 24, "lead_hand": -16 - 36j, "twist": 1.2, "nod": -6},
    ),
    Technique.OVERHEAD: Form(
        Limb.REAR_HAND,
        {"hip": -6 + 6j, "lean": -20, "lead_hand": 54 - 2j, "rear_hand": -36 + 50j, "twist": -0.4},
        {"hip": 10 - 6j, "lean": 32, "lead_hand": -34 - 34j, "twist": 1.2, "nod": -6},
    ),
    Technique.UPPERCUT: Form(
        Limb.REAR_HAND,
        {"hip": -4 - 16j, "lean": 32, "lead_hand": 24 - 4j, "rear_hand": -12 - 56j, "twist": -0.3},
        {"hip": 8 + 6j, "lean": -2, "lead_hand": -26 - 42j, "twist": 1.2, "nod": -18},
    ),
    Technique.KICK: Form(
        Limb.REAR_FOOT,
        {"hip": 4 + 5j, "lean": -8, "rear_foot": 6 - 42j, "lead_foot": 4 + FLAT, "rear_hand": -16 - 30j},
        {"hip": 10 + 6j, "lean": -32, "lead_foot": FLAT, "lead_hand": 34 + 0j, "rear_hand": -30 - 48j, "twist": -0.3},
    ),
    Technique.SWEEP: Form(
        Limb.REAR_FOOT,
        {"hip": 2 - 4j, "lean": 44, "rear_foot": -62 - 28j, "lead_foot": 10 + FLAT, "lead_hand": 14 - 62j},
        {"hip": 14 - 10j, "lean": -26, "lead_foot": -6 + FLAT, "lead_hand": 34 - 6j, "rear_hand": -26 - 66j},
    ),
    Technique.SLIDE: Form(
        Limb.REAR_FOOT,
        {"hip": -4 - 4j, "lean": 40, "rear_foot": -36 - 30j, "rear_hand": -44 - 20j},
        {
            "hip": 14 - 22j,
            "lean": -56,
            "lead_foot": 22 + FLAT,
            "lead_hand": 44 + 14j,
            "rear_hand": -34 - 44j,
            "nod": 22,
        },
    ),
    Technique.FLYING_KICK: Form(
        Limb.REAR_FOOT,
        {"hip": -4, "lean": 20, "rear_foot": -6 - 30j, "lead_foot": 14 + 58j, "rear_hand": 6 - 22j},
        {"hip": 6, "lean": -24, "lead_foot": -8 + 60j, "lead_hand": 34 - 4j, "rear_hand": -44 - 26j, "nod": 14},
    ),
    Technique.GRAB: Form(
        Limb.REAR_HAND,
        {"hip": -4 - 4j, "lean": -2, "lead_hand": 50 + 24j, "rear_hand": -6 + 34j, "twist": -0.2},
        {"hip": 2 - 6j, "lean": 10, "twist": 0.5, "nod": -4},
    ),
    Technique.CAST: Form(
        Limb.REAR_HAND,
        {"hip": -10 - 8j, "lean": 8, "lead_hand": -28 - 34j, "rear_hand": -30 - 54j, "twist": -0.4},
        {"hip": 4 - 8j, "lean": 20, "twist": 0.6, "nod": -6},
    ),
}
TWO_HANDED = (Technique.GRAB, Technique.CAST)


@dataclass(frozen=True)
class Strike:
    """One attack of a character, with its box in the figure's own measures."""

    technique: Technique
    near: float
    far: float
    low: float
    high: float
    startup: int
    active: int
    length: int

    @property
    def limb(self) -> Limb:
        return FORMS[self.technique].limb

    def pose(self, frames_in: int, start: Pose, base: Pose, opponent_at: float) -> Pose:
        """Wind up from `start`, be in the box while it can hit, and recover to `base`."""
        form = FORMS[self.technique]
        release = min(RELEASE_FRAMES, self.startup // 2)
        if frames_in < self.startup - release:
            return start.toward(_varied(base, form.coiled), ease(1.5 * frames_in / (self.startup - release)))
        struck = self._aimed(_varied(base, form.released), opponent_at)
        if frames_in < self.startup:
            return struck.toward(_varied(base, form.coiled), ease((self.startup - frames_in) / release))
        hold = CASTING_HOLD_FRAMES if self.technique is Technique.CAST else max(self.active + 1, SHORTEST_HOLD_FRAMES)
        recovering = frames_in - self.startup - hold
        return struck.toward(base, ease(recovering / max(1, self.length - self.startup - hold)))

    def _aimed(self, pose: Pose, opponent_at: float) -> Pose:
        limb = self.limb
        length, tip = (LEG, FOOT) if limb.is_leg else (ARM, FIST)
        root = root_of(pose, limb)
        if self.technique is Technique.CAST:  # a projectile may start anywhere, even behind the back
            height = min(max((self.low + self.high) / 2, root.imag - 40), root.imag + 20)
            target = complex(root.real + math.sqrt(length**2 - (height - root.imag) ** 2), height)
        else:
            margin = min(tip / 2 + 2, (self.high - self.low) / 2)
            wanted = (self.low + self.high) / 2
            if self.technique is Technique.UPPERCUT:
                wanted = root.imag + 0.92 * length + (LONGEST_LUNGE if pose.hip.imag < 60 else 0)
            height = min(max(wanted, self.low + margin), self.high - margin)
            # The hips rise or sink if the limb alone cannot cover the height.
            rise = min(max(height - root.imag, -0.92 * length), 0.92 * length)
            lift = height - root.imag - rise
            stretch = root.real + math.sqrt(length**2 - rise**2)
            furthest = stretch + (0 if self.technique is Technique.UPPERCUT else LONGEST_LUNGE)
            reach = min(self.far - tip, furthest, opponent_at + FOLLOW_THROUGH - tip)
            target = complex(min(max(reach, self.near + 2), self.far), height)
            pose = _lunged(pose, limb, complex(max(-LONGEST_RETREAT, target.real - stretch), lift))
        if limb.is_leg:
            return pose._replace(rear_foot=target)
        hand = target - neck_of(pose)
        if self.technique in TWO_HANDED:
            return pose._replace(rear_hand=hand, lead_hand=hand + 2 + 17j)
        return pose._replace(lead_hand=hand) if limb is Limb.LEAD_HAND else pose._replace(rear_hand=hand)


def _varied(base: Pose, changes: dict[str, Any]) -> Pose:
    pose = base._replace(**changes | {"hip": base.hip + changes["hip"]})
    if "rear_foot" in changes:
        pose = pose._replace(rear_foot=pose.hip + pose.rear_foot)
    # A flying kick may go on after landing, and then the other foot has to stand.
    planted = complex(pose.lead_foot.real, FLAT.imag)
    return pose._replace(lead_foot=planted + (pose.lead_foot - planted) * ease((base.lead_foot - FLAT).imag / 9))


def _lunged(pose: Pose, limb: Limb, shift: complex) -> Pose:
    step = max(0, shift.real) + (0 if limb.is_leg else 8)
    dragged = max(0, shift.real - 6)
    return pose._replace(hip=pose.hip + shift, lead_foot=pose.lead_foot + step, rear_foot=pose.rear_foot + dragged)


def figure_scale(character: Character) -> float:
    """Pixels of the stage for each unit of a pose."""
    standing = character.numbers["moves"][Action.STAND]["body"]
    return max(40, int(standing["bottom"] - standing["top"])) / FIGURE_HEIGHT


def strikes_of(character: Character) -> dict[Action, Strike]:
    scale, moves = figure_scale(character), character.numbers["moves"]
    attacks = (action for action in Action if moves[action]["attack_type"] != AttackType.NONE)
    return {action: _strike(action, moves[action], scale) for action in attacks}


def _strike(action: Action, move: Record, scale: float) -> Strike:
    body, box = move["body"], move["attack"]
    near, far = (float(box[edge] - (body["left"] + body["right"]) / 2) / scale for edge in ("left", "right"))
    low, high = (float(body["bottom"] - box[edge]) / scale for edge in ("bottom", "top"))
    timing = (int(move[field]) for field in ("startup", "active", "length"))
    return Strike(_technique(action, move, near, low, high), near, far, low, high, *timing)


def _technique(action: Action, move: Record, near: float, low: float, high: float) -> Technique:
    height, heavy = (low + high) / 2, not action.name.endswith("A")
    flying = move["state"] == State.AIR or action.name.startswith("AIR")
    crouching = move["state"] == State.CROUCH
    if move["attack_type"] == AttackType.THROW:
        return Technique.GRAB
    if move["projectile_speed_forward"] + move["projectile_speed_down"] != 0:
        return Technique.CAST
    if high >= 190 and high - low >= 55 and near <= 70 and action != Action.AIR_UB:
        return Technique.UPPERCUT
    out_of_arms_reach = near > 100
    if height < (65 if crouching else 95) or out_of_arms_reach or (heavy and (flying or height < 125)):
        if crouching:
            return Technique.SLIDE if move["speed_forward"] >= 12 else Technique.SWEEP
        return Technique.FLYING_KICK if flying else Technique.KICK
    if heavy and move["attack_type"] == AttackType.MIDDLE:
        return Technique.OVERHEAD
    return Technique.JAB if move["startup"] <= 6 and not heavy else Technique.CROSS
