"""Cluster a batch's unknown names among those that a collection already has."""

import json
from collections.abc import Collection, Container, Iterator, Sequence

from denota.cluster.clusterer import Clusterer
from denota.cluster.documents import Unclustered, with_clusters
from denota.cluster.earlier import Group
from denota.collection.database import Database, column, value
from denota.collection.documents import key_of
from denota.collection.entities import Entities
from denota.collection.mentions import uncorrected_rows
from denota.correct.rules import text_key
from denota.documents import LinkedDocument, id_text
from denota.link.shapes import Unknown


class Unknowns:
    """The clusters as the model left them. Corrections are laid over these, and do not change them."""

    def __init__(self, database: Database, entities: Entities) -> None:
        self._database, self._entities = database, entities

    def filed_under(self, keys: Collection[str], most: int, had: Container[str]) -> Iterator[tuple[str, str]]:
        query = "SELECT entity FROM profile_keys WHERE key = ? ORDER BY documents DESC, entity DESC LIMIT ?"
        found = (each for key in sorted(keys) for each in column(self._database, query, key, most))
        profile = "SELECT id, profile FROM profiles JOIN entities ON key = entity WHERE entity = ?"
        rows = (self._database.execute(profile, (entity,)).fetchone() for entity in dict.fromkeys(found))
        return (row for row in rows if row[0] not in had)

    def has(self, cluster: str) -> bool:
        query = "SELECT 1 FROM profiles JOIN entities ON key = entity WHERE id = ?"
        return bool(value(self._database, query, cluster))

    def clustered(self, batch: Sequence[Unclustered], method: str) -> list[LinkedDocument]:
        clusterer = Clusterer(method, self)
        kept = [self._kept(document, unknowns) for document, unknowns in batch]
        tickets = [
            clusterer.add(
                [each for each, cluster in zip(unknowns, own, strict=True) if not cluster], document.lang
            )
            for (document, unknowns), own in zip(batch, kept, strict=True)
        ]
        clusters = clusterer.clusters()
        for group in clusterer.groups():
            self._file(group)
        self._database.executemany(
            "INSERT INTO suggestions VALUES (?1, ?2, ?3, ?4, 0) ON CONFLICT DO UPDATE SET probability = ?3, worth = ?4",
            [
                (*sorted(map(self._entities.of_cluster, pair)), round(chance, 3), chance * size)
                for *pair, chance, size in clusterer.doubts()
            ],
        )
        new = (clusters[ticket] for own in tickets for ticket in own)
        return [
            with_clusters(document, [each or next(new) for each in own])
            for (document, _), own in zip(batch, kept, strict=True)
        ]

    def _kept(self, document: LinkedDocument, unknowns: list[Unknown]) -> list[str | None]:
        """For each NIL, the cluster that its name had when this document was last linked."""
        key, had = key_of(self._database, id_text(document.id)), {}
        for row in uncorrected_rows(self._database, key) if key else ():
            if (stored := self._entities.at(row.entity)).unknown:
                had[text_key(row.text), row.type] = had[text_key(row.text), ""] = stored.entity.id
        if not had:
            return [None] * len(unknowns)
        nils = [(text_key(each.text), each.type) for each in document.mentions if each.entity is None]
        own = [had.get(each) or had.get((each[0], "")) for each in nils]
        by_full_name = {
            unknown.name: cluster for unknown, cluster in zip(unknowns, own, strict=True) if cluster
        }
        return [
            cluster or by_full_name.get(unknown.name) for unknown, cluster in zip(unknowns, own, strict=True)
        ]

    def _file(self, group: Group) -> None:
        database, entity, keys = self._database, self._entities.of_cluster(group.id), sorted(set(group.keys))
        for old_keys, documents in database.execute(
            "SELECT keys, documents FROM profiles WHERE entity = ?", (entity,)
        ).fetchall():
            database.executemany(
                "DELETE FROM profile_keys WHERE (key, documents, entity) = (?, ?, ?)",
                [(key, documents, entity) for key in json.loads(old_keys)],
            )
        database.execute(
            "REPLACE INTO profiles VALUES (?, ?, ?, ?)",
            (entity, group.profile, json.dumps(keys), group.documents),
        )
        database.executemany(
            "INSERT INTO profile_keys VALUES (?, ?, ?)", [(key, group.documents, entity) for key in keys]
        )


def dismiss(database: Database, one: int, other: int, *, dismissed: bool = True) -> None:
    """The suggestion that two entities are one is no longer made, or is made again."""
    database.execute(
        "UPDATE suggestions SET dismissed = ? WHERE (one, other) = (?, ?)", (dismissed, *sorted([one, other]))
    )
