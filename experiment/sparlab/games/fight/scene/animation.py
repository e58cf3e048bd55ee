"""From a fighter's state, frame after frame, to a pose that moves smoothly."""

import math

from sparlab.gamekit.art import poses
from sparlab.gamekit.art.figure import FLASH_FRAMES, Figure
from sparlab.gamekit.art.skeleton import Pose
from sparlab.games.fight.engine.character import Character
from sparlab.games.fight.engine.names import FLOOR, Action, State
from sparlab.games.fight.scene.sight import Fighter
from sparlab.games.fight.scene.stage import ZOOM, to_screen
from sparlab.games.fight.scene.strikes import Strike, figure_scale, strikes_of

EASING = 0.48
SOMERSAULT_FRAMES = 34
FINAL_BLOW_FRAMES = 24
HIT_STUN = (Action.STAND_RECOV, Action.CROUCH_RECOV, Action.AIR_RECOV)
HURT = (*HIT_STUN, Action.CHANGE_DOWN, Action.DOWN, Action.THROW_SUFFER)
HELD = {
    Action.BACK_STEP: poses.HOPPING_BACK,
    Action.STAND_GUARD: poses.GUARDING,
    Action.CROUCH_GUARD: poses.LOW_GUARDING,
    Action.STAND_GUARD_RECOV: poses.GUARDING._replace(hip=-16 + 85j, lean=-4),
    Action.CROUCH_GUARD_RECOV: poses.LOW_GUARDING._replace(hip=-22 + 38j, lean=6),
    Action.AIR_GUARD: poses.GUARDING,
    Action.AIR_GUARD_RECOV: poses.GUARDING,
    Action.LANDING: poses.LANDED,
}
# Body boxes are narrower than a drawn fighter, who draws back when the other is nearer than this.
ELBOW_ROOM = 104


class Animation(Figure):
    def __init__(self, character: Character, fighter: Fighter) -> None:
        self.scale = figure_scale(character)
        super().__init__(self.scale * ZOOM)
        self.fighter = fighter
        self._moves = character.numbers["moves"]
        self._strikes = strikes_of(character)
        self._pose = self._leading = self._base = self._strike_start = poses.STANCE
        self._feet = fighter.feet  # on the stage
        self._frames_since_change = self._frames_closing = 0
        self._walked = self._crowding = 0.0
        self._settle()

    @property
    def strike(self) -> Strike | None:
        return self._strikes.get(self.fighter.action) if not self._frames_closing else None

    def flinch(self) -> None:
        self.flash, self._frames_since_change = FLASH_FRAMES, 0

    def follow(self, fighter: Fighter, other: Fighter) -> None:
        """Move on by one frame of the fight."""
        if fighter.action != self.fighter.action:
            self._frames_since_change, self._strike_start = 0, self._pose
        self._frames_since_change += 1
        self._walked += (fighter.feet - self._feet).real * fighter.forward / self.scale
        self.fighter, self._feet, self.hurt = fighter, fighter.feet, fighter.action in HURT
        self._base = self._base.toward(self._resting_pose(), 0.5)

        distance = (other.feet - fighter.feet).real * fighter.forward / self.scale
        is_in_the_way = distance > 0 and abs((other.feet - fighter.feet).imag) < 120 and other.action != Action.DOWN
        crowding = poses.ease((ELBOW_ROOM - distance) / 50) if is_in_the_way else 0
        self._crowding += (crowding - self._crowding) * 0.3
        if strike := self._strikes.get(fighter.action):
            # Not eased: a limb must be where its box is on the very frame.
            near_side = distance - other.body.size.real / 2 / self.scale if is_in_the_way else math.inf
            base = self._drawn_back(self._base)
            self._pose = self._leading = strike.pose(fighter.frames_in, self._strike_start, base, near_side)
        else:
            self._ease_to(self._drawn_back(self._wanted_pose()), 0.8 if self.hurt else EASING)
        self._settle()

    def close_round(self, ending: Pose) -> None:
        """Move on by one frame after the rules have stopped: come down to the floor, and end in a pose."""
        self._frames_closing += 1
        self._feet = complex(self._feet.real, min(FLOOR, self._feet.imag + 0.6 * self._frames_closing))
        self.hurt = ending is poses.LYING
        falling = poses.FLUNG if self.hurt else poses.DROPPING
        if self.hurt or self._frames_closing > FINAL_BLOW_FRAMES:
            self._ease_to(ending if self._feet.imag == FLOOR else falling, 0.2)
        self._settle()

    def _ease_to(self, wanted: Pose, share: float) -> None:
        """Follow a pose that itself follows the wanted one, so that a movement starts gently as well as ending so."""
        # After a somersault, take the short way round.
        unwound = 360 * round((self._pose.roll - wanted.roll) / 360)
        self._leading = self._leading._replace(roll=self._leading.roll - unwound).toward(wanted, share)
        self._pose = self._pose._replace(roll=self._pose.roll - unwound).toward(self._leading, share)

    def _settle(self) -> None:
        self.flash = max(0, self.flash - 1)
        self.feet, self.forward = to_screen(self._feet), self.fighter.forward
        self.settle(self._pose)

    def _resting_pose(self) -> Pose:
        fighter = self.fighter
        if fighter.airborne:
            return poses.in_flight(fighter.speed.imag)
        return poses.CROUCHING if self._moves["state"][fighter.action] == State.CROUCH else poses.STANCE

    def _wanted_pose(self) -> Pose:
        fighter, action, resting = self.fighter, self.fighter.action, self._resting_pose()
        progress = self._frames_since_change / max(1, self._moves["length"][action])
        if action in HIT_STUN:
            reeling = poses.LOW_REELING if resting is poses.CROUCHING else poses.REELING
            return reeling.toward(resting, poses.ease(progress * 1.6 - 0.6))
        if action == Action.THROW_SUFFER:  # the rules let the thrown fighter land on their feet
            somersault = min(1.0, self._frames_since_change / SOMERSAULT_FRAMES)
            tumbling = poses.FLUNG.toward(poses.TUCKED, somersault)._replace(roll=30 + 330 * somersault)
            return tumbling if fighter.airborne else poses.CROUCHING
        if action in (Action.CHANGE_DOWN, Action.DOWN):
            toppling = action == Action.CHANGE_DOWN and progress < 0.8
            return poses.FLUNG if fighter.airborne or toppling else poses.LYING
        if action == Action.RISE:
            return poses.FLUNG if fighter.airborne else poses.getting_up(progress)
        if action == Action.THROW_HIT:
            return poses.HEAVING.toward(resting, poses.ease(progress * 2 - 1))
        if action in HELD:
            held = HELD[action]
            if action == Action.BACK_STEP:
                return held.toward(resting, poses.ease(progress * 2 - 0.8))
            return poses.with_legs_of(held, resting) if fighter.airborne else held
        # Computer players tap forward and coast, so the legs follow the speed and not the action.
        speed = fighter.speed.real * fighter.forward
        if resting is poses.STANCE and (speed > 0 or action == Action.FORWARD_WALK):
            running = action == Action.DASH or speed > 5
            return poses.striding(poses.DASHING if running else resting, self._walked, 46 if running else 32)
        return poses.breathing(resting, self.tick)

    def _drawn_back(self, pose: Pose) -> Pose:
        back = self._crowding * (not pose.roll)
        return pose._replace(
            hip=pose.hip - 13 * back,
            lean=pose.lean - 5 * back,
            lead_hand=pose.lead_hand - 0.3 * back * max(0, pose.lead_hand.real),
            lead_foot=pose.lead_foot - 18 * back,
            rear_foot=pose.rear_foot - 9 * back,
        )
