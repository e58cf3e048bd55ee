"""The figure of how the Likert items were answered."""

from itertools import pairwise

import numpy as np
from matplotlib import colormaps
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter

from sparlab_analysis.figures.canvas import WIDTH_INCHES, label
from sparlab_analysis.findings.answers import Distribution

ITEM_GAP_ROWS = 0.7


def draw_ratings(ratings: list[Distribution], figure: Figure) -> None:
    """A bar of shares for each item and occasion. All the items must have the same scale."""
    words = ratings[0].item.options
    # From orange to purple, which colour blindness keeps apart.
    colours = colormaps["PuOr"](np.linspace(0.15, 0.85, len(words)))
    colours[:, :3] *= 0.95  # the middle would be white
    items = list(dict.fromkeys(one.item.text for one in ratings))
    rows = np.array([place + ITEM_GAP_ROWS * items.index(one.item.text) for place, one in enumerate(ratings)])
    figure.set_size_inches(WIDTH_INCHES, 1.3 + 0.21 * (rows[-1] + 1))
    panel = figure.subplots()
    for row, rating in zip(rows, ratings, strict=True):
        edges = np.cumsum([0, *rating.counts.values()]) / rating.answered
        top, bottom = row - 0.42, row + 0.42
        boxes = [[(left, top), (right, top), (right, bottom), (left, bottom)] for left, right in pairwise(edges)]
        panel.add_collection(PolyCollection(boxes, facecolors=colours, edgecolors="white", linewidths=0.6))
    for text in items:
        middle = rows[[one.item.text == text for one in ratings]].mean()
        panel.text(-0.015, middle, label(text, 34), ha="right", va="center")
    panel.set(xlim=(0, 1), ylim=(rows[-1] + 0.7, -0.7))
    panel.set_yticks(rows, [label(one.occasion, 40) for one in ratings], size=8.5)
    panel.tick_params(axis="y", length=0, labelleft=False, labelright=True)
    panel.spines["left"].set_visible(False)
    panel.xaxis.set_major_formatter(PercentFormatter(1))
    keys = [Patch(color=colour) for colour in colours]
    names = [
        label(f"{str(point).replace('-', '−')} {text}")
        for point, text in zip(ratings[0].item.points, words, strict=True)
    ]
    columns = len(words) if sum(map(len, names)) + 6 * len(names) < 110 else 4
    figure.legend(keys, names, loc="outside lower center", ncols=columns, handlelength=1, columnspacing=1.4)
