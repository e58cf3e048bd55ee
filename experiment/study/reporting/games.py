"""What the report shows of the games against the conditions."""

import numpy as np
import pandas as pd

from analysis.inputs import Measure, Play, Tally
from experiment.games.account import Count
from experiment.keys import FRAMES_PER_SECOND, frames_in
from experiment.store.frames import hp_at
from experiment.study.folder import Study
from experiment.study.tables import Stored

MOMENTS_IN_A_ROUND = 60


def play_of(study: Study, stored: Stored) -> Play:
    account = study.design.game.account
    rounds = stored.rounds_of_finished_games.query("is_condition").rename(columns={"opponent": "condition"})
    rounds = rounds.merge(stored.sessions[["participant", "session", "protocol"]], on=["participant", "session"])
    # An amendment may have changed it.
    rounds["max_hp"] = rounds["protocol"].map({key: one.protocol.game.max_hp for key, one in stored.designs.items()})
    tested = set(account.measures) & set(study.protocol.analysis.measures)  # each has a section of its own
    tallies = [_tally(name, count, rounds) for name, count in account.counts.items() if name not in tested]
    label, description = account.course
    course = Measure("hp_course", label, f"{description} A round that ends early keeps its last value.")
    return Play(f"Only finished games count. {account.about_counts}", tallies, course, _courses(study, rounds))


def _tally(name: str, count: Count, rounds: pd.DataFrame) -> Tally:
    numbers = {"amount": count.amount(rounds), "out_of": rounds[count.out_of] if count.out_of else 1}
    table = rounds[["participant", "condition"]].assign(**numbers).astype(dict.fromkeys(numbers, float))
    return Tally(name, count.label, count.is_share, table)


def _courses(study: Study, rounds: pd.DataFrame) -> pd.DataFrame:
    standing = study.design.game.account.standing
    longest = max(rounds["frames"], default=frames_in(study.protocol.game.round_seconds))
    played = np.unique(np.linspace(0, longest, 1 + min(longest, MOMENTS_IN_A_ROUND)).round()).astype(int)
    # The first frame stands in for the start too.
    frames, columns = np.unique(np.maximum(played - 1, 0), return_inverse=True)
    final = standing(rounds["participant_hp"], rounds["opponent_hp"]).to_numpy(float)
    values = np.repeat(final[:, np.newaxis], len(frames), axis=1)
    row_of = {int(round_id): row for row, round_id in enumerate(rounds["round_id"])}
    column_of = {int(frame): column for column, frame in enumerate(frames)}
    for round_id, frame, *hp in hp_at(study.database, list(row_of), list(column_of)):
        values[row_of[round_id], column_of[frame]] = standing(*hp)
    people = pd.MultiIndex.from_frame(rounds[["participant", "condition"]])
    table = pd.DataFrame(values[:, columns], people, played / FRAMES_PER_SECOND)
    return table.groupby(["participant", "condition"]).mean()
