"""From a token classifier's labels for pieces of words to whole names."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from denota.documents import MAX_NAME_CHARACTERS, Span, standard_type
from denota.errors import DenotaError
from denota.kb.schema import TYPES
from denota.support.arrays import Array

_LABEL = re.compile(r"(?:([BIESLU])[-_])?(.*?)(?:[-_]([BIESLU]))?", re.IGNORECASE | re.DOTALL)
_OPENING, _CLOSING = set("BSU"), set("ELSU")
_NO_NAME = len(TYPES)
# Most tokenizers do not show these to the model.
_BREAK = re.compile(r"\t|\n[^\S\n]*\n")


class Piece(NamedTuple):
    start: int
    end: int
    word: int | None  # by the tokenizer's count
    chances: Array  # of each label


class TagSet:
    """Reads IOB1, IOB2, BILOU, IOBES and bare labels alike."""

    def __init__(self, labels: Sequence[str], model: str) -> None:
        self._marks, kinds = zip(*map(_parsed, labels), strict=True)
        self._is_kind = np.array(kinds) == np.arange(_NO_NAME + 1)[:, None]
        if not self._is_kind[:_NO_NAME].any():
            raise DenotaError(
                f"hf:{model} labels no people, organisations or places: its labels are {', '.join(labels[:6])}"
                f"{'…' * (len(labels) > 6)}. `id2label` in its config.json should have ones such as B-PER."
            )

    def spans(self, text: str, pieces: Iterable[Piece]) -> list[Span]:
        found = []
        for words in self._names(text, _words(text, pieces)):
            start, end = words[0].start, words[-1].end
            if end - start <= MAX_NAME_CHARACTERS and any(map(str.isalnum, text[start:end])):
                chances = self._is_kind[:_NO_NAME] @ np.mean([word.chances for word in words], axis=0)
                found.append(Span(start, end, probabilities=dict(zip(TYPES, chances.tolist(), strict=True))))
        return found

    def _names(self, text: str, words: Iterable[Piece]) -> Iterator[list[Piece]]:
        name: list[Piece] = []
        open_kind = _NO_NAME
        for word in words:
            kind = int(np.argmax(self._is_kind @ word.chances))
            mark = self._marks[int(np.argmax(self._is_kind[kind] * word.chances))]
            if name and (
                kind != open_kind or mark in _OPENING or _BREAK.search(text, name[-1].end, word.start)
            ):
                yield name
                name = []
            if kind != _NO_NAME:
                name.append(word)
            open_kind = -1 if mark in _CLOSING else kind
        if name:
            yield name


def _parsed(label: str) -> tuple[str, int]:
    """Its mark, such as B, and its place in TYPES. `person-actor` is a person."""
    before, name, after = _LABEL.fullmatch(label).groups("")  # type: ignore[union-attr]
    kind = standard_type(name) or standard_type(name.partition("-")[0])
    return (before or after).upper(), TYPES.index(kind) if kind else _NO_NAME


def _words(text: str, pieces: Iterable[Piece]) -> Iterator[Piece]:
    """Whole words without their spaces, each with the labels of its first piece, as such models are trained."""
    word = None
    for piece in pieces:
        written = text[piece.start : piece.end]
        start = piece.end - len(written.lstrip())
        end = start + len(written.strip())
        if word and word.start == word.end and word.word == piece.word:
            word = word._replace(start=start, end=end)  # Its first piece was only the space before it.
        elif word and word.start < word.end and _goes_on(text, word.end, start):
            word = word._replace(end=max(word.end, end))
        else:
            if word and word.start < word.end:
                yield word
            word = piece._replace(start=start, end=end)
    if word and word.start < word.end:
        yield word


def _goes_on(text: str, end: int, start: int) -> bool:
    """By the letters, since some tokenizers take `Paris,` for one word, and some cut a letter into bytes."""
    return start < end or (start == end < len(text) and text[end - 1 : end + 1].isalnum())
