"""A text as sorted hashes, which a packed KB has in its place. It is compared as the text was, and cannot be read.

It is one line, so that it can stand wherever a context can: `hashed words=HEX en=HEX es=HEX pt=HEX`.
"""

import re
from collections.abc import Iterable

import numpy as np

from denota.support.arrays import Array
from denota.text.languages import language_codes
from denota.text.normalize import fold
from denota.text.terms import terms_for, text_hash

_LINE = re.compile(r"^hashed(?: [\w-]+=(?:[0-9a-f]{8})*)+$", re.M)
_WORDS = "words"


def hashed(text: str) -> str:
    """It has the terms of each language's stemmer, since any KB's may serve the layers that it is used with."""
    parts = {_WORDS: np.array(list(word_hashes(text)))}
    parts |= {lang: term_sequence(lang, text) for lang in sorted(language_codes())}
    return "hashed " + " ".join(
        f"{name}={np.sort(each).astype('<u4').tobytes().hex()}" for name, each in parts.items()
    )


def has_hashed(text: str) -> bool:
    return bool(_LINE.search(text))


def readable(text: str) -> str:
    """Without its hashed lines."""
    return _LINE.sub("", text).strip()


def word_hashes(text: str) -> frozenset[int]:
    """Of its folded words, hashed already or not."""
    own = map(text_hash, fold(readable(text)).split())
    return frozenset(own).union(*(each.tolist() for each in _stored(_WORDS, text)))


def term_sequence(stems: str, text: str) -> Array:
    """The terms of what can be read, and then those that were hashed."""
    return np.concatenate([terms_for(stems, stems).of(readable(text)), *_stored(stems, text)])


def _stored(part: str, text: str) -> Iterable[Array]:
    for line in _LINE.findall(text):
        parts = dict(each.split("=") for each in line.split()[1:])
        yield np.frombuffer(bytes.fromhex(parts.get(part, "")), "<u4")
