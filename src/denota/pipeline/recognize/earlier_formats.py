"""Recognisers of formats 1 and 2, whose features were strings such as `<ww=in paris`. Their files stay as they are."""

import re
import zlib
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from denota.pipeline.recognize.crfsuite_file import read_crfsuite
from denota.pipeline.recognize.weights import Weights
from denota.support.arrays import Array
from denota.text.hashed import joint_hash, phrase_hashes


def _phrase(words: bytes) -> int:
    hashes = np.array(list(map(zlib.crc32, words.split(b" "))), np.uint32)
    return int(phrase_hashes(hashes, np.array([0]), np.array([len(hashes) - 1]))[0])


# How each kind of part was written, and the number that it is now.
_PARTS: dict[str, tuple[str, Callable[[bytes], int]]] = {
    "T": ("([^ ]*)", zlib.crc32),
    "P": ("(.+)", _phrase),
    "N": (r"(\d+)", int),
    "D": (r"(\d)", int),
    "C": ("([Xx])", b"xX".index),
    "S": ("(|lower|upper|title)", [b"", b"lower", b"upper", b"title"].index),
}
# The features that were written in each way.
_FORMS = {
    "": "plain address title firm date <title <firm <date >title >firm >date",
    "=T": "w s b3 b4 e2 e4 after <w >w {w }w <s >s <role >role",
    "=N": "k1 k2 k3 <k2 >k2 <k3 >k3 {k1 }k1 <c >c",
    "=C": "address role",
    "=CN": "c list per org loc <list >list",
    "=CT": "e3",
    "=TD": "a",
    "=CD D": "role",
    "=DDD": "<t >t",
    "=T T": "<ww >ww {ww }ww <wr >rw",
    "=T T T": "sss {rrr }rrr",
    "=DDDS": "use",
    "=DSD": "case",
    "=DD": "place",
    "=DDD N": "title",
    "DDD=T": "head tail",
    "DDD=N": "hk tk",
    "DDD=T T": "ends",
    "D=P": "run",
    "D=T": "before",
}
_NAME = re.compile(rb"[<>{}]?(?:[kbe]\d|[a-z]+)")


def hashed_weights(arrays: Mapping[str, Array]) -> Weights:
    if "crf" in arrays:  # crfsuite's own file
        names, *weights = read_crfsuite(arrays["crf"].tobytes())
        return Weights(hashed_features(names), *weights)
    return Weights.stored(arrays, hashed_features(arrays["features"].tobytes().split(b"\0")[:-1]))


def hashed_features(features: Sequence[bytes]) -> Array:
    """One that is no longer made gets 0, which is never looked up."""
    by_name = defaultdict(list)
    for row, written in enumerate(features):
        if name := _NAME.match(written):
            by_name[name[0].decode()].append((row, written[name.end() :]))
    hashes = np.zeros(len(features), np.uint32)
    for form, names in _FORMS.items():
        pattern = re.compile(
            "".join(_PARTS[each][0] if each in _PARTS else each for each in form).encode(), re.S
        )
        readers = [_PARTS[each][1] for each in form if each in _PARTS]
        for each in names.split():
            found = {row: parts.groups() for row, rest in by_name[each] if (parts := pattern.fullmatch(rest))}
            columns = (
                np.array([read(parts[at]) for parts in found.values()], np.int64)
                for at, read in enumerate(readers)
            )
            hashes[list(found)] = joint_hash(each, *columns)
    return hashes
