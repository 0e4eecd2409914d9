"""What a mention could be corrected to."""

from denota.catalog.search import search
from denota.collection.database import Database
from denota.collection.documents import as_it_arrived
from denota.collection.entities import keys_called
from denota.collection.explore import shown
from denota.collection.explore.listings import entities_called
from denota.collection.explore.pages import document_key
from denota.collection.explore.shown import Shown
from denota.documents import Document
from denota.link.answers import Detail
from denota.linker import Linker

_DETAIL = Detail(top_k=5, explain=True)
_WINDOW = 2500
_FOUND = 5


def weighed_again(database: Database, linker: Linker, document_id: str, start: int, end: int) -> Shown:
    """A collection stores no candidates, so the words around the span are linked again."""
    key = document_key(database, document_id)
    whole = as_it_arrived(database, key).document
    first, last = shown.around(whole.text, start, end, _WINDOW)
    lang, spans = shown.heading(database, key)["lang"], [(start - first, end - first)]
    window = Document(whole.text[first:last], lang=lang, spans=spans, near=whole.near, extra=whole.extra)
    (mention,) = linker.link_unclustered(window, _DETAIL)[0].mentions
    return {
        "entity": mention.entity and _id_here(database, linker, mention.entity, lang),
        "why": mention.explanation and [mention.explanation.summary, *mention.explanation.because],
        "candidates": [
            {
                "id": _id_here(database, linker, each.entity, lang),
                "name": each.name,
                "probability": each.probability,
            }
            for each in mention.candidates or ()
            if not each.outside
        ],
    }


def _id_here(database: Database, linker: Linker, entity_id: str, lang: str) -> str:
    """The collection may know it by the id of another language, or have that title for something else."""
    entity = linker.answer_for(entity_id, lang)
    marks = (entity.url, entity.qid) if entity else ()
    keys = (key for mark in filter(None, marks) for key in keys_called(database, mark))
    return next((str(shown.entity(database, key)["id"]) for key in keys), entity_id)


def called(database: Database, linker: Linker, words: str) -> list[Shown]:
    """Those of the collection, and then others of its KBs."""
    found = {each["id"]: each for each in entities_called(database, words, _FOUND)}
    with linker.stacks.blaming_damage():
        for entity, _ in search(list(linker.stacks.each()), words, _FOUND):
            fields = ("id", "name", "type", "description", "region", "country")
            found.setdefault(entity.id, {field: getattr(entity, field) for field in fields})
    return list(found.values())
