"""From answers to factors' scores. Each session is scored under the protocol that it was collected with."""

from collections.abc import Iterator, Mapping

import pandas as pd

from experiment.protocol.scales import mirrored
from experiment.study.wording import Wording

GAME = ["participant", "session", "game"]


def translated(answers: pd.DataFrame, version: Wording) -> pd.DataFrame:
    """Answers that were stored under this version, in the present format's terms."""
    if not version.ids:
        return answers
    values = [version.values.get(pair, pair[1]) for pair in zip(answers["item"], answers["value"], strict=True)]
    return answers.assign(value=pd.Series(values, answers.index, "str"), item=answers["item"].replace(version.ids))


def factor_scores(
    present: Wording, versions: Mapping[str, Wording], answers: pd.DataFrame
) -> Iterator[tuple[str, pd.Series]]:
    """By game. `answers` has the digest of each one's version. A factor that it lacked is scored as it is now."""
    for digest, collected in answers.dropna(subset="game").groupby("protocol"):
        version = versions[str(digest)]
        for name, present_key in present.keys.items():
            if (key := version.keys.get(name, present_key)).keys() <= version.items.keys():
                given = collected[collected["item"].isin(key)]
                points = given["value"].astype(float)
                for item in filter(key.get, key):
                    points = points.mask(given["item"] == item, points.map(mirrored(version.items[item].points)))
                by_game = given.assign(points=points).groupby(GAME)["points"]
                yield name, by_game.mean().where(by_game.count() == len(key))
