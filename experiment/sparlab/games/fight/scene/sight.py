"""One frame of a fight as plain values, which are quicker to read than records and stay as they were."""

from typing import NamedTuple

from sparlab.gamekit.records import Record
from sparlab.games.fight.engine.names import ACTIONS, FLOOR, Action
from sparlab.games.fight.engine.round import Round


class Box(NamedTuple):
    """On the stage. Its points are complex numbers, x + y * 1j."""

    left: int
    right: int
    top: int
    bottom: int

    @property
    def centre(self) -> complex:
        return complex(self.left + self.right, self.top + self.bottom) / 2

    @property
    def size(self) -> complex:
        return complex(self.right - self.left, self.bottom - self.top)

    @property
    def corners(self) -> list[complex]:
        left, right, top, bottom = self
        return [complex(left, top), complex(right, top), complex(right, bottom), complex(left, bottom)]

    def overlap(self, other: "Box") -> "Box | None":
        left, right = max(self.left, other.left), min(self.right, other.right)
        top, bottom = max(self.top, other.top), min(self.bottom, other.bottom)
        return Box(left, right, top, bottom) if left <= right and top <= bottom else None


class Attack(NamedTuple):
    box: Box
    speed: complex
    age: int
    owner: int
    action: Action


class Fighter(NamedTuple):
    hp: int
    energy: int
    action: Action
    frames_in: int  # 1 after the frame on which a key starts the action
    forward: int  # 1 when facing right, else -1
    body: Box
    speed: complex
    melee: Attack | None
    attacks: int
    contacts: int

    @property
    def feet(self) -> complex:
        return complex(self.body.centre.real, min(self.body.bottom, FLOOR))

    @property
    def airborne(self) -> bool:
        return self.body.bottom < FLOOR


class Sight(NamedTuple):
    fighters: list[Fighter]
    projectiles: list[Attack]


def look_at(live: Round) -> Sight:
    fight = live.fight
    fighters = [_fighter(*records) for records in zip(fight["fighters"], fight["characters"], strict=True)]
    return Sight(fighters, [_attack(one) for one in fight["projectiles"][: fight["projectile_count"]]])


def _attack(attack: Record) -> Attack:
    box, speed_x, speed_y, age, owner, action = attack.item()
    return Attack(Box(*box), complex(speed_x, speed_y), age, owner, ACTIONS[action])


def _fighter(fighter: Record, character: Record) -> Fighter:
    x, y, action = int(fighter["x"]), int(fighter["y"]), ACTIONS[fighter["action"]]
    left, right, top, bottom = fighter["body"].item()
    return Fighter(
        hp=max(0, int(fighter["hp"])),
        energy=int(fighter["energy"]),
        action=action,
        frames_in=int(character["moves"]["length"][action] - fighter["timer"]),
        forward=1 if fighter["faces_right"] else -1,
        body=Box(x + left, x + right, y + top, y + bottom),
        speed=complex(fighter["speed_x"], fighter["speed_y"]),
        melee=_attack(fighter["melee"]) if fighter["has_melee"] else None,
        attacks=int(fighter["attacks"]),
        contacts=int(fighter["attacks_connected"]),
    )
