"""A match's results, as each player saw them, and their files."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING

import pandas as pd

from analysis.findings.matches import Result, results_as_table, summarise_matches
from experiment.fight import P1
from experiment.keys import FRAMES_PER_SECOND
from experiment.pilot.lineup import Lineup
from experiment.pilot.match import Terms

if TYPE_CHECKING:
    from experiment.pilot.result_files import ResultFiles


@dataclass(frozen=True)
class PlayedMatch:
    lineup: Lineup
    terms: Terms
    rounds: pd.DataFrame

    @cached_property
    def results(self) -> list[Result]:
        table, views = self.rounds, []
        for own, other in (("p1", "p2") if side == P1 else ("p2", "p1") for side in self.lineup.sides):
            names = {own: "player", other: "against", f"{own}_attacks": "attacks", f"{own}_misses": "misses"}
            views.append(table.rename(columns=names).assign(hp_lead=table[f"{own}_hp"] - table[f"{other}_hp"]))
        places = {one.label: place for place, one in enumerate(self.lineup.players)}
        seen = pd.concat(views).sort_index().sort_values("player", key=lambda names: names.map(places), kind="stable")
        return summarise_matches(seen, with_totals=self.lineup.is_round_robin)


def save_results(played: PlayedMatch, files: "ResultFiles") -> None:
    from analysis.figures.matches import MAX_SERIES, draw_grids, draw_profiles  # slow to import

    results, lineup, setup = played.results, played.lineup, played.terms.setup
    facts = {"seed": played.terms.seed, "max_hp": setup.max_hp, "round_seconds": setup.frame_limit / FRAMES_PER_SECOND}
    if lineup.is_round_robin or len(lineup.rivals) > MAX_SERIES:
        draw = partial(draw_grids, results)
    else:
        swept = lineup.swept
        ticks = {one.label: ",".join(one.parameters[key] for key in swept) or one.label for one in lineup.players}
        title = f"{lineup.players[0].name}: {', '.join(swept)}" if swept else ""
        draw = partial(draw_profiles, results, ticks, title)
    names = (one.label for pair in lineup.pairs for one in pair)
    files.save(played.rounds, results_as_table(results).assign(**facts), draw, names)
