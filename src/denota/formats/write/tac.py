"""TAC-KBP's answers, and neleval's format."""

import re
from collections.abc import Iterable, Iterator
from typing import TextIO

from denota.documents import LinkedDocument, Mention
from denota.support.safe import without_controls


def _token(text: object) -> str:
    return without_controls(re.sub(r"\s", "_", str(text)))


def _answer(mention: Mention) -> str:
    """Scorers take any id that starts with NIL for a NIL."""
    if mention.entity is None:
        return mention.cluster or "NIL"
    return "_" * mention.entity.startswith("NIL") + _token(mention.entity)


def _tac_type(mention: Mention) -> str:
    return {"LOC": "GPE", "MISC": "UKN"}.get(mention.type, mention.type)


def _queried(documents: Iterable[LinkedDocument]) -> Iterator[tuple[str, Mention]]:
    for document in documents:
        for mention in document.mentions:
            own = document.extra.get("query") if len(document.mentions) == 1 else None
            yield _token(own or f"{document.id}:{mention.start}-{mention.end - 1}"), mention


def write_tac(documents: Iterable[LinkedDocument], out: TextIO) -> None:
    for query, mention in _queried(documents):
        print(query, _answer(mention), _tac_type(mention), mention.confidence, sep="\t", file=out)


def write_tac13(documents: Iterable[LinkedDocument], out: TextIO) -> None:
    for query, mention in _queried(documents):
        print(query, _answer(mention), mention.confidence, sep="\t", file=out)


def write_neleval(documents: Iterable[LinkedDocument], out: TextIO) -> None:
    for document in documents:
        for each in document.mentions:
            print(
                _token(document.id),
                each.start,
                each.end - 1,
                _answer(each),
                each.confidence,
                _tac_type(each),
                sep="\t",
                file=out,
            )
