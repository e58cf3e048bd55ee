"""The papers' equations, by their numbers in Ishihara et al. (2018) unless stated. "Own" is the searching side."""

import math

from sparlab.gamekit.kernels import inlined
from sparlab.gamekit.records import Record
from sparlab.games.fight.opponents.arithmetic import log_of_count, tanh
from sparlab.games.fight.opponents.settings import Evaluation


@inlined
def urge_to_explore(family_visits: int, exploration: float) -> float:
    """The factor of equation 1 that siblings share."""
    return exploration * math.sqrt(2 * log_of_count(family_visits))


@inlined
def uncertainty(visits: int) -> float:
    """The factor of equation 1 that changes only when the node is visited."""
    return 1 / math.sqrt(visits)


@inlined
def ucb1(mean: float, urge: float, node_uncertainty: float) -> float:
    """Equation 1."""
    return mean + urge * node_uncertainty


@inlined
def updated_mean(mean: float, visits: int, score: float) -> float:
    """Equation 2, one score at a time; `visits` counts this one.

    Unlike a sum divided by a count, it keeps the means of equal scores exactly equal,
    so equation 4 has no rounding noise to magnify.
    """
    return mean + (score - mean) / visits


@inlined
def evenness(own_hp: int, other_hp: int, scale: float) -> float:
    """Equation 3."""
    return 1 - tanh(abs(own_hp - other_hp) / scale)


@inlined
def normalised(mean: float, lowest: float, highest: float) -> float:
    """Equation 4. Equal means all give 0, which leaves the choice to exploration."""
    return (mean - lowest) * (1 / (highest - lowest) if highest > lowest else 0.0)


@inlined
def tolerance_score(own_hp: int, other_hp: int, tolerance_hp: float) -> float:
    """Equation 5."""
    return -max(0.0, abs(own_hp - other_hp) - tolerance_hp)


@inlined
def aggressiveness(other_hp_before: int, other_hp_after: int, scale: float) -> float:
    """Equation 7."""
    return tanh((other_hp_before - other_hp_after) / scale)


@inlined
def evenness_weight(own_hp_before: int, other_hp_before: int, scale: float) -> float:
    """Equation 8, alpha."""
    return (tanh((own_hp_before - other_hp_before) / scale) + 1) / 2


@inlined
def believable_score(own_before: int, other_before: int, own_hp: int, other_hp: int, scale: float) -> float:
    """Equation 6."""
    alpha = evenness_weight(own_before, other_before, scale)
    return (1 - alpha) * aggressiveness(other_before, other_hp, scale) + alpha * evenness(own_hp, other_hp, scale)


@inlined
def lead_score(own_hp: int, other_hp: int, max_hp: int) -> float:
    """Section 5.2 of Demediuk et al. (2019): from 0 to 1, with equal HP at 0.5."""
    return 0.5 + (own_hp - other_hp) / (2 * max_hp)


@inlined
def share_of_gap_closed(gap_before: int, gap_after: int) -> float:
    """Equation 5 of Demediuk et al. (2019), which leaves an even start undefined."""
    if gap_before == 0:
        return 1.0 if gap_after == 0 else 0.0
    return max(0.0, 1 - abs(gap_after) / abs(gap_before))


@inlined
def evaluate(settings: Record, before: Record, after: Record, side: int) -> float:
    """Score a playout. As in a round's result, HP stops at 0."""
    own_before, other_before = max(0, before.fighters[side].hp), max(0, before.fighters[1 - side].hp)
    own_hp, other_hp = max(0, after.fighters[side].hp), max(0, after.fighters[1 - side].hp)
    if settings.evaluation == Evaluation.EVENNESS:
        return evenness(own_hp, other_hp, settings.scale)
    if settings.evaluation == Evaluation.TOLERANCE:
        return tolerance_score(own_hp, other_hp, settings.tolerance_hp)
    if settings.evaluation == Evaluation.BELIEVABLE:
        return believable_score(own_before, other_before, own_hp, other_hp, settings.scale)
    if settings.evaluation == Evaluation.LEAD:
        return lead_score(own_hp, other_hp, settings.max_hp)
    if settings.evaluation == Evaluation.GAP_CLOSED:
        return share_of_gap_closed(own_before - other_before, own_hp - other_hp)
    return float((own_hp - own_before) - (other_hp - other_before))
