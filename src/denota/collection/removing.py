"""Take documents out of a collection, so that its file keeps none of their words."""

import json
from array import array
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from denota.collection.affected import affected
from denota.collection.database import Database, column, save_setting, setting, value, writing
from denota.collection.documents import key_of
from denota.collection.entities import IS_NAMED, keys_called
from denota.collection.linking import Linking
from denota.collection.scans import forget_unused_scans
from denota.collection.sentences import unfile_sentences
from denota.collection.stored_corrections import (
    decisions,
    delete_decisions,
    rewrite_decision,
    stored_corrections,
)
from denota.collection.unknown_names import written_names
from denota.collection.unknowns import Unknowns
from denota.collection.writer import Writer, changing
from denota.documents import id_text
from denota.errors import DenotaError
from denota.linker import Linker
from denota.resolve.cluster.earlier import Group, filed_keys
from denota.resolve.cluster.sense import Sense
from denota.resolve.correct.rules import spelling, text_key
from denota.text.languages import language_codes
from denota.text.normalize import fold
from denota.text.terms import terms_for, text_hash

_NOT_YET_ERASED = "not yet erased"
_IN_DOCUMENT = """SELECT entity FROM mentions WHERE document = ?1 UNION SELECT was_unknown FROM mentions WHERE document = ?1
UNION SELECT entity FROM uncorrected WHERE document = ?1 UNION SELECT was_unknown FROM uncorrected WHERE document = ?1"""
_WITHOUT_MENTIONS = f"""SELECT key FROM entities WHERE NOT {IS_NAMED}
AND NOT EXISTS (SELECT 1 FROM resemblances WHERE entry = key)
AND NOT EXISTS (SELECT 1 FROM uncorrected WHERE entity = key)
AND NOT EXISTS (SELECT 1 FROM uncorrected WHERE was_unknown = key)
AND NOT EXISTS (SELECT 1 FROM mentions WHERE was_unknown = key)"""
_ROWS_OF_ENTITY = (
    *(("entities", "key"), ("entity_ids", "entity"), ("entity_words", "rowid")),
    *(("entry_cells", "entity"), ("suggestions", "one"), ("suggestions", "other")),
)


class Removal(NamedTuple):
    documents: int
    # The corrections for all documents that spell a name which only those had. They are the user's, so they stay.
    quoting: list[int]


def remove_documents(database: Database, linker: Linker, ids: Iterable[str]) -> Removal:
    """All or none. `erase` must follow."""
    keys = {}
    with changing(database, linker, stamp := Linking.of(database).stamp()):
        for each in map(id_text, ids):
            if not (key := key_of(database, each)):
                raise DenotaError(f"No document has the id {each!r}, so none was removed.")
            keys[each] = key
        texts = [value(database, "SELECT text FROM texts WHERE rowid = ?", key) for key in keys.values()]
        entities = {each for key in keys.values() for each in column(database, _IN_DOCUMENT, key) if each}
        before = stored_corrections(database)
        _drop_corrections_for(database, set(keys))
        writer = Writer(database, linker, stamp)
        heirs = set[int]()
        for key in keys.values():
            writer.clear(key)
            heirs |= unfile_sentences(database, key)
            database.execute("DELETE FROM documents WHERE key = ?", (key,))
            database.execute("DELETE FROM superseded WHERE document = ?", (key,))
            database.execute("DELETE FROM texts WHERE rowid = ?", (key,))
        undone = [row for row in before.rows if row.number not in writer.corrections.numbered]
        for key in sorted(affected(database, before, writer.corrections, undone)):
            writer.correct_again(key)
        writer.mark_repeats_again(heirs - {*keys.values()})
        writer.settle()
        database.execute("DELETE FROM resemblances WHERE folded NOT IN (SELECT folded FROM names)")
        unused = set(column(database, _WITHOUT_MENTIONS))  # which has those of their earlier versions too
        _forget_names(database, Unknowns(database, writer.entities), entities | unused, _hashes_of(texts))
        _drop_entities(database, unused)
        forget_unused_scans(database)
        save_setting(database, _NOT_YET_ERASED, True)
        return Removal(len(keys), _quoting(database, texts))


def erase(database: Database) -> None:
    """SQLite keeps what was deleted in its search indexes, its free space and its log. After a kill, this goes on."""
    if setting(database, _NOT_YET_ERASED):
        with writing(database):
            for index in "texts", "entity_words":
                database.execute(f"INSERT INTO {index} ({index}) VALUES ('rebuild')")
        database.execute("VACUUM")
        is_busy = value(database, "PRAGMA wal_checkpoint(TRUNCATE)")
        save_setting(database, _NOT_YET_ERASED, bool(is_busy))


def _drop_corrections_for(database: Database, ids: set[str]) -> None:
    for number, rows in decisions(database).items():
        if not (left := [row for row in rows if row.document not in ids]):
            delete_decisions(database, [number])
        elif left != rows:
            rewrite_decision(database, left)


def _hashes_of(texts: list[str]) -> set[int]:
    """Of their words, as a profile has them. A word is easily found from its hash."""
    terms = (terms_for(lang, lang).of(text).tolist() for text in texts for lang in language_codes())
    return {text_hash(word) for text in texts for word in fold(text).split()}.union(*terms)


def _forget_names(database: Database, unknowns: Unknowns, keys: set[int], hashes: set[int]) -> None:
    """An unknown keeps only the names that the remaining documents give it."""
    left: dict[str, set[str]] = {}
    query = """SELECT id, mentions + repeats, profile FROM entities LEFT JOIN profiles ON entity = key
    WHERE key = ? AND unknown"""
    for key in keys:
        for cluster, mentions, profile in database.execute(query, (key,)).fetchall():
            names = written_names(database, key)
            left[cluster] = set(map(text_key, names))
            if not mentions:
                database.execute("UPDATE entities SET name = ? WHERE key = ?", (next(iter(names), ""), key))
                database.execute("DELETE FROM entity_words WHERE rowid = ?", (key,))
            if profile and names:
                sense = _without(Sense.recalled(cluster, profile), names, hashes)
                unknowns.file(Group(cluster, filed_keys(sense), sense.profile(), sense.documents))
            elif profile:
                unknowns.unfile(key)
    for first, *others in decisions(database, "unknown_names NOT NULL").values():
        known = tuple(
            each
            if text_key(each.name) in left.get(each.cluster, {text_key(each.name)})
            else each._replace(name="")
            for each in first.unknown_names
        )
        if known != first.unknown_names:
            rewrite_decision(database, [replace(first, unknown_names=known), *others])


def _without(sense: Sense, names: list[str], hashes: set[int]) -> Sense:
    for terms in sense.context, sense.company:
        terms[:] = array("I", (each for each in terms if each not in hashes))
    if set(sense.name.split()) <= set(fold(" ".join(names)).split()):
        return sense
    return replace(sense, name=text_key(max(names, key=len)), outside=None)


def _drop_entities(database: Database, unused: set[int]) -> None:
    """But for those that a correction names."""
    for rows in decisions(database).values():
        unused -= {key for each in rows[0].ids for key in keys_called(database, each)}
    keys = json.dumps(sorted(unused))
    for table, entity in _ROWS_OF_ENTITY:
        database.execute(f"DELETE FROM {table} WHERE {entity} IN (SELECT value FROM json_each(?))", (keys,))
    database.execute(
        "UPDATE corrections SET earlier_answer = NULL WHERE earlier_answer NOT IN (SELECT id FROM entities)"
    )


def _quoting(database: Database, texts: list[str]) -> list[int]:
    return [
        number
        for number, (row, *_) in decisions(database, "document IS NULL").items()
        if any(
            spelling(words).search(text) for words in filter(None, (row.name, row.label)) for text in texts
        )
        and not value(database, "SELECT 1 FROM obeyed WHERE correction = ?", number)
    ]
