"""A match's results, as each player saw them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import pandas as pd

from sparlab.gamekit.keys import FRAMES_PER_SECOND
from sparlab.gamekit.summaries import Summarised
from sparlab.games.fight.engine.names import P1
from sparlab.games.fight.matches.findings import Result, results_as_table, summarise_matches
from sparlab.games.fight.matches.lineup import Lineup
from sparlab.games.fight.matches.playing import Terms


@dataclass(frozen=True, repr=False)
class Match(Summarised):
    lineup: Lineup
    terms: Terms
    rounds: pd.DataFrame  # a row for each

    @property
    def summary(self) -> pd.DataFrame:
        """A row for each player against each rival, with 95% intervals."""
        setup = self.terms.setup
        facts = {"max_hp": setup.max_hp, "round_seconds": setup.frame_limit / FRAMES_PER_SECOND}
        return results_as_table(self.results).assign(seed=self.terms.seed, **facts, simulated=True)

    @cached_property
    def results(self) -> list[Result]:
        table, views = self.rounds, []
        for own, other in (("p1", "p2") if side == P1 else ("p2", "p1") for side in self.lineup.sides):
            names = {own: "player", other: "against", f"{own}_attacks": "attacks", f"{own}_misses": "misses"}
            views.append(table.rename(columns=names).assign(hp_lead=table[f"{own}_hp"] - table[f"{other}_hp"]))
        places = {one.label: place for place, one in enumerate(self.lineup.players)}
        seen = pd.concat(views).sort_index().sort_values("player", key=lambda names: names.map(places), kind="stable")
        return summarise_matches(seen, with_totals=self.lineup.is_round_robin)

    def drawing(self) -> Callable[[Any], None]:
        from sparlab.games.fight.matches.figures import MAX_SERIES, draw_grids, draw_profiles  # slow to import

        lineup, swept = self.lineup, self.lineup.swept
        if lineup.is_round_robin or len(lineup.rivals) > MAX_SERIES:
            return partial(draw_grids, self.results)
        ticks = {one.label: ",".join(one.parameters[key] for key in swept) or one.label for one in lineup.players}
        title = f"{lineup.players[0].name}: {', '.join(swept)}" if swept else ""
        return partial(draw_profiles, self.results, ticks, title)
