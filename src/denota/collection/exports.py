"""What a collection's corrections say, in the forms that other commands read."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from denota.collection.database import Database, column
from denota.collection.documents import linked_documents
from denota.collection.stored_corrections import decisions, stored_corrections
from denota.collection.wording import worded
from denota.documents import LinkedDocument, Mention
from denota.formats.write.files import output
from denota.formats.write.tables import write_table
from denota.formats.write.tally import context_of
from denota.formats.write.terminal import write_terminal_table
from denota.linker import Linker
from denota.resolve.correct.row import COLUMNS, entry_id
from denota.support.safe import to_json

_ENTITY_COLUMNS = ("id", "name", "aliases", "type", "count", "description", "contexts")
_CONTEXTS = 3


def write_corrections(database: Database, path: Path) -> None:
    """A row for each place where a correction holds."""
    rows = ((row.number, *row.cells) for row in stored_corrections(database).rows)
    write_table(("number", *COLUMNS), rows, path, types={"number": int, "start": int, "end": int})


def print_corrections(database: Database) -> None:
    """A line for each correction: in words for a terminal, and as CSV for a pipe."""
    found = ((rows[0], worded(database, rows)) for rows in decisions(database).values())
    if sys.stdout.isatty():
        lines = ((each.number, each.made, str(each)) for _, each in found)
        write_terminal_table(("number", "made (UTC)", "correction"), lines, sys.stdout)
    else:
        rows = ((each.number, *row.cells, each.made, str(each)) for row, each in found)
        write_table(("number", *COLUMNS, "made", "in_words"), rows, None)


def write_labels(database: Database, linker: Linker, path: Path) -> int:
    """The documents with answers that corrections decided, and only those answers. Returns how many."""
    count = 0
    keys = column(database, "SELECT DISTINCT document FROM mentions WHERE correction AND confidence = 1")
    with output(path, "jsonl") as out:
        for document in linked_documents(database, keys):
            decided = (_label(each, document, linker) for each in document.mentions if each.confidence == 1)
            if labels := list(filter(None, decided)):
                print(to_json(document.to_dict() | {"mentions": labels}), file=out)
                count += len(labels)
    return count


def _label(mention: Mention, document: LinkedDocument, linker: Linker) -> dict[str, Any] | None:
    """With the id that the KBs of the document's own language have. None if they lack the entity."""
    span = {"start": mention.start, "end": mention.end, "text": mention.text, "type": mention.type}
    if mention.entity is None:
        return span | {"entity": None, "cluster": mention.cluster}
    # A title may mean something else there, so it is tried last.
    known = (linker.entity(each, lang=document.lang) for each in reversed(mention.ids or [mention.entity]))
    return next((span | {"entity": each.id} for each in known if each and not each.outside), None)


def write_named_unknowns(database: Database, path: Path) -> int:
    """As an entity file. Returns how many."""
    rows = list(_named_unknowns(database))
    write_table(_ENTITY_COLUMNS, rows, path, types={"count": int})
    return len(rows)


def _named_unknowns(database: Database) -> Iterator[tuple[Any, ...]]:
    labels = set(column(database, "SELECT label FROM corrections"))
    query = """SELECT key, id, name, type, mentions, description FROM entities
    WHERE unknown AND key IN (SELECT entity FROM mentions WHERE correction) ORDER BY mentions DESC, key"""
    for key, cluster, name, kind, count, description in database.execute(query).fetchall():
        if not description and name not in labels:
            continue
        spellings = column(
            database, "SELECT name FROM names WHERE entity = ? GROUP BY name ORDER BY sum(mentions) DESC", key
        )
        keys = column(database, "SELECT document FROM appearances WHERE entity = ? LIMIT ?", key, _CONTEXTS)
        contexts = [
            context_of(document.text, next(each for each in document.mentions if each.cluster == cluster))
            for document in linked_documents(database, keys)
        ]
        aliases = [each for each in spellings if each != name]
        yield entry_id(cluster), name, aliases, kind, count, description or "", contexts
