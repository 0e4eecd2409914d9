"""The baseline: a name's commonest target, with no look at the text."""

import re
from collections.abc import Sequence

from denota.documents import Candidate, Document, LinkedDocument, Mention, Span
from denota.kb.protocol import KnowledgeBase
from denota.kb.search import commonest

_CAPITALISED_RUN = re.compile(r"\b[A-ZÀ-Þ]\w+(?: [A-ZÀ-Þ]\w+)*")
_SENTENCE_START = re.compile(r"(?:^|[.!?\n])\W*$")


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
