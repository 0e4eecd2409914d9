"""Write the name tables: by exact spelling, by folded key, by trigram and by id."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from denota.build.database import Database, numbers
from denota.kb.implied import implied_names
from denota.kb.ngrams import LONGEST_KEY, TrigramWriter, bucket, trigrams
from denota.kb.numbers import NumberWriter
from denota.kb.schema import (
    DERIVED_NAME,
    ENTITY,
    EXTERNAL,
    FULL_NAME,
    KINDS,
    LINKS,
    WHOLE_NAME,
    IdKind,
    NameKind,
    postings_of,
    type_name,
)
from denota.kb.tries import KEYS_PER_TRIE, NameTableWriter
from denota.languages import Language
from denota.support.arrays import Array, group_ranks
from denota.text.normalize import name_key, without_qualifier

_POSTINGS_PER_NAME = 120
_IMPLIED_PER_NAME = 24
_ENTRIES_PER_NAME = 10_000
_LONGEST_NAME = 200
_KEYED = pa.schema(
    {
        "key": pa.string(),
        "entity": pa.int32(),
        "links": pa.int64(),
        "kinds": pa.int64(),
        "external": pa.int64(),
    }
)
_TRIGRAMS = pa.schema({"bucket": pa.int32(), "key": pa.int32()})


def collect_spellings(db: Database) -> None:
    """Makes the table `spellings`, with a row for each name of each entity."""
    db.run(f"""
        CREATE TABLE uses (name VARCHAR, entity INTEGER, links BIGINT, kinds BIGINT, external BIGINT);
        INSERT INTO uses SELECT anchor, entity, 1, 0, 0 FROM resolved WHERE NOT disambiguates;
        INSERT INTO uses SELECT name, entity, 0, {NameKind.TITLE}, 0 FROM entities;
        INSERT INTO uses SELECT title, entity, 0, {NameKind.ALIAS}, 0 FROM titles WHERE redirected;
        INSERT INTO uses SELECT aliases.name, entity, 0, kinds, 0 FROM aliases JOIN entities USING (serial);
        INSERT INTO uses SELECT name, entity, 0, kinds, external FROM side_names JOIN titles ON title = id;
        INSERT INTO uses
        SELECT regexp_replace(listing.title, ' \\([^()]*\\)$', ''), entity, 0, {NameKind.DISAMBIGUATED}, 0
        FROM resolved JOIN (
            SELECT serial, id AS title FROM known WHERE disambiguation
            UNION ALL SELECT serial, title FROM hops JOIN known ON target = id WHERE disambiguation
        ) listing USING (serial) WHERE disambiguates AND opens_line;

        CREATE TABLE spellings AS
        SELECT name, entity, sum(links)::BIGINT AS links, bit_or(kinds) AS kinds, sum(external)::BIGINT AS external
        FROM uses GROUP BY ALL;
        DROP TABLE uses
    """)


def write_names(db: Database, folder: Path, lang: Language, entities: int) -> tuple[int, int]:
    """Needs the table `prominence`. Returns the number of keys, and of trigram buckets."""
    for _ in _write_table(db, folder / "spellings", "SELECT * RENAME (name AS key) FROM spellings", entities):
        pass
    _key_names(db, lang)
    by_key = """
        SELECT key, entity, sum(links)::BIGINT AS links, bit_or(kinds) AS kinds, sum(external)::BIGINT AS external
        FROM keyed GROUP BY ALL
    """
    # Past the number of trigrams that there are, more buckets would only stay empty.
    buckets = min(int(db.value("SELECT count(*) FROM spellings")), 100_003) * (LONGEST_KEY + 1)
    path = db.scratch / "trigrams.parquet"
    count = 0
    with pq.ParquetWriter(path, _TRIGRAMS, use_dictionary=False) as writer:
        for keys, key_numbers, searchable in _write_table(db, folder / "keys", by_key, entities):
            count += len(keys)
            chosen = [row for row in searchable.nonzero()[0].tolist() if 3 <= len(keys[row]) <= LONGEST_KEY]
            for first in range(0, len(chosen), 100_000):
                rows = chosen[first : first + 100_000]
                hashes, owner = trigrams([keys[row] for row in rows])
                filed = bucket(hashes, np.bincount(owner)[owner], buckets)
                writer.write(pa.table([filed, key_numbers[rows][owner]], schema=_TRIGRAMS))
    db.view("trigrams", [path])
    index = TrigramWriter(folder / "trigrams")
    for piece in db.whole_groups("SELECT bucket, key FROM trigrams ORDER BY ALL", 2_000_000):
        index.add(numbers(piece, "bucket"), numbers(piece, "key"))
    index.close()
    return count, buckets


def _key_names(db: Database, lang: Language) -> None:
    path = db.scratch / "keyed.parquet"
    with pq.ParquetWriter(path, _KEYED, use_dictionary=False) as writer:
        for piece in db.pieces("SELECT name, entity, links, kinds, external FROM spellings WHERE name <> ''"):
            aliases = (numbers(piece, "kinds") & NameKind.ALIAS).astype(bool).tolist()
            names = zip(piece["name"].to_pylist(), aliases, strict=True)
            keys = [name_key(without_qualifier(name) if alias else name) for name, alias in names]
            writer.write(pa.table([keys, *piece.columns[1:]], schema=_KEYED))
        for piece in db.pieces("SELECT entity, name, type, from_list FROM entities"):
            implied = [
                (name_key(short), entity, 0, int(kind), 0)
                for entity, name, code, from_list in zip(*piece.to_pydict().values(), strict=True)
                for short, kind in implied_names(name, type_name(code), lang, from_list=from_list)
            ]
            if implied:
                writer.write(pa.table(list(zip(*implied, strict=True)), schema=_KEYED))
    db.view("keyed", [path])


def _write_table(
    db: Database, stem: Path, rows: str, entities: int
) -> Iterator[tuple[list[str], Array, Array]]:
    """Yields each trie's keys, their numbers, and whether each is worth finding when misspelt."""
    writer = NameTableWriter(stem, entities)
    ordered = f"""
        SELECT key, entity, named.links, kinds, external, is_entry
        FROM ({rows}) named JOIN prominence USING (entity) WHERE length(key) BETWEEN 1 AND {_LONGEST_NAME}
        ORDER BY key, named.links DESC, kinds & {WHOLE_NAME} = 0, external DESC, prominence DESC, entity
    """
    for piece in db.whole_groups(ordered, KEYS_PER_TRIE):
        encoded = piece["key"].combine_chunks().dictionary_encode()
        owner = encoded.indices.to_numpy()
        columns = [np.minimum(numbers(piece, name), 2**31 - 1) for name in piece.column_names[1:-1]]
        postings = np.column_stack(columns).astype(np.uint32)
        kept = _worth_keeping(owner, postings, numbers(piece, "is_entry"))
        owner, postings = owner[kept], postings[kept]
        keys = encoded.dictionary.to_pylist()
        real = (postings[:, LINKS] > 1) | (postings[:, KINDS] & FULL_NAME > 0)
        yield keys, writer.add_trie(keys, np.bincount(owner), postings), np.bincount(owner, real) > 0
    writer.close()


def _worth_keeping(owner: Array, postings: Array, is_entry: Array) -> Array:
    """Links and size say which of a name's meanings matter. Among a list's entries only the text can tell."""
    place = np.arange(len(owner)) - owner.searchsorted(owner)
    only_implied = (postings[:, LINKS] | postings[:, EXTERNAL] == 0) & (
        postings[:, KINDS] | DERIVED_NAME == DERIVED_NAME
    )
    kept = place < _POSTINGS_PER_NAME
    kept[only_implied] = group_ranks(owner[only_implied], np.zeros(only_implied.sum())) < _IMPLIED_PER_NAME
    return np.where(is_entry, place < _ENTRIES_PER_NAME, kept)


def write_ids(db: Database, folder: Path, ids: str, entities: int) -> None:
    """`ids` is a query for each `key` with its `entity`, IdKind `kind` and `level`. A town goes before its district."""
    writer, own_numbers = NameTableWriter(folder / "ids", entities), np.zeros(entities, np.uint32)
    for piece in db.whole_groups(
        f"SELECT key, entity, kind FROM ({ids}) ORDER BY key, kind, level, entity", KEYS_PER_TRIE
    ):
        encoded = piece["key"].combine_chunks().dictionary_encode()
        owner, postings = encoded.indices.to_numpy(), postings_of(numbers(piece, "entity"))
        postings[:, KINDS] = numbers(piece, "kind")
        key_numbers = writer.add_trie(encoded.dictionary.to_pylist(), np.bincount(owner), postings)
        is_own = postings[:, KINDS] != IdKind.WIKIDATA
        own_numbers[postings[is_own, ENTITY]] = key_numbers[owner[is_own]]
    writer.close()
    column = NumberWriter(folder / "ids.numbers", "<u4")
    column.add(own_numbers)
    column.close()
