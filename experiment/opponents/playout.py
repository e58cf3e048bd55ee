"""Looking ahead: both fighters work through a list of actions, under the rules of the live game."""

import numpy as np

from experiment.compiled import Record, inlined, kernel, record
from experiment.fight import P1, P2
from experiment.fight.actions import can_start, obey_keys
from experiment.fight.commands import forget_keys
from experiment.fight.rules import finish_frame, is_over
from experiment.fight.state import copy_fight
from experiment.opponents.keystrokes import COMMAND_KEYS, COMMAND_LENGTHS

MAX_PLAN_ACTIONS = 32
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


@kernel
def _pass_frame(fight: Record) -> None:
    finish_frame(fight)


@kernel
def roll_forward(snapshot: Record, estimate: Record, frames: int) -> None:
    """Guess the present from a delayed snapshot: both fighters carry on with what they were doing."""
    copy_fight(snapshot, estimate)
    for side in range(2):
        forget_keys(estimate.fighters[side].history)
    for _ in range(frames):
        if not is_over(estimate):
            _pass_frame(estimate)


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

    if plan.taken == plan.length:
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
    obey_keys(fight, side, _next_keys(plan, fight.fighters[side], fight.characters[side], finishes_commands))


@kernel
def play_out(fight: Record, p1_plan: Record, p2_plan: Record, frames: int, finishes_commands: bool) -> None:
    """Play both plans from their first action, for so many frames or until the round ends."""
    p1_plan.taken = p2_plan.taken = 0
    p1_plan.command_length = p2_plan.command_length = 0
    for _ in range(frames):
        if is_over(fight):
            break
        _follow_plan(fight, P1, p1_plan, finishes_commands)
        _follow_plan(fight, P2, p2_plan, finishes_commands)
        finish_frame(fight)
