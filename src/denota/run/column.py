"""Match a table's column, and write the table with its answers."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import tee
from pathlib import Path
from typing import Any

from denota.errors import UsageError
from denota.formats.read.tables import NoHeader, Row, column_key, open_table
from denota.formats.write.tables import write_table
from denota.linker import Linker
from denota.resolve.match.answers import Match, Wanted
from denota.resolve.match.candidates import Cell
from denota.run.runner import Runner
from denota.support.cells import as_typed, is_error
from denota.text.normalize import name_key

_PLAIN_NUMBER = re.compile(r"(?=.{1,11}$)-?(?:0|[1-9][0-9]*)(?:\.[0-9]*[1-9])?")
_ANSWERS = {"entity": str, "entity_name": str, "confidence": float, "cluster": str}
_OF_RUNNER_UP = {"": str, "_name": str, "_confidence": float}


class NameColumn:
    """Without `column`, the table must have only one."""

    def __init__(self, path: Path, column: str | None, context: Sequence[str]) -> None:
        self.path = path
        try:
            is_header = (lambda keys: name_key(column) in map(name_key, keys)) if column else None
            self.table = open_table(
                path, is_header, f"the column {column!r}" if column else "any column", keeps_blanks=True
            )
        except NoHeader:
            self.table = open_table(path)  # to say which columns it does have
        self._name = self._header(column) if column else self._only_column()
        self._context = [self._header(each) for each in context]

    def _header(self, wanted: str) -> str:
        for key in column_key, name_key:
            if found := [header for header in self.table.header if key(header) == key(wanted)]:
                return found[0]
        unread = self.table.unread or ""
        raise UsageError(f"{self.path} has no column {wanted!r}. It has {self._listed()}. {unread}".strip())

    def _only_column(self) -> str:
        if len(self.table.header) != 1:
            raise UsageError(
                f"Say with --column which column of {self.path} has the names: {self._listed()}."
            )
        return self.table.header[0]

    def _listed(self) -> str:
        return ", ".join(map(repr, self.table.header[:40]))

    def cell(self, row: Row) -> Cell:
        context = (row[header].strip() for header in self._context if not is_error(row[header]))
        return Cell(row[self._name], tuple(filter(None, context)))


@dataclass
class Counts:
    rows: int = 0
    matched: int = 0
    faulty: int = 0


def match_table(
    names: NameColumn,
    linker: Linker,
    wanted: Wanted,
    out: Path | None,
    format_name: str,
    note: Callable[[str], None],
    runner: Runner = Runner(),  # noqa: B008 (it is frozen)
) -> Counts:
    counts, own = Counts(), names.table.header
    if names.table.unread:
        note(names.table.unread)
    added = _ANSWERS | {
        f"runner_up_{place}{ending}": kind
        for place in range(1, wanted.runners_up + 1)
        for ending, kind in _OF_RUNNER_UP.items()
    }

    def checked() -> Iterator[Row]:
        for line, row in names.table.rows:
            if isinstance(row, str):
                counts.faulty += 1
                note(f"{names.path}, line {line}: {row} Its row is left empty.")
            yield (
                dict.fromkeys(own, "")
                if isinstance(row, str)
                else {key: as_typed(cell) for key, cell in row.items()}
            )

    def answered() -> Iterator[list[Any]]:
        rows, again = tee(checked())
        for row, match in zip(rows, linker.match_cells(map(names.cell, again), wanted, runner), strict=True):
            counts.rows += 1
            counts.matched += match.entity is not None
            yield [
                *(map(_as_in_a_sheet, row.values()) if format_name == "xlsx" else row.values()),
                *_answer(match, len(added)),
            ]

    write_table([*_apart(own, added), *added], answered(), out, format_name, types=added)
    return counts


def _as_in_a_sheet(cell: str) -> str | float:
    """Tables are read as text, and an amount must still add up. `007` and `1.10` stay as they are."""
    return float(cell) if _PLAIN_NUMBER.fullmatch(cell) else cell


def _answer(match: Match, width: int) -> list[Any]:
    others = (value for each in match.runners_up for value in (each.entity, each.name, each.probability))
    values = [match.entity, match.entity_name, match.confidence, match.cluster, *others]
    return values + [None] * (width - len(values))


def _apart(headers: Sequence[str], added: Collection[str]) -> Iterator[str]:
    """A column of the table's own keeps its cells, and gives way to ours in its name."""
    taken = {*map(column_key, added), *map(column_key, headers)}
    for header in headers:
        if column_key(header) in map(column_key, added):
            while column_key(header) in taken:
                header = f"input_{header}"
            taken.add(column_key(header))
        yield header
