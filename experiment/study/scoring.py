"""From answers to factors' scores. Each session is scored under the protocol that it was collected with."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Self

import pandas as pd

from experiment.protocol.loading import questionnaires_in
from experiment.protocol.questionnaires import Item, Questionnaire
from experiment.protocol.scales import Points, mirrored
from experiment.study.design import Design

GAME = ["participant", "session", "game"]


class Asked(NamedTuple):
    item: Item
    points: Points  # of a Likert item


# For each of a factor's items, whether it is reversed.
Key = dict[str, bool]


@dataclass(frozen=True)
class Wording:
    """The questionnaires of one version of the protocol."""

    questionnaires: Mapping[str, Questionnaire]
    # For a version that was stored in another format: what its items and their answers are called in this one.
    ids: dict[str, str] = field(default_factory=dict)
    values: dict[tuple[str, str], str] = field(default_factory=dict)

    @classmethod
    def of(cls, version: Design, as_in: Design) -> Self:
        stored = cls(version.protocol.questionnaires)
        if version.protocol.reading.format == as_in.protocol.reading.format:
            return stored
        again = cls(questionnaires_in(version.protocol_text, as_in.protocol.reading))
        for then, now in zip(stored.items.values(), again.items.values(), strict=True):
            again.ids[then.item.id] = now.item.id
            pairs = zip(then.points or then.item.options, now.points or now.item.options, strict=True)
            again.values.update({(then.item.id, str(old)): str(new) for old, new in pairs})
        return again

    @cached_property
    def items(self) -> dict[str, Asked]:
        return {
            item.id: Asked(item, one.points(item) if item.type == "likert" else {})
            for one in self.questionnaires.values()
            for item in one.items
        }

    @cached_property
    def keys(self) -> dict[str, Key]:
        """By factor."""
        return {
            name: {item.id: item.reverse for item in one.items_of(factor)}
            for one in self.questionnaires.values()
            for name, factor in one.factors.items()
        }

    def translate(self, answers: pd.DataFrame) -> pd.DataFrame:
        """Those that were stored under this version."""
        if not self.ids:
            return answers
        values = [self.values.get(pair, pair[1]) for pair in zip(answers["item"], answers["value"], strict=True)]
        return answers.assign(value=pd.Series(values, answers.index, "str"), item=answers["item"].replace(self.ids))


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
