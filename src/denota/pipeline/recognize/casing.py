"""Sentences whose capitals say nothing, and their words as other texts write them."""

from dataclasses import replace
from enum import IntEnum

import numpy as np

from denota.pipeline.tables import Tokenizer, Tokens, Trait, Words
from denota.support.arrays import Array
from denota.support.columns import distinct
from denota.text.lexicon import Word

_SHORT_WORD = 3


class Casing(IntEnum):
    USUAL = 0
    LOWER = 1
    UPPER = 2
    TITLE = 3  # as in a headline


def casings(tokens: Tokens) -> Array:
    """For each token, that of its sentence."""
    starts = (tokens.position == 0).nonzero()[0]

    def count(holds: Array) -> Array:
        return np.asarray(np.add.reduceat(holds, starts, dtype=np.intp))

    size, is_capitalised = tokens.remaining[starts] + 1, tokens.are(Trait.CAPITALISED)
    capitals = count(is_capitalised)
    has_small_letters = tokens.are(Trait.LOWER_CASE | Trait.CAPITALISED) & ~tokens.are(Trait.UPPER_CASE)
    is_ordinary = tokens.are(Trait.ORDINARY) & (tokens.words.length[tokens.word] > _SHORT_WORD)
    ordinary, raised = count(is_ordinary), count(is_ordinary & is_capitalised)
    casing = np.zeros(len(starts), np.int8)
    casing[(3 * capitals >= size) & (ordinary > 2) & (raised > 0.8 * ordinary)] = Casing.TITLE
    casing[(capitals > 1) & (size > 2) & (count(has_small_letters) == 0)] = Casing.UPPER
    casing[capitals == 0] = Casing.LOWER
    return casing.repeat(size)


def as_usually_written(tokens: Tokens, casing: Array, tokenizer: Tokenizer) -> Tokens:
    """A hyphen between spaces becomes a dash too, for it parts words."""
    hyphens = tokens.are(Trait.HYPHEN).nonzero()[0]
    dashes = hyphens[(tokens.gap_after(hyphens) != 0) | (tokens.remaining[hyphens] == 0)]
    recased = ((casing != Casing.USUAL.value) & tokens.are(Trait.WORD)).nonzero()[0]
    if not len(dashes) + len(recased):
        return tokens
    word, words = tokens.word.copy(), tokens.words
    known = map(Word._make, words.lexicon[word[recased]].tolist())
    usual = map(_usual_case, words.text[word[recased]], known, casing[recased].tolist())
    texts, place = distinct([*usual, *["–"] * len(dashes)])
    word[np.append(recased, dashes)] = len(words) + place
    return replace(tokens, words=Words.joined([words, tokenizer.words(texts)]), word=word)


def _usual_case(word: str, known: Word, casing: int) -> str:
    if casing == Casing.LOWER:
        return word if not known.is_name else word.upper() if known.acronym else word.title()
    if known.is_ordinary or not word[0].isalpha():
        return word.lower()
    return word if casing == Casing.TITLE or known.acronym or "." in word else word.title()
