"""How well a factor's items agree: Cronbach's alpha and, for two items, the Spearman-Brown coefficient."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import fdtri

from sparlab_analysis.errors import NotComputable
from sparlab_analysis.stats.intervals import TAIL
from sparlab_analysis.stats.ranks import TIE_TOLERANCE, Floats, all_tied, finite_numbers


@dataclass(frozen=True)
class Reliability:
    cronbach_alpha: float
    alpha_interval: tuple[float, float] | None  # Feldt's; none if the items agree perfectly
    spearman_brown: float | None


def reliability(rows: ArrayLike) -> Reliability:
    """Each row holds one participant's scores, one for each item."""
    table = finite_numbers(rows)
    if table.ndim != 2 or len(table) < 2:
        raise NotComputable("Reliability needs at least two participants who answered every item.")
    n, items = table.shape
    if items < 2:
        raise NotComputable("Reliability needs at least two items.")
    totals = table.sum(axis=1)
    if all_tied(totals):
        raise NotComputable("Everyone has the same total, so there is no variance to explain.")
    alpha = float(items / (items - 1) * (1 - table.var(axis=0).sum() / totals.var()))
    low, high = (1 - (1 - alpha) * fdtri(n - 1, (n - 1) * (items - 1), share) for share in (1 - TAIL, TAIL))
    interval = (float(low), float(high)) if 1 - alpha >= TIE_TOLERANCE else None
    return Reliability(alpha, interval, _spearman_brown(table))


def _spearman_brown(table: Floats) -> float | None:
    if table.shape[1] != 2 or any(map(all_tied, table.T)):
        return None
    r = float(np.corrcoef(table[:, 0], table[:, 1])[0, 1])
    return 2 * r / (1 + r) if 1 + r >= TIE_TOLERANCE else None
