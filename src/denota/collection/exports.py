"""What a collection's corrections say, in the forms that other commands read."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from denota.collection.database import Database, column
from denota.collection.documents import linked_documents
from denota.collection.writer import stored_corrections
from denota.correct.row import COLUMNS, entry_id
from denota.documents import LinkedDocument, Mention
from denota.linker import Linker
from denota.support.safe import to_json
from denota.write.files import output
from denota.write.tables import write_table
from denota.write.tally import context_of

_ENTITY_COLUMNS = ("id", "name", "aliases", "type", "count", "description", "contexts")
_CONTEXTS = 3


def write_corrections(database: Database, path: Path | None) -> None:
    rows = ((row.number, *row.cells) for row in stored_corrections(database).rows)
    write_table(("number", *COLUMNS), rows, path, types={"number": int, "start": int, "end": int})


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
    corrections = stored_corrections(database)
    query = """SELECT key, id, name, type, mentions, description FROM entities
    WHERE unknown AND key IN (SELECT entity FROM mentions WHERE correction) ORDER BY mentions DESC, key"""
    for key, cluster, name, kind, count, description in database.execute(query).fetchall():
        spellings = column(
            database, "SELECT name FROM names WHERE entity = ? GROUP BY name ORDER BY sum(mentions) DESC", key
        )
        if not any(corrections.said_of(cluster, spellings)):
            continue
        keys = column(database, "SELECT document FROM appearances WHERE entity = ? LIMIT ?", key, _CONTEXTS)
        contexts = [
            context_of(document.text, next(each for each in document.mentions if each.cluster == cluster))
            for document in linked_documents(database, keys)
        ]
        aliases = [each for each in spellings if each != name]
        yield entry_id(cluster), name, aliases, kind, count, description or "", contexts
