"""The labelled documents that the shipped recognisers learn from, with MISC in all of them."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from denota.documents import Document, Span
from denota.pipeline.recognize.features import Featurizer, Token
from denota.text.lexicon import COUNTRY, DEMONYM
from denota.text.normalize import name_key
from denota.text.tokens import Sentence, sentences
from denota.train.corpora import for_training

TAUGHT = ("wikipedia", "news")
# In court rulings, what has capitals and no label is jargon.
WITHOUT_OTHER_NAMES = "pt-lener-br"


def labelled(data: Path, work: Path, features: Featurizer, *, natural: bool = True) -> list[Document]:
    lang = features.lang.code
    documents = for_training(data, lang, natural=natural)
    if lang == "en":
        others = {each.text: each.spans for each in taught(work, "corpora")}
        documents = [with_other_names(each, others.get(each.text, ())) for each in documents]
        documents += [each for source in TAUGHT for each in taught(work, source)]
    else:
        documents = [
            each
            if each.extra["has_misc"] or each.extra["corpus"] == WITHOUT_OTHER_NAMES
            else with_other_names(each, list(unlabelled_names(each, features)))
            for each in documents
        ]
    return [each if each.extra.get("has_misc") else with_countries(each, features) for each in documents]


def with_countries(document: Document, features: Featurizer) -> Document:
    """A country is a place, even where the teacher reads `US troops` as a nationality, or people missed it."""

    def is_country(name: str) -> bool:
        return features.lexicon.lists(name_key(name)) & (COUNTRY | DEMONYM) == COUNTRY and (
            not name.isupper() or len(name_key(name)) == 2
        )

    spans = [
        replace(span, type="LOC")
        if span.type == "MISC" and is_country(document.text[span.start : span.end])
        else span
        for span in document.spans
    ]
    return replace(document, spans=spans)


def taught(work: Path, source: str) -> list[Document]:
    lines = (work / f"teacher-{source}.jsonl").read_text("utf-8").splitlines()
    documents = (Document.from_dict(json.loads(line) | {"corpus": source}) for line in lines)
    return [replace(each, spans=mended(each.spans, each.text)) for each in documents]


def mended(spans: list[Span], text: str) -> list[Span]:
    """The teacher often starts a new name at a hyphen, after an initial or after a particle."""
    joined: list[Span] = []
    for span in sorted(spans, key=lambda span: span.start):
        before = text[joined[-1].start : joined[-1].end] if joined else ""
        gap = text[joined[-1].end : span.start] if joined else None
        same = bool(joined) and joined[-1].type == span.type
        if (
            gap == ""
            or (gap in ("-", " ") and same and span.type == "PER")
            or (gap == "-" and same and span.type == "ORG")
            or (gap == ". " and same and len(before.split()[-1]) == 1)
            or (gap == " " and " " in before and before.split()[-1].islower())
        ):
            joined[-1] = replace(joined[-1], end=span.end)
        else:
            joined.append(span)
    return [span for span in joined if any(map(str.isupper, text[span.start : span.end]))]


def with_other_names(document: Document, found: list[Span]) -> Document:
    added = [
        span
        for span in found
        if span.type == "MISC"
        and document.text[span.start - 1 : span.start] not in ("@", "/")
        and not any(each.start < span.end and span.start < each.end for each in document.spans)
    ]
    return replace(document, spans=sorted([*document.spans, *added], key=lambda span: span.start))


def unlabelled_names(document: Document, features: Featurizer) -> Iterator[Span]:
    """Where every person, organisation and place is labelled, the other capitalised names are MISC."""
    lang = features.lang
    inside = {at for span in document.spans for at in range(span.start, span.end)}
    for sentence in sentences(document.text, lang):
        tokens = list(map(features.token, sentence.words))
        if features.casing(sentence.words, tokens):
            continue
        free = [start not in inside for start in sentence.starts]
        for first, last in capitalised_runs(sentence, tokens, free):
            word, known = sentence.words[first].rstrip(".").lower(), tokens[first].known
            is_title = word in lang.honorifics or (last + 1 < len(free) and not free[last + 1])
            is_name = first < last or (len(word) > 2 and (known.is_name or not known.capitals))
            is_date = {word, sentence.words[last].lower()} <= lang.calendar
            if is_name and not is_title and not is_date:
                yield Span(sentence.starts[first], sentence.end(last), "MISC")


def capitalised_runs(sentence: Sentence, tokens: list[Token], free: list[bool]) -> list[tuple[int, int]]:
    """The first and last token of each. A capital that only opens a sentence or a quotation is in none."""
    runs: list[tuple[int, int]] = []
    for at, token in enumerate(tokens):
        before = sentence.words[at - 1] if at else "."
        opens = not (before[-1].isalnum() or before in ",(")
        quoted_title = before in '«"“' and at + 1 < len(tokens) and tokens[at + 1].capital
        if not (token.capital and free[at]) or (opens and not token.known.is_name and not quoted_title):
            continue
        gap = range(runs[-1][1] + 1, at) if runs else range(3)
        if len(gap) < 3 and all(tokens[between].joins and free[between] for between in gap):
            runs[-1] = runs[-1][0], at
        else:
            runs.append((at, at))
    return runs
