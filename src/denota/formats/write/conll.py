"""CoNLL: a token, its entity and its IOB2 tag on each line, and a blank line after each sentence."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import TextIO

from denota.documents import LinkedDocument, Mention
from denota.text.languages import language, language_codes
from denota.text.tokens import sentences

# As CoNLL-2003 has it, which is the only form that spaCy knows.
_NEW_DOCUMENT = "-DOCSTART- -X- O O\n"


def write_conll(documents: Iterable[LinkedDocument], out: TextIO) -> None:
    for document in documents:
        out.write(_NEW_DOCUMENT)
        out.writelines(_lines(document))
        out.write("\n")


def _lines(document: LinkedDocument) -> Iterator[str]:
    mentions = _apart(document.mentions)
    ends, last = [each.end for each in mentions], None
    for start, end, opens_sentence in _tokens(document, mentions):
        at = bisect_right(ends, start)
        own = mentions[at] if at < len(mentions) and mentions[at].start < end else None
        goes_on = own is not None and own is last
        tag = f"{'I' if goes_on else 'B'}-{own.type}" if own else "O"
        entity = (own.entity or own.cluster or "_") if own else "_"
        if opens_sentence and not goes_on:
            yield "\n"
        yield f"{document.text[start:end]}\t{'_'.join(entity.split())}\t{tag}\n"
        last = own


def _apart(mentions: Iterable[Mention]) -> list[Mention]:
    """Tags cannot overlap, so the first and longest stands."""
    kept: list[Mention] = []
    for mention in sorted(mentions, key=lambda each: (each.start, -each.end)):
        if not kept or kept[-1].end <= mention.start:
            kept.append(mention)
    return kept


def _tokens(document: LinkedDocument, mentions: list[Mention]) -> Iterator[tuple[int, int, bool]]:
    """Cut wherever a name starts or ends. Each says whether it opens a sentence."""
    edges = sorted({edge for each in mentions for edge in (each.start, each.end)})
    for sentence in sentences(
        document.text, language(document.lang if document.lang in language_codes() else "en")
    ):
        for token, start in enumerate(sentence.starts):
            end = sentence.end(token)
            cuts = [start, *edges[bisect_right(edges, start) : bisect_left(edges, end)], end]
            yield from ((first, last, first == sentence.starts[0]) for first, last in pairwise(cuts))
