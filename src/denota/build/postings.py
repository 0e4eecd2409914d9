"""Turn rows of names, sorted by key, into postings."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from denota.build.database import numbers
from denota.kb.schema import (
    DERIVED_NAME,
    ENTITY,
    EXTERNAL,
    KINDS,
    LINKS,
    WHOLE_NAME,
    postings_of,
)
from denota.kb.tries import PackedNames, pack_names
from denota.support.arrays import Array, owners, queue_places, run_starts
from denota.support.packing import pack, unpack

_POSTINGS_PER_NAME = 120
_IMPLIED_PER_NAME = 24
_ENTRIES_PER_NAME = 10_000
NAME_ROWS = pa.schema(
    {"key": pa.string(), **dict.fromkeys(["entity", "links", "kinds", "external"], pa.int32())}
)


class Names(NamedTuple):
    """Distinct keys, and their postings end to end, the likeliest first."""

    keys: list[str]
    owner: Array
    postings: Array
    standing: Array

    @classmethod
    def merged(cls, piece: pa.Table, standing: Array) -> "Names":
        keys, lengths = distinct_keys(piece)
        pairs = pack(owners(lengths), numbers(piece, "entity"))
        order = pairs.argsort()
        starts = run_starts(pairs[order])
        owner, entities = unpack(pairs[order[starts]])
        postings = postings_of(entities)
        for column, combine in (LINKS, np.add), (EXTERNAL, np.add), (KINDS, np.bitwise_or):
            values = numbers(piece, NAME_ROWS.names[1 + column]).astype(np.int64)
            postings[:, column] = np.minimum(combine.reduceat(values[order], starts), 2**31 - 1)
        own = standing[postings[:, ENTITY]]
        shared = (np.bincount(owner)[owner] > 1).nonzero()[0]
        rivals = postings[shared]
        ranks = (
            -own["prominence"][shared],
            ~rivals[:, EXTERNAL],
            rivals[:, KINDS] & WHOLE_NAME == 0,
            ~rivals[:, LINKS],
        )
        ranked = shared[np.lexsort((*ranks, owner[shared]))]
        postings[shared], own[shared] = postings[ranked], own[ranked]
        return cls(keys, owner, postings, own)

    def worth_keeping(self) -> "Names":
        """Links and size say which of a name's meanings matter. Among a list's entries only the text can tell."""
        postings, place = self.postings, queue_places(self.owner)
        only_implied = (postings[:, LINKS] | postings[:, EXTERNAL] == 0) & (
            postings[:, KINDS] | DERIVED_NAME == DERIVED_NAME
        )
        kept = place < _POSTINGS_PER_NAME
        kept[only_implied] = queue_places(self.owner[only_implied]) < _IMPLIED_PER_NAME
        kept = np.where(self.standing["is_entry"], place < _ENTRIES_PER_NAME, kept)
        return Names(self.keys, self.owner[kept], postings[kept], self.standing[kept])

    def packed(self) -> PackedNames:
        return pack_names(self.keys, np.bincount(self.owner), self.postings)


def distinct_keys(piece: pa.Table) -> tuple[list[str], Array]:
    """Its keys, which are in order, and the number of rows of each."""
    runs = pc.run_end_encode(piece["key"].combine_chunks())
    return runs.values.to_pylist(), np.diff(runs.run_ends.to_numpy(), prepend=0)
