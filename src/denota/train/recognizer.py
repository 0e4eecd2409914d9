"""Train a CRF recogniser on documents whose spans have types."""

import tempfile
from bisect import bisect_right
from collections.abc import Iterable
from contextlib import chdir
from pathlib import Path

import pycrfsuite

from denota.documents import Document, Span
from denota.errors import DenotaError
from denota.recognize.crf import Crf
from denota.recognize.features import Featurizer, inner_words
from denota.text.normalize import CleanText
from denota.text.tokens import sentences


def train_crf(documents: Iterable[Document], features: Featurizer, *, sparsity: float = 0.1) -> Crf:
    trainer = pycrfsuite.Trainer(verbose=False)
    trainer.set_params(
        {"c1": sparsity, "c2": 0.3, "max_iterations": 130, "feature.possible_transitions": True}
    )
    names = 0
    for document in documents:
        clean = CleanText(document.text)
        spans = sorted(
            (
                Span(*clean.to_clean(span.start, span.end), span.type)
                for span in document.spans or ()
                if span.type
            ),
            key=lambda span: span.start,
        )
        names += len(spans)
        parts = list(sentences(clean.text, features.lang))
        inner, starts = inner_words(parts), [span.start for span in spans]
        for sentence in parts:
            read, rows = features.sentence(sentence, inner)
            trainer.append(rows, _tags([sentence.starts[at] for at in read], spans, starts))
    if not names:
        raise DenotaError("The training data has no names with a type (PER, ORG, LOC or MISC).")
    # By a plain relative name, since on Windows crfsuite cannot open a path with an accent in it.
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        trainer.train("model.crf")
        model = Path("model.crf").read_bytes()
    return Crf(model, features)


def _tags(tokens: list[int], spans: list[Span], starts: list[int]) -> list[str]:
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
