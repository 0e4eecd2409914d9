"""A pandas or Polars frame's texts, and their mentions as another. Neither library is imported."""

import sys
import warnings
from collections.abc import Hashable, Sequence
from typing import Any

from denota.documents import LinkedDocument
from denota.errors import DenotaError, UsageError
from denota.formats.write.mentions import COLUMN_TYPES, NilNames, mention_cells
from denota.run.texts import Placed, placed

_READ_TOO = ("lang", "near")
_PANDAS_TYPES = {int: "int64", float: "float64"}


class _Pandas:
    def __init__(self, frame: Any) -> None:
        self._frame = frame

    def cells(self, name: Hashable) -> list[Any]:
        column = self._frame[name]
        return [None if missing else cell for cell, missing in zip(column, column.isna(), strict=True)]

    def where(self, row: int) -> str:
        label = self._frame.index[row]
        return f"Row {row}" if str(label) == str(row) else f"Row {row} (index {label})"

    def table(self, columns: dict[str, list[Any]], types: dict[str, type], carried: list[str]) -> Any:
        pandas = sys.modules["pandas"]
        # pandas 2 has no type for text, and its `str` would spell out what is missing.
        text = pandas.Series(["text"]).dtype
        table = pandas.DataFrame(
            {
                name: pandas.Series(cells, dtype=_PANDAS_TYPES.get(types[name], text))
                for name, cells in columns.items()
            }
        )
        for name in carried:
            table.insert(1, name, self._frame[name].array.take(table["row"].to_numpy()))
        return table.set_axis(self._frame.index.take(table["row"].to_numpy()))


class _Polars:
    def __init__(self, frame: Any) -> None:
        self._frame = frame

    def cells(self, name: Hashable) -> list[Any]:
        column = self._frame[name]
        return list(column.fill_nan(None) if column.dtype.is_float() else column)

    def where(self, row: int) -> str:
        return f"Row {row}"

    def table(self, columns: dict[str, list[Any]], types: dict[str, type], carried: list[str]) -> Any:
        table = sys.modules["polars"].DataFrame(columns, schema=types)
        for name in carried:
            table.insert_column(1, self._frame[name].gather(table["row"]))
        return table


class Frame:
    def __init__(self, frame: Any, column: Hashable) -> None:
        self._kind = _kind_of(frame)
        self._column, names = column, list(frame.columns)
        if column not in names:
            raise UsageError(f"The frame has no column {column!r}. It has {', '.join(map(repr, names))}.")
        if names.count(column) > 1:
            raise UsageError(f"The frame has several columns named {column!r}. Rename all but one.")
        self._others = [name for name in ("id", *_READ_TOO) if name != column and names.count(name) == 1]

    def documents(self) -> list[Placed]:
        """Of the rows that have a text. A document's id is its row's position."""
        others = {name: self._kind.cells(name) for name in _READ_TOO if name in self._others}
        found = []
        for row, text in enumerate(self._kind.cells(self._column)):
            if text is None:
                continue
            where = self._kind.where(row)
            if not isinstance(text, str):
                raise DenotaError(f"{where}: {self._column!r} holds {type(text).__name__}, and not text.")
            try:
                found.append(
                    placed(where, {"id": row, "text": text, **{name: others[name][row] for name in others}})
                )
            except UsageError as error:  # Its `lang` is none of ours.
                warnings.warn(str(error), stacklevel=3)
        return found

    def of_mentions(self, documents: Sequence[LinkedDocument]) -> Any:
        names = NilNames()
        for document in documents:
            names.count(document)
        types = {"row": int, "lang": str, **COLUMN_TYPES}
        rows = [
            [document.id, document.lang, *names.named(mention_cells(mention))]
            for document in documents
            for mention in document.mentions
        ]
        columns = {name: [row[at] for row in rows] for at, name in enumerate(types)}
        return self._kind.table(columns, types, ["id"] if "id" in self._others else [])


def _kind_of(frame: Any) -> _Pandas | _Polars:
    for library, kind in ("pandas", _Pandas), ("polars", _Polars):
        if (module := sys.modules.get(library)) and isinstance(frame, module.DataFrame):
            return kind(frame)
    advice = " Call its collect() first." if type(frame).__name__ == "LazyFrame" else ""
    raise UsageError(
        f"link_frame takes a DataFrame of pandas or Polars, and not a {type(frame).__name__}.{advice}"
    )
