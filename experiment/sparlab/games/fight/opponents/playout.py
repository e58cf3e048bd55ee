"""Looking ahead: both fighters work through a list of actions, under the rules of the live game."""

import numpy as np

from sparlab.gamekit.kernels import inlined, kernel
from sparlab.gamekit.records import Record, record
from sparlab.games.fight.engine.actions import can_start, obey_keys
from sparlab.games.fight.engine.bodies import copy_fight
from sparlab.games.fight.engine.commands import forget_keys
from sparlab.games.fight.engine.names import P1, P2
from sparlab.games.fight.engine.rules import finish_frame, is_over
from sparlab.games.fight.engine.state import FIGHT
from sparlab.games.fight.opponents.keystrokes import COMMAND_KEYS, COMMAND_LENGTHS
from sparlab.games.fight.opponents.settings import MAX_PLAN_ACTIONS

STUCK_REPEAT_FRAMES = 29

PLAN = record(
    actions=(np.uint8, MAX_PLAN_ACTIONS),
    length=np.int32,
    taken=np.int32,
    # The command being keyed in.
    command=np.uint8,
    command_facing=np.uint8,
    command_length=np.int32,
    command_frame=np.int32,
)


# Within one record, the compiler can tell that a write to a plan leaves the fight alone.
LOOKAHEAD = record(plans=(PLAN, 2), fight=FIGHT)


@kernel
def roll_forward(snapshots: np.ndarray, estimates: np.ndarray, frames: int) -> None:
    """Guess the present from a delayed snapshot: both fighters carry on with what they were doing."""
    estimate = estimates[0]
    copy_fight(snapshots[0], estimate)
    for side in range(2):
        forget_keys(estimate.fighters[side].history)
    for _ in range(frames):
        if not is_over(estimate):
            finish_frame(estimate)


@inlined
def _next_keys(plan: Record, fighter: Record, character: Record, finishes_commands: bool) -> int:
    if plan.command_length > 1:
        plan.command_frame += 1
        if not finishes_commands:
            # FightingICE's simulator never gets past the second entry, which it plays now and then.
            due = plan.command_frame % STUCK_REPEAT_FRAMES == 0
            return int(COMMAND_KEYS[plan.command, plan.command_facing, 1]) if due else 0
        if plan.command_frame < plan.command_length:
            return int(COMMAND_KEYS[plan.command, plan.command_facing, plan.command_frame])
        plan.command_length = 0

    if not (fighter.control or fighter.confirmed) or plan.taken == plan.length:
        return 0
    action = plan.actions[plan.taken]
    if not can_start(fighter, character, action):
        if fighter.control:
            plan.taken = plan.length
        return 0
    plan.taken += 1
    plan.command = action
    plan.command_facing = fighter.faces_right
    plan.command_length = COMMAND_LENGTHS[action]
    plan.command_frame = 0
    return int(COMMAND_KEYS[action, plan.command_facing, 0])


@inlined
def _follow_plan(fight: Record, side: int, plan: Record, finishes_commands: bool) -> None:
    keys = _next_keys(plan, fight.fighters[side], fight.characters[side], finishes_commands)
    if keys:
        obey_keys(fight, side, keys)
    else:
        # Most frames have no keys, and with a constant 0 the compiler drops the reading of commands.
        obey_keys(fight, side, 0)


@inlined
def play_out(lookahead: Record, frames: int, finishes_commands: bool) -> None:
    """Play both plans from their first action, for so many frames or until the round ends."""
    fight, p1_plan, p2_plan = lookahead.fight, lookahead.plans[P1], lookahead.plans[P2]
    p1_plan.taken = p2_plan.taken = 0
    p1_plan.command_length = p2_plan.command_length = 0
    for _ in range(frames):
        if is_over(fight):
            break
        _follow_plan(fight, P1, p1_plan, finishes_commands)
        _follow_plan(fight, P2, p2_plan, finishes_commands)
        finish_frame(fight)
