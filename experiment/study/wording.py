"""The questionnaires of one version of the protocol, in the terms of another."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Self

from experiment.protocol.loading import questionnaires_in
from experiment.protocol.questionnaires import Item, Questionnaire
from experiment.protocol.scales import Points
from experiment.study.design import Design


class Asked(NamedTuple):
    item: Item
    points: Points  # of a Likert item


# For each of a factor's items, whether it is reversed.
Key = dict[str, bool]


@dataclass(frozen=True)
class Wording:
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
