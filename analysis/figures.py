"""The report's figures, as SVG."""

import io
import warnings

import numpy as np
from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from analysis.findings import Comparison, MeasureFindings

# Okabe and Ito's palette, which people with colour blindness can tell apart.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00")
INK = "#1f2933"
STYLE = {
    "font.size": 10,
    "axes.edgecolor": "#9aa5b1",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "svg.fonttype": "none",  # the browser draws the text, and has fonts for every script
    "svg.hashsalt": "sparlab",  # the same data gives the same file
    "text.parse_math": False,
}


def measure_figure(found: MeasureFindings, *, simulated: bool) -> bytes:
    """A panel for each group: every participant's scores, with each condition's mean and SD."""
    with style.context(["default", STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        figure = Figure(figsize=(9.4, 3.3), layout="constrained")
        panels = figure.subplots(1, len(found.comparisons), sharey=True, squeeze=False)[0]
        for panel, comparison in zip(panels, found.comparisons, strict=True):
            _draw_group(panel, comparison, crowding=len(panels))
            if found.measure.ideal is not None:
                panel.axhline(found.measure.ideal, color="#7b8794", linewidth=0.8, linestyle="--", zorder=1)
        panels[0].set_ylabel(found.measure.label)
        if found.measure.limits:
            low, high = found.measure.limits
            shown_low, shown_high = panels[0].get_ylim()
            margin = 0.05 * (high - low)
            panels[0].set_ylim(min(low - margin, shown_low), max(high + margin, shown_high))
        else:
            panels[0].set_ylim(bottom=min(0, panels[0].get_ylim()[0]))
        if simulated:
            figure.suptitle("SIMULATED DATA", x=0.995, ha="right", color="#b42318", size=9, weight="bold")
        svg = io.BytesIO()
        figure.savefig(svg, format="svg", metadata={"Date": None})
    return svg.getvalue()


def _draw_group(panel: Axes, comparison: Comparison, crowding: int) -> None:
    scores = comparison.scores.to_numpy()
    positions = np.arange(scores.shape[1])
    # Spread people sideways, or equal Likert scores would hide each other.
    spread = positions + np.linspace(-0.3, 0.04, len(scores))[:, np.newaxis]
    panel.plot(spread.T, scores.T, color="#cbd2d9", linewidth=0.5, zorder=1)
    for position, summary in enumerate(comparison.summaries.values()):
        colour = COLOURS[position % len(COLOURS)]
        panel.scatter(spread[:, position], scores[:, position], s=13, color=colour, alpha=0.75, linewidths=0, zorder=2)
        if summary.mean is not None:
            panel.errorbar(position + 0.2, summary.mean, summary.sd, fmt="D", color=INK, markersize=5, capsize=3)
    names = list(comparison.summaries)
    tilted = max(map(len, names)) * len(names) * crowding > 90
    panel.set_xticks(positions, names, rotation=35 if tilted else 0, ha="right" if tilted else "center")
    panel.set_xlim(-0.55, len(names) - 0.45)
    panel.set_title(f"{comparison.group} (n = {len(scores)})", size=10.5)
    panel.grid(axis="y", color="#eef1f4")
    panel.set_axisbelow(True)
