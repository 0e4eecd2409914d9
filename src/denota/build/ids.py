"""Write the table of ids."""

from pathlib import Path

import numpy as np
import pyarrow as pa

from denota.build.database import Database, numbers
from denota.build.postings import distinct_keys
from denota.kb.numbers import NumberWriter
from denota.kb.schema import (
    KINDS,
    IdKind,
    postings_of,
)
from denota.kb.tries import KEYS_PER_TRIE, NameTableWriter, PackedNames, pack_names
from denota.support.arrays import owners
from denota.support.workers import Workers


def write_ids(db: Database, folder: Path, ids: str, entities: int, workers: Workers) -> None:
    """`ids` is a query for each `key` with its `entity`, IdKind `kind` and `level`. A town goes before its district."""
    writer, own_numbers = NameTableWriter(folder / "ids", entities), np.zeros(entities, np.uint32)
    pieces = db.whole_groups(
        f"SELECT key, entity, kind FROM ({ids}) ORDER BY key, kind, level, entity", KEYS_PER_TRIE
    )
    for packed in workers.map(_pack_ids, pieces):
        is_own = packed.traits[packed.trait_rows, KINDS] != IdKind.WIKIDATA
        own_numbers[packed.entities[is_own]] = writer.add(packed) + owners(packed.lengths)[is_own]
    writer.close()
    column = NumberWriter(folder / "ids.numbers", "<u4")
    column.add(own_numbers)
    column.close()


def _pack_ids(piece: pa.Table) -> PackedNames:
    postings = postings_of(numbers(piece, "entity"))
    postings[:, KINDS] = numbers(piece, "kind")
    return pack_names(*distinct_keys(piece), postings)
