"""Files' documents, read in this process. A bad one stops no other."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from contextvars import copy_context
from dataclasses import replace
from typing import NamedTuple

from denota.documents import Document
from denota.errors import DenotaError
from denota.formats.read.containers.opening import Source
from denota.formats.read.inputs import Inputs, Pending
from denota.formats.read.paged.ocr import Ocr
from denota.support.batching import in_batches
from denota.support.workers import map_in_threads


class Read(NamedTuple):
    file: Source
    where: str
    document: Document


class Unread(NamedTuple):
    file: Source
    where: str
    message: str


def read_each(files: Iterable[Source], text_column: str | None, ocr: Ocr) -> Iterator[Read | Unread]:
    """`ocr.lang` is also for the documents that do not say theirs."""
    found = ((file, pending) for file in files for pending in Inputs([file], text_column, None, ocr))
    if ocr.jobs == 1:
        yield from (_read(file, pending, ocr.lang) for file, pending in found)
        return
    # Threads, so that a folder of single pages keeps as many copies of Tesseract at work as one long scan does.
    context, batches = copy_context(), in_batches(found, lambda each: each[1].size)

    def read_batch(batch: list[tuple[Source, Pending]]) -> list[Read | Unread]:
        return [context.copy().run(_read, file, pending, ocr.lang) for file, pending in batch]

    with closing(map_in_threads(read_batch, batches, ocr.jobs)) as done:
        yield from (each for batch in done for each in batch)


def _read(file: Source, pending: Pending, lang: str | None) -> Read | Unread:
    try:
        document = pending.read()
    except DenotaError as error:
        return Unread(file, pending.where, placed_message(pending.where, error))
    return Read(file, pending.where, replace(document, lang=document.lang or lang))


def placed_message(where: str, error: Exception) -> str:
    """Some errors name their file already."""
    return str(error) if where in str(error) else f"{where}: {error}"
