"""A program's names and their contexts, as cells to match."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import repeat, zip_longest
from typing import Any

from denota.errors import DenotaError, UsageError
from denota.resolve.match.candidates import Cell

_ENDED = object()


def as_cells(names: Iterable[Any], contexts: Iterable[Any] | None) -> Iterator[Cell]:
    for given in names, contexts:
        if isinstance(given, str | Mapping) or hasattr(given, "columns"):
            raise UsageError(
                "match takes a list or a column of names, and of contexts, with one for each row."
            )
    rows = zip(names, repeat(None)) if contexts is None else zip_longest(names, contexts, fillvalue=_ENDED)
    for index, (name, context) in enumerate(rows):
        if name is _ENDED or context is _ENDED:
            raise UsageError(f"There must be a context for each name, but one list ends at index {index}.")
        if isinstance(name, Iterable) and not isinstance(name, str):
            raise DenotaError(f"The name at index {index} is a {type(name).__name__}, and not text.")
        said = context if isinstance(context, Iterable) and not isinstance(context, str) else [context]
        yield Cell(_text(name), tuple(filter(None, map(_text, said))))


def _text(value: Any) -> str:
    """A frame has several ways to say that a cell is empty."""
    is_missing = value is None or (not isinstance(value, str) and str(value) in ("nan", "<NA>", "NaT"))
    return "" if is_missing else str(value)
