"""The labelled documents that the shipped recognisers learn from, with MISC in all of them."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from denota.documents import Document, Span
from denota.pipeline.recognize.casing import Casing, casings
from denota.pipeline.tables import Texts, Tokenizer, Tokens, Trait
from denota.text.lexicon import COUNTRY, DEMONYM
from denota.text.normalize import name_key
from denota.train.corpora import for_training
from denota.train.crf_examples import tags_of

TAUGHT = ("wikipedia", "news")
# In court rulings, what has capitals and no label is jargon.
WITHOUT_OTHER_NAMES = "pt-lener-br"


def labelled(data: Path, work: Path, tokenizer: Tokenizer, *, natural: bool = True) -> list[Document]:
    lang = tokenizer.lang.code
    documents = for_training(data, lang, natural=natural)
    if lang == "en":
        others = {each.text: each.spans for each in taught(work, "corpora")}
        documents = [with_other_names(each, others.get(each.text, ())) for each in documents]
        documents += [each for source in TAUGHT for each in taught(work, source)]
    else:
        documents = [
            each
            if each.extra["has_misc"] or each.extra["corpus"] == WITHOUT_OTHER_NAMES
            else with_other_names(each, list(unlabelled_names(each, tokenizer)))
            for each in documents
        ]
    return [each if each.extra.get("has_misc") else with_countries(each, tokenizer) for each in documents]


def with_countries(document: Document, tokenizer: Tokenizer) -> Document:
    """A country is a place, even where the teacher reads `US troops` as a nationality, or people missed it."""

    def is_country(name: str) -> bool:
        return tokenizer.lexicon.lists(name_key(name)) & (COUNTRY | DEMONYM) == COUNTRY and (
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


def unlabelled_names(document: Document, tokenizer: Tokenizer) -> Iterator[Span]:
    """Where every person, organisation and place is labelled, the other capitalised names are MISC."""
    tokens = tokenizer(Texts.of([document]))
    is_free = tags_of(tokens) == 0
    for first, last in capitalised_runs(tokens, is_free & (casings(tokens) == Casing.USUAL)):
        traits, word = Trait(int(tokens.traits[first])), tokens.word[first]
        is_title = Trait.HONORIFIC in traits or (tokens.remaining[last] and not is_free[last + 1])
        is_name = first < last or (tokens.words.length[word] > 2 and Trait.UNUSUAL in traits)
        is_date = Trait.CALENDAR in traits and tokens.are(Trait.CALENDAR)[last]
        if is_name and not is_title and not is_date:
            yield Span(*tokens.texts.to_given(0, int(tokens.start[first]), int(tokens.end[last])), "MISC")


def capitalised_runs(tokens: Tokens, is_free: np.ndarray) -> list[tuple[int, int]]:
    """The first and last token of each. A capital that only opens a sentence or a quotation is in none."""
    rows = np.arange(len(tokens))
    is_quoted = tokens.is_beside(rows, -1, Trait.QUOTE)
    opens = is_quoted | ~tokens.is_beside(rows, -1, Trait.WORD | Trait.COMMA | Trait.OPENING)
    is_chosen = (
        ~opens | tokens.are(Trait.USUALLY_NAME) | (is_quoted & tokens.is_beside(rows, 1, Trait.CAPITALISED))
    )
    joins = tokens.are(Trait.JOINER) & is_free
    runs: list[tuple[int, int]] = []
    for at in (tokens.are(Trait.CAPITALISED) & is_free & is_chosen).nonzero()[0].tolist():
        gap = at - runs[-1][1] if runs else len(tokens)
        if gap <= min(3, tokens.position[at]) and joins[at - gap + 1 : at].all():
            runs[-1] = runs[-1][0], at
        else:
            runs.append((at, at))
    return runs
