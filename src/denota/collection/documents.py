"""A collection's documents."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, partial

from denota.collection.database import Database, value
from denota.collection.dates import date_of
from denota.collection.entities import stored_entity
from denota.collection.mentions import shown_mentions
from denota.documents import Document, LinkedDocument, Position, id_text
from denota.support.safe import to_json
from denota.text.normalize import without_surrogates

_TITLE_FIELDS = ("title", "headline", "título", "titulo", "subject")
_LONGEST_TITLE = 300
_ENTITIES_REMEMBERED = 20_000


@dataclass(frozen=True)
class Arrival:
    """A document that is to be stored."""

    where: str
    document: Document
    digest: bytes  # of it as it was read
    source: str | None = None


def digest_of(document: Document) -> bytes:
    given = [document.text, dict(sorted(document.extra.items())), _given(replace(document, id=None))]
    return hashlib.blake2b(json.dumps(given).encode(), digest_size=16).digest()


def _given(document: Document) -> dict[str, object]:
    """What linking it again needs, beside its text and fields."""
    spans = None if document.spans is None else [(span.start, span.end, span.type) for span in document.spans]
    return {
        "id": document.id,
        "lang": document.lang,
        "spans": spans,
        "near": document.near,
        "positions": document.positions,
    }


def key_of(database: Database, document_id: str) -> int | None:
    key: int | None = value(database, "SELECT key FROM documents WHERE id = ?", document_id)
    return key


def stored_digest(database: Database, document_id: str) -> bytes | None:
    digest: bytes | None = value(database, "SELECT digest FROM documents WHERE id = ?", document_id)
    return digest


def save_document(
    database: Database, arrival: Arrival, linked: LinkedDocument, stamp: str, *, is_changed: bool
) -> int:
    """Only a new or changed one has its text stored and indexed."""
    titles = (each for name, each in linked.extra.items() if name.strip().lower() in _TITLE_FIELDS)
    title = next((each for each in titles if isinstance(each, str) and each.strip()), None)
    title = title and without_surrogates(" ".join(title.split())[:_LONGEST_TITLE])
    own_id = id_text(linked.id)
    key: int = value(
        database,
        """INSERT INTO documents (id, lang, date, title, source, digest, linked_with) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)
        ON CONFLICT (id) DO UPDATE SET (lang, date, title, source, digest, linked_with) = (?2, ?3, ?4, ?5, ?6, ?7)
        RETURNING key""",
        *(own_id, linked.lang, date_of(linked.extra)[0], title, arrival.source, arrival.digest, stamp),
    )
    if is_changed:
        database.execute(
            "REPLACE INTO texts (rowid, title, text, fields, given) VALUES (?, ?, ?, ?, ?)",
            (
                key,
                title,
                without_surrogates(linked.text),
                to_json(linked.extra),
                to_json(_given(arrival.document)),
            ),
        )
    return key


def as_it_arrived(database: Database, key: int) -> Arrival:
    query = "SELECT text, fields, given, id, digest, source FROM documents JOIN texts ON texts.rowid = key WHERE key = ?"
    text, fields, given, own_id, digest, source = database.execute(query, (key,)).fetchone()
    given = json.loads(given)
    given["positions"] = [Position(*each) for each in given["positions"]]
    return Arrival(f"document {own_id}", Document(text, extra=json.loads(fields), **given), digest, source)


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
        yield replace(without_mentions(database, key), mentions=tuple(mentions), entities=entities)
