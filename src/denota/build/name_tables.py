"""Write the name tables: by exact spelling, by folded key and by trigram."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from denota.build.database import Database, numbers
from denota.build.job import ReduceJob
from denota.build.postings import NAME_ROWS, Names
from denota.build.sources.name_keys import name_keys
from denota.build.standing import read_standing
from denota.kb.implied import implied_keys
from denota.kb.ngrams import LONGEST_KEY, TrigramWriter, bucket
from denota.kb.schema import (
    KINDS,
    LINKS,
    NameKind,
    Origin,
    type_name,
)
from denota.kb.tries import KEYS_PER_TRIE, NameTableWriter, PackedNames
from denota.names.trigrams import trigrams
from denota.support.arrays import Array
from denota.support.packing import pack, unpack
from denota.text.languages import language
from denota.text.normalize import without_qualifier

_LONGEST_NAME = 200
_OTHER_NAME = int(NameKind.ALIAS | NameKind.BOLD | NameKind.ABBREVIATION)
_TRIGRAMS = pa.schema({"filed": pa.int64()})


def collect_names(job: ReduceJob) -> None:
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


def write_spellings(job: ReduceJob) -> None:
    """Also makes `keyed`, with the key of each spelling, and `other_names`."""
    db, writer = job.db, NameTableWriter(job.tables / "spellings", job.rows)
    uses = f"""
        FROM given_names
        UNION ALL SELECT anchor, entity, links, 0, 0 FROM anchors
        UNION ALL SELECT name, entity, 0, {NameKind.TITLE}, 0 FROM entities
        UNION ALL SELECT title, entity, 0, {NameKind.ALIAS}, 0 FROM titles WHERE redirected
    """
    total, done = db.value(f"SELECT count(*) FROM ({uses})"), 0
    with db.writing("keyed", NAME_ROWS) as write_keyed, db.writing("other_names", NAME_ROWS) as write_others:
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
    names = Names.merged(piece, read_standing(scratch))
    spellings = pa.array(names.keys, pa.string()).take(names.owner)
    is_alias = names.postings[:, KINDS] & NameKind.ALIAS > 0
    is_qualified = pc.and_(pc.ends_with(spellings, ")"), is_alias)
    bare = list(map(without_qualifier, spellings.filter(is_qualified).to_pylist()))
    keys = pc.replace_with_mask(_keys_of(names.keys).take(names.owner), is_qualified, _keys_of(bare))
    keyed, spelled = (pa.table([column, *names.postings.T], schema=NAME_ROWS) for column in (keys, spellings))
    return names.worth_keeping().packed(), keyed, spelled.filter(names.postings[:, KINDS] & _OTHER_NAME > 0)


def _keys_of(names: list[str]) -> pa.Array:
    return pa.array(name_keys(names), pa.string())


def imply_names(job: ReduceJob) -> None:
    """Makes `implied`, from each entity's name and from the aliases of a list's entries."""
    pieces = job.db.pieces("""
        SELECT entity, name, type, from_list FROM entities
        UNION ALL SELECT entity, key, type, from_list
        FROM other_names JOIN (FROM entities WHERE from_list AND level = 0) USING (entity) WHERE ',' NOT IN key
    """)
    with job.db.writing("implied", NAME_ROWS) as write:
        for done, implied in enumerate(job.workers.map(partial(_imply, job.db.scratch, job.lang), pieces)):
            write(implied)
            job.advance(min(done * 50_000, job.rows), job.rows)


def _imply(scratch: Path, lang: str, piece: pa.Table) -> pa.Table:
    standing = read_standing(scratch)[numbers(piece, "entity")]
    origins = np.select(
        [standing["is_entry"], numbers(piece, "from_list")], [Origin.LIST, Origin.GAZETTEER], Origin.WIKI
    )
    columns = (piece[name].to_pylist() for name in ("entity", "name", "type"))
    implied = [
        (key, entity, 0, NameKind.PART if lacks_rivals else kind, 0)
        for entity, name, code, origin, (kinds, lacks_rivals) in zip(
            *columns, origins.tolist(), standing[["searchable", "lacks_rivals"]].tolist(), strict=True
        )
        for key, kind in implied_keys(name, type_name(code), language(lang), origin, in_parts=kinds > 0)
    ]
    return (
        pa.table(list(zip(*implied, strict=True)), schema=NAME_ROWS) if implied else NAME_ROWS.empty_table()
    )


def write_keys(job: ReduceJob) -> None:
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
    names = Names.merged(piece, read_standing(scratch)).worth_keeping()
    packed, postings = names.packed(), names.postings
    is_real = (postings[:, LINKS] > 1) | (postings[:, KINDS] & names.standing["searchable"] > 0)
    chosen = [
        row for row in np.unique(names.owner[is_real]).tolist() if 3 <= len(names.keys[row]) <= LONGEST_KEY
    ]
    filed = [np.zeros(0, np.int64)]
    for first in range(0, len(chosen), 50_000):
        rows = chosen[first : first + 50_000]
        hashes, owner = trigrams([names.keys[row] for row in rows])
        filed.append(pack(bucket(hashes, np.bincount(owner)[owner], buckets), packed.numbers[rows][owner]))
    return packed, np.sort(np.concatenate(filed))


def write_trigrams(job: ReduceJob) -> None:
    index = TrigramWriter(job.tables / "trigrams")
    for piece in job.db.whole_groups("FROM trigrams ORDER BY filed", 2_000_000):
        index.add(*unpack(numbers(piece, "filed")))
    index.close()
    job.db.drop("trigrams")
