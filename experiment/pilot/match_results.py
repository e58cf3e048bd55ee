"""A match's results, as each player saw them, and their files."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

import pandas as pd

from analysis.csv_files import write_csv
from analysis.findings.matches import Result, results_as_table, summarise_matches
from experiment.errors import InputError
from experiment.fight import FRAMES_PER_SECOND, P1
from experiment.pilot.lineup import Lineup
from experiment.pilot.match import Terms

SUMMARY, ROUNDS, SVG, PDF = FILES = ("summary.csv", "rounds.csv", "figure.svg", "figure.pdf")

Rows = Sequence[Mapping[str, object]]


def results_of(rows: Rows, lineup: Lineup) -> list[Result]:
    table, views = pd.DataFrame(rows), []
    for own, other in (("p1", "p2") if side == P1 else ("p2", "p1") for side in lineup.sides):
        names = {own: "player", other: "against", f"{own}_attacks": "attacks", f"{own}_misses": "misses"}
        views.append(table.rename(columns=names).assign(hp_lead=table[f"{own}_hp"] - table[f"{other}_hp"]))
    places = {one.label: place for place, one in enumerate(lineup.players)}
    rounds = pd.concat(views).sort_index().sort_values("player", key=lambda names: names.map(places), kind="stable")
    return summarise_matches(rounds, with_totals=lineup.is_round_robin)


def make_room(folder: Path) -> None:
    """Before the games, so that they are not played in vain."""
    folder.mkdir(parents=True, exist_ok=True)
    for name in FILES:
        if (folder / name).exists():
            raise InputError(f"{folder} already holds {name}, and nothing is overwritten. Choose another --out.")


def save_results(rows: Rows, lineup: Lineup, terms: Terms, folder: Path) -> None:
    from analysis.figures.canvas import fallback_fonts, render  # slow to import
    from analysis.figures.matches import MAX_SERIES, draw_grids, draw_profiles

    results, setup = results_of(rows, lineup), terms.setup
    facts = {"seed": terms.seed, "max_hp": setup.max_hp, "round_seconds": setup.frame_limit / FRAMES_PER_SECOND}
    write_csv(pd.DataFrame(rows).assign(simulated=True), folder / ROUNDS)
    write_csv(results_as_table(results).assign(**facts, simulated=True), folder / SUMMARY)

    if lineup.is_round_robin or len(lineup.rivals) > MAX_SERIES:
        draw = partial(draw_grids, results)
    else:
        swept = lineup.swept
        ticks = {one.label: ",".join(one.parameters[key] for key in swept) or one.label for one in lineup.players}
        title = f"{lineup.players[0].name}: {', '.join(swept)}" if swept else ""
        draw = partial(draw_profiles, results, ticks, title)
    picture = render(draw, fallback_fonts(one.label for pair in lineup.pairs for one in pair), simulated=True)
    (folder / SVG).write_bytes(picture.svg)
    (folder / PDF).write_bytes(picture.pdf)
