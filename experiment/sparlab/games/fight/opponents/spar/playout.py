"""Playing a fight on against the model of the player: up to the present, and from there into the future.

All parts of a playout's score are in HP.
"""

import numpy as np

from sparlab.gamekit.kernels import inlined, kernel
from sparlab.gamekit.records import Record
from sparlab.games.fight.engine.actions import obey_keys
from sparlab.games.fight.engine.bodies import copy_fight, distance_between
from sparlab.games.fight.engine.names import Action, State
from sparlab.games.fight.engine.rules import finish_frame, is_over
from sparlab.games.fight.opponents.choices import BASIC_ATTACKS
from sparlab.games.fight.opponents.spar.model import imitate
from sparlab.games.fight.opponents.spar.moves import ATTACKING, EVASIVE, STILL, frames_of, keys_at

EVEN_WITHIN_HP = 2
HP_PER_STARTUP_FRAME = 0.3
CROWDING_DISTANCE, FIGHTING_DISTANCE = 60, 180
# Being too near counts for more than being too far, or it would shove the player across the stage.
CROWDING_WEIGHT = 10
# The last few HP of a gap count extra: no attack is weak enough to close them, so they last.
SMALL_GAP_HP, SMALL_GAP_WEIGHT = 3.0, 1.5


@inlined
def _surplus_of(spar: Record, fight: Record) -> float:
    """How far its lead is above its aim. As in a round's result, HP stops at 0."""
    return float(max(0, fight.fighters[spar.side].hp) - max(0, fight.fighters[1 - spar.side].hp) - spar.aim)


@inlined
def _cost_of_frame(spar: Record, fight: Record) -> float:
    distance = distance_between(fight)
    out_of_place = max(0, distance - FIGHTING_DISTANCE, CROWDING_WEIGHT * (CROWDING_DISTANCE - distance))
    return float(abs(_surplus_of(spar, fight)) + spar.style.distance_cost * out_of_place / 100)


@inlined
def _cost_of_ending(spar: Record, fight: Record) -> float:
    """The gap that a playout leaves will outlast it."""
    gap = abs(_surplus_of(spar, fight))
    return gap + SMALL_GAP_WEIGHT * min(gap, SMALL_GAP_HP)


@inlined
def _cost_of_manners(spar: Record, first_action: int) -> float:
    """Hopping about, twitching between stances and sitting in a guard keep the HP close, and look like no fighter."""
    style = spar.style
    return float(
        style.jump_cost * EVASIVE[first_action]
        + style.change_cost * (first_action != spar.last_choice)
        + style.stillness_cost * spar.seconds_still * STILL[first_action]
        + style.passivity_cost * spar.seconds_passive * (not ATTACKING[first_action])
    )


@kernel
def _play_frame(spar: Record, model: Record, fight: Record, keys: int) -> None:
    if not is_over(fight):
        obey_keys(fight, spar.side, keys)
        imitate(model, fight, 1 - spar.side, spar.stream)
        finish_frame(fight)


@inlined
def guess_present(
    spar: Record, model: Record, snapshot: Record, own_keys: np.ndarray, had_control: np.ndarray, guess: Record
) -> None:
    """Play the frames since the snapshot. A guess that has Spar hit when it was not, or the reverse, is tried again."""
    for _ in range(spar.style.guess_tries):
        copy_fight(snapshot, guess)
        fits = True
        for frame in range(len(own_keys)):
            _play_frame(spar, model, guess, own_keys[frame])
            fits &= guess.fighters[spar.side].control == had_control[frame]
        if fits:
            break


@inlined
def _follow_up(spar: Record, fight: Record) -> int:
    """After the actions under test: wait if even, stand in reach if ahead, and hit back if behind."""
    other, surplus, distance = fight.fighters[1 - spar.side], _surplus_of(spar, fight), distance_between(fight)
    if not spar.style.follows_up or fight.fighters[spar.side].state == State.AIR or abs(surplus) <= EVEN_WITHIN_HP:
        return Action.STAND.value
    if surplus > 0:
        return Action.FORWARD_WALK.value if distance > FIGHTING_DISTANCE else Action.STAND.value
    best, least_left = Action.FORWARD_WALK.value, EVEN_WITHIN_HP - surplus
    for index, attack in enumerate(BASIC_ATTACKS):
        move = fight.characters[spar.side].moves[attack]
        in_reach = distance - (other.body.right - other.body.left) // 2 <= spar.reaches[index]
        left = abs(surplus + move.hit_damage) + HP_PER_STARTUP_FRAME * move.startup
        if in_reach and other.state < State.AIR and left < least_left:
            best, least_left = attack, left
    return best


@inlined
def play_and_score(spar: Record, model: Record, fight: Record, plan: np.ndarray) -> float:
    style, own, other = spar.style, fight.fighters[spar.side], fight.fighters[1 - spar.side]
    other_hp_before, misses_before = max(0, other.hp), own.attacks - own.attacks_connected
    action, goes_on, facing, taken, step, steps, misses = spar.last_choice, False, spar.faces_right, 0, 0, 0, 0
    frame_costs = 0.0
    for _ in range(style.playout_frames):
        if step >= steps and own.control:
            chosen = int(plan[taken]) if taken < len(plan) else _follow_up(spar, fight)
            action, goes_on = chosen, chosen == action
            facing = int(own.faces_right) if taken else facing
            # Held for longer than between two decisions, as it mostly will be.
            steps = frames_of(action, 2 * style.hold_frames)
            taken, step = taken + 1, 0
        keys = keys_at(action, step, facing, goes_on) if step < steps else 0
        step += 1
        _play_frame(spar, model, fight, keys)
        if taken <= len(plan):
            misses = max(0, own.attacks - own.attacks_connected - misses_before)
        frame_costs += _cost_of_frame(spar, fight)

    costs = frame_costs / style.playout_frames + _cost_of_ending(spar, fight) + _cost_of_manners(spar, plan[0])
    return float(style.damage_reward * (other_hp_before - max(0, other.hp)) - style.miss_cost * misses - costs)
