"""Migrate a collection of format 1, in the caller's transaction."""

import re
from dataclasses import replace
from pathlib import PurePath

from denota.collection.arrivals import DocumentKind, content_of, digest_of
from denota.collection.database import Database, column, create_missing_tables, save_setting
from denota.collection.dates import date_of
from denota.collection.documents import as_it_arrived
from denota.collection.mentions import doubt_of
from denota.collection.stored_corrections import decisions, rewrite_decision
from denota.collection.unknown_names import unknown_names
from denota.collection.writer import NOT_YET_OBEYED
from denota.formats.write.names import as_name
from denota.resolve.correct.rules import text_key

_REBUILT = ("documents", "mentions", "uncorrected", "names")
_OF_MENTION = 'document, number, start, "end", text, entity, type, demonym, confidence, page, time'
_COPIES = (
    f"""INSERT INTO mentions ({_OF_MENTION}, correction, typed, moved, said)
    SELECT {_OF_MENTION}, correction, iif(typed, correction, NULL), 0, '' FROM old_mentions""",
    f"INSERT INTO uncorrected ({_OF_MENTION}, folded) SELECT * FROM old_uncorrected",
    """INSERT INTO names SELECT entity, as_name(text), type, demonym, type, typed, '', text_key(as_name(text)), count(*),
    sum(doubt_of(confidence)) FROM old_mentions GROUP BY 1, 2, 3, 4, 6""",
    # A pair that was called different is a correction now.
    """INSERT INTO corrections (name, not_same_as, every)
    SELECT a.id, b.id, 'entity' FROM suggestions JOIN entities a ON a.key = one JOIN entities b ON b.key = other
    WHERE dismissed""",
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


def _keep_inherited_labels(database: Database) -> None:
    """In format 1 an unknown took the label of one that was merged into it. That becomes a correction of its own."""
    database.execute(
        """INSERT INTO corrections (name, label, made)
        SELECT e.id, e.name, max(c.made) FROM corrections c JOIN entities e ON e.name = c.label
        JOIN entities merged ON merged.id = c.name AND NOT merged.mentions
        WHERE e.unknown AND e.mentions GROUP BY e.id"""
    )
