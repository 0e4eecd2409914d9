"""Labelled documents as a CRF learns from them: each sentence's features and tags."""

import hashlib
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from denota.documents import Document
from denota.pipeline.recognize.casing import as_usually_written, casings
from denota.pipeline.recognize.token_features import token_features
from denota.pipeline.recognize.weights import TAGS
from denota.pipeline.recognize.word_features import word_features
from denota.pipeline.tables import Texts, Tokenizer, Tokens
from denota.support.arrays import Array, run_starts
from denota.support.batching import in_batches

_PROBE = """\
SAN JOSE, Calif. (AP) — Dr. Ann O'Neill of the Bank of New York didn't meet Jean-Paul Martin's firm, AT&T Inc.
On Monday, 3 May 2010, she read "The Old Man and the Sea" in Washington, D.C. - and left the U.S. at 9:30.
Storm Leaves Thousands Without Power Across South Dakota

i saw @maria_99 in new orleans lol 🎺 #MardiGras https://example.org/a?b=1 ann@example.org
O Sr. João da Silva, príncipe de Sto. Anto\u0301nio/SP, reúne-se em março com a Fundação Oriente, Lda.\r
¿Vio Doña Inés al Real Betis el miércoles en Cd. de México, con J. R. Núñez, de Iberia S.A.?
DECRETO N.º 5 DO GOVERNO DE MINAS GERAIS

**Lima**, _Quito_ and [Oslo](https://example.org)[1] lie far from Bogot&aacute;² and \x1b[1mStock-
holm\x1b[0m, says /usr/Paris/a.txt.
Marsh, Alice\tLeeds\t2019 | York   Hull
Surname: Marsh
"""


class TaggedSentence(NamedTuple):
    """Of the tokens that the CRF reads."""

    features: Array  # of one token after another
    counts: Array  # of each token's features
    tags: Array  # by their places in `TAGS`


def tagged_sentences(documents: Iterable[Document], tokenizer: Tokenizer) -> Iterator[TaggedSentence]:
    for batch in in_batches(documents, lambda each: len(each.text)):
        tokens = tokenizer(Texts.of(batch))
        read, token, features = _features(tokens, tokenizer)
        counts, starts = (
            np.bincount(token, minlength=len(tokens))[read],
            run_starts(tokens.sentence[read])[1:],
        )
        by_sentence = (
            np.split(features, counts.cumsum()[starts - 1]),
            np.split(counts, starts),
            np.split(tags_of(tokens)[read], starts),
        )
        yield from map(TaggedSentence, *by_sentence)


def _features(tokens: Tokens, tokenizer: Tokenizer) -> tuple[Array, Array, Array]:
    """The tokens that are read. Then every feature's token, in their order, and the feature."""
    casing = casings(tokens)
    usual = as_usually_written(tokens, casing, tokenizer)
    of_words, role = word_features(usual.words, tokenizer.lang, tokenizer.lexicon)
    seen = token_features(tokens, usual, casing, role)
    blocks: list[tuple[Array, Array]] = [
        (rows, by_word[:, word]) for (rows, word), by_word in zip(seen.words, of_words, strict=True)
    ]
    blocks += [(block.rows, np.array(block.features)) for block in seen.blocks]
    token = np.concatenate([rows[features.nonzero()[1]] for rows, features in blocks])
    features, order = (
        np.concatenate([features[features != 0] for _, features in blocks]),
        token.argsort(kind="stable"),
    )
    return seen.read, token[order], features[order]


def tags_of(tokens: Tokens) -> Array:
    """A token is in the span that it starts in, and a name ends with its sentence."""
    texts = tokens.texts
    labelled = sorted(
        (*texts.to_joined(number, span.start, span.end), TAGS.index(f"B-{span.type}"))
        for number, document in enumerate(texts.documents)
        for span in document.spans or ()
        if span.type
    )
    starts, ends, first_tags = np.array([(-1, -1, 0), *labelled]).T
    span = starts.searchsorted(tokens.start, "right") - 1
    span *= tokens.start < ends[span]
    goes_on = (span == np.roll(span, -1)) & (tokens.remaining > 0)
    came_before = (span == np.roll(span, 1)) & (tokens.position > 0)
    place_in_name = np.select([goes_on & came_before, goes_on, came_before], [1, 0, 2], 3)  # in BILU
    return np.where(span > 0, first_tags[span] + place_in_name, 0)


def features_digest(tokenizer: Tokenizer) -> str:
    """Of what a CRF sees. It tells when cleaning, tokens or features have changed since its training."""
    sentences = tagged_sentences([Document(_PROBE)], tokenizer)
    return hashlib.sha256(repr([each.features.tolist() for each in sentences]).encode()).hexdigest()[:16]
