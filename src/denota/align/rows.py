"""Go through a layer's entities."""

from collections.abc import Callable, Iterator

import numpy as np

from denota.kb.layer import Layer
from denota.support.arrays import Array
from denota.support.cancel import checkpoint

_ROWS_AT_ONCE = 20_000


def rows_where(layer: Layer, wanted: Callable[[Array], Array]) -> Iterator[tuple[int, str]]:
    """Those whose facts are wanted, each with its title as a name key."""
    for first in range(0, len(layer), _ROWS_AT_ONCE):
        checkpoint()
        rows = np.arange(first, min(first + _ROWS_AT_ONCE, len(layer)))
        rows = rows[wanted(layer.facts(rows))]
        yield from zip(rows.tolist(), (title.replace(" ", "") for title in layer.titles(rows)), strict=True)


def qids_differ(one: Layer, row: int, other: Layer, other_row: int) -> bool:
    qid = one.card(row).get("qid")
    return qid is not None and other.card(other_row).get("qid") not in (None, qid)
