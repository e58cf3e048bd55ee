"""The readable result of a match."""

from functools import partial

import pandas as pd

from sparlab.cli.output import print_table, say
from sparlab.gamekit.keys import FRAMES_PER_SECOND
from sparlab.games.fight.matches.findings import LABELS, SHARES, Result, win_rate
from sparlab.games.fight.matches.results import Match
from sparlab_analysis.formatting import ABSENT, counted, number, with_interval
from sparlab_analysis.stats.intervals import mean_of_amounts, mean_with_interval

BY_SIDE = {"hp": "HP left", "attacks": "Attacks", "misses": "Attacks that missed", "playouts": "Playouts"}
SHOWN = ("win_rate", "hp_lead", "ahdtg", "miss_rate")


def print_summary(played: Match) -> None:
    pairs, terms = played.lineup.pairs, played.terms
    rules = f"{terms.setup.frame_limit / FRAMES_PER_SECOND:g} s at {terms.setup.max_hp:,} HP"
    each = f" for each of {len(pairs)} pairs" if len(pairs) > 1 else ""
    say(f"SIMULATED DATA: {counted(terms.rounds, 'round')} of {rules}{each}.")
    say("Means for a round, with 95% confidence intervals in brackets. A draw counts as half a win.")
    if len(pairs) == 1:
        _print_pair(played.rounds, *(one.label for one in pairs[0]))
        return
    print_table(
        ["Player", "Against", *(LABELS[name] + (", %" if name in SHARES else "") for name in SHOWN)],
        ([one.player, one.against, *(_cell(one, name) for name in SHOWN)] for one in played.results),
        may_wrap=False,
    )


def _cell(result: Result, name: str) -> str:
    if name not in result.estimates:
        return ABSENT
    factor = 100 if name in SHARES else 1
    decimals = 1 if name == "ahdtg" else 0
    return with_interval(result.estimates[name], lambda value: number(factor * value, decimals))


def _print_pair(table: pd.DataFrame, p1: str, p2: str) -> None:
    margins = table["p1_hp"] - table["p2_hp"]

    def mean(column: str) -> str:
        decimals = 0 if column.endswith(("frames", "playouts")) else 1
        return with_interval(mean_of_amounts(table[column]), partial(number, decimals=decimals))

    by_side = [(label, mean(f"p1_{name}"), mean(f"p2_{name}")) for name, label in BY_SIDE.items()]
    wins = (with_interval(win_rate(leads), "{:.0%}".format) for leads in (margins, -margins))
    print_table(["", f"{p1} (P1)", f"{p2} (P2)"], [("Rounds won", *wins), *by_side])
    say(f"Draws: {(margins == 0).sum()}")
    say(f"HP difference, P1 minus P2: {with_interval(mean_with_interval(margins), lambda value: number(value, 1))}")
    say(f"AHDTG: {mean('ahdtg')}")
    say(f"Frames: {mean('frames')}")
