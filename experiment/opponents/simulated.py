"""A scripted stand-in for a person, with a person's limits. It is no evidence about people."""

from collections import deque
from dataclasses import dataclass
from random import Random

from experiment.compiled import Record
from experiment.fight import Action, AttackType, Key, Round, State
from experiment.opponents.keystrokes import direction_keys, keys_for
from experiment.opponents.player import Player
from experiment.opponents.view import DelayedView, Habits

FORWARD, BACK, DOWN_BACK, NEUTRAL = 6, 4, 1, 5
PUNISHES = (
    Action.STAND_D_DB_BB,
    Action.STAND_FB,
    Action.CROUCH_FB,
    Action.STAND_B,
    Action.CROUCH_B,
    Action.STAND_A,
)
MASHED_DIRECTIONS = (5, 5, 5, 6, 6, 2, 3, 8, 9, 4)
MASHING_DISTANCE = 260
INCOMING_PROJECTILE_PIXELS = 320


@dataclass(frozen=True)
class _Situation:
    """What the player makes of the screen, as it was one reaction time ago."""

    faces_right: bool
    energy: int
    distance: int
    gap: int  # from the own centre to the near edge of the other's body
    other_state: int
    other_busy_frames: int  # that will be left by now
    threat: int  # the type of an attack that is on its way


def _between(at_zero: float, at_one: float, skill: float) -> float:
    return at_zero + (at_one - at_zero) * skill


class SimulatedPlayer(Player):
    """Skill shortens the reaction, cuts slips of the finger, and shifts the style from mashing to countering."""

    def __init__(self, side: int, skill: float) -> None:
        super().__init__(side)
        self._reaction_frames = round(_between(26, 13, skill))
        self._slip_chance = _between(0.25, 0.03, skill)
        self._mashing_chance = _between(1, 0, skill)
        self._dithering_frames = _between(8, 0, skill)

    def start_round(self, live: Round, seed: int) -> None:
        self._random = Random(seed)
        self._live = live
        self._view = DelayedView(live, self._reaction_frames, Habits(1 - self.side))
        self._pending: deque[int] = deque()
        self._own, self._other = (live.fight.characters[side] for side in (self.side, 1 - self.side))
        self._reaches = {action: self._reach(action) for action in PUNISHES}

    def keys(self) -> int:
        if not self._pending and self._view.has_snapshot:
            if self._random.random() < self._mashing_chance:
                self._pending.extend(self._mash(self._look()))
            elif self._live.has_control[self.side]:
                self._pending.extend(self._with_slips(self._counter(self._look())))
            else:
                self._pending.extend([0] * 2)
        return self._pending.popleft() if self._pending else 0

    def _mash(self, seen: _Situation) -> list[int]:
        pause = [0] * (1 + round(self._random.uniform(0, 2 * self._dithering_frames)))
        if seen.distance > MASHING_DISTANCE:
            return self._hold(FORWARD, seen, self._random.randint(8, 24)) + pause
        direction = direction_keys(self._random.choice(MASHED_DIRECTIONS), seen.faces_right)
        return [direction | self._random.choice((Key.A, Key.A, Key.B))] * self._random.randint(3, 6) + pause

    def _counter(self, seen: _Situation) -> list[int]:
        if seen.threat not in (AttackType.NONE, AttackType.THROW):
            return self._hold(DOWN_BACK if seen.threat == AttackType.LOW else BACK, seen, 8)
        if seen.other_state in (State.STAND, State.CROUCH):
            if seen.other_busy_frames > 0 and self._affords(Action.STAND_D_DF_FC, seen):
                return keys_for(Action.STAND_D_DF_FC, seen.faces_right)
            in_reach = [a for a in PUNISHES if seen.gap <= self._reaches[a] and self._affords(a, seen)]
            in_time = [a for a in in_reach if self._own["moves"][a]["startup"] <= seen.other_busy_frames]
            if in_reach:
                return keys_for(in_time[0] if in_time else self._random.choice(in_reach), seen.faces_right)
        if seen.gap > self._reaches[Action.STAND_FB] and self._random.random() < 0.5:
            return self._hold(FORWARD, seen, 6)
        return self._hold(self._random.choice((BACK, BACK, DOWN_BACK)), seen, 6)

    def _with_slips(self, keys: list[int]) -> list[int]:
        if self._random.random() < self._slip_chance:
            keys[self._random.randrange(len(keys))] ^= self._random.choice(list(Key))
        return keys

    def _hold(self, direction: int, seen: _Situation, frames: int) -> list[int]:
        return [direction_keys(direction, seen.faces_right)] * frames

    def _affords(self, action: Action, seen: _Situation) -> bool:
        return bool(seen.energy >= -self._own["moves"][action]["start_energy"])

    def _reach(self, action: Action) -> int:
        """How far ahead of the own centre an attack lands, with the slide that it starts."""
        move = self._own["moves"][action]
        slide = sum(max(0, move["speed_forward"] - frame) for frame in range(move["startup"] + move["active"]))
        return int(move["attack"]["right"] - (move["body"]["left"] + move["body"]["right"]) // 2 + slide)

    def _look(self) -> _Situation:
        fight = self._view.snapshot()
        own, other = fight["fighters"][self.side], fight["fighters"][1 - self.side]
        (own_left, own_right), (other_left, other_right) = _span(own), _span(other)
        own_centre = (own_left + own_right) // 2
        distance = abs((other_left + other_right) // 2 - own_centre)
        return _Situation(
            faces_right=own_left + own_right < other_left + other_right,
            energy=int(own["energy"]),
            distance=distance,
            gap=distance - (other_right - other_left) // 2,
            other_state=int(other["state"]),
            other_busy_frames=0 if other["control"] else int(other["timer"]) - self._reaction_frames,
            threat=self._threat(fight, own_centre),
        )

    def _threat(self, fight: Record, own_centre: int) -> int:
        moves, other = self._other["moves"], fight["fighters"][1 - self.side]
        for projectile in fight["projectiles"][: fight["projectile_count"]]:
            ahead = own_centre - int(projectile["box"]["left"])
            incoming = ahead * projectile["speed_x"] > 0 and abs(ahead) < INCOMING_PROJECTILE_PIXELS
            if incoming and projectile["owner"] != self.side:
                return int(moves[projectile["action"]]["attack_type"])
        move = moves[other["action"]]
        frames_in_by_now = move["length"] - other["timer"] + self._reaction_frames
        return int(move["attack_type"]) if frames_in_by_now <= move["startup"] + move["active"] else 0


def _span(fighter: Record) -> tuple[int, int]:
    x, body = int(fighter["x"]), fighter["body"]
    return x + int(body["left"]), x + int(body["right"])
