"""One change to a collection. Whatever it stores is first corrected."""

from collections.abc import Sequence
from dataclasses import replace

from denota.collection.database import Database
from denota.collection.documents import without_mentions
from denota.collection.entities import Entities
from denota.collection.ledger import Ledger
from denota.collection.mentions import Row, uncorrected_rows
from denota.correct.obey import Obeyer
from denota.correct.row import Correction
from denota.correct.rules import Corrections
from denota.documents import Document, LinkedDocument, Mention
from denota.kb.schema import Entity
from denota.linker import Linker

CORRECTIONS = 'SELECT name, entity, document, start, "end", type, label, description, number FROM corrections'


def stored_corrections(database: Database, *, only_general: bool = False) -> Corrections:
    query = CORRECTIONS + " WHERE document IS NULL" * only_general
    return Corrections(Correction(*row) for row in database.execute(query))


class Writer:
    """Serves one transaction, and obeys the corrections that are stored when it is made."""

    def __init__(self, database: Database, linker: Linker, stamp: str) -> None:
        self._database, self._linker = database, linker
        self.entities, self.corrections = Entities(database, linker, stamp), stored_corrections(database)
        self._ledger = Ledger(database, self.entities, self.corrections)
        self._obeyer = Obeyer(self.corrections, self._entity_of, self._link_spans)
        self.settle = self._ledger.settle

    def store(self, key: int, document: LinkedDocument) -> None:
        """The linker's answers."""
        self._write(key, document, self._rows(document.mentions, document.lang))

    def remove(self, key: int) -> None:
        self._ledger.write(key, [], [])
        self._database.execute("DELETE FROM documents WHERE key = ?", (key,))
        self._database.execute("DELETE FROM texts WHERE rowid = ?", (key,))

    def correct_again(self, key: int) -> int:
        """Returns how many mentions that changed."""
        return self._write(key, without_mentions(self._database, key), uncorrected_rows(self._database, key))

    def _write(self, key: int, document: LinkedDocument, uncorrected: list[Row]) -> int:
        rows = uncorrected
        if self.corrections.rows:
            rows = []
            for each, typed in self._obeyer.obeyed(replace(document, mentions=self._mentions(uncorrected))):
                entity = self.entities.called(each.entity or each.cluster or "", document.lang)
                rows.append(Row.of(each, self.entities.at(entity or 0), typed))
        return self._ledger.write(key, rows, uncorrected)

    def _rows(self, mentions: Sequence[Mention], lang: str) -> list[Row]:
        return [Row.of(each, self.entities.at(self.entities.linked(each, lang))) for each in mentions]

    def _mentions(self, rows: Sequence[Row]) -> tuple[Mention, ...]:
        return tuple(row.mention(self.entities.at(row.entity)) for row in rows)

    def _entity_of(self, entity_id: str, lang: str) -> Entity | None:
        key = self.entities.called(entity_id, lang)
        return self.entities.at(key).entity if key else None

    def _link_spans(self, document: Document) -> Sequence[Mention]:
        return self._mentions(self._rows(self._linker.link_spans(document), document.lang or ""))
