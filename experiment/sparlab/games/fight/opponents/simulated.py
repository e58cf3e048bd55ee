"""A scripted stand-in for a person, with a person's limits. It is no evidence about people."""

from collections import deque
from dataclasses import dataclass
from random import Random

from sparlab.gamekit.keys import Key
from sparlab.gamekit.records import Record
from sparlab.games.fight import Action, AttackType, Player, Round, State
from sparlab.games.fight.opponents.choices import reach
from sparlab.games.fight.opponents.keystrokes import direction_keys, keys_for
from sparlab.games.fight.opponents.settings import SimulatedPlayerSettings
from sparlab.games.fight.opponents.view import DelayedView

FORWARD, BACK, DOWN_BACK, UP_FORWARD = 6, 4, 1, 9
FIREBALL = Action.STAND_D_DF_FB
# The hardest first.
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
WAITING_DISTANCE = 220
SPELL_FRAMES = (30, 120)  # for which a player keeps to mashing, waiting or pressing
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
    """Skill sets the limits of eye and hand. Style sets what is tried within them."""

    def __init__(self, side: int, settings: SimulatedPlayerSettings) -> None:
        super().__init__(side)
        self._style, skill = settings, settings.skill
        self._reaction_frames = round(_between(28, 15, skill))
        self._misjudging_pixels = _between(60, 20, skill)
        self._slip_chance = _between(0.3, 0.05, skill)
        self._key_frames = _between(6, 3, skill)
        self._dithering_frames = _between(8, 2, skill)

    def start_round(self, live: Round, seed: int) -> None:
        self._random = Random(seed)
        self._live = live
        self._view = DelayedView(live, self._reaction_frames)
        self._pending: deque[int] = deque()
        self._spell_ends = 0
        self._own, self._other = (live.fight.characters[side] for side in (self.side, 1 - self.side))
        self._reaches = {action: reach(self._own["moves"][action]) for action in PUNISHES}

    def keys(self) -> int:
        if not self._pending and self._view.has_snapshot:
            self._pending.extend(self._next_keys())
        return self._pending.popleft() if self._pending else 0

    def _next_keys(self) -> list[int]:
        if self._live.frames_played >= self._spell_ends:
            self._spell_ends = self._live.frames_played + self._random.randint(*SPELL_FRAMES)
            self._is_mashing = self._happens(self._style.mashing)
            self._is_waiting = self._happens(self._style.patience)
        if self._is_mashing:
            return self._mash(self._look())
        if not self._live.has_control[self.side]:
            return [0] * 2
        seen = self._look()
        return self._react(seen) or (self._wait(seen) if self._is_waiting else self._press(seen))

    def _mash(self, seen: _Situation) -> list[int]:
        pause = [0] * (2 + round(self._random.uniform(0, 2 * self._dithering_frames)))
        if seen.distance > MASHING_DISTANCE:
            return self._approach(seen, self._random.randint(8, 24)) + pause
        direction = direction_keys(self._random.choice(MASHED_DIRECTIONS), seen.faces_right)
        return [direction | self._random.choice((Key.A, Key.A, Key.B))] * self._random.randint(3, 6) + pause

    def _react(self, seen: _Situation) -> list[int]:
        """Guard what is coming, and hit back at what has missed or been guarded."""
        if seen.threat not in (AttackType.NONE, AttackType.THROW):
            return self._hold(DOWN_BACK if seen.threat == AttackType.LOW else BACK, seen, 8)
        if seen.other_busy_frames <= 0 or seen.other_state not in (State.STAND, State.CROUCH):
            return []
        if self._affords(Action.STAND_D_DF_FC, seen):
            return self._key_in(Action.STAND_D_DF_FC, seen)
        in_reach = self._in_reach(seen)
        in_time = [a for a in in_reach if self._own["moves"][a]["startup"] <= seen.other_busy_frames]
        return self._key_in((in_time or in_reach[::-1])[0], seen) if in_reach else self._hold(FORWARD, seen, 6)

    def _wait(self, seen: _Situation) -> list[int]:
        if seen.distance > WAITING_DISTANCE:
            return self._hold(FORWARD, seen, 6)
        return self._hold(self._random.choice((BACK, BACK, DOWN_BACK)), seen, 6)

    def _press(self, seen: _Situation) -> list[int]:
        if in_reach := self._in_reach(seen):
            return self._key_in(self._random.choice(in_reach), seen)
        if self._affords(FIREBALL, seen) and self._happens(self._style.fireballs):
            return self._key_in(FIREBALL, seen)
        return self._approach(seen, 12)

    def _approach(self, seen: _Situation, frames: int) -> list[int]:
        return self._hold(UP_FORWARD if self._happens(self._style.jumping) else FORWARD, seen, frames)

    def _in_reach(self, seen: _Situation) -> list[Action]:
        return [a for a in PUNISHES if seen.gap <= self._reaches[a] and self._affords(a, seen)]

    def _key_in(self, action: Action, seen: _Situation) -> list[int]:
        """A hand stays on each step of a command for some frames, and may get one of them wrong."""
        steps = keys_for(action, seen.faces_right)
        if self._happens(self._slip_chance):
            steps[self._random.randrange(len(steps))] ^= self._random.choice(list(Key))
        return [keys for keys in steps for _ in range(int(self._key_frames + self._random.random()))]

    def _happens(self, chance: float) -> bool:
        return self._random.random() < chance

    def _hold(self, direction: int, seen: _Situation, frames: int) -> list[int]:
        return [direction_keys(direction, seen.faces_right)] * frames

    def _affords(self, action: Action, seen: _Situation) -> bool:
        return bool(seen.energy >= -self._own["moves"][action]["start_energy"])

    def _look(self) -> _Situation:
        fight = self._view.snapshot()
        own, other = fight["fighters"][self.side], fight["fighters"][1 - self.side]
        (own_left, own_right), (other_left, other_right) = _span(own), _span(other)
        own_centre = (own_left + own_right) // 2
        misjudgement = round(self._random.gauss(0, self._misjudging_pixels))
        distance = abs((other_left + other_right) // 2 - own_centre) + misjudgement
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
