"""All the names of a text: those to link, and those that only give context."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate

from denota.documents import Span
from denota.kb.store import KnowledgeBase
from denota.recognize.crf import Crf
from denota.recognize.known import with_known_names
from denota.recognize.names import Name


def find_names(text: str, given: Sequence[Span] | None, crf: Crf, kb: KnowledgeBase) -> list[Name]:
    """With `given`, those come first and in their order, and the CRF's other names follow, not asked for."""
    if given is not None and not given:
        return []
    sentences = crf.split(text)
    found, viewed = crf.read(sentences, given or ())
    if given is None:
        return with_known_names(found, sentences, crf.features, crf.lang, kb)
    ordered = sorted(viewed, key=lambda name: name.start)
    starts, reach = [name.start for name in ordered], [0, *accumulate((name.end for name in ordered), max)]
    same_span = {(name.start, name.end): name for name in found}
    for name in viewed:
        if not name.typed and (twin := same_span.get((name.start, name.end))):
            name.odds = twin.odds  # which has heard the rest of the document
    context = [name for name in found if reach[bisect_left(starts, name.end)] <= name.start]
    for name in context:
        name.asked = False
    return viewed + context
