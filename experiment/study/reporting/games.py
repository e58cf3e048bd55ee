"""What the report shows of the games against the conditions."""

import numpy as np
import pandas as pd

from analysis.inputs import Measure, Play, Tally
from experiment.fight import FRAMES_PER_SECOND
from experiment.store.frames import hp_differences
from experiment.study.folder import Study
from experiment.study.tables import Stored

MOMENTS_IN_A_ROUND = 60
COURSE = Measure(
    "hp_course",
    "HP, participant − opponent",
    "HP difference over the time of a round; above 0, the participant leads. "
    "A round that ends early keeps its last value.",
)


def play_of(study: Study, stored: Stored) -> Play:
    rounds = stored.rounds_of_finished_games.query("is_condition").rename(columns={"opponent": "condition"})
    rounds = rounds.merge(stored.sessions[["participant", "session", "protocol"]], on=["participant", "session"])
    # An amendment may have changed it.
    max_hp = rounds["protocol"].map({digest: one.protocol.game.max_hp for digest, one in stored.designs.items()})
    margins = (rounds["participant_hp"] - rounds["opponent_hp"]).astype(float)

    def tally(name: str, label: str, amount: pd.Series, out_of: pd.Series | int = 1, *, is_share: bool) -> Tally:
        table = rounds[["participant", "condition"]].assign(amount=amount, out_of=out_of)
        return Tally(name, label, is_share, table.astype({"amount": float, "out_of": float}))

    attacks = rounds["opponent_attacks"]
    tallies = [
        tally("opponent_win_rate", "Rounds won by the opponent", (margins < 0) + (margins == 0) / 2, is_share=True),
        tally("opponent_attacks", "Opponent’s attacks in a round", attacks, is_share=False),
        tally(
            "opponent_miss_rate", "Opponent’s attacks that missed", rounds["opponent_misses"], attacks, is_share=True
        ),
        tally(
            "opponent_damage", "Opponent’s damage dealt in a round", max_hp - rounds["participant_hp"], is_share=False
        ),
    ]
    description = (
        "Only finished games count. A drawn round counts as half a win. An attack misses if it makes no contact, "
        "so a guarded one is no miss. Damage is in HP."
    )
    return Play(description, tallies, COURSE, _courses(study, rounds, margins))


def _courses(study: Study, rounds: pd.DataFrame, final_margins: pd.Series) -> pd.DataFrame:
    longest = max([study.design.setup().frame_limit, *rounds["frames"]])
    played = np.unique(np.linspace(0, longest, 1 + min(longest, MOMENTS_IN_A_ROUND)).round()).astype(int)
    margins = np.repeat(final_margins.to_numpy()[:, np.newaxis], len(played), axis=1)
    margins[:, 0] = 0
    row_of = {round_id: row for row, round_id in enumerate(rounds["round_id"])}
    column_of = {int(count) - 1: column for column, count in enumerate(played) if count}
    for round_id, frame, margin in hp_differences(study.database, list(map(int, row_of)), list(column_of)):
        margins[row_of[round_id], column_of[frame]] = margin
    table = pd.DataFrame(
        margins, pd.MultiIndex.from_frame(rounds[["participant", "condition"]]), played / FRAMES_PER_SECOND
    )
    return table.groupby(["participant", "condition"]).mean()
