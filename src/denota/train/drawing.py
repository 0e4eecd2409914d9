"""Chance in the making of examples. Each is seeded by itself, so that a change to one redraws no other."""

import random
from collections.abc import Iterator, Sequence


def seed_of(*by: object) -> str:
    return "\n".join(map(str, by))


def seeded(*by: object) -> random.Random:
    return random.Random(seed_of(*by))


def in_turn(shares: Sequence[float]) -> Iterator[tuple[int, int]]:
    """Whose turn it is, by these shares, and how many turns it has had. It never ends.

    Seed an example by its kind and that number. Another share or total then only adds or drops a kind's last ones.
    """
    taken = [0] * len(shares)
    while True:
        kind = min(range(len(shares)), key=lambda each: (taken[each] + 0.5) / shares[each])
        yield kind, taken[kind]
        taken[kind] += 1
