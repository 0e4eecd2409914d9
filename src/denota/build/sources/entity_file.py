"""A user's own entities, as a table, as JSON Lines or as TEI."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, lru_cache, partial
from itertools import islice
from pathlib import Path
from typing import Any

from denota.build.sources import entity_cells as cells
from denota.build.sources import follow_the_money
from denota.build.sources.entity_columns import ChosenColumns
from denota.build.sources.entries import as_record
from denota.build.sources.records import Source, batched
from denota.build.sources.tei_lists import tei_rows
from denota.errors import DenotaError
from denota.formats.read.containers.opening import content_suffix
from denota.formats.read.jsonl import numbered_lines, parse_line
from denota.formats.read.tables import Row, open_table, without_errors
from denota.kb.additions import JSON_SUFFIXES, LONGEST_NAME, NAMED_PREFIX, TEI_SUFFIXES, Entry
from denota.kb.described import described_text
from denota.kb.hashed import readable
from denota.kb.unnumbered import named_id
from denota.support.cells import as_typed
from denota.text.detection import detect
from denota.text.normalize import fold

_DATES = ("dates", "born", "died")
_LOOSE_SEPARATOR = re.compile(r"[;\r\n]")

Cells = dict[str, dict[str, Any]]
"""A row's cells, by field and then by header."""


class EntityFile:
    def __init__(self, path: Path, columns: ChosenColumns | None = None) -> None:
        self.path, self._columns = path, columns or ChosenColumns()
        self._fields, self._others = lru_cache(64)(self._columns.of), lru_cache(64)(self._columns.others)
        self.made_ids: set[str] = set()  # of the rows that had none. It is known once all is read.
        self._undated: list[int] = []  # the lines whose dates could not be read
        self._unread: str | None = None
        self._other_cells: dict[int, dict[str, str]] = {}
        self._has_fractions = cache(self._popularity_has_fractions)

    def __iter__(self) -> Iterator[Entry]:
        """Raises at the first bad row, so read to the end before changing anything."""
        seen: dict[str, int] = {}
        unnumbered, self._undated = _Unnumbered(), []
        for line, row in self._rows():
            try:
                if (read := row()) is None:
                    continue
                given = self._cells(read)
                entry = _entry(given, self._has_fractions)
                others = {header: cells.read_other(read[header]) for header in self._others(tuple(read))}
                others = {header: cell for header, cell in others.items() if cell}
                if "dates" not in entry and not all(cells.is_blank(_text(given, each)) for each in _DATES):
                    self._undated.append(line)
                if "id" not in given:
                    others = others and self._gathered(entry, others)
                    if not (entry := unnumbered.with_id(entry)):
                        continue
                    self.made_ids.add(entry["id"])
                if seen.setdefault(entry["id"], line) != line:
                    raise DenotaError(f"the id {entry['id']!r} is also on line {seen[entry['id']]}.")
            except DenotaError as error:
                raise DenotaError(f"{self.path}, line {line}: {error}") from None
            yield entry | {"columns": others} if others else entry
        if not seen:
            raise DenotaError(f"{self.path} has no entities. {self._unread or ''}".strip())

    def _gathered(self, entry: Entry, others: dict[str, str]) -> dict[str, str]:
        """Rows with no id that differ only in their other columns are one entry. It has all once the file is read."""
        gathered = self._other_cells.setdefault(hash(repr(entry)), {})
        for header, cell in others.items():
            if f"|{cell}|" not in f"|{gathered.setdefault(header, cell)}|":
                gathered[header] += f"|{cell}"
        return gathered

    def note(self) -> str | None:
        """What the user should know of how it was read."""
        return " ".join(filter(None, [self._note_on_ids(), self._note_on_dates(), self._unread])) or None

    def _note_on_dates(self) -> str | None:
        if not self._undated:
            return None
        return (
            f"{self.path}: the dates of {len(self._undated):,} rows, as on line {self._undated[0]}, are left out. "
            "Write years in full, as in 1901-1970, or a birth as 1901-03-02."
        )

    def _note_on_ids(self) -> str | None:
        headers = tuple(next(filter(None, (row() for _, row in self._rows()))))
        if "id" in (fields := self._fields(headers)):
            return None
        note = f"{self.path} has no column of ids, so each is {NAMED_PREFIX} and the name."
        used = {header for each in fields.values() for header in each}
        unused = ", ".join(repr(header) for header in headers if header not in used)
        return (
            f"{note} Its other columns are {unused}. Use --columns id=HEADER if one has them."
            if unused
            else note
        )

    def _rows(self) -> Iterator[tuple[int, Callable[[], dict[str, Any] | None]]]:
        """Each row's line, and what reads its cells or says what is wrong with it. None is no entity."""
        if content_suffix(self.path) in JSON_SUFFIXES:
            return ((line, partial(_object, text)) for line, text in numbered_lines(self.path))
        if content_suffix(self.path) in TEI_SUFFIXES:
            return ((line, row.copy) for line, row in tei_rows(self.path))
        table = open_table(self.path, self._columns.is_header, self._columns.wanted)
        self._unread = table.unread
        is_targets = follow_the_money.is_simple_csv(table.header) and not self._columns.chosen
        return ((line, partial(_target if is_targets else _typed_cells, row)) for line, row in table.rows)

    def _cells(self, row: dict[str, Any]) -> Cells:
        fields = self._fields(tuple(row))
        return {field: {header: row[header] for header in headers} for field, headers in fields.items()}

    def _popularity_has_fractions(self, mark: str) -> bool:
        for _, row in self._rows():
            with suppress(DenotaError):  # which its own turn will report
                if cells.is_fraction(_text(self._cells(row() or {}), "popularity"), mark):
                    return True
        return False


class _Unnumbered:
    """Ids from names, as they would be in a KB that had no other list."""

    def __init__(self) -> None:
        self._rows: set[int] = set()
        self._names: Counter[str] = Counter()

    def with_id(self, entry: Entry) -> Entry:
        """Nothing, for a row that repeats an earlier one."""
        if (whole := hash(repr(entry))) in self._rows:
            return {}
        self._rows.add(whole)
        self._names[name := entry["name"]] += 1
        return {"id": named_id(name, self._names[name]), **entry}


def _object(line: str) -> dict[str, Any] | None:
    if not isinstance(row := parse_line(line), dict):
        raise DenotaError('each line must be one JSON object, such as {"id": "a1", "name": "Acme"}.')
    return follow_the_money.from_entity(row) if follow_the_money.is_entity(row) else row


def _target(row: Row | str) -> dict[str, Any] | None:
    return follow_the_money.from_simple_csv(_typed_cells(row))


def _typed_cells(row: Row | str) -> Row:
    if isinstance(row, str):
        raise DenotaError(row)
    return {key: as_typed(cell) for key, cell in without_errors(row).items()}


def _value(given: Cells, field: str) -> Any:
    return next(iter(given.get(field, {}).values()), None)


def _text(given: Cells, field: str) -> str:
    return "; ".join(filter(None, (cells.read_text(value, field) for value in given.get(field, {}).values())))


def _items(given: Cells, field: str) -> list[str]:
    """Only under our own header do we know that nothing but a bar parts them."""
    values = (
        _LOOSE_SEPARATOR.sub("|", value) if isinstance(value, str) and fold(header) != fold(field) else value
        for header, value in given.get(field, {}).items()
    )
    return list(dict.fromkeys(item for value in values for item in cells.read_items(value, field)))


def _full_name(name: str, surname: str) -> str:
    return name if f" {fold(surname)} " in f" {fold(name)} " else f"{name} {surname}".strip()


def _entry(given: Cells, has_fractions: Callable[[str], bool]) -> Entry:
    life = cells.read_life(*(_text(given, field) for field in _DATES))
    entry: Entry = {
        "id": _text(given, "id"),
        "name": _full_name(_text(given, "name"), _text(given, "surname")),
        **{field: _text(given, field) for field in ("description", "url", "kind")},
        **{
            field: _items(given, field)
            for field in ("aliases", "links", "contexts", "same_as", "not_same_as")
        },
        "type": cells.read_entity_type(_text(given, "type")),
        "lat": cells.read_degrees(_text(given, "lat"), "latitude", 90, "ns"),
        "lon": cells.read_degrees(_text(given, "lon"), "longitude", 180, "ewo"),
        "population": cells.read_population(_value(given, "population")),
        "popularity": cells.read_popularity(_value(given, "popularity"), has_fractions),
        "dates": life and str(life),
    }
    if "id" in given and not entry["id"]:
        raise DenotaError("it has no id.")
    if not entry["name"]:
        raise DenotaError("it has no name.")
    if any(len(name) > LONGEST_NAME for name in [entry["name"], *entry["aliases"]]):
        raise DenotaError(
            f"a name is over {LONGEST_NAME} characters long. Put longer text in the description."
        )
    if (entry["lat"] is None) != (entry["lon"] is None):
        raise DenotaError("it has only one of lat and lon.")
    return {field: value for field, value in entry.items() if value not in (None, "", [])}


def entity_source(file: EntityFile, entries_to_build: Callable[[], Iterator[Entry]]) -> Source:
    """Reads the file through once here, so that a bad row stops a build before it starts."""
    entries = iter(file)
    texts = [readable(described_text(entry)) for entry in islice(entries, 200)]
    count = len(texts) + sum(1 for _ in entries)
    return Source(
        file.path.name,
        lambda: batched(map(as_record, entries_to_build()), count),
        [file.path],
        likely_lang=detect(" ".join(texts), default="") or None,
        layer="list",
        warning=file.note(),
    )
