"""A hashtag's words, which only their capitals part."""

import re
from itertools import accumulate

from denota.text.tokens import Sentence

_WORD_START = re.compile(r"(?<=[a-zß-ÿ])(?=[A-ZÀ-Þ])")


def with_hashtags_apart(sentence: Sentence) -> Sentence:
    """`#BuenosAires` is a word that no CRF has seen, and its two parts are well known."""
    if "#" not in sentence.words:
        return sentence
    words: list[str] = []
    starts: list[int] = []
    for word, start in zip(sentence.words, sentence.starts, strict=True):
        is_tag = words[-1:] == ["#"] and start == starts[-1] + 1
        parts = _WORD_START.split(word) if is_tag else [word]
        words += parts
        starts += accumulate(map(len, parts[:-1]), initial=start)
    return Sentence(words, starts)
