"""Cluster a batch's unknown names among those that a collection already has."""

import json
from collections import defaultdict
from collections.abc import Collection, Container, Iterator, Sequence
from dataclasses import replace

from denota.collection.database import Database, column, value
from denota.collection.documents import key_of
from denota.collection.entities import Entities
from denota.collection.mentions import Row, uncorrected_rows
from denota.documents import LinkedDocument, Mention, id_text
from denota.pipeline.mentions import Unclustered
from denota.pipeline.tables import Unknown
from denota.resolve.cluster.clusterer import Clusterer
from denota.resolve.cluster.documents import with_clusters
from denota.resolve.cluster.earlier import Group
from denota.resolve.correct.rules import text_key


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

    def clustered(self, linked: Sequence[Unclustered], method: str) -> list[LinkedDocument]:
        """A link that was an unknown when its document was last linked gets that as its `cluster`."""
        clusterer = Clusterer(method, self)
        batch = [(self._as_last_time(document), unknowns) for document, unknowns in linked]
        kept = [_kept(document, unknowns) for document, unknowns in batch]
        tickets = [
            clusterer.add(
                [each for each, cluster in zip(unknowns, own, strict=True) if not cluster], document.lang
            )
            for (document, unknowns), own in zip(batch, kept, strict=True)
        ]
        clusters = clusterer.clusters()
        for group in clusterer.groups():
            self.file(group)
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

    def _as_last_time(self, document: LinkedDocument) -> LinkedDocument:
        """Each mention with the cluster that it had."""
        rows = uncorrected_rows(self._database, key_of(self._database, id_text(document.id)) or 0)
        if not rows:
            return document
        earlier = _EarlierMentions(rows)
        mentions = []
        for mention in document.mentions:
            # A NIL takes the cluster of any unknown of its name. A link may always have been a namesake's.
            found = (
                self._entities.at(row.was_unknown or row.entity) for row in earlier.likeliest_for(mention)
            )
            first = next((each for each in found if each.unknown or mention.entity), None)
            mentions.append(replace(mention, cluster=first.entity.id) if first and first.unknown else mention)
        return replace(document, mentions=tuple(mentions))

    def unfile(self, entity: int) -> None:
        query = "DELETE FROM profiles WHERE entity = ? RETURNING keys, documents"
        for keys, documents in self._database.execute(query, (entity,)).fetchall():
            self._database.executemany(
                "DELETE FROM profile_keys WHERE (key, documents, entity) = (?, ?, ?)",
                [(key, documents, entity) for key in json.loads(keys)],
            )

    def file(self, group: Group) -> None:
        database, entity, keys = self._database, self._entities.of_cluster(group.id), sorted(set(group.keys))
        self.unfile(entity)
        database.execute(
            "INSERT INTO profiles VALUES (?, ?, ?, ?)",
            (entity, group.profile, json.dumps(keys), group.documents),
        )
        database.executemany(
            "INSERT INTO profile_keys VALUES (?, ?, ?)", [(key, group.documents, entity) for key in keys]
        )


class _EarlierMentions:
    """Of a document whose text may have been edited since, and whose names may now end elsewhere."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self._by_place = {(row.start, row.text): row for row in rows}
        self._by_start, self._by_end = {row.start: row for row in rows}, {row.end: row for row in rows}
        # One for each type and answer, as a name may stand thousands of times.
        self._by_text: dict[str, dict[object, Row]] = defaultdict(dict)
        for row in rows:
            self._by_text[text_key(row.text)][row.type, row.entity, row.was_unknown] = row

    def likeliest_for(self, mention: Mention) -> Iterator[Row]:
        if same := self._by_place.get((mention.start, mention.text)):
            yield same
        alike = self._by_text.get(text_key(mention.text), {}).values()
        yield from sorted(alike, key=lambda row: row.type != mention.type)
        for row in filter(None, [self._by_start.get(mention.start), self._by_end.get(mention.end)]):
            if mention.entity and (row.text in mention.text or mention.text in row.text):
                yield row


def _kept(document: LinkedDocument, unknowns: list[Unknown]) -> list[str | None]:
    """For each NIL, the cluster that it had, or that another mention of its fullest name had."""
    own = [each.cluster for each in document.mentions if each.entity is None]
    by_name = {unknown.name: cluster for unknown, cluster in zip(unknowns, own, strict=True) if cluster}
    return [cluster or by_name.get(unknown.name) for unknown, cluster in zip(unknowns, own, strict=True)]
