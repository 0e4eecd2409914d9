"""Migrate a collection of format 1, in the caller's transaction."""

import json
import re
from dataclasses import replace
from pathlib import PurePath

from denota.collection.arrivals import DocumentKind, content_of, digest_of
from denota.collection.database import Database, column, create_missing_tables, save_setting
from denota.collection.dates import date_of
from denota.collection.documents import as_it_arrived
from denota.collection.ledger import SUMS
from denota.collection.mentions import doubt_of, in_sentences, rows_of
from denota.collection.sentences import file_sentences, sentences_of
from denota.collection.stored_corrections import decisions, rewrite_decision
from denota.collection.unknown_names import unknown_names
from denota.collection.writer import NOT_YET_OBEYED
from denota.formats.write.names import as_name
from denota.kb.countries import code_called, code_with_id
from denota.kb.kinds import kind_of
from denota.kb.schema import Level
from denota.resolve.correct.rules import text_key
from denota.text.languages import language_codes

_REBUILT = ("documents", "mentions", "uncorrected", "names", "entities", "appearances")
_OF_MENTION = 'document, number, start, "end", text, entity, type, demonym, confidence, page, time'
_OF_ENTITY = "key, id, name, type, unknown, description, url, qid, lat, lon, region, country, ids, kb_type, linked_with"
_COPIES = (
    f"""INSERT INTO mentions ({_OF_MENTION}, correction, typed, moved, said)
    SELECT {_OF_MENTION}, correction, iif(typed, correction, NULL), 0, '' FROM old_mentions""",
    f"INSERT INTO uncorrected ({_OF_MENTION}, folded) SELECT * FROM old_uncorrected",
    f"INSERT INTO entities ({_OF_ENTITY}) SELECT {_OF_ENTITY} FROM old_entities",
    # A pair that was called different is a correction now.
    """INSERT INTO corrections (name, not_same_as, every)
    SELECT a.id, b.id, 'entity' FROM suggestions JOIN entities a ON a.key = one JOIN entities b ON b.key = other
    WHERE dismissed""",
)
_SUMS = (
    """INSERT INTO names SELECT entity, as_name(text), type, demonym, type, typed NOT NULL, '', text_key(as_name(text)),
    count(*), sum(doubt_of(confidence)), sum(repeated), sum(confidence < 1 AND NOT repeated), 0
    FROM mentions GROUP BY 1, 2, 3, 4, 6""",
    """INSERT INTO appearances SELECT document, entity, sum(counts), max(counts * confidence)
    FROM (SELECT *, NOT (demonym OR repeated) counts FROM mentions) GROUP BY 1, 2""",
    f"UPDATE entities SET {SUMS}, documents = (SELECT count(*) FROM appearances a WHERE entity = key AND a.mentions)",
)


def migrate(database: Database) -> None:
    database.execute("PRAGMA legacy_alter_table = ON")  # Or a user's own views would follow the old tables.
    database.execute("DROP VIEW linked")
    for table in _REBUILT:
        for index in column(
            database,
            "SELECT name FROM sqlite_master WHERE tbl_name = ? AND type = 'index' AND sql NOT NULL",
            table,
        ):
            database.execute(f"DROP INDEX {index}")
        database.execute(f"ALTER TABLE {table} RENAME TO old_{table}")
    for name in "not_same_as", "every", "new_id", "unknown_names", "earlier_answer":
        database.execute(f"ALTER TABLE corrections ADD COLUMN {name} TEXT")
    create_missing_tables(database)
    _copy_documents(database)
    for function in as_name, text_key, doubt_of:
        database.create_function(function.__name__, 1, function)
    for statement in _COPIES:
        database.execute(statement)
    _find_sentences(database)
    for statement in _SUMS:
        database.execute(statement)
    _tell_kinds_and_countries(database)
    for table in _REBUILT:
        database.execute(f"DROP TABLE old_{table}")
    _keep_inherited_labels(database)
    for (row,) in decisions(database).values():
        # With no KB at hand, a name may be that of something of another type.
        rewrite_decision(
            database, [replace(row, unknown_names=unknown_names(database, row, lambda _: [None]))]
        )
    save_setting(database, NOT_YET_OBEYED, True)


def _copy_documents(database: Database) -> None:
    """Dates are read again, since format 1 misread some."""
    query = "SELECT key, id, lang, title, linked_with, source FROM old_documents"
    for key, own_id, lang, title, linked_with, source in database.execute(query):
        document = as_it_arrived(database, key)
        known_by: tuple[DocumentKind, str | None, str | None]
        if not source:
            known_by = DocumentKind.WITH_ID, own_id, None
        elif source.startswith("file:"):
            known_by = DocumentKind.FILE, PurePath(source).name, source.removeprefix("file:")
        elif re.search(r"(?::\d+|^-)(?:~\w{8})?$", own_id):
            known_by = DocumentKind.ROW, None, None
        else:  # an upload
            known_by = DocumentKind.FILE, PurePath(re.sub(r"~\w{8}$", "", own_id)).name, None
        cells = key, own_id, lang, date_of(document.extra).iso, title, linked_with
        database.execute(
            "INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (*cells, *known_by, digest_of(document), content_of(document)),
        )


def _find_sentences(database: Database) -> None:
    documents = "SELECT key, text, lang, date FROM documents JOIN texts ON texts.rowid = key"
    for each in database.execute(documents):
        file_sentences(database, *each)
    for key, text, lang, _ in database.execute(documents):
        rows = in_sentences(rows_of(database, key), sentences_of(database, key), text, lang)
        database.executemany(
            "UPDATE mentions SET sentence = ?, role = ?, repeated = ? WHERE document = ? AND number = ?",
            [(row.sentence, row.role, row.repeated, key, number) for number, row in enumerate(rows)],
        )


def _tell_kinds_and_countries(database: Database) -> None:
    """From the words that it stored, since no KB is at hand."""
    query = "SELECT key, name, kb_type, description, country, ids FROM entities WHERE NOT unknown"
    for key, name, entity_type, description, country, ids in database.execute(query).fetchall():
        if code := code_with_id(json.loads(ids)):
            kind: str | None
            kind, country = "country", name
        else:
            kind = kind_of({"description": description}, name, entity_type, Level.NONE, None)
            code = next(filter(None, (code_called(country, lang) for lang in language_codes())), None)
        query = "UPDATE entities SET kind = ?, country = ?, country_code = ? WHERE key = ?"
        database.execute(query, (kind, country, code, key))


def _keep_inherited_labels(database: Database) -> None:
    """In format 1 an unknown took the label of one that was merged into it. That becomes a correction of its own."""
    database.execute(
        """INSERT INTO corrections (name, label, made)
        SELECT e.id, e.name, max(c.made) FROM corrections c JOIN entities e ON e.name = c.label
        JOIN entities merged ON merged.id = c.name AND NOT merged.mentions
        WHERE e.unknown AND e.mentions GROUP BY e.id"""
    )
