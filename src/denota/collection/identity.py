"""Find the stored document that an arrival is, or is a version of."""

import filecmp
import json
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from denota.collection.arrivals import Arrival, DocumentKind
from denota.collection.database import Database, value
from denota.collection.documents import key_of
from denota.collection.versions import are_one_row, is_edited_text
from denota.documents import id_text

_MOST_NAMESAKES, _MOST_COPIES = 8, 200  # that one arrival is compared with
_SECONDS_OF_A_COPY = 60  # Files whose times are closer may have been copied together, in any order.
_STORED = """SELECT EXISTS (SELECT 1 FROM claims WHERE document = key AND origin_number = :number),
key, id, lang, date, kind, called, origin, digest, content FROM documents"""
_NAMESAKES = (
    "origin = :origin AND called = :called",
    "content = :content AND called = :called",
    "id = :id",
    "called = :called",
)


class StoredDocument(NamedTuple):
    key: int
    id: str
    lang: str
    date: str | None
    kind: str
    called: str | None
    origin: str | None
    digest: bytes
    content: bytes

    @property
    def file(self) -> Path | None:
        """That it came from, if that is still there."""
        path = Path(self.origin or "")
        return path if path.is_absolute() and path.is_file() else None


class Identities:
    """Serves one run. A file claims each stored document once, so its rows that are alike stay as many documents."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._renumbered: set[int] = set()  # the files in which an id has meant another text
        self._claimed_up_to: dict[tuple[int, str, bytes], int] = {}
        # On disk, as a run may have millions. Without its columns' types, SQLite would search all claims for each.
        database.executescript(
            """DROP TABLE IF EXISTS temp.claims; DROP TABLE IF EXISTS temp.ids;
            CREATE TEMP TABLE claims (document INTEGER, origin_number INTEGER, modified REAL,
                PRIMARY KEY (document, origin_number)) WITHOUT ROWID;
            CREATE TEMP TABLE ids (origin_number INTEGER, id TEXT, digest BLOB, place TEXT, times INTEGER,
                PRIMARY KEY (origin_number, id)) WITHOUT ROWID"""
        )

    def earlier_use_of_id(self, arrival: Arrival) -> tuple[bytes, str] | None:
        """The digest and the place of the document that had its id before, in the same file."""
        if arrival.kind != DocumentKind.WITH_ID:
            return None
        query = """INSERT INTO ids VALUES (?, ?, ?, ?, 1)
        ON CONFLICT DO UPDATE SET times = times + 1 RETURNING times, digest, place"""
        arguments = arrival.origin.number, arrival.called, arrival.digest, json.dumps(arrival.where)
        ((times, digest, place),) = self._database.execute(query, arguments).fetchall()
        return (digest, json.loads(place)) if times > 1 else None

    def find(self, arrival: Arrival) -> StoredDocument | None:
        namesakes: dict[int, StoredDocument] = {}
        for each in self.namesakes(arrival):
            if each.digest == arrival.digest:
                return each
            namesakes[each.key] = each
        if version := next((each for each in namesakes.values() if self._is_version(each, arrival)), None):
            return version
        if arrival.kind == DocumentKind.WITH_ID:
            # An export may number its rows anew, and its ids then say no more than lines do.
            if namesakes:
                self._renumbered.add(arrival.origin.number)
            if arrival.origin.number not in self._renumbered:
                return None
        return next(self._copies(arrival), None)

    def namesakes(self, arrival: Arrival) -> Iterator[StoredDocument]:
        """Those with its id, or with its file's name. The likeliest come first."""
        if not arrival.called:
            return
        arguments = _arguments(arrival)
        for condition in _NAMESAKES:
            query = f"{_STORED} WHERE {condition} ORDER BY key DESC LIMIT {_MOST_NAMESAKES}"
            for is_claimed, *cells in self._database.execute(query, arguments).fetchall():
                if not is_claimed and not _is_another_file(stored := StoredDocument(*cells), arrival):
                    yield stored

    def claim(self, key: int, arrival: Arrival) -> None:
        number, _, modified = arrival.origin
        self._database.execute("INSERT OR IGNORE INTO claims VALUES (?, ?, ?)", (key, number, modified or 0))

    def is_superseded(self, stored: StoredDocument, arrival: Arrival) -> bool:
        """Whether a later file of this run has the document, or this version was replaced after its file was written."""
        query = "SELECT origin_number, modified FROM claims WHERE document = ?"
        for number, modified in self._database.execute(query, (stored.key,)).fetchall():
            newer_by = modified - (arrival.origin.modified or 0)
            is_as_old = abs(newer_by) <= _SECONDS_OF_A_COPY
            if newer_by > _SECONDS_OF_A_COPY or (is_as_old and number > arrival.origin.number):
                return True
        until = self._superseded_at(stored, arrival)
        return (
            bool(until) and stored.origin != arrival.origin.address and (arrival.origin.modified or 0) < until
        )

    def free_id(self, arrival: Arrival) -> str:
        """Its own, or else that with ~2, ~3 and so on."""
        own = id_text(arrival.document.id)
        if not key_of(self._database, own):
            return own
        taken = "SELECT count(*) FROM documents WHERE id BETWEEN ?1 || '~1' AND ?1 || '~:'"
        number = 2 + value(self._database, taken, own)
        while key_of(self._database, f"{own}~{number}"):
            number += 1
        return f"{own}~{number}"

    def _superseded_at(self, stored: StoredDocument, arrival: Arrival) -> float:
        query = "SELECT until FROM superseded WHERE document = ? AND digest = ?"
        return float(value(self._database, query, stored.key, arrival.digest) or 0)

    def _is_version(self, stored: StoredDocument, arrival: Arrival) -> bool:
        if self._superseded_at(stored, arrival):
            return True
        return is_edited_text(
            value(self._database, "SELECT text FROM texts WHERE rowid = ?", stored.key),
            arrival.document.text,
            # An upload's name is no evidence, since any folder may have a file of that name.
            in_same_file=arrival.origin.is_on_disk and stored.origin == arrival.origin.address,
            of_same_day=_of_same_day(stored.date, arrival.date.iso),
        )

    def _copies(self, arrival: Arrival) -> Iterator[StoredDocument]:
        """Those with its text that it may be. The likeliest come first."""
        yield from self._unclaimed("digest = :digest", arrival.digest, arrival)
        for condition in "origin = :origin AND called IS NULL AND content = :content", "content = :content":
            for each in self._unclaimed(condition, arrival.content, arrival):
                fields = json.loads(
                    value(self._database, "SELECT fields FROM texts WHERE rowid = ?", each.key)
                )
                in_same_file = each.origin == arrival.origin.address
                if _of_same_day(each.date, arrival.date.iso) is not False and are_one_row(
                    fields, arrival.document.extra, in_same_file=in_same_file
                ):
                    yield each

    def _unclaimed(self, condition: str, sought: bytes, arrival: Arrival) -> Iterator[StoredDocument]:
        # A file may have one text 100,000 times, so each search starts after those that it has claimed.
        search = arrival.origin.number, condition, sought
        query = f"{_STORED} WHERE {condition} AND key > :after ORDER BY key LIMIT {_MOST_COPIES}"
        arguments = _arguments(arrival) | {"after": self._claimed_up_to.get(search, 0)}
        all_claimed = True
        with closing(self._database.execute(query, arguments)) as rows:
            for is_claimed, *cells in rows:
                stored = StoredDocument(*cells)
                all_claimed = all_claimed and is_claimed
                if all_claimed:
                    self._claimed_up_to[search] = stored.key
                if not is_claimed and stored.kind == arrival.kind and not _is_another_file(stored, arrival):
                    yield stored


def _arguments(arrival: Arrival) -> dict[str, object]:
    return {
        "number": arrival.origin.number,
        "origin": arrival.origin.address,
        "id": id_text(arrival.document.id),
        "called": arrival.called,
        "digest": arrival.digest,
        "content": arrival.content,
    }


def _of_same_day(one: str | None, other: str | None) -> bool | None:
    """None where a date is missing, or is only a month or a year that holds the other."""
    if not one or not other:
        return None
    if not (one.startswith(other) or other.startswith(one)):
        return False
    return True if len(one) == len(other) == len("2024-03-31") else None


def _is_another_file(stored: StoredDocument, arrival: Arrival) -> bool:
    """Two files on disk are two documents, unless the stored text has left its file for this one."""
    if not (stored.kind == arrival.kind == DocumentKind.FILE and arrival.origin.is_on_disk):
        return False
    if stored.origin == arrival.origin.address or not (file := stored.file):
        return False
    is_same_text = (stored.digest, stored.called) == (arrival.digest, arrival.called)
    return not is_same_text or filecmp.cmp(file, arrival.origin.address, shallow=False)
