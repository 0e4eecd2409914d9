"""What a mention could be corrected to."""

from denota.collection.database import Database
from denota.collection.documents import as_it_arrived
from denota.collection.entities import keys_called
from denota.collection.explore import shown
from denota.collection.explore.pages import document_key
from denota.collection.explore.searching import keys_named
from denota.collection.explore.shown import Shown
from denota.collection.quoting import around
from denota.documents import Document
from denota.kb.catalog.search import search
from denota.kb.schema import Entity
from denota.linker import Linker
from denota.pipeline.mentions import Detail

_DETAIL = Detail(top_k=5, explain=True)
_WINDOW = 2500
_FOUND = 5


def weighed_again(database: Database, linker: Linker, document_id: str, start: int, end: int) -> Shown:
    """A collection stores no candidates, so the words around the span are linked again."""
    key = document_key(database, document_id)
    whole = as_it_arrived(database, key)
    first, last = around(whole.text, start, end, _WINDOW)
    lang, spans = shown.heading(database, key)["lang"], [(start - first, end - first)]
    window = Document(whole.text[first:last], lang=lang, spans=spans, near=whole.near, extra=whole.extra)
    (mention,) = linker.link_unclustered(window, _DETAIL)[0].mentions
    answers = {
        each: linker.answer_for(each.entity, lang) for each in mention.candidates or () if not each.outside
    }
    chosen = linker.answer_for(mention.entity, lang) if mention.entity else None
    return {
        "entity": chosen and _id_here(database, chosen),
        "why": mention.explanation and [mention.explanation.summary, *mention.explanation.because],
        "candidates": [
            _as_choice(database, entity) | {"probability": each.probability}
            for each, entity in answers.items()
            if entity
        ],
    }


def _as_choice(database: Database, entity: Entity) -> Shown:
    return {"id": _id_here(database, entity)} | {
        field: getattr(entity, field) for field in ("name", "type", "description")
    }


def _id_here(database: Database, entity: Entity) -> str:
    """The collection may know it by the id of another language, or have that title for something else."""
    keys = (key for mark in filter(None, (entity.url, entity.qid)) for key in keys_called(database, mark))
    return next((str(shown.entity(database, key)["id"]) for key in keys), entity.id)


def called(database: Database, linker: Linker, words: str) -> list[Shown]:
    """Those of the collection, and then others of its KBs."""
    found = {each["id"]: each for each in shown.entities(database, keys_named(database, words)[:_FOUND])}
    with linker.stacks.blaming_damage():
        for entity, _ in search(list(linker.stacks.each()), words, _FOUND):
            choice = _as_choice(database, entity)
            found.setdefault(choice["id"], choice)
    return list(found.values())
