"""A cluster's id comes from its fullest name, so that it holds from run to run."""

import hashlib
from collections.abc import Iterable, Iterator

from denota.resolve.cluster.earlier import Earlier
from denota.resolve.cluster.sense import Sense
from denota.text.normalize import name_key

_TELLING_TERMS = 10


def cluster_id(marks: str) -> str:
    """TAC's ids are NIL and digits. With 18, ten million names are unlikely to have two alike."""
    digest = hashlib.blake2b(marks.encode("utf-8", "surrogatepass"), digest_size=16).digest()
    return f"NIL{int.from_bytes(digest) % 10**18:018}"


def ids_for(roots: Iterable[Sense], earlier: Earlier | None) -> dict[Sense, str]:
    ids, taken = {}, set()
    for root in sorted(roots, key=lambda each: -each.documents):
        free = (each for each in _offers(root) if each not in taken and not (earlier and earlier.has(each)))
        ids[root] = root.earlier or next(free)
        taken.add(ids[root])
    return ids


def _offers(sense: Sense) -> Iterator[str]:
    """The first is its name's. Rarer namesakes take the next, which come from what tells them apart."""
    marks = name_key(sense.outside or sense.name)
    yield cluster_id(marks)
    marks += ascii([sense.outside, sense.type, sense.context[:_TELLING_TERMS].tolist()])
    while True:
        yield (marks := cluster_id(marks))
        marks += str(sense.number)
