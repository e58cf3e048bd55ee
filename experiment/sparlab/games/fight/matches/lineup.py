"""Who meets whom in `sparlab match`."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, combinations, product

from sparlab.errors import InputError
from sparlab.gamekit.naming import MAX_VARIANTS, Variant
from sparlab.games.fight.engine.names import P1, P2
from sparlab_analysis.advice import option

MAX_ROUNDS = 1_000_000


@dataclass(frozen=True)
class Lineup:
    pairs: list[tuple[Variant, Variant]]  # P1 and P2
    players: list[Variant]  # whose results are shown
    sides: tuple[int, ...]  # that they take

    @property
    def is_round_robin(self) -> bool:
        return len(self.sides) > 1

    @property
    def rivals(self) -> list[Variant]:
        return _distinct([pair[1 - side] for pair in self.pairs] for side in self.sides)

    @property
    def swept(self) -> list[str]:
        """The parameters that tell the players apart, if they are variants of one opponent."""
        first, *others = self.players
        if any((one.name, one.parameters.keys()) != (first.name, first.parameters.keys()) for one in others):
            return []
        return [key for key, value in first.parameters.items() if any(one.parameters[key] != value for one in others)]


def line_up(named: list[list[Variant]], against: list[list[Variant]], rounds: int) -> Lineup:
    """Each list holds the variants of one argument."""
    if sum(map(len, [*named, *against])) > MAX_VARIANTS:
        raise InputError(f"A match can have up to {MAX_VARIANTS} players, counting each variant. Name fewer.")
    lineup = _arrange(named, against)
    if not lineup.pairs:
        raise InputError("A match needs two players. Name another one, such as expert.")
    if (total := rounds * len(lineup.pairs)) > MAX_ROUNDS:
        raise InputError(f"That makes {total:,} rounds, and the limit is {MAX_ROUNDS:,}. Lower {option('rounds')}.")
    return lineup


def _arrange(named: list[list[Variant]], against: list[list[Variant]]) -> Lineup:
    everyone, swept = _distinct(named), _distinct(one for one in named if len(one) > 1)
    fixed = _distinct(one for one in named if len(one) == 1)
    if against:
        return _each_against_each(everyone, _distinct(against), P2)
    if swept and fixed:
        return _each_against_each(swept, fixed, P1 if len(named[0]) > 1 else P2)
    if len(named) == 2:
        return _each_against_each(_distinct(named[:1]), _distinct(named[1:]), P1)
    return Lineup(list(combinations(everyone, 2)), everyone, (P1, P2))


def _each_against_each(players: list[Variant], rivals: list[Variant], side: int) -> Lineup:
    pairs = [(player, rival) if side == P1 else (rival, player) for player, rival in product(players, rivals)]
    return Lineup(pairs, players, (side,))


def _distinct(arguments: Iterable[list[Variant]]) -> list[Variant]:
    return list({one.label: one for one in chain.from_iterable(arguments)}.values())
