"""Link documents into a collection, a batch to a transaction."""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial

from denota.cluster.documents import Unclustered
from denota.collection.arrivals import Arrivals, with_its_id
from denota.collection.database import Database, value, writing
from denota.collection.dates import date_of
from denota.collection.documents import Arrival, as_it_arrived, key_of, save_document, stored_digest
from denota.collection.linking import Linking
from denota.collection.unknowns import Unknowns
from denota.collection.writer import Writer
from denota.documents import Document, LinkedDocument, id_text
from denota.errors import DenotaError
from denota.feed.texts import Placed, Result, is_own_fault, link_each
from denota.linker import Linker
from denota.run.reading import Read, Unread
from denota.support.progress import Progress

# A kill costs the linking of one batch. Names cluster a little better within a batch than across two.
_BATCH_DOCUMENTS, _BATCH_CHARACTERS = 2000, 400_000

_Batch = list[tuple[Arrival, Unclustered]]


class Collector:
    """`linker` must be the collection's own. A bad document goes to `note`, and stops no other.

    `counts` has the documents that were added, replaced, relinked, unchanged, empty, removed and refused.
    """

    def __init__(
        self, database: Database, linker: Linker, note: Callable[[str], None], jobs: int = 1
    ) -> None:
        self._database, self._linker, self._note, self._jobs = database, linker, note, jobs
        self._stamp = Linking.of(database).stamp()
        self._doubted_date = False
        self.counts: Counter[str] = Counter()

    def add(self, read: Iterable[Read | Unread]) -> None:
        arrivals = Arrivals(self._database, self.counts, self._refuse)
        for batch in self._linked(arrivals.among(read)):
            self._store(batch)

    def outdated(self) -> int:
        """How many documents were linked with other KBs or models than today's."""
        return int(
            value(self._database, "SELECT count(*) FROM documents WHERE linked_with != ?", self._stamp)
        )

    def relink(self, progress: Progress) -> None:
        def arrivals() -> Iterator[Arrival]:
            key, count = 0, self.outdated()
            query = "SELECT key FROM documents WHERE key > ? AND linked_with != ? ORDER BY key LIMIT 1"
            while key := value(self._database, query, key, self._stamp):
                progress.update("Linking again", self.counts["relinked"] / max(count, 1))
                yield as_it_arrived(self._database, key)

        for batch in self._linked(arrivals()):
            self._store(batch, again=True)

    def remove(self, ids: Iterable[str]) -> None:
        with writing(self._database):
            writer = Writer(self._database, self._linker, self._stamp)
            for each in dict.fromkeys(ids):
                if not (key := key_of(self._database, id_text(each))):
                    raise DenotaError(f"No document has the id {each!r}, so none was removed.")
                writer.remove(key)
                self.counts["removed"] += 1
            writer.settle()

    def _refuse(self, message: str) -> None:
        self.counts["refused"] += 1
        self._note(message)

    def _linked(self, arrivals: Iterable[Arrival]) -> Iterator[_Batch]:
        waiting: deque[Arrival] = deque()

        def sent() -> Iterator[Placed]:
            for arrival in arrivals:
                waiting.append(arrival)
                yield arrival.where, arrival.document

        batch: _Batch = []
        size = 0
        with closing(link_each(partial(_linked_or_refused, self._linker), sent(), self._jobs)) as results:
            for where, linked in results:
                arrival = waiting.popleft()
                if linked[0].error:
                    self._refuse(f"{where}: {linked[0].error}")
                    continue
                self._check_fields(arrival)
                batch.append((arrival, linked))
                size += len(arrival.document.text)
                if len(batch) >= _BATCH_DOCUMENTS or size >= _BATCH_CHARACTERS:
                    yield batch
                    batch, size = [], 0
        if batch:
            yield batch

    def _check_fields(self, arrival: Arrival) -> None:
        if warning := arrival.document.extra.get("unread"):
            self._note(f"{arrival.where}: {warning}")
        date, given = date_of(arrival.document.extra)
        if given and not self._doubted_date:
            self._doubted_date = True
            self._note(
                f"{arrival.where}: the date {given!r} is not one that can be read in only one way, so it counts "
                f"{'by its year alone' if date else 'as none'}, as do any others like it. Write dates as 2024-03-31."
            )

    def _store(self, batch: _Batch, *, again: bool = False) -> None:
        database, done = self._database, Counter[str]()
        with writing(database):
            writer = Writer(database, self._linker, self._stamp)
            keys, linked = [], []
            for read, (document, unknowns) in batch:
                arrival = with_its_id(database, read)
                had = stored_digest(database, id_text(arrival.document.id))
                is_changed = had != arrival.digest
                if again and is_changed:
                    continue  # Another program has replaced or removed it meanwhile.
                done["relinked" if again else "replaced" if had else "added"] += 1
                named = replace(document, id=arrival.document.id)
                linked.append((named, unknowns))
                keys.append(save_document(database, arrival, named, self._stamp, is_changed=is_changed))
            clustered = Unknowns(database, writer.entities).clustered(linked, self._linker.clustering)
            for key, document in zip(keys, clustered, strict=True):
                writer.store(key, document)
            writer.settle()
        self.counts.update(done)


def _linked_or_refused(linker: Linker, documents: Sequence[Document]) -> list[Result]:
    return [
        (LinkedDocument(document.id, "", "", (), error=str(result)), []) if is_own_fault(result) else result
        for document, result in zip(documents, linker.link_batch(documents), strict=True)
    ]
