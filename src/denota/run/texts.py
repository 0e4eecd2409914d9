"""Link a program's texts as they come: in order, here or in other processes, and with errors that name their row."""

import warnings
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from functools import partial
from typing import Any, TypeVar

from denota.documents import Document, LinkedDocument
from denota.errors import DamagedKb, DenotaError, UnsupportedLanguage, UsageError
from denota.pipeline.mentions import Unclustered
from denota.run.runner import Runner

T = TypeVar("T")
R = TypeVar("R")

Input = str | Document | Mapping[str, Any]
Result = Unclustered | Exception
Link = Callable[[Sequence[Document]], list[Result]]
Placed = tuple[str, Document]
"""A document, after the words that tell a user which it is."""


def as_document(text: Input) -> Document:
    if isinstance(text, Mapping):
        return Document.from_dict(dict(text))
    return text if isinstance(text, Document) else Document(text)


def by_index(texts: Iterable[Input]) -> Iterator[Placed]:
    """A string, a dict and a data frame can be iterated too, and would give letters or the names of fields."""
    if isinstance(texts, str | Document | Mapping):
        raise UsageError("This takes several texts. For one, call link.")
    if hasattr(texts, "columns"):
        raise UsageError("This takes texts, and not a table. Give one column, or call link_frame.")
    return (placed(f"The document at index {index}", text) for index, text in enumerate(texts))


def placed(where: str, text: Input) -> Placed:
    try:
        return where, as_document(text)
    except DenotaError as error:
        raise type(error)(f"{where}: {error}") from None


def each_or_its_error(work: Callable[[T], R], items: Iterable[T]) -> list[R | Exception]:
    """For work that reads or checks one document."""
    results: list[R | Exception] = []
    for item in items:
        try:
            results.append(work(item))
        except Exception as error:
            results.append(error)
    return results


def is_own_fault(result: Result) -> bool:
    """Whether a document was refused, and the next may fare better."""
    return isinstance(result, DenotaError) and not isinstance(result, DamagedKb)


def link_each(
    link: Link, documents: Iterable[Placed], runner: Runner
) -> Generator[tuple[str, Unclustered], None, None]:
    return runner.run(partial(_link_placed, link), documents, lambda each: len(each[1].text))


def _link_placed(link: Link, batch: Sequence[Placed]) -> list[tuple[str, Unclustered] | Exception]:
    results = link([document for _, document in batch])
    return [
        _as_told(where, document, result) for (where, document), result in zip(batch, results, strict=True)
    ]


def _as_told(where: str, document: Document, result: Result) -> tuple[str, Unclustered] | Exception:
    if not isinstance(result, Exception):
        return where, result
    if isinstance(result, UnsupportedLanguage):
        return where, (LinkedDocument.refused(document, result), [])
    if is_own_fault(result):
        return type(result)(f"{where}: {result}")
    if not isinstance(result, DenotaError):  # It may come from the user's own recogniser.
        result.add_note(f"{where} was being linked.")
    return result


def collected(results: Generator[tuple[str, Unclustered], None, None]) -> list[Unclustered]:
    linked = []
    with closing(results):
        for where, each in results:
            if error := each[0].error:
                warnings.warn(f"{where} was not linked: {error}", stacklevel=3)
            linked.append(each)
    return linked


def streamed(
    results: Generator[tuple[str, Unclustered], None, None], finish: Callable[[Unclustered], LinkedDocument]
) -> Generator[LinkedDocument, None, None]:
    """Python remembers every warning, so an endless stream gives only one for each language that is refused."""
    refused = set()
    with closing(results):
        for where, (document, unknowns) in results:
            if document.error and document.lang not in refused:
                refused.add(document.lang)
                warnings.warn(f"{where} was not linked: {document.error}", stacklevel=2)
            yield finish((document, unknowns))
