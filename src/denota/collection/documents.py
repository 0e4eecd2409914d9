"""A collection's documents."""

import json
import time
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache, partial

from denota.collection.arrivals import Arrival, as_stored
from denota.collection.database import Database, value
from denota.collection.entities import stored_entity
from denota.collection.mentions import shown_mentions
from denota.documents import Document, LinkedDocument, Position, id_text, ocr_pages
from denota.support.safe import to_json
from denota.text.normalize import without_surrogates

_TITLE_FIELDS = ("title", "headline", "título", "titulo", "subject")
_LONGEST_TITLE = 300
_ENTITIES_REMEMBERED = 20_000


def _given(document: Document) -> dict[str, object]:
    """What linking it again needs, beside its text and fields."""
    spans = None if document.spans is None else as_stored(document.spans)
    return {
        "id": document.id,
        "lang": document.lang,
        "spans": spans,
        "near": document.near,
        "positions": document.positions,
        "marked": as_stored(document.marked),
    }


def key_of(database: Database, document_id: str) -> int | None:
    key: int | None = value(database, "SELECT key FROM documents WHERE id = ?", document_id)
    return key


def save_document(database: Database, arrival: Arrival, linked: LinkedDocument, stamp: str) -> int:
    """Under the id of `linked`, in place of any version that has it."""
    titles = (each for name, each in linked.extra.items() if name.strip().lower() in _TITLE_FIELDS)
    title = next((each for each in titles if isinstance(each, str) and each.strip()), None)
    title = title and without_surrogates(" ".join(title.split())[:_LONGEST_TITLE])
    own_id = id_text(linked.id)
    database.execute(
        "REPLACE INTO superseded SELECT key, digest, ? FROM documents WHERE id = ? AND digest != ?",
        (time.time(), own_id, arrival.digest),
    )
    cells = {
        "id": own_id,
        "lang": linked.lang,
        "date": arrival.date.iso,
        "title": title,
        "linked_with": stamp,
        "kind": arrival.kind,
        "called": arrival.called,
        "origin": arrival.origin.address,
        "digest": arrival.digest,
        "content": arrival.content,
    }
    columns, values = ", ".join(cells), ", ".join(f":{name}" for name in cells)
    ((key,),) = database.execute(
        f"""INSERT INTO documents ({columns}) VALUES ({values})
        ON CONFLICT (id) DO UPDATE SET ({columns}) = ({values}) RETURNING key""",
        cells,
    ).fetchall()
    given = _given(replace(arrival.document, id=linked.id))
    database.execute(
        "REPLACE INTO texts (rowid, title, text, fields, given) VALUES (?, ?, ?, ?, ?)",
        (key, title, without_surrogates(linked.text), to_json(linked.extra), to_json(given)),
    )
    return int(key)


def as_it_arrived(database: Database, key: int) -> Document:
    query = "SELECT text, fields, given FROM texts WHERE rowid = ?"
    text, fields, given = database.execute(query, (key,)).fetchone()
    given = json.loads(given)
    given["positions"] = [Position(*each) for each in given["positions"]]
    return Document(text, extra=json.loads(fields), **given)


def without_mentions(database: Database, key: int) -> LinkedDocument:
    query = "SELECT given, lang, text, fields FROM documents JOIN texts ON texts.rowid = key WHERE key = ?"
    given, lang, text, fields = database.execute(query, (key,)).fetchone()
    return LinkedDocument(json.loads(given)["id"], lang, text, (), json.loads(fields))


def linked_documents(database: Database, keys: Iterable[int]) -> Iterator[LinkedDocument]:
    """As `link` gives them, but that an unknown has a `name` too."""
    entity_at = lru_cache(_ENTITIES_REMEMBERED)(partial(stored_entity, database))
    for key in keys:
        mentions = shown_mentions(database, key, entity_at)
        held = (
            entity_at(each)
            for (each,) in database.execute("SELECT entity FROM appearances WHERE document = ?", (key,))
        )
        entities = {each.entity.id: each.entity for each in held if not each.unknown}
        document = without_mentions(database, key)
        if scanned := ocr_pages(document.extra):
            mentions = [replace(each, ocr=each.page in scanned or None) for each in mentions]
        yield replace(document, mentions=tuple(mentions), entities=entities)
