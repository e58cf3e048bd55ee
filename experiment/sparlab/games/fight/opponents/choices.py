"""The actions that a search considers for a fighter."""

import numpy as np

from sparlab.gamekit.kernels import inlined
from sparlab.gamekit.records import Record, record
from sparlab.games.fight.engine.names import Action, State

ATTACKS = [Action.THROW_A, Action.THROW_B, *(action for action in Action if action >= Action.STAND_A)]

GROUND_CHOICES = np.array(
    [
        *(attack for attack in ATTACKS if not attack.name.startswith("AIR")),
        Action.STAND_GUARD,
        Action.CROUCH_GUARD,
        Action.FORWARD_WALK,
        Action.DASH,
        Action.BACK_STEP,
        Action.JUMP,
        Action.FOR_JUMP,
        Action.BACK_JUMP,
    ],
    np.uint8,
)
AIR_CHOICES = np.array([*(attack for attack in ATTACKS if attack.name.startswith("AIR")), Action.AIR_GUARD], np.uint8)
# On the ground, with one direction and one button.
BASIC_ATTACKS = np.array([one for one in GROUND_CHOICES if Action.STAND_A <= one <= Action.CROUCH_FB], np.int64)
MAX_CHOICES = max(len(GROUND_CHOICES), len(AIR_CHOICES)) + 1  # Spar can also wait

# The order in which FightingICE's MctsAi lists its actions: on the ground, then in the air.
_LISTED = """
    STAND_D_DF_FC STAND_D_DB_BA BACK_STEP FORWARD_WALK DASH JUMP FOR_JUMP BACK_JUMP STAND_GUARD CROUCH_GUARD
    THROW_A THROW_B STAND_A STAND_B CROUCH_A CROUCH_B STAND_FA STAND_FB CROUCH_FA CROUCH_FB
    STAND_D_DF_FA STAND_D_DF_FB STAND_F_D_DFA STAND_F_D_DFB STAND_D_DB_BB
    AIR_GUARD AIR_A AIR_B AIR_DA AIR_DB AIR_FA AIR_FB AIR_UA AIR_UB
    AIR_D_DF_FA AIR_D_DF_FB AIR_F_D_DFA AIR_F_D_DFB AIR_D_DB_BA AIR_D_DB_BB
"""
_PLACES = {Action[name]: place for place, name in enumerate(_LISTED.split())}
# By action. Spar's waits are not listed, and come last.
PLACE_AMONG_EQUALS = np.array([_PLACES.get(action, len(_PLACES)) for action in Action], np.uint8)

CHOICES = record(count=np.int32, actions=(np.uint8, MAX_CHOICES))


def is_among(*actions: int) -> np.ndarray:
    """A table, by action, that kernels can look up."""
    return np.isin(np.arange(len(Action)), actions)


@inlined
def list_choices(choices: Record, fight: Record, side: int) -> None:
    list_affordable(choices, AIR_CHOICES if fight.fighters[side].state == State.AIR else GROUND_CHOICES, fight, side)


@inlined
def list_affordable(choices: Record, actions: np.ndarray, fight: Record, side: int) -> None:
    fighter, character = fight.fighters[side], fight.characters[side]
    choices.count = 0
    for action in actions:
        if fighter.energy >= -character.moves[action].start_energy:
            choices.actions[choices.count] = action
            choices.count += 1
    if choices.count == 0:
        choices.actions[0] = Action.STAND.value
        choices.count = 1


def reach(move: Record) -> int:
    """How far ahead of the own centre an attack lands, with the slide that it starts."""
    slide = sum(max(0, move["speed_forward"] - frame) for frame in range(move["startup"] + move["active"]))
    return int(move["attack"]["right"] - (move["body"]["left"] + move["body"]["right"]) // 2 + slide)
