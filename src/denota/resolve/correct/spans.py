"""Where in a document its corrections put names."""

from collections.abc import Iterable, Iterator

from denota.documents import LinkedDocument, Mention
from denota.pipeline.recognize.crf import crf_for
from denota.resolve.correct.row import IGNORE, Correction
from denota.resolve.correct.rules import Scope, spelling, text_key

Edges = tuple[int, int]


def ids_of(mention: Mention) -> list[str]:
    return [*filter(None, [mention.entity, mention.cluster]), *(mention.ids or ())]


def pinned(rows: Iterable[Correction], document: LinkedDocument) -> dict[Edges, list[Correction]]:
    """The rows that are about one span, by that span. The span that was corrected last comes last."""
    spans: dict[Edges, list[Correction]] = {}
    for row in rows:
        if row.start is not None and (edges := located(row, document)):
            spans[edges] = [*spans.pop(edges, []), row]
    return spans


def located(row: Correction, document: LinkedDocument) -> Edges | None:
    """Once the text has been edited, the name is where it stands nearest to its old place."""
    start, end, text = row.start or 0, row.end or 0, document.text
    if end <= len(text) and (there := text_key(text[start:end])):
        answers = (ids_of(each) for each in document.mentions if (each.start, each.end) == (start, end))
        if not row.name or text_key(row.name) == there or any(row.name in ids for ids in answers):
            return start, end
    spans = (found.span() for found in spelling(row.name).finditer(text)) if row.name else ()
    return min(spans, key=lambda span: abs(span[0] - start), default=None)


def missed(
    document: LinkedDocument, spans: dict[Edges, list[Correction]], here: Scope, everywhere: Scope
) -> list[Edges]:
    """The spans to add. They do not overlap, and take the place of the mentions that they do overlap."""
    found = [*_unrecognised(document, here, everywhere)]
    if not spans and not found:
        return []
    recognised = {(each.start, each.end) for each in document.mentions}
    named = [edges for edges, rows in reversed(spans.items()) if rows[-1].entity != IGNORE]
    added, taken = [], bytearray(len(document.text))
    for start, end in [*named, *found]:
        if not any(taken[start:end]):
            taken[start:end] = b"\1" * (end - start)
            added.append((start, end))
    return [edges for edges in added if edges not in recognised]


def _unrecognised(document: LinkedDocument, here: Scope, everywhere: Scope) -> Iterator[Edges]:
    """Names that stand outside any mention, or reach beyond one. The longest come first."""
    found = [(start, end) for start, end, _ in here.written_in(document.text)]
    for start, end, name in everywhere.written_in(document.text):
        # A row for May, in all documents, is not about the month.
        if " " in name or not crf_for(document.lang).lexicon.word(name.lower()).is_ordinary:
            found.append((start, end))
    reach = [0] * len(document.text) if found else []
    for mention in document.mentions if found else ():
        for at in range(mention.start, mention.end):
            reach[at] = max(reach[at], mention.end)
    yield from sorted(
        (each for each in found if reach[each[0]] < each[1]), key=lambda each: each[0] - each[1]
    )
