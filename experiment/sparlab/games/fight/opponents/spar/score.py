"""The parts of a playout's score, all in HP."""

from sparlab.gamekit.kernels import inlined
from sparlab.gamekit.records import Record
from sparlab.games.fight.engine.bodies import distance_between
from sparlab.games.fight.opponents.spar.moves import ATTACKING, EVASIVE, STILL

CROWDING_DISTANCE, FIGHTING_DISTANCE = 60, 180
# Being too near counts for more than being too far, or it would shove the player across the stage.
CROWDING_WEIGHT = 10
# The last few HP of a gap count extra: no attack is weak enough to close them, so they last.
SMALL_GAP_HP, SMALL_GAP_WEIGHT = 3.0, 1.5


@inlined
def surplus_of(spar: Record, fight: Record) -> float:
    """How far its lead is above its aim. As in a round's result, HP stops at 0."""
    return float(max(0, fight.fighters[spar.side].hp) - max(0, fight.fighters[1 - spar.side].hp) - spar.aim)


@inlined
def cost_of_frame(spar: Record, fight: Record) -> float:
    distance = distance_between(fight)
    out_of_place = max(0, distance - FIGHTING_DISTANCE, CROWDING_WEIGHT * (CROWDING_DISTANCE - distance))
    return float(abs(surplus_of(spar, fight)) + spar.style.distance_cost * out_of_place / 100)


@inlined
def cost_of_ending(spar: Record, fight: Record) -> float:
    """The gap that a playout leaves will outlast it."""
    gap = abs(surplus_of(spar, fight))
    return gap + SMALL_GAP_WEIGHT * min(gap, SMALL_GAP_HP)


@inlined
def cost_of_manners(spar: Record, first_action: int) -> float:
    """Hopping about, twitching between stances and sitting in a guard keep the HP close, and look like no fighter."""
    style = spar.style
    return float(
        style.jump_cost * EVASIVE[first_action]
        + style.change_cost * (first_action != spar.last_choice)
        + style.stillness_cost * spar.seconds_still * STILL[first_action]
        + style.passivity_cost * spar.seconds_passive * (not ATTACKING[first_action])
    )
