"""The files of the monster experiment."""

from functools import partial
from pathlib import Path

import pandas as pd

from analysis.csv_files import write_csv
from analysis.figures.canvas import fallback_fonts, render
from analysis.figures.crossings import draw_crossings
from analysis.findings.crossings import Cell, cells_as_table
from experiment.pilot.crossings import Trial

SUMMARY, CROSSINGS, SVG, PDF = FILES = ("summary.csv", "crossings.csv", "figure.svg", "figure.pdf")


def save_results(trial: Trial, crossings: pd.DataFrame, cells: list[Cell], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    facts = {"crossings": trial.crossings, "seed": trial.seed, "crossing_seconds": trial.field.crossing_seconds}
    write_csv(crossings, folder / CROSSINGS)
    write_csv(cells_as_table(cells).assign(**facts, simulated=True), folder / SUMMARY)
    picture = render(partial(draw_crossings, cells), fallback_fonts(trial.controllers), simulated=True)
    (folder / SVG).write_bytes(picture.svg)
    (folder / PDF).write_bytes(picture.pdf)
