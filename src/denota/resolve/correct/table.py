"""Read corrections from a table, or from a program's rows."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from denota.documents import MAX_CHARACTERS, MAX_NAME_CHARACTERS, standard_type
from denota.errors import DenotaError
from denota.kb.schema import TYPES
from denota.resolve.correct.row import (
    COLUMNS,
    IGNORE,
    NAME,
    NIL,
    Correction,
    UnknownName,
    is_cluster,
    parse_unknown_names,
)
from denota.resolve.correct.rules import DESCRIBING
from denota.support.cells import as_typed, is_error
from denota.text.normalize import without_surrogates

if TYPE_CHECKING:
    from denota.formats.read.tables import InputTable

MOST_CORRECTIONS = 1_000_000
_FAULTS_SHOWN = 10
_DOCUMENT = re.compile(r"(?:doc|documento?|file|article)(?:[_.-]?id)?")
_WHOLE_NUMBER = re.compile(r"([0-9]{1,9})(?:[.,]0+)?")

Given: TypeAlias = "str | os.PathLike[str] | Iterable[Mapping[str, Any]]"


def read_corrections(given: Given, has_entity: Callable[[str], bool]) -> list[Correction]:
    """Each is numbered by its row. One bad row refuses all, since the others may depend on it.

    The rows that were exported as one correction all get the number of the first.
    """
    source = os.fspath(given) if isinstance(given, str | os.PathLike) else None
    rows = enumerate(given, 1) if not isinstance(given, str | os.PathLike) else _rows(Path(given))
    corrections: list[Correction] = []
    faults: list[str] = []
    made: set[str] = set()
    first_rows: dict[tuple[Any, ...], int] = {}
    for number, row in rows:
        if len(corrections) + len(faults) >= MOST_CORRECTIONS:
            raise DenotaError(f"There are over {MOST_CORRECTIONS:,} corrections. Put such a list in a KB.")
        try:
            cells = _cells(row)
            if correction := _correction(cells, number):
                named = [
                    correction.entity,
                    correction.not_same_as,
                    correction.not_same_as and correction.name,
                ]
                for entity_id in (each for each in named if each and each not in (NIL, IGNORE, NAME)):
                    if not (entity_id in made or has_entity(entity_id)):
                        raise DenotaError(_no_such(entity_id))
                made.add(correction.target or IGNORE)
                if correction.every and cells.get("number"):
                    decision = cells["number"], correction.target, *map(cells.get, DESCRIBING)
                    correction = replace(correction, number=first_rows.setdefault(decision, number))
                corrections.append(correction)
        except DenotaError as error:
            faults.append(f"row {number}: {error}")
    if faults:
        more = [f"and {len(faults) - _FAULTS_SHOWN:,} more."] * (len(faults) > _FAULTS_SHOWN)
        lines = [
            f"No correction{f' of {source}' if source else ''} was taken.",
            *faults[:_FAULTS_SHOWN],
            *more,
        ]
        raise DenotaError("\n  ".join(lines))
    return corrections


def _no_such(target: str) -> str:
    if is_cluster(target):
        return f"no unknown has the id {target}. `denota report` lists them."
    return (
        f"no entity has the id {target!r:.200}. `denota info KB NAME` shows the ids of a name. "
        "For someone whom the KBs lack, put NIL, and their name under `label`."
    )


def unread_sheets(path: Path) -> str | None:
    """Says which sheets of a workbook of corrections are passed over."""
    return _table(path).unread


def _table(path: Path) -> "InputTable":
    from denota.formats.read.tables import open_table

    def is_header(keys: list[str]) -> bool:
        return "name" in keys and not {"entity", "document", "not same as", *DESCRIBING}.isdisjoint(keys)

    if not path.exists():
        raise DenotaError(f"There is no file {path}. Corrections are a table with `name` and `entity`.")
    return open_table(path, is_header, "the columns `name` and `entity`")


def _rows(path: Path) -> Iterable[tuple[int, Mapping[str, Any] | str]]:
    for number, row in _table(path).rows:
        yield number, row if isinstance(row, str) else {name: as_typed(cell) for name, cell in row.items()}


def _cells(row: Mapping[str, Any] | str) -> dict[str, str | None]:
    if not isinstance(row, Mapping):
        raise DenotaError(row if isinstance(row, str) else "a correction must be a dict of its columns.")
    cells = {"_".join(str(header).casefold().split()): _text(cell) for header, cell in row.items()}
    # A row that lost its document would hold in all of them.
    headers = list(filter(_DOCUMENT.fullmatch, cells))
    if not headers or cells.get("start"):
        headers.append("id")
    cells["document"] = next(filter(None, map(cells.get, ["document", *headers])), None)
    # In a table of mentions, `name` is the entity's.
    if cells.get("start") or "cluster" in cells:
        cells["name"] = cells.get("text") or cells.get("name")
    if failed := next((each for each in COLUMNS if is_error(cells.get(each) or "")), None):
        raise DenotaError(f"`{failed}` is {cells[failed]}, as a formula that failed leaves it.")
    return cells


def _correction(cells: dict[str, str | None], number: int) -> Correction | None:
    """None for a row that asks for nothing, as in a list of names that is partly filled in."""
    if not any(cells.get(each) for each in COLUMNS if each != "name"):
        return None
    name, entity, document, start, end, kind, label = map(
        cells.get, ("name", "entity", "document", "start", "end", "type", "label")
    )
    first, last = _span(start, end, document) if start or end else (None, None)
    if not name and not start:
        raise DenotaError("`name` is empty.")
    if name and len(name) > MAX_NAME_CHARACTERS:
        raise DenotaError(f"`name` is longer than a name can be ({MAX_NAME_CHARACTERS} characters).")
    if kind and not standard_type(kind):
        raise DenotaError(f"there is no type {kind!r:.60}. Use {', '.join(TYPES)}, or leave it empty.")
    if cells.get("not_same_as") and (document or entity or any(map(cells.get, DESCRIBING))):
        raise DenotaError("`not_same_as` needs a row of its own, with only an id as its `name`.")
    if (new_id := cells.get("new_id")) and not is_cluster(new_id):
        raise DenotaError("`new_id` is not an unknown's id. Leave it empty.")
    if entity and entity.upper() in (NIL, IGNORE):
        entity = entity.upper()
    return Correction(
        name=" ".join((name or "").split()),
        entity=entity,
        document=document,
        start=first,
        end=last,
        type=kind and standard_type(kind),
        label=label and " ".join(label.split()),
        description=cells.get("description"),
        not_same_as=cells.get("not_same_as"),
        every=_every(cells.get("every")),
        new_id=new_id,
        unknown_names=_unknown_names(cells.get("unknown_names")),
        number=number,
    )


def _every(cell: str | None) -> Literal["name", "entity"] | None:
    match cell and cell.lower():
        case None:
            return None
        case "name":
            return "name"
        case "entity":
            return "entity"
    raise DenotaError("`every` must be name or entity, or be empty.")


def _unknown_names(cell: str | None) -> tuple[UnknownName, ...]:
    with suppress(ValueError, TypeError, RecursionError):
        names = parse_unknown_names(cell)
        if all(is_cluster(each.cluster) and each.type in TYPES for each in names):
            return names
    raise DenotaError("`unknown_names` is not as `denota correct --export` wrote it. Leave it empty.")


def _text(cell: Any) -> str | None:
    # A data frame has NaN for nothing, and floats for the whole numbers beside it.
    if isinstance(cell, float):
        cell = None if cell != cell else int(cell) if cell.is_integer() else cell
    return None if cell is None else without_surrogates(str(cell)).strip() or None


def _span(start: str | None, end: str | None, document: str | None) -> tuple[int, int]:
    first, last = (_WHOLE_NUMBER.fullmatch(each or "") for each in (start, end))
    if not (first and last):
        raise DenotaError("`start` and `end` must both be whole numbers, or both be empty.")
    if not document:
        raise DenotaError("`start` and `end` need the id of their text, under `document`.")
    begins, ends = int(first[1]), int(last[1])
    if not begins < ends <= min(begins + MAX_NAME_CHARACTERS, MAX_CHARACTERS):
        raise DenotaError(
            f"{begins}–{ends} is no span of a name. Offsets start at 0, and the end is excluded."
        )
    return begins, ends
