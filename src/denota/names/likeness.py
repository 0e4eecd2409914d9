"""The model that weighs the comparer's evidence. It is learned with the matcher, from columns of names."""

from functools import cache

from denota.models.archive import SHIPPED, load_archive
from denota.models.scorers import Forest, Table, stored_scorer
from denota.support.arrays import Array


def likeness(evidence: Table) -> Array:
    """The log odds that each pair of names is one, going by the names alone."""
    return _shipped().score(evidence)


@cache
def _shipped() -> Forest:
    header, arrays = load_archive(SHIPPED / "matcher.npz", "matcher")
    return stored_scorer(Forest, header["names"], arrays, "names.")
