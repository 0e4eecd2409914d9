"""The errors of finding names in raw text."""

from collections.abc import Iterator, Sequence

from denota.documents import LinkedDocument, Mention, Span
from denota.evaluate.results import Mistake
from denota.formats.labelled.gold import GoldDocument


def recognition_mistakes(
    gold: GoldDocument, linked: LinkedDocument, types: Sequence[str] | None
) -> Iterator[Mistake]:
    """Of the names of these types, or with none, of those that have an entity: the ones that the figures count."""
    text, spans = linked.text, gold.document.spans or ()
    if types:
        wanted = [span for span in spans if span.type in types]
    else:
        wanted = [span for span, label in zip(spans, gold.labels, strict=True) if label.entity]
    # The names that are found never overlap.
    found_at = {at: each for each in linked.mentions for at in range(each.start, each.end)}
    accounted = {(span.start, span.end) for span in (wanted if types else spans)}

    def words(name: Span | Mention) -> str:
        return f"{text[name.start : name.end]} ({name.type})" if types else text[name.start : name.end]

    for span in wanted:
        met = {each.start: each for at in range(span.start, span.end) if (each := found_at.get(at))}.values()
        places = [(each.start, each.end) for each in met]
        accounted.update(places)
        if places != [(span.start, span.end)]:
            cause = "wrong span" if met else "name not found"
        elif types and found_at[span.start].type != span.type:
            cause = "wrong type"
        else:
            continue
        yield Mistake(cause, text, span.start, span.end, words(span), ", ".join(map(words, met)), None)
    for each in linked.mentions:
        if (each.type in types if types else each.entity) and (each.start, each.end) not in accounted:
            yield Mistake("name not in the gold", text, each.start, each.end, "no label", words(each), None)
