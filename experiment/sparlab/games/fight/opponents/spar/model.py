"""Spar's model of the player: frame by frame, whether they change what they are doing, and to what.

It is learnt from the delayed fight, and holds actions, never keys.
"""

import numpy as np

from sparlab.gamekit.kernels import inlined, kernel
from sparlab.gamekit.records import Record, boxed, new_record, record
from sparlab.games.fight.engine.actions import can_start, enter
from sparlab.games.fight.engine.bodies import distance_between
from sparlab.games.fight.engine.names import P1, P2, Action, State
from sparlab.games.fight.engine.rules import play_frame
from sparlab.games.fight.opponents.chance import draw_below
from sparlab.games.fight.opponents.choices import AIR_CHOICES, BASIC_ATTACKS, is_among
from sparlab.games.fight.opponents.settings import MAX_DISTANCE_EDGES
from sparlab.games.fight.opponents.view import DELIBERATE, Watcher

# A stance is what a fighter who could act is doing instead.
_ON_THE_GROUND = (
    Action.STAND,
    Action.FORWARD_WALK,
    Action.DASH,
    Action.CROUCH,
    Action.STAND_GUARD,
    Action.CROUCH_GUARD,
)
IN_THE_AIR, CANCELLING, STANCES = range(len(_ON_THE_GROUND), len(_ON_THE_GROUND) + 3)
CANNOT_ACT = -1
STANCE_OF = np.zeros(len(Action), np.int64)
STANCE_OF[list(_ON_THE_GROUND)] = range(len(_ON_THE_GROUND))
STANCE_OF[[Action.AIR, Action.AIR_GUARD]] = IN_THE_AIR

AGE_EDGES = (2, 6, 13)  # frames spent in the stance
AGES = len(AGE_EDGES) + 1
# A scene is a distance band, and whether Spar has been busy or reeling for long enough to be seen to be.
SCENES = 2 * (MAX_DISTANCE_EDGES + 1)
NOTICED_AFTER_FRAMES = 12
CHOSEN = DELIBERATE | is_among(Action.STAND, Action.AIR)

# What it expects of a stranger, and how many frames and changes it must see to trust them as much.
USUAL_CHANCE_OF_CHANGE = 0.08
USUAL_ON_THE_GROUND = np.array(
    [*[Action.STAND, Action.FORWARD_WALK] * 2, Action.STAND_GUARD, Action.CROUCH_GUARD, Action.FOR_JUMP, *BASIC_ATTACKS]
)
TRUSTED_FRAMES = 80
TRUSTED_CHANGES = 8

REMEMBERED_CHANGES = 128
CERTAIN = 1 << 16

# The latest actions that were started in some situation. To draw one is to draw by frequency.
MEMORY = record(count=np.int32, actions=(np.uint8, REMEMBERED_CHANGES))

MODEL = record(
    band_at=(np.int32, 1024),  # by distance in pixels
    scene_count=np.int32,
    frames=(np.int32, (STANCES, AGES, SCENES)),
    changes=(np.int32, (STANCES, AGES, SCENES)),
    chances_of_change=(np.int32, (STANCES, AGES, SCENES)),  # out of CERTAIN
    by_stance_and_scene=(MEMORY, STANCES * SCENES),
    by_footing=(MEMORY, 3),  # on the ground, in the air, cancelling
)


class PlayerModel(Watcher):
    def __init__(self, side: int, band_edges: tuple[int, ...], *, learns: bool) -> None:
        self._side, self._learns = side, learns
        model = new_record(MODEL)
        model.band_at = np.searchsorted(band_edges, np.arange(len(model.band_at)), side="right")
        model.scene_count = 2 * (len(band_edges) + 1)
        model.chances_of_change = USUAL_CHANCE_OF_CHANGE * CERTAIN
        self.models = boxed(model)

    def follow(self, fights: np.ndarray, log: np.ndarray, frames: int) -> None:
        if self._learns:
            _learn(self.models, fights, log, frames, self._side)
        else:
            super().follow(fights, log, frames)


@inlined
def _frames_in_action(fight: Record, side: int) -> int:
    fighter = fight.fighters[side]
    return int(fight.characters[side].moves[fighter.action].length - fighter.timer)


@inlined
def _situation(model: Record, fight: Record, side: int) -> tuple[int, int, int]:
    """Stance, age and scene."""
    fighter = fight.fighters[side]
    move, frames_in = fight.characters[side].moves[fighter.action], _frames_in_action(fight, side)
    if fighter.control:
        stance = STANCE_OF[fighter.action]
    elif fighter.confirmed and fighter.state != State.AIR and move.cancel_level >= 0 and frames_in >= move.cancel_frame:
        stance = CANCELLING
    else:
        return CANNOT_ACT, 0, 0
    age = 0
    for edge in AGE_EDGES:
        age += frames_in >= edge
    distance_band = model.band_at[min(distance_between(fight), len(model.band_at) - 1)]
    is_open = not fight.fighters[1 - side].control and _frames_in_action(fight, 1 - side) >= NOTICED_AFTER_FRAMES
    return stance, age, int(2 * distance_band + is_open)


@inlined
def _memories(model: Record, stance: int, scene: int) -> tuple[Record, Record]:
    """The more particular one first."""
    return model.by_stance_and_scene[stance * SCENES + scene], model.by_footing[max(0, stance - IN_THE_AIR + 1)]


@inlined
def _blend(changes: int, frames: int, wider_chance: float) -> float:
    return (changes + wider_chance * TRUSTED_FRAMES) / (frames + TRUSTED_FRAMES)


@inlined
def _update_chances(model: Record, stance: int) -> None:
    """A situation that has seldom been seen leans on its age as a whole, and that on its stance."""
    changes, frames = model.changes[stance], model.frames[stance]
    of_stance = _blend(changes.sum(), frames.sum(), USUAL_CHANCE_OF_CHANGE)
    for age in range(AGES):
        of_age = _blend(changes[age].sum(), frames[age].sum(), of_stance)
        for scene in range(model.scene_count):
            of_scene = _blend(changes[age, scene], frames[age, scene], of_age)
            model.chances_of_change[stance, age, scene] = CERTAIN * of_scene


@kernel
def _learn(models: np.ndarray, fights: np.ndarray, log: np.ndarray, frames: int, side: int) -> None:
    model, fight = models[0], fights[0]
    watched = fight.fighters[side]
    while fight.frame < frames:
        stance, age, scene = _situation(model, fight, side)
        action_before, keys = watched.action, log[fight.frame].keys
        play_frame(fight, keys[P1], keys[P2])
        if stance == CANNOT_ACT:
            continue
        model.frames[stance, age, scene] += 1
        ran_out = stance == CANCELLING and watched.control
        if watched.action != action_before and CHOSEN[watched.action] and not ran_out:
            model.changes[stance, age, scene] += 1
            for memory in _memories(model, stance, scene):
                memory.actions[memory.count % REMEMBERED_CHANGES] = watched.action
                memory.count += 1
        _update_chances(model, stance)


@inlined
def _draw_action(model: Record, stance: int, scene: int, stream: Record) -> int:
    for memory in _memories(model, stance, scene):
        remembered = min(memory.count, REMEMBERED_CHANGES)
        ticket = draw_below(stream, remembered + TRUSTED_CHANGES)
        if ticket < remembered:
            return int(memory.actions[ticket])
    if stance == IN_THE_AIR:
        return int(AIR_CHOICES[draw_below(stream, len(AIR_CHOICES))])
    return int(USUAL_ON_THE_GROUND[draw_below(stream, len(USUAL_ON_THE_GROUND))])


@inlined
def imitate(model: Record, fight: Record, side: int, stream: Record) -> None:
    """Do for one frame what this player might do. It stands in for obeying their keys."""
    stance, age, scene = _situation(model, fight, side)
    if stance == CANNOT_ACT:
        return
    fighter, character = fight.fighters[side], fight.characters[side]
    changes = draw_below(stream, CERTAIN) < model.chances_of_change[stance, age, scene]
    action = _draw_action(model, stance, scene, stream) if changes else int(fighter.action)
    if (changes or fighter.control) and can_start(fighter, character, action):
        enter(fighter, character, action)
