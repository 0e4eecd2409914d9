"""Choose the files to take from a wiki's dumps."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import accumulate

from denota.build.sources.wikipedia.download import RemoteFile
from denota.build.sources.wikipedia.runs import Run, newest_runs
from denota.build.sources.wikipedia.web import Server

QUICK_TEXT = 700 * 10**6
# A first part of more than this many times that is worth an older run to avoid.
_TOLERANCE = 1.5


@dataclass(frozen=True)
class DumpFiles:
    wiki: str
    date: str
    parts: list[RemoteFile]
    tables: list[RemoteFile]
    parts_in_run: int

    @property
    def files(self) -> list[RemoteFile]:
        return [*self.parts, *self.tables]

    @property
    def is_whole(self) -> bool:
        return len(self.parts) == self.parts_in_run

    @property
    def is_too_large_to_be_quick(self) -> bool:
        return self.parts[0].size > _TOLERANCE * QUICK_TEXT

    def has_table(self, table: str) -> bool:
        return any(f"{table}.sql" in file.name for file in self.tables)

    @property
    def has_listing(self) -> bool:
        return self.has_table("page") or any("-index" in file.name for file in self.tables)


def select_parts(server: Server, wiki: str, count: int | None) -> DumpFiles:
    """The first parts with a listing of the pages beyond them, or with no count, the whole dump."""
    run = newest_runs(server, wiki, with_listing=count is not None)[0]
    return _selection(server, wiki, run, _sized(server, run.parts[:count]))


def select_quick(server: Server, wiki: str) -> DumpFiles:
    """A part is taken whole, since only then can its checksum be tested."""
    too_large = []
    for run in newest_runs(server, wiki, with_listing=True):
        parts = _sized(server, run.parts)
        misses = [abs(total - QUICK_TEXT) for total in accumulate(part.size for part in parts)]
        selection = _selection(server, wiki, run, parts[: misses.index(min(misses)) + 1])
        if not selection.is_too_large_to_be_quick:
            return selection
        too_large.append(selection)
    return min(too_large, key=lambda selection: selection.parts[0].size)


def _selection(server: Server, wiki: str, run: Run, parts: list[RemoteFile]) -> DumpFiles:
    return DumpFiles(wiki, run.date, parts, _sized(server, [*run.facts, *run.listing]), len(run.parts))


def _sized(server: Server, files: Iterable[RemoteFile]) -> list[RemoteFile]:
    return [replace(file, size=file.size or server.about(file.url)[0]) for file in files]
