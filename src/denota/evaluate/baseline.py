"""The baseline: a name's commonest target, with no look at the text."""

import re
from collections.abc import Sequence

import numpy as np

from denota.documents import Candidate, Document, LinkedDocument, Mention, Span
from denota.kb.schema import ENTITY, FULL_NAME, KINDS, LINKS
from denota.kb.store import KnowledgeBase
from denota.text.normalize import name_key

_CAPITALISED_RUN = re.compile(r"\b[A-ZÀ-Þ]\w+(?: [A-ZÀ-Þ]\w+)*")
_SENTENCE_START = re.compile(r"(?:^|[.!?\n])\W*$")


def commonest(kb: KnowledgeBase, name: str) -> tuple[list[int], float]:
    """The targets of this exact anchor, else the entities of this name, the most populous first; and the first's share."""
    postings = kb.spelled(name)
    linked = postings[postings[:, LINKS] > 0]
    if len(linked):
        return linked[:, ENTITY].tolist(), float(linked[0, LINKS] / linked[:, LINKS].sum())
    if not len(postings):
        postings = kb.spelled(name[:1].upper() + name[1:])
    if not len(postings) and not kb.manifest.counts["links"]:
        postings = kb.named(name_key(name))
    entities = postings[postings[:, KINDS] & FULL_NAME > 0, ENTITY]
    order = (-np.nan_to_num(kb.facts(entities)["population"])).argsort(kind="stable")
    return entities[order].tolist(), 1 / max(len(entities), 1)


def link_commonest(kb: KnowledgeBase, documents: Sequence[Document]) -> list[LinkedDocument]:
    """NILs cluster by equal names. Without spans, a name is a run of capitalised words."""
    return [
        LinkedDocument(
            document.id,
            document.lang or "",
            document.text,
            tuple(
                _mention(kb, document.text, span)
                for span in (_runs(document.text) if document.spans is None else document.spans)
            ),
        )
        for document in documents
    ]


def _runs(text: str) -> list[Span]:
    return [
        Span(*run.span())
        for run in _CAPITALISED_RUN.finditer(text)
        if " " in run[0] or not _SENTENCE_START.search(text[max(run.start() - 8, 0) : run.start()])
    ]


def _mention(kb: KnowledgeBase, text: str, span: Span) -> Mention:
    name = text[span.start : span.end]
    found, share = commonest(kb, name)
    candidates = tuple(Candidate(kb.id(entity), "", 0.0) for entity in found)
    best = kb.entity(found[0]) if found else None
    kind = span.type or (best and best.type) or "PER"
    if best is None or best.outside:
        return Mention(
            span.start, span.end, name, kind, None, share, cluster=name.casefold(), candidates=candidates
        )
    return Mention(
        span.start, span.end, name, kind, best.id, share, lat=best.lat, lon=best.lon, candidates=candidates
    )
