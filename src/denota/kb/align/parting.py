"""Keep apart what `not_same_as` names, however many layers lie between the two."""

import numpy as np

from denota.kb.twins import Twins
from denota.support.arrays import Array


def without_parted(pairs: Array, apart: Array) -> Array:
    """Drops each pair that would make two of those rows one. Of the pairs on a path between them, the last one goes."""
    if not len(apart):
        return pairs
    twins = Twins(pairs)
    heads = twins.head(apart)
    is_broken = heads[:, 0] == heads[:, 1]
    shunned: dict[int, set[int]] = {}
    for row, other in apart[is_broken].tolist():
        shunned.setdefault(row, set()).add(other)
    groups: dict[int, set[int]] = {}
    kept = np.ones(len(pairs), bool)
    for at in np.isin(twins.head(pairs[:, 0]), heads[is_broken, 0]).nonzero()[0].tolist():
        group = {member for row in pairs[at].tolist() for member in groups.get(row, [row])}
        if any(not group.isdisjoint(shunned.get(row, ())) for row in group):
            kept[at] = False
        else:
            groups |= dict.fromkeys(group, group)
    left: Array = pairs[kept]
    return left
