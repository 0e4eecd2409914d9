"""Write the report that was asked for, in the format that was."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import groupby, islice
from operator import attrgetter
from pathlib import Path
from typing import TextIO

from denota.collection.hits import ListHit
from denota.collection.report import pairs, screening, tables
from denota.collection.report.graphml import write_graphml
from denota.collection.report.page import list_page, report_page
from denota.collection.report.selection import Selection
from denota.collection.report.tables import ReportTable
from denota.errors import UsageError
from denota.formats.write.documents import write_documents
from denota.formats.write.files import output
from denota.formats.write.formats import FORMATS, RECORD_FORMATS
from denota.formats.write.geojson import write_points
from denota.formats.write.tables import write_sheets, write_table
from denota.formats.write.terminal import write_terminal_table
from denota.formats.write.values import flat

REPORT_FORMATS = tuple(dict.fromkeys([*RECORD_FORMATS, *FORMATS, "graphml"]))
_OF_ANY_TABLE = (*RECORD_FORMATS, "text", "html")
_FORMATS_OF = {
    "entities": (*_OF_ANY_TABLE, "geojson"),
    "places": (*_OF_ANY_TABLE, "geojson"),
    "pairs": (*_OF_ANY_TABLE, "graphml"),
    "list": _OF_ANY_TABLE,
    "countries": (*RECORD_FORMATS, "text"),
    "documents": FORMATS,
    "mentions": FORMATS,
}
_TABLES = {
    "entities": tables.entities,
    "places": tables.places,
    "countries": tables.countries,
    "pairs": pairs.pairs,
}
_ROWS_IN_TERMINAL = 40
_IN_TERMINAL = {
    *("date", "document", "id", "title", "text", "name", "type", "name_1", "name_2"),
    *("mentions", "documents", "entities", "confidence", "status", "near_misses", "sentences"),
}


@dataclass(frozen=True)
class Report:
    of: str
    format_name: str
    out: Path | None
    by: str | None = None
    top: int | None = None
    min_documents: int = 0

    def __post_init__(self) -> None:
        formats = _OF_ANY_TABLE if self._is_by_date_alone else _FORMATS_OF[self.of]
        if self.format_name not in formats:
            raise UsageError(
                f"A report of {self.of}{f' by {self.by}' * bool(self.by)} cannot be {self.format_name}. "
                f"Use one of {', '.join(formats)}."
            )

    @staticmethod
    def subject_for(format_name: str) -> str:
        return next(subject for subject, formats in _FORMATS_OF.items() if format_name in formats)

    @property
    def _is_of_texts(self) -> bool:
        return self.of in ("documents", "mentions")

    @property
    def _is_by_date_alone(self) -> bool:
        return self._is_of_texts and self.by is not None

    def write(self, selection: Selection, title: str, note: Callable[[str], None]) -> None:
        name = self.format_name
        is_table = name in (*RECORD_FORMATS, "text") and (self.of, name) != ("documents", "jsonl")
        if self._is_of_texts and not (is_table or self.by):
            documents = selection.documents(wanted_only=self.of == "mentions")
            write_documents(islice(documents, self.top), self.out, name)
        elif self.of == "list" and name == "xlsx":
            hits = self._hits(selection)
            sheets = {
                "Entries": screening.entries_table(selection, hits, self.by),
                "Hits in context": screening.mentions_table(selection, hits),
            }
            write_sheets(sheets, self.out)
        elif name in RECORD_FORMATS:
            write_table(*self._table(selection), self.out, name, types=tables.TYPES)
        else:
            with output(self.out, name) as out:
                self._write_view(selection, title, note, out)

    def _hits(self, selection: Selection) -> list[ListHit]:
        periods = groupby(screening.hits(selection, self.by, self.min_documents), attrgetter("period"))
        return [hit for _, own in periods for hit in islice(own, self.top)]

    def _table(self, selection: Selection) -> ReportTable:
        if self.of == "list":
            return screening.entries_table(selection, self._hits(selection), self.by)
        if self._is_of_texts and self.by:
            table = tables.counts_by_date(selection, self.by)
        elif self._is_of_texts:
            table = (tables.documents if self.of == "documents" else tables.mentions)(selection)
        elif self.of == "pairs" and self.top and not self.by:
            table = pairs.top_pairs(selection, self.min_documents, self.top)
        else:
            table = _TABLES[self.of](selection, self.by, self.min_documents)
        return table.first(self.top, each_date=bool(self.by) and not self._is_of_texts)

    def _write_view(self, selection: Selection, title: str, note: Callable[[str], None], out: TextIO) -> None:
        match self.format_name:
            case "html" if self.of == "list":
                out.write(list_page(selection, title, replace(self, by=None)._hits(selection)))
            case "html":
                out.write(report_page(selection, title, self.by, self.min_documents, self.top))
            case "graphml":
                write_graphml(self._table(selection).records(), tables.counts_by_id(selection), out)
            case "geojson":
                places = replace(self, of="places")._table(selection).records()
                write_points(((each.pop("lat"), each.pop("lon"), each) for each in places), out)
            case _:
                self._show(self._table(selection), note, out)

    def _show(self, table: ReportTable, note: Callable[[str], None], out: TextIO) -> None:
        fitting = _IN_TERMINAL - ({"document"} if "evidence" in table.header else set())
        header = [name for name in table.header if name in fitting]
        has_ids = "entity" in table.header
        rows = (
            [
                *(flat(each[name]) for name in header),
                *([each["entity"] or each["cluster"]] if has_ids else []),
            ]
            for each in table.records()
        )
        most = _ROWS_IN_TERMINAL if out.isatty() and not self.top else None
        write_terminal_table([*header, *["id"] * has_ids], islice(rows, most), out)
        if next(rows, None):
            note(f"these are the first {most} rows. Give --top for more, or -o for all of them in a file.")
