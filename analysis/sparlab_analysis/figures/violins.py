"""Violin plots, with mean and median."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from sparlab_analysis.figures.canvas import COLOURS, INK, dot_opacity, in_turn
from sparlab_analysis.findings.measures import Comparison
from sparlab_analysis.stats.ranks import all_tied, tie_classes

HALF_WIDTH = 0.42  # of the widest violin, where conditions are 1 apart
DOT_SPACING, DOTS_WIDTH = 0.035, 0.7
CURVE_POINTS = 60


def draw_violins(panel: Axes, comparison: Comparison) -> None:
    """All are smoothed alike, and end at their lowest and highest score."""
    scores = comparison.scores.to_numpy()
    if not len(scores):
        return
    if varied := {index: values for index, values in enumerate(scores.T) if not all_tied(values)}:
        _draw_outlines(panel, varied, _bandwidth(scores))
    opacity = dot_opacity(len(scores))
    for index, values in enumerate(scores.T):
        panel.scatter(index + _side_by_side(values), values, 7, in_turn(COLOURS, index), alpha=opacity, lw=0, zorder=3)
    places = np.arange(scores.shape[1])
    panel.hlines(np.median(scores, axis=0), places - 0.4, places + 0.4, color=INK, lw=1.3, zorder=2)
    panel.scatter(places, scores.mean(axis=0), 42, "white", marker="D", ec=INK, lw=1.4, zorder=4)


def _draw_outlines(panel: Axes, by_place: dict[int, np.ndarray], bandwidth: float) -> None:
    outlines = {index: _outline(values, bandwidth) for index, values in by_place.items()}
    peak = max(density.max() for _, density in outlines.values())
    for index, (heights, density) in outlines.items():
        half = HALF_WIDTH * density / peak
        panel.fill_betweenx(heights, index - half, index + half, color=in_turn(COLOURS, index), alpha=0.3, linewidth=0)


def _bandwidth(scores: np.ndarray) -> float:
    """Scott's rule, but wide enough to join the points of a rating scale, or each would be a bead of its own."""
    smallest_step = np.diff(np.unique(scores.round(9))).min()
    return float(max(np.sqrt(scores.var(axis=0, ddof=1).mean()) * len(scores) ** -0.2, smallest_step / 2))


def _outline(values: np.ndarray, bandwidth: float) -> tuple[np.ndarray, np.ndarray]:
    heights = np.linspace(values.min(), values.max(), CURVE_POINTS)
    return heights, np.exp(-0.5 * (np.subtract.outer(heights, values) / bandwidth) ** 2).mean(axis=1)


def _side_by_side(values: np.ndarray) -> np.ndarray:
    """Offsets that put equal scores in a row."""
    ties = pd.Series(values).groupby(tie_classes(values))
    sizes = ties.transform("size").to_numpy()
    offsets: np.ndarray = (ties.cumcount().to_numpy() - (sizes - 1) / 2) * min(DOT_SPACING, DOTS_WIDTH / sizes.max())
    return offsets
