"""NIF corpora."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from denota.errors import DenotaError
from denota.formats.labelled.gold import GoldDocument, Label
from denota.formats.read.nif import ITS, Nif
from denota.formats.read.text_files import read_text
from denota.formats.read.uris import entity_id
from denota.kb.protocol import KnowledgeBase
from denota.kb.schema import ENTITY, KINDS, NameKind


def read_nif(path: Path, kb: KnowledgeBase | None) -> Iterator[GoldDocument]:
    try:
        corpus = Nif(read_text(path))
    except DenotaError as error:
        raise DenotaError(f"{path}: {error}") from None
    for document, phrases in zip(corpus.documents, corpus.phrases, strict=True):
        uris = [sorted(map(str, corpus.graph.objects(phrase, ITS.taIdentRef))) for phrase in phrases]
        yield GoldDocument(replace(document, spans=document.spans or []), [_label(each, kb) for each in uris])


def _label(uris: list[str], kb: KnowledgeBase | None) -> Label:
    """A corpus is labelled against all of DBpedia as it once was. What the KB lacks is NIL, and redirects are followed."""
    named = next(filter(None, map(entity_id, uris)), None)
    if named is None or kb is None:
        return Label(bool(uris), named, next(iter(uris), None))
    postings = kb.spelled(named)
    rows = [
        row
        for row in (kb.find(named), *postings[postings[:, KINDS] & NameKind.ALIAS > 0, ENTITY].tolist())
        if row is not None
    ]
    entity = kb.entity(rows[0]) if rows else None
    return Label(True, entity.id if entity and not entity.outside else None, named)
