"""Link documents into a collection, a batch to a transaction."""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import NamedTuple, TypeVar

from denota.collection.arrivals import Arrival, DocumentKind, arrivals
from denota.collection.database import Database, value
from denota.collection.dates import Date
from denota.collection.documents import as_it_arrived, save_document
from denota.collection.identity import Identities, StoredDocument
from denota.collection.linking import Linking
from denota.collection.near_misses import screen
from denota.collection.sentences import file_sentences, redate_sentences, unfile_sentences
from denota.collection.unknowns import Unknowns
from denota.collection.writer import Writer, changing
from denota.documents import Document, LinkedDocument, id_text
from denota.linker import Linker
from denota.pipeline.mentions import Unclustered
from denota.run.reading import Read, Unread
from denota.run.runner import Runner
from denota.run.texts import Placed, Result, is_own_fault, link_each
from denota.support.garbage import collected_afterwards
from denota.support.progress import Progress

# A kill costs the linking of one batch. Names cluster a little better within a batch than across two.
_BATCH_DOCUMENTS, _BATCH_CHARACTERS = 6000, 1_200_000
BATCHES_IN_A_TRANSACTION = 20  # of the runner's
_NEW_IDS_NAMED, _LATEST_KEPT = 10, 10_000


class _Saved(NamedTuple):
    key: int
    is_new: bool


class _Outdated(NamedTuple):
    where: str
    document: Document
    key: int
    digest: bytes


_Item = TypeVar("_Item", Arrival, _Outdated)


class Collector:
    """`linker` must be the collection's own. A bad document goes to `note`, and stops no other.

    `counts` has the documents that were added, replaced, relinked, unchanged, superseded, empty and refused.
    """

    def __init__(
        self, database: Database, linker: Linker, note: Callable[[str], None], runner: Runner | None = None
    ) -> None:
        self._database, self._linker, self._note, self._runner = database, linker, note, runner or Runner()
        self._stamp = Linking.of(database).stamp()
        self._doubted_date, self._new_ids = False, 0
        self._refreshed: list[StoredDocument] = []
        self._to_mark_again: set[int] = set()  # documents in which other sentences may now be repeats
        self.latest: deque[_Saved] = deque(maxlen=_LATEST_KEPT)
        self._renamed: dict[str, str] = {}  # the stored ids of messages that came under others
        self.counts: Counter[str] = Counter()

    def add(self, read: Iterable[Read | Unread]) -> None:
        self._identities = Identities(self._database)
        for batch in self._linked(self._new_or_changed(read)):
            self._refresh()  # A file that has moved must not look gone to a newcomer of its name.
            with collected_afterwards(), changing(self._database, self._linker, self._stamp):
                saved = [self._saved(arrival, linked) for arrival, linked in batch]
                self._write(dict(filter(None, saved)))
        self._refresh()
        screen(self._database, self._linker, self._stamp, self._runner)
        if self._new_ids > _NEW_IDS_NAMED:
            self._note(
                f"{self._new_ids - _NEW_IDS_NAMED:,} more got ~ and a number after their ids in that way."
            )

    def outdated(self) -> int:
        """How many documents were linked with other KBs or models than today's."""
        return int(
            value(self._database, "SELECT count(*) FROM documents WHERE linked_with != ?", self._stamp)
        )

    def relink(self, progress: Progress) -> None:
        database = self._database

        def each_outdated() -> Iterator[_Outdated]:
            key, count = 0, self.outdated()
            query = "SELECT key, id, digest FROM documents WHERE key > ? AND linked_with != ? ORDER BY key LIMIT 1"
            while found := database.execute(query, (key, self._stamp)).fetchall():
                ((key, own_id, digest),) = found
                progress.update("Linking again", self.counts["relinked"] / max(count, 1))
                yield _Outdated(f"document {own_id}", as_it_arrived(database, key), key, digest)

        # Another program may have replaced or removed one meanwhile.
        update = "UPDATE documents SET lang = ?, linked_with = ? WHERE key = ? AND digest = ? RETURNING 1"
        for batch in self._linked(each_outdated()):
            with changing(database, self._linker, self._stamp):
                still_there = {
                    each.key: linked
                    for each, linked in batch
                    if value(database, update, linked[0].lang, self._stamp, each.key, each.digest)
                }
                self._write(still_there)
            self.counts["relinked"] += len(still_there)
        screen(database, self._linker, self._stamp, self._runner)

    def _refuse(self, message: str) -> None:
        self.counts["refused"] += 1
        self._note(message)

    def _new_or_changed(self, read: Iterable[Read | Unread]) -> Iterator[Arrival]:
        for each in arrivals(read):
            if isinstance(each, Arrival) and (unread := each.document.extra.get("unread")):
                self._note(f"{each.where}: {unread}")
            if isinstance(each, Unread):
                self._refuse(each.message)
            elif not each.document.text.strip() and each.document.extra.keys().isdisjoint(
                ["unread", "attachments"]
            ):
                self._pass_over_blank(each)
            elif earlier := self._identities.earlier_use_of_id(each):
                self._pass_over_repeated(each, *earlier)
            elif not self._is_stored(each, self._identities.find(each)):
                yield each
            if len(self._refreshed) >= _BATCH_DOCUMENTS:
                self._refresh()

    def _pass_over_blank(self, arrival: Arrival) -> None:
        self.counts["empty"] += 1
        if stored := next(self._identities.namesakes(arrival), None):
            self._note(
                f"{arrival.where}: it is blank, so the document {stored.id:.100} keeps its earlier text. "
                "--remove takes that out."
            )

    def _pass_over_repeated(self, arrival: Arrival, digest: bytes, place: str) -> None:
        if digest == arrival.digest:
            self.counts["unchanged"] += 1
        else:
            self._refuse(
                f"{arrival.where}: its id, {arrival.called:.100}, is also that of {place}. "
                "Give each document its own id, or none."
            )

    def _is_stored(self, arrival: Arrival, stored: StoredDocument | None) -> bool:
        """Whether the collection has this version, or a later one. It is then counted."""
        if not stored:
            return False
        if stored.digest == arrival.digest and arrival.document.lang in (None, stored.lang):
            self.counts["unchanged"] += 1
            self._refresh_later(arrival, stored)
        elif self._identities.is_superseded(stored, arrival):
            self.counts["superseded"] += 1
        else:
            return False
        self._claim(stored.key, stored.id, arrival)
        return True

    def _claim(self, key: int, stored_id: str, arrival: Arrival) -> None:
        self._identities.claim(key, arrival)
        if "attachments" in arrival.document.extra and stored_id != (given := id_text(arrival.document.id)):
            self._renamed[given] = stored_id

    def _under_stored_parent(self, arrival: Arrival) -> Arrival:
        """A message keeps its id when its mailbox is saved again in another order."""
        document, parent = arrival.document, str(arrival.document.extra.get("parent"))
        if not (stored := self._renamed.get(parent)):
            return arrival
        own_id = stored + id_text(document.id).removeprefix(parent)
        return replace(
            arrival, document=replace(document, id=own_id, extra={**document.extra, "parent": stored})
        )

    def _refresh_later(self, arrival: Arrival, stored: StoredDocument) -> None:
        """An unchanged document's file may have moved, and a longer column may have settled its date."""
        is_elsewhere = arrival.origin.is_on_disk and stored.origin != arrival.origin.address
        # A row may be in several exports, and stays with the first while that is there.
        has_moved = is_elsewhere and (stored.kind == DocumentKind.FILE or not stored.file)
        now = stored._replace(date=_date(arrival, stored))
        if has_moved:
            now = now._replace(origin=arrival.origin.address, called=arrival.called)
        if now != stored:
            self._refreshed.append(now)

    def _refresh(self) -> None:
        if self._refreshed:
            with changing(database := self._database, self._linker, self._stamp):
                for each in self._refreshed:
                    date = value(database, "SELECT date FROM documents WHERE key = ?", each.key)
                    query = """UPDATE documents SET origin = :origin, called = :called, date = :date
                    WHERE key = :key AND digest = :digest"""
                    if database.execute(query, each._asdict()).rowcount and date != each.date:
                        self._to_mark_again |= redate_sentences(database, each.key, each.date)
                self._write({})
            self._refreshed.clear()

    def _linked(self, items: Iterable[_Item]) -> Iterator[list[tuple[_Item, Unclustered]]]:
        waiting: deque[_Item] = deque()

        def sent() -> Iterator[Placed]:
            for item in items:
                waiting.append(item)
                yield item.where, item.document

        batch: list[tuple[_Item, Unclustered]] = []
        size = 0
        with closing(link_each(partial(_linked_or_refused, self._linker), sent(), self._runner)) as results:
            for where, linked in results:
                item = waiting.popleft()
                if linked[0].error:
                    self._refuse(f"{where}: {linked[0].error}")
                    continue
                batch.append((item, linked))
                size += len(item.document.text)
                if len(batch) >= _BATCH_DOCUMENTS or size >= _BATCH_CHARACTERS:
                    yield batch
                    batch, size = [], 0
        if batch:
            yield batch

    def _saved(self, arrival: Arrival, linked: Unclustered) -> tuple[int, Unclustered] | None:
        """It is looked for again, since earlier files of this run, or other programs, have written meanwhile."""
        stored = self._identities.find(arrival)
        if self._is_stored(arrival, stored):
            return None
        given, arrival = arrival, self._under_stored_parent(arrival)
        document, unknowns = linked
        if arrival is not given:
            document = replace(
                document, id=arrival.document.id, extra={**document.extra, **arrival.document.extra}
            )
        own_id = stored.id if stored else self._identities.free_id(arrival)
        if own_id != id_text(document.id):
            document = replace(document, id=own_id)
            if not stored and arrival.kind != DocumentKind.ROW:
                self._name_new_id(arrival, own_id)
        if stored and _date(arrival, stored) != arrival.date.iso:
            arrival = replace(arrival, date=Date(stored.date))
        self._check_date(arrival)
        key = save_document(self._database, arrival, document, self._stamp)
        if stored:
            self._to_mark_again |= unfile_sentences(self._database, key)
        self._to_mark_again |= file_sentences(
            self._database, key, document.text, document.lang, arrival.date.iso
        )
        self._claim(key, own_id, given)
        self.latest.append(_Saved(key, is_new=not stored))
        self.counts["replaced" if stored else "added"] += 1
        return key, (document, unknowns)

    def _name_new_id(self, arrival: Arrival, own_id: str) -> None:
        self._new_ids += 1
        if self._new_ids <= _NEW_IDS_NAMED:
            self._note(
                f"{arrival.where}: another text has the id {id_text(arrival.document.id):.100}. "
                f"Both stay, and this one is {own_id}."
            )

    def _check_date(self, arrival: Arrival) -> None:
        date, unclear = arrival.date
        if unclear and not self._doubted_date:
            self._doubted_date = True
            self._note(
                f"{arrival.where}: the date {unclear!r} is not one that can be read in only one way, so it counts "
                f"{'by its year alone' if date else 'as none'}, as do any others like it. Write dates as 2024-03-31."
            )

    def _write(self, linked: dict[int, Unclustered]) -> None:
        writer = Writer(self._database, self._linker, self._stamp)
        clustered = Unknowns(self._database, writer.entities).clustered(
            [*linked.values()], self._linker.clustering
        )
        for key, document in zip(linked, clustered, strict=True):
            writer.store(key, document)
        writer.mark_repeats_again(self._to_mark_again - linked.keys())
        self._to_mark_again.clear()
        writer.settle()


def _date(arrival: Arrival, stored: StoredDocument) -> str | None:
    """An export that leaves 03/04/2024 unclear does not unsettle what another has settled."""
    is_settled = (
        arrival.date.unclear and stored.content == arrival.content and len(stored.date or "") > len("2024")
    )
    return stored.date if is_settled else arrival.date.iso


def _linked_or_refused(linker: Linker, documents: Sequence[Document]) -> list[Result]:
    return [
        (LinkedDocument(document.id, "", "", (), error=str(result)), []) if is_own_fault(result) else result
        for document, result in zip(documents, linker.link_batch(documents), strict=True)
    ]
