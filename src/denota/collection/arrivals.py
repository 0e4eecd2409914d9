"""Tell which of the documents that are read a collection has already.

A document is known by its id. One that came with none is known by its file or, if it is a row or an upload, by its
content, since tomorrow's export has other texts on the same lines.
"""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from denota.collection.database import Database, value
from denota.collection.documents import Arrival, digest_of
from denota.documents import Document, id_text
from denota.errors import DenotaError
from denota.read.decoding import Source
from denota.read.inputs import Inputs
from denota.support.progress import Progress
from denota.text.normalize import without_surrogates

_FILE, _CONTENT = "file:", "content:"


class Arrivals:
    """The new and the changed documents of some files. `counts` gets the others."""

    def __init__(self, database: Database, counts: Counter[str], refuse: Callable[[str], None]) -> None:
        self._database, self._counts, self._refuse = database, counts, refuse

    def read(
        self, files: Sequence[Source], text_column: str | None, lang: str | None, progress: Progress
    ) -> Iterator[Arrival]:
        # On disk, as a run may have millions.
        self._database.execute("DROP TABLE IF EXISTS temp.seen")
        self._database.execute(
            "CREATE TEMP TABLE seen (mark TEXT PRIMARY KEY, digest, place, times) WITHOUT ROWID"
        )
        for number, file in enumerate(files):
            progress.update("Collecting", number / len(files))
            for pending in Inputs([file], text_column, None):
                try:
                    document = pending.read()
                    document = replace(document, lang=document.lang or lang)
                    arrival = Arrival(pending.where, document, digest_of(document))
                    if not document.text.strip() and "unread" not in document.extra:
                        self._counts["empty"] += 1
                    elif self._is_wanted(arrival := replace(arrival, source=self._source(arrival, file))):
                        yield arrival
                    else:
                        self._counts["unchanged"] += 1
                except DenotaError as error:
                    self._refuse(str(error) if pending.where in str(error) else f"{pending.where}: {error}")

    def _source(self, arrival: Arrival, file: Source) -> str | None:
        given = arrival.document.id
        if given == str(file) and isinstance(file, Path) and file.is_file():
            return _FILE + without_surrogates(str(file.resolve()))
        if isinstance(given, str) and f"{given}:".startswith(f"{file}:"):
            # Rows that are alike are still as many documents.
            return f"{_CONTENT}{arrival.digest.hex()}:{self._seen(f'{arrival.digest.hex()} in {file}', arrival)[0]}"
        return None

    def _seen(self, mark: str, arrival: Arrival) -> tuple[int, bytes, str]:
        """How often, with the digest and the place of the first."""
        query = """INSERT INTO seen VALUES (?, ?, ?, 1)
        ON CONFLICT DO UPDATE SET times = times + 1 RETURNING times, digest, place"""
        arguments = without_surrogates(mark), arrival.digest, without_surrogates(arrival.where)
        ((times, digest, place),) = self._database.execute(query, arguments).fetchall()
        return times, digest, place

    def _is_wanted(self, arrival: Arrival) -> bool:
        own_id = id_text(arrival.document.id)
        times, digest, place = self._seen(arrival.source or f"id {own_id}", arrival)
        if digest != arrival.digest:
            raise DenotaError(
                f"its id, {own_id:.100}, is also that of {place}. Give each document its own id, or none."
            )
        query = f"SELECT digest FROM documents WHERE {'source' if arrival.source else 'id'} = ?"
        return times == 1 and value(self._database, query, arrival.source or own_id) != arrival.digest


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
