"""No single repeated move beats MctsAi with Kai. benchmarks/repeated_moves.py tries many more ways."""

import pytest
from repeated_moves import Way, margins

from sparlab.games.fight import Action, AttackType, builtin_character

KAI = builtin_character()
ATTACKS = [action for action in Action if KAI.numbers.moves[action].attack_type != AttackType.NONE]


@pytest.mark.parametrize("attack", ATTACKS, ids=lambda attack: attack.name)
def test_repeating_an_attack_loses(attack):
    if attack.name.startswith("AIR"):
        ways = [Way(attack, 120, Action.FOR_JUMP, 10), Way(attack, 960, Action.BACK_JUMP, -17)]
    else:
        ways = [Way(attack, distance) for distance in (960, 180, 120)]
    for way in ways:
        assert margins(KAI, way, range(3)).mean() < 0, str(way)
