"""Go through a layer's entities."""

from collections.abc import Callable, Iterator
from itertools import groupby
from operator import itemgetter

import numpy as np

from denota.kb.layer import Layer
from denota.kb.schema import is_entry
from denota.support.arrays import Array
from denota.support.cancel import checkpoint

_ROWS_AT_ONCE = 20_000


def rows_where(layer: Layer, wanted: Callable[[Array], Array]) -> Iterator[int]:
    """Those whose facts are wanted."""
    return (row for rows in _batches(layer, wanted) for row in rows.tolist())


def entry_rows(layer: Layer) -> Iterator[int]:
    """Without the nameless rows that stand for what its entries link to."""
    return rows_where(layer, lambda facts: is_entry(facts) & ~facts["outside"])


def named_rows(
    layer: Layer, wanted: Callable[[Array], Array], other: Layer
) -> Iterator[tuple[int, str, list[list[int]]]]:
    """The wanted rows whose title is a name in the other layer, each with that name's key and its postings there."""
    for rows in _batches(layer, wanted):
        keys = [title.replace(" ", "") for title in layer.titles(rows)]
        postings, names = other.named_each(keys)
        for at, own in groupby(zip(names.tolist(), postings.tolist(), strict=True), itemgetter(0)):
            yield int(rows[at]), keys[at], [posting for _, posting in own]


def _batches(layer: Layer, wanted: Callable[[Array], Array]) -> Iterator[Array]:
    for first in range(0, len(layer), _ROWS_AT_ONCE):
        checkpoint()
        rows = np.arange(first, min(first + _ROWS_AT_ONCE, len(layer)))
        yield rows[wanted(layer.facts(rows))]


def qids_differ(one: Layer, row: int, other: Layer, other_row: int) -> bool:
    qid = one.card(row).get("qid")
    return qid is not None and other.card(other_row).get("qid") not in (None, qid)
