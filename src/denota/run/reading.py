"""Files' documents, read in this process. A bad one stops no other."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from denota.documents import Document
from denota.errors import DenotaError
from denota.formats.read.decoding import Source
from denota.formats.read.inputs import Inputs


class Read(NamedTuple):
    file: Source
    where: str
    document: Document


class Unread(NamedTuple):
    file: Source
    where: str
    message: str


def read_each(files: Iterable[Source], text_column: str | None, lang: str | None) -> Iterator[Read | Unread]:
    """`lang` is for the documents that do not say."""
    for file in files:
        for pending in Inputs([file], text_column, None):
            try:
                document = pending.read()
            except DenotaError as error:
                yield Unread(file, pending.where, placed_message(pending.where, error))
            else:
                yield Read(file, pending.where, replace(document, lang=document.lang or lang))


def placed_message(where: str, error: Exception) -> str:
    """Some errors name their file already."""
    return str(error) if where in str(error) else f"{where}: {error}"
