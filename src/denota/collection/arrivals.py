"""Tell which of the documents that are read a collection has already.

A document is known by its id. One that came with none is known by its file or, if it is a row or an upload, by its
content, since tomorrow's export has other texts on the same lines.
"""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from denota.collection.database import Database, value
from denota.collection.documents import Arrival, digest_of
from denota.documents import Document, id_text
from denota.read.decoding import Source
from denota.run.reading import Read, Unread
from denota.text.normalize import without_surrogates

_FILE, _CONTENT = "file:", "content:"


class Arrivals:
    """The new and the changed documents of some files. `counts` gets the others."""

    def __init__(self, database: Database, counts: Counter[str], refuse: Callable[[str], None]) -> None:
        self._database, self._counts, self._refuse = database, counts, refuse

    def among(self, read: Iterable[Read | Unread]) -> Iterator[Arrival]:
        # On disk, as a run may have millions.
        self._database.execute("DROP TABLE IF EXISTS temp.seen")
        self._database.execute(
            "CREATE TEMP TABLE seen (mark TEXT PRIMARY KEY, digest, place, times) WITHOUT ROWID"
        )
        for each in read:
            if isinstance(each, Unread):
                self._refuse(each.message)
            elif not each.document.text.strip() and "unread" not in each.document.extra:
                self._counts["empty"] += 1
            elif arrival := self._if_wanted(each):
                yield arrival

    def _if_wanted(self, read: Read) -> Arrival | None:
        arrival = Arrival(read.where, read.document, digest_of(read.document))
        arrival = replace(arrival, source=self._source(arrival, read.file))
        own_id = id_text(arrival.document.id)
        times, digest, place = self._seen(arrival.source or f"id {own_id}", arrival)
        if digest != arrival.digest:
            self._refuse(
                f"{arrival.where}: its id, {own_id:.100}, is also that of {place}. "
                "Give each document its own id, or none."
            )
            return None
        query = f"SELECT digest FROM documents WHERE {'source' if arrival.source else 'id'} = ?"
        if times > 1 or value(self._database, query, arrival.source or own_id) == arrival.digest:
            self._counts["unchanged"] += 1
            return None
        return arrival

    def _source(self, arrival: Arrival, file: Source) -> str | None:
        given = arrival.document.id
        if given == str(file) and isinstance(file, Path) and file.is_file():
            return _FILE + without_surrogates(str(file.resolve()))
        if isinstance(given, str) and f"{given}:".startswith(f"{file}:"):
            # Rows that are alike are still as many documents.
            times, _, _ = self._seen(f"{arrival.digest.hex()} in {file}", arrival)
            return f"{_CONTENT}{arrival.digest.hex()}:{times}"
        return None

    def _seen(self, mark: str, arrival: Arrival) -> tuple[int, bytes, str]:
        """How often, with the digest and the place of the first."""
        query = """INSERT INTO seen VALUES (?, ?, ?, 1)
        ON CONFLICT DO UPDATE SET times = times + 1 RETURNING times, digest, place"""
        arguments = without_surrogates(mark), arrival.digest, without_surrogates(arrival.where)
        ((times, digest, place),) = self._database.execute(query, arguments).fetchall()
        return times, digest, place


def with_its_id(database: Database, arrival: Arrival) -> Arrival:
    """A document that came with no id must not replace another that happens to be called the same."""
    if not arrival.source:
        return arrival
    own = value(database, "SELECT id FROM documents WHERE source = ?", arrival.source)
    if own is None:
        own = id_text(arrival.document.id)
        holder = value(database, "SELECT coalesce(source, '') FROM documents WHERE id = ?", own)
        if holder is not None and not (arrival.source.startswith(_FILE) and _may_have_moved(holder)):
            own += "~" + hashlib.blake2b(arrival.source.encode(), digest_size=4).hexdigest()
    document: Document = replace(arrival.document, id=own)
    return replace(arrival, document=document)


def _may_have_moved(source: str) -> bool:
    return not source or (source.startswith(_FILE) and not Path(source.removeprefix(_FILE)).exists())
