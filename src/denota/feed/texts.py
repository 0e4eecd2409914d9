"""Link a program's texts as they come: in order, here or in other processes, and with errors that name their row."""

import warnings
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import closing
from functools import partial
from typing import Any

from denota.cluster.documents import Unclustered
from denota.documents import Document, LinkedDocument
from denota.errors import DamagedKb, DenotaError, UnsupportedLanguage, UsageError
from denota.support.embedded_workers import map_in_processes

Input = str | Document | Mapping[str, Any]
Link = Callable[[Document], Unclustered]
Placed = tuple[str, Document]
"""A document, after the words that tell a user which it is."""

_CHARACTERS_PER_TASK = 10_000
_COST_OF_A_DOCUMENT = 500  # in characters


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


def link_each(
    link: Link, documents: Iterable[Placed], jobs: int
) -> Generator[tuple[str, Unclustered], None, None]:
    """Whatever goes wrong is raised in its turn, after the results of all that came before."""
    if not isinstance(jobs, int) or jobs < 1:
        raise UsageError(f"jobs must be a number of processes, from 1 up, and not {jobs!r}.")
    work = partial(_link_one, link)
    if jobs == 1:
        return (work(each) for each in documents)
    return map_in_processes(work, documents, jobs, cost=_cost, cost_per_task=_CHARACTERS_PER_TASK)


def _cost(item: Placed) -> int:
    return len(item[1].text) + _COST_OF_A_DOCUMENT


def _link_one(link: Link, item: Placed) -> tuple[str, Unclustered]:
    where, document = item
    try:
        return where, link(document)
    except UnsupportedLanguage as error:
        return where, (LinkedDocument.refused(document, error), [])
    except DamagedKb:
        raise
    except DenotaError as error:
        raise type(error)(f"{where}: {error}") from None
    except Exception as error:  # as from the user's own recogniser
        error.add_note(f"{where} was being linked.")
        raise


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
