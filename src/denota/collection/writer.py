"""One change to a collection. Whatever it stores is first corrected."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from denota.collection.database import Database, column, save_setting, setting, writing
from denota.collection.documents import without_mentions
from denota.collection.entities import Entities
from denota.collection.ledger import Ledger
from denota.collection.mentions import Row, in_sentences, rows_of, uncorrected_rows
from denota.collection.sentences import sentences_of
from denota.collection.stored_corrections import stored_corrections
from denota.documents import Document, LinkedDocument, Mention
from denota.kb.schema import Entity
from denota.linker import Linker
from denota.resolve.correct.obey import Obeyer

NOT_YET_OBEYED = "not yet obeyed"
"""A setting that a migration leaves, since it has no KB to obey the corrections with."""


@contextmanager
def changing(database: Database, linker: Linker, stamp: str) -> Iterator[None]:
    """The transaction in which a `Writer` works."""
    with writing(database):
        if setting(database, NOT_YET_OBEYED):
            writer = Writer(database, linker, stamp)
            query = "SELECT document FROM uncorrected UNION SELECT document FROM mentions WHERE correction"
            for key in column(database, query):
                writer.correct_again(key)
            writer.settle()
            save_setting(database, NOT_YET_OBEYED, False)
        yield


class Writer:
    """Serves one transaction, and obeys the corrections that are stored when it is made."""

    def __init__(self, database: Database, linker: Linker, stamp: str) -> None:
        self._database, self._linker = database, linker
        self.entities, self.corrections = Entities(database, linker, stamp), stored_corrections(database)
        self._ledger = Ledger(database, self.entities, self.corrections)
        self._obeyer = Obeyer(self.corrections, self._entity_of, self._link_spans)
        self.settle = self._ledger.settle

    def store(self, key: int, document: LinkedDocument) -> None:
        """The linker's answers. A link's `cluster` is the one that it had before the KBs changed."""
        self.entities.learn_from(document)
        self._write(key, document, self._rows(document.mentions, document.lang))

    def mark_repeats_again(self, keys: Iterable[int]) -> None:
        """Of documents whose passages another one has come to have, or no longer has."""
        for key in sorted(keys):
            self._write_in_sentences(key, without_mentions(self._database, key), rows_of(self._database, key))

    def clear(self, key: int) -> None:
        self._ledger.keep_uncorrected(key, [])
        self._ledger.write(key, [])
        self._database.execute("DELETE FROM obeyed WHERE document = ?", (key,))

    def correct_again(self, key: int) -> int:
        """Returns how many mentions that changed."""
        return self._write(key, without_mentions(self._database, key), uncorrected_rows(self._database, key))

    def _write(self, key: int, document: LinkedDocument, uncorrected: list[Row]) -> int:
        self._database.execute("DELETE FROM obeyed WHERE document = ?", (key,))
        rows = self._corrected(key, document, uncorrected) if self.corrections.rows else uncorrected
        self._ledger.keep_uncorrected(key, uncorrected if rows != uncorrected else [])
        return self._write_in_sentences(key, document, rows)

    def _write_in_sentences(self, key: int, document: LinkedDocument, rows: list[Row]) -> int:
        sentences = sentences_of(self._database, key)
        return self._ledger.write(key, in_sentences(rows, sentences, document.text, document.lang))

    def _corrected(self, key: int, document: LinkedDocument, uncorrected: list[Row]) -> list[Row]:
        of_linker = {(row.start, row.end): row for row in uncorrected}
        were_unknown = {
            edges: self.entities.at(row.was_unknown).entity.id
            for edges, row in of_linker.items()
            if row.was_unknown
        }
        obeyed = self._obeyer.obeyed(replace(document, mentions=self._mentions(uncorrected)), were_unknown)
        self._database.executemany(
            "INSERT INTO obeyed VALUES (?, ?)", [(key, each) for each in obeyed.numbers]
        )
        rows = []
        for each in obeyed.mentions:
            mention, before = each.mention, of_linker.get((each.mention.start, each.mention.end))
            entity = self.entities.called(mention.entity or mention.cluster or "", document.lang)
            rows.append(
                Row.corrected(each, self.entities.at(entity or 0), before.was_unknown if before else None)
            )
            if before and each.is_held and not self.entities.at(before.entity).unknown:
                self._suggest(rows[-1].entity, before.entity, before.confidence)
        return rows

    def _suggest(self, unknown: int, namesake: int, probability: float) -> None:
        """Only the user can say whether an unknown whom they identified is the one that a KB now has."""
        self._database.execute(
            "INSERT OR IGNORE INTO suggestions VALUES (?1, ?2, ?3, ?3, 0)",
            (*sorted([unknown, namesake]), probability),
        )

    def _rows(self, mentions: Sequence[Mention], lang: str) -> list[Row]:
        entities, rows = self.entities, []
        for each in mentions:
            was_unknown = entities.of_cluster(each.cluster) if each.entity and each.cluster else None
            rows.append(Row.of(each, entities.at(entities.linked(each, lang)), was_unknown))
        return rows

    def _mentions(self, rows: Sequence[Row]) -> tuple[Mention, ...]:
        return tuple(row.mention(self.entities.at(row.entity)) for row in rows)

    def _entity_of(self, entity_id: str, lang: str) -> Entity | None:
        key = self.entities.called(entity_id, lang)
        return self.entities.at(key).entity if key else None

    def _link_spans(self, document: Document) -> Sequence[Mention]:
        return self._mentions(self._rows(self._linker.link_spans(document), document.lang or ""))
