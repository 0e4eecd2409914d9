"""The corpora that people labelled with names, as natural text under one convention.

A seventh of each is held back from the shipped recognisers, so that later steps can learn from their errors.
"""

import gzip
import html
import json
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from denota.documents import Document, Span, standard_type
from denota.formats.read.conll import Tagged, tagged_documents
from denota.text.languages import language
from denota.train.examples import fold_of


class Corpus(NamedTuple):
    file: str
    has_misc: bool = False  # labels every kind of other name, and not just a few
    posts: bool = False  # each sentence is a text of its own
    bare_tags: bool = False
    splits_contractions: bool = False
    clubs_as_towns: bool = False

    @property
    def name(self) -> str:
        return self.file.partition(".")[0]


HAREM = Corpus("pt-harem.jsonl.gz")
CORPORA = (
    Corpus("en-uner-ewt.iob2.gz"),
    Corpus("en-btc.conll.gz", posts=True),
    Corpus("en-wnut17.conll.gz", posts=True),
    Corpus("en-wikigold.conll.gz", has_misc=True),
    Corpus("en-worldwide.jsonl.gz", has_misc=True),
    Corpus("pt-uner-bosque.iob2.gz", splits_contractions=True),
    HAREM,
    Corpus("pt-paramopama.conll.gz", bare_tags=True),
    Corpus("pt-lener-br.conll.gz"),
    Corpus("es-conll2002.conll.gz", has_misc=True),
    Corpus("es-ancora.conll.gz", has_misc=True, clubs_as_towns=True),
)

# Dates and the numbers of court cases are no names.
_TYPES: dict[str, str | None] = {"TEMPO": None, "JURISPRUDENCIA": None}
_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "``": '"', "''": '"'}
_CLINGS_LEFT = re.compile(r"[.,;:!?%)\]»”…]+|['’](s|m|d|re|ve|ll)|n['’]t", re.I)
_CLINGS_RIGHT = frozenset("([«“¿¡#$")
_SECTION = re.compile(r"(art(igo)?s?|incisos?|par[aá]grafos?|anexos?|[ivxl]+|\w)\W*", re.I)


def held_back(data: Path, lang: str) -> list[Document]:
    """What no shipped recogniser trains on. `extra` has `corpus` and `has_misc`."""
    return [each for each in _documents(data, lang, natural=True) if _is_held_back(each)]


def for_training(data: Path, lang: str, *, natural: bool = True) -> list[Document]:
    """The rest. Unless `natural`, the text is spaced and split as the corpus has it."""
    return [each for each in _documents(data, lang, natural) if not _is_held_back(each)]


def harem_for_scoring(data: Path) -> list[Document]:
    """The fifth of HAREM that checks other genres, as published. It is in neither part above."""
    return list(filter(_is_for_scoring, _json_documents(data / "ner-train" / HAREM.file)))


def _is_for_scoring(document: Document) -> bool:
    return sum(map(ord, document.id)) % 5 == 0


def _is_held_back(document: Document) -> bool:
    return fold_of(document.id.partition("#")[0], 7, "held back") == 0


def _documents(data: Path, lang: str, natural: bool) -> Iterator[Document]:
    for corpus in (each for each in CORPORA if each.file.startswith(f"{lang}-")):
        path = data / "ner-train" / corpus.file
        documents = (
            (each for each in _json_documents(path) if not (corpus is HAREM and _is_for_scoring(each)))
            if ".jsonl" in corpus.file
            else _tagged_documents(path, corpus, lang, natural)
        )
        for document in _with_clubs(list(documents)) if corpus.clubs_as_towns else documents:
            spans = (_trimmed(span, document.text, lang) for span in document.spans or ())
            extra = {"corpus": corpus.name, "has_misc": corpus.has_misc}
            yield replace(document, spans=list(filter(None, spans)), extra=extra)


def _json_documents(path: Path) -> Iterator[Document]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        yield from (Document.from_dict(json.loads(line)) for line in lines)


def _tagged_documents(path: Path, corpus: Corpus, lang: str, natural: bool) -> Iterator[Document]:
    for number, part in enumerate(tagged_documents(path, bare=corpus.bare_tags)):
        sentences = [list(_retagged(sentence)) for sentence in part]
        if natural and corpus.splits_contractions:
            sentences = [_contracted(sentence, lang) for sentence in sentences]
        if corpus.posts:
            for at, post in enumerate(sentences):
                yield _written([_with_handles(post)], f"{corpus.name}:{number}#{at}", lang, natural)
        else:
            yield _written(sentences, f"{corpus.name}:{number}", lang, natural)


def _retagged(sentence: Tagged) -> Iterator[tuple[str, str]]:
    for word, tag in sentence:
        kind = tag != "O" and _TYPES.get(tag[2:], standard_type(tag[2:]) or "MISC")
        yield html.unescape(_BRACKETS.get(word, word)), f"{tag[0]}-{kind}" if kind else "O"


def _contracted(sentence: Tagged, lang: str) -> Tagged:
    """Treebanks split `do` into `de o`, which no one writes."""
    joined: Tagged = []
    for word, tag in sentence:
        whole = joined and language(lang).contractions.get(f"{joined[-1][0]} {word}".lower())
        if whole and not tag.startswith("B"):
            joined[-1] = (whole.title() if joined[-1][0][0].isupper() else whole, joined[-1][1])
        else:
            joined.append((word, tag))
    return joined


def _with_handles(post: Tagged) -> Tagged:
    """A handle is one word, and no name. In `@ Wembley`, the sign is only a preposition."""
    joined: Tagged = []
    for word, tag in post:
        if joined and joined[-1][0] == "@" and (joined[-1][1] == "O") == (tag == "O"):
            word = joined.pop()[0] + word
        joined.append((word, "O" if word.startswith("@") and word != "@" else tag))
    return joined


def _written(sentences: list[Tagged], document_id: str, lang: str, natural: bool) -> Document:
    text = ""
    spans: list[Span] = []
    for sentence in sentences:
        if text:
            text += " " if natural and text[-1] in ".!?" else "\n"
        gaps = _gaps([word for word, _ in sentence]) if natural else ["", *" " * (len(sentence) - 1)]
        previous = "O"
        for gap, (word, tag) in zip(gaps, sentence, strict=True):
            text += gap + word
            if tag[0] == "I" and previous[2:] == tag[2:]:
                spans[-1] = replace(spans[-1], end=len(text))
            elif tag != "O":
                spans.append(Span(len(text) - len(word), len(text), tag[2:]))
            previous = tag
    return Document(text, document_id, lang, spans)


def _gaps(words: list[str]) -> Iterator[str]:
    """What a writer would put before each word."""
    quoted = False
    for before, word in zip(["(", *words], words, strict=False):
        tight = (
            before in _CLINGS_RIGHT
            or _CLINGS_LEFT.fullmatch(word)
            or before == word == "-"
            or (quoted and '"' in (before, word))
        )
        yield "" if tight else " "
        quoted ^= word == '"'


def _with_clubs(documents: list[Document]) -> Iterator[Document]:
    """A Spanish town takes no article, so `el Valencia` is its club."""

    def place_after(words: tuple[str, ...], span: Span, text: str) -> str | None:
        before = f" {text[max(span.start - 5, 0) : span.start].lower()}"
        return text[span.start : span.end] if span.type == "LOC" and before.endswith(words) else None

    towns = {
        place_after((" en ", " de "), span, each.text) for each in documents for span in each.spans or ()
    }
    towns.discard(None)
    for each in documents:
        spans = [
            replace(span, type="ORG")
            if place_after((" el ", " al ", " del "), span, each.text) in towns
            else span
            for span in each.spans or ()
        ]
        yield replace(each, spans=spans)


def _trimmed(span: Span, text: str, lang: str) -> Span | None:
    """Without a person's title, the section of a law, or the signs around it."""
    words = list(re.compile(r"[^\s#\"«“]+").finditer(text, span.start, span.end))
    if span.type == "PER":
        while len(words) > 1 and words[0][0].rstrip(".").lower() in language(lang).honorifics:
            # What follows `President of` is no person's name.
            words = words[1:] if words[1][0][0].isupper() else []
    elif span.type == "MISC" and lang == "pt":
        while words and (not words[0][0][0].isupper() or _SECTION.fullmatch(words[0][0])):
            del words[0]
    if not any(map(str.isalnum, "".join(word[0] for word in words))):
        return None
    return Span(words[0].start(), words[-1].end(), span.type)
