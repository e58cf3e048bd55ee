"""The orders in which participants can meet the conditions."""


def cyclic_orders(conditions: list[str]) -> list[list[str]]:
    """A Latin square: each condition comes once in each position."""
    return [conditions[first:] + conditions[:first] for first in range(len(conditions))]


def williams_orders(conditions: list[str]) -> list[list[str]]:
    """Each condition also follows each other one equally often. An odd number needs a second, mirrored square."""
    count = len(conditions)
    zigzag = [(place + 1) // 2 if place % 2 else -(place // 2) for place in range(count)]
    square = [[conditions[(first + step) % count] for step in zigzag] for first in range(count)]
    return square + [order[::-1] for order in square] if count % 2 else square
