"""The labelled documents that the shipped recognisers learn from, with MISC in all of them."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from denota.documents import Document, Span
from denota.recognize.features import Featurizer, Token
from denota.text.tokens import Sentence, sentences
from denota.train.corpora import for_training

TAUGHT = ("wikipedia", "gum", "news")
# In court rulings, what has capitals and no label is jargon.
WITHOUT_OTHER_NAMES = "pt-lener-br"


def labelled(data: Path, work: Path, features: Featurizer, *, natural: bool = True) -> list[Document]:
    lang = features.lang.code
    documents = for_training(data, lang, natural=natural)
    if lang == "en":
        others = {each.text: each.spans for each in taught(work, "corpora")}
        documents = [with_other_names(each, others.get(each.text, ())) for each in documents]
        return documents + [each for source in TAUGHT for each in taught(work, source)]
    return [
        each
        if each.extra["has_misc"] or each.extra["corpus"] == WITHOUT_OTHER_NAMES
        else with_other_names(each, list(unlabelled_names(each, features)))
        for each in documents
    ]


def taught(work: Path, source: str) -> list[Document]:
    lines = (work / f"teacher-{source}.jsonl").read_text("utf-8").splitlines()
    return [Document.from_dict(json.loads(line) | {"corpus": source}) for line in lines]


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
            if is_name and not is_title and word not in lang.calendar:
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
