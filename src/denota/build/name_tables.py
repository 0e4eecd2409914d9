"""Write the name tables: by exact spelling, by folded key, by trigram and by id."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from denota.build.database import Database, numbers
from denota.build.job import Job
from denota.build.standing import read_standing
from denota.kb.implied import implied_names
from denota.kb.ngrams import LONGEST_KEY, TrigramWriter, bucket, trigrams
from denota.kb.numbers import NumberWriter
from denota.kb.schema import (
    DERIVED_NAME,
    ENTITY,
    EXTERNAL,
    KINDS,
    LINKS,
    WHOLE_NAME,
    IdKind,
    NameKind,
    postings_of,
    type_name,
)
from denota.kb.tries import KEYS_PER_TRIE, NameTableWriter, PackedNames, pack_names
from denota.languages import language
from denota.support.arrays import Array, owners, run_starts, turns
from denota.support.workers import Workers
from denota.text.normalize import name_key, without_qualifier

_POSTINGS_PER_NAME = 120
_IMPLIED_PER_NAME = 24
_ENTRIES_PER_NAME = 10_000
_LONGEST_NAME = 200
_OTHER_NAME = int(NameKind.ALIAS | NameKind.BOLD | NameKind.ABBREVIATION)
_NAMES = pa.schema(
    {"key": pa.string(), **dict.fromkeys(["entity", "links", "kinds", "external"], pa.int32())}
)
_TRIGRAMS = pa.schema({"filed": pa.int64()})


def collect_names(job: Job) -> None:
    """Makes `given_names`: those that are no title and no anchor."""
    job.db.make(
        "given_names",
        f"""
        SELECT aliases.name AS key, entity, 0 AS links, kinds, 0 AS external
        FROM aliases JOIN (FROM entities WHERE was_read) USING (serial)
        UNION ALL SELECT name, entity, 0, kinds, external
        FROM side_names JOIN (FROM titles SEMI JOIN side_names ON id = title) ON title = id
        UNION ALL SELECT regexp_replace(listing.title, ' \\([^()]*\\)$', ''), entity, 0, {NameKind.DISAMBIGUATED}, 0
        FROM resolved JOIN (
            FROM disambiguations
            UNION ALL SELECT serial, hops.title FROM hops JOIN disambiguations ON target = disambiguations.title
        ) listing USING (serial) WHERE source IS NULL AND opens_line
        """,
    )
    job.db.drop("hops")


def write_spellings(job: Job) -> None:
    """Also makes `keyed`, with the key of each spelling, and `other_names`."""
    db, writer = job.db, NameTableWriter(job.tables / "spellings", job.rows)
    uses = f"""
        FROM given_names
        UNION ALL SELECT anchor, entity, links, 0, 0 FROM anchors
        UNION ALL SELECT name, entity, 0, {NameKind.TITLE}, 0 FROM entities
        UNION ALL SELECT title, entity, 0, {NameKind.ALIAS}, 0 FROM titles WHERE redirected
    """
    total, done = db.value(f"SELECT count(*) FROM ({uses})"), 0
    with db.writing("keyed", _NAMES) as write_keyed, db.writing("other_names", _NAMES) as write_others:
        for packed, keyed, others in job.workers.map(partial(_spell, db.scratch), _by_name(db, uses)):
            writer.add(packed)
            write_keyed(keyed)
            write_others(others)
            job.advance(done := done + len(keyed), total)
    writer.close()
    db.drop("given_names", "anchors")


def _by_name(db: Database, rows: str) -> Iterator[pa.Table]:
    return db.whole_groups(
        f"FROM ({rows}) WHERE length(key) BETWEEN 1 AND {_LONGEST_NAME} ORDER BY key", KEYS_PER_TRIE
    )


def _spell(scratch: Path, piece: pa.Table) -> tuple[PackedNames, pa.Table, pa.Table]:
    names = _Names.merged(piece, read_standing(scratch))
    aliases = (names.postings[:, KINDS] & NameKind.ALIAS).tolist()
    spellings = list(map(names.keys.__getitem__, names.owner.tolist()))
    keys = [
        name_key(without_qualifier(name) if alias else name)
        for name, alias in zip(spellings, aliases, strict=True)
    ]
    keyed, spelled = (pa.table([column, *names.postings.T], schema=_NAMES) for column in (keys, spellings))
    return names.worth_keeping().packed(), keyed, spelled.filter(names.postings[:, KINDS] & _OTHER_NAME > 0)


def imply_names(job: Job) -> None:
    """Makes `implied`."""
    pieces = job.db.pieces("SELECT entity, name, type, from_list FROM entities")
    with job.db.writing("implied", _NAMES) as write:
        for done, implied in enumerate(job.workers.map(partial(_imply, job.db.scratch, job.lang), pieces)):
            write(implied)
            job.advance(done * 50_000, job.rows)


def _imply(scratch: Path, lang: str, piece: pa.Table) -> pa.Table:
    known, searchable = (
        language(lang),
        read_standing(scratch)["searchable"][numbers(piece, "entity")].tolist(),
    )
    implied = [
        (name_key(short), entity, 0, kind, 0)
        for entity, name, code, from_list, kinds in zip(*piece.to_pydict().values(), searchable, strict=True)
        for short, kind in implied_names(
            name, type_name(code), known, from_list=from_list, in_parts=kinds > 0
        )
    ]
    return pa.table(list(zip(*implied, strict=True)), schema=_NAMES) if implied else _NAMES.empty_table()


def write_keys(job: Job) -> None:
    """Also makes `trigrams`."""
    db, writer, rows = (
        job.db,
        NameTableWriter(job.tables / "keys", job.rows),
        "FROM keyed UNION ALL FROM implied",
    )
    total, done, keys = db.value(f"SELECT count(*) FROM ({rows})"), 0, 0
    # Past the number of trigrams that there are, more buckets would only stay empty.
    buckets = min(max(db.value("SELECT count(*) FROM keyed"), 1), 100_003) * (LONGEST_KEY + 1)
    with db.writing("trigrams", _TRIGRAMS) as write:
        for packed, filed in job.workers.map(partial(_key, db.scratch, buckets), _by_name(db, rows)):
            write(pa.table([filed + writer.add(packed)], schema=_TRIGRAMS))
            keys += len(packed.numbers)
            job.advance(done := done + len(packed.entities), total)
    writer.close()
    job.counts.update(names=keys, trigram_buckets=buckets)
    db.drop("keyed", "implied")


def _key(scratch: Path, buckets: int, piece: pa.Table) -> tuple[PackedNames, Array]:
    """With each trigram's bucket above its key's number, for the keys that are worth finding when misspelt."""
    names = _Names.merged(piece, read_standing(scratch)).worth_keeping()
    packed, postings = names.packed(), names.postings
    is_real = (postings[:, LINKS] > 1) | (postings[:, KINDS] & names.standing["searchable"] > 0)
    chosen = [
        row for row in np.unique(names.owner[is_real]).tolist() if 3 <= len(names.keys[row]) <= LONGEST_KEY
    ]
    filed = [np.zeros(0, np.int64)]
    for first in range(0, len(chosen), 50_000):
        rows = chosen[first : first + 50_000]
        hashes, owner = trigrams([names.keys[row] for row in rows])
        filed.append(bucket(hashes, np.bincount(owner)[owner], buckets) << 32 | packed.numbers[rows][owner])
    return packed, np.sort(np.concatenate(filed))


def write_trigrams(job: Job) -> None:
    index = TrigramWriter(job.tables / "trigrams")
    for piece in job.db.whole_groups(
        "SELECT filed >> 32 AS bucket, filed FROM (FROM trigrams ORDER BY filed)", 2_000_000
    ):
        index.add(numbers(piece, "bucket"), numbers(piece, "filed") & 0xFFFFFFFF)
    index.close()
    job.db.drop("trigrams")


class _Names(NamedTuple):
    """Distinct keys, and their postings end to end, the likeliest first."""

    keys: list[str]
    owner: Array
    postings: Array
    standing: Array

    @classmethod
    def merged(cls, piece: pa.Table, standing: Array) -> "_Names":
        keys, lengths = _distinct(piece)
        pairs = owners(lengths) << 32 | numbers(piece, "entity")
        order = pairs.argsort()
        starts = run_starts(pairs[order])
        postings, owner = postings_of(pairs[order[starts]] & 0xFFFFFFFF), pairs[order[starts]] >> 32
        for column, combine in (LINKS, np.add), (EXTERNAL, np.add), (KINDS, np.bitwise_or):
            values = numbers(piece, _NAMES.names[1 + column]).astype(np.int64)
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

    def worth_keeping(self) -> "_Names":
        """Links and size say which of a name's meanings matter. Among a list's entries only the text can tell."""
        postings, place = self.postings, turns(self.owner)
        only_implied = (postings[:, LINKS] | postings[:, EXTERNAL] == 0) & (
            postings[:, KINDS] | DERIVED_NAME == DERIVED_NAME
        )
        kept = place < _POSTINGS_PER_NAME
        kept[only_implied] = turns(self.owner[only_implied]) < _IMPLIED_PER_NAME
        kept = np.where(self.standing["is_entry"], place < _ENTRIES_PER_NAME, kept)
        return _Names(self.keys, self.owner[kept], postings[kept], self.standing[kept])

    def packed(self) -> PackedNames:
        return pack_names(self.keys, np.bincount(self.owner), self.postings)


def _distinct(piece: pa.Table) -> tuple[list[str], Array]:
    """Its keys, which are in order, and the number of rows of each."""
    runs = pc.run_end_encode(piece["key"].combine_chunks())
    return runs.values.to_pylist(), np.diff(runs.run_ends.to_numpy(), prepend=0)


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
    return pack_names(*_distinct(piece), postings)
