"""How computer players did against each other."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from sparlab_analysis.stats.intervals import (
    Estimate,
    as_columns,
    clustered_share,
    mean_of_amounts,
    mean_with_interval,
    share_with_interval,
)

ALL_RIVALS = "(all)"
LABELS = {
    "win_rate": "Rounds won",
    "hp_lead": "HP lead",
    "ahdtg": "AHDTG",
    "miss_rate": "Attacks missed",
    "attacks": "Attacks",
}
SHARES = ("win_rate", "miss_rate")


@dataclass(frozen=True)
class Result:
    player: str
    against: str
    rounds: int
    estimates: dict[str, Estimate]  # by the names in LABELS; without attacks there is no miss rate


def summarise_matches(rounds: pd.DataFrame, *, with_totals: bool) -> list[Result]:
    """From the columns player, against, hp_lead, ahdtg, attacks and misses."""
    results = []
    for player, own in rounds.groupby("player", sort=False):
        parts = [*own.groupby("against", sort=False), *([(ALL_RIVALS, own)] if with_totals else [])]
        results += [Result(str(player), str(against), len(part), _estimates(part)) for against, part in parts]
    return results


def win_rate(leads: pd.Series) -> Estimate:
    """A draw counts as half a win."""
    return share_with_interval(float((np.sign(leads) + 1).sum()) / 2, len(leads))


def _estimates(rounds: pd.DataFrame) -> dict[str, Estimate]:
    attacking = rounds[rounds["attacks"] > 0]
    return {
        "win_rate": win_rate(rounds["hp_lead"]),
        "hp_lead": mean_with_interval(rounds["hp_lead"]),
        "ahdtg": mean_of_amounts(rounds["ahdtg"]),
        "attacks": mean_of_amounts(rounds["attacks"]),
    } | ({} if attacking.empty else {"miss_rate": clustered_share(attacking["misses"], attacking["attacks"])})


def results_as_table(results: list[Result]) -> pd.DataFrame:
    def cells(result: Result) -> dict[str, float | None]:
        return {key: cell for name in LABELS for key, cell in as_columns(name, result.estimates.get(name)).items()}

    return pd.DataFrame(
        {"player": one.player, "against": one.against, "rounds": one.rounds, **cells(one)} for one in results
    )
