"""Train a CRF recogniser on documents whose spans have types."""

import tempfile
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from contextlib import chdir
from pathlib import Path

import pycrfsuite

from denota.documents import Document, Span
from denota.errors import DenotaError
from denota.pipeline.recognize.crf import Crf
from denota.pipeline.recognize.crfsuite_file import read_crfsuite
from denota.pipeline.recognize.features import Featurizer, features_in, inner_words
from denota.pipeline.recognize.probe import features_digest
from denota.text.languages import Language
from denota.text.normalize import CleanText
from denota.text.tokens import Sentence, sentences


def train_crf(documents: Iterable[Document], features: Featurizer) -> Crf:
    trainer = pycrfsuite.Trainer(verbose=False)
    trainer.set_params({"c1": 0.1, "c2": 0.3, "max_iterations": 130, "feature.possible_transitions": True})
    has_names = False
    for document in documents:
        has_names |= any(span.type for span in document.spans or ())
        for rows, tags in tagged_rows(document, features):
            trainer.append(rows, tags)
    if not has_names:
        raise DenotaError("The training data has no names with a type (PER, ORG, LOC or MISC).")
    return Crf(read_crfsuite(trained_model(trainer)), features, features_digest(features))


def trained_model(trainer: pycrfsuite.Trainer) -> bytes:
    # By a plain relative name, since on Windows crfsuite cannot open a path with an accent in it.
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        trainer.train("model.crf")
        return Path("model.crf").read_bytes()


def tagged_rows(document: Document, features: Featurizer) -> Iterator[tuple[list[list[bytes]], list[str]]]:
    """Each sentence as the CRF reads it."""
    parts, spans = labelled_sentences(document, features.lang)
    inner, starts = inner_words(parts), [span.start for span in spans]
    for sentence in parts:
        read, rows = features.sentence(sentence, inner)
        yield list(map(features_in, rows)), tags_at([sentence.starts[at] for at in read], spans, starts)


def labelled_sentences(document: Document, lang: Language) -> tuple[list[Sentence], list[Span]]:
    """Both in the order of the cleaned text, and with its offsets."""
    clean = CleanText(document.text)
    spans = [
        Span(*clean.to_clean(span.start, span.end), span.type) for span in document.spans or () if span.type
    ]
    return list(sentences(clean.text, lang)), sorted(spans, key=lambda span: span.start)


def tags_at(tokens: list[int], spans: list[Span], starts: list[int]) -> list[str]:
    """For the tokens at these offsets."""
    latest = (bisect_right(starts, token) - 1 for token in tokens)
    within = [
        spans[at] if at >= 0 and token < spans[at].end else None
        for at, token in zip(latest, tokens, strict=True)
    ]
    return [
        "O" if span is None else f"{'UBLI'[2 * (span is before) + (span is after)]}-{span.type}"
        for before, span, after in zip([None, *within], within, [*within[1:], None], strict=False)
    ]
