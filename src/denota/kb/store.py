"""Read a KB. Entities are known by their row number."""

import json
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import quote

import numpy as np

from denota.errors import DenotaError
from denota.kb.columns import BagColumn, Strings, read_array
from denota.kb.folder import damaged, read_manifest, verify_tables
from denota.kb.minhash import SimilarTexts
from denota.kb.ngrams import TrigramIndex
from denota.kb.schema import ENTITY, FACTS, Entity, Level, type_name
from denota.kb.sketch import Sketch, SketchedBags, TermWeights
from denota.kb.topics import Topics
from denota.kb.tries import NameTable
from denota.support.arrays import Array
from denota.support.bags import Bags
from denota.text.terms import text_hash

BAGS = ("body", "lead", "title", "context", "outlinks", "inlinks")
ANCESTORS = 5
"""District, region, country, part of a continent and continent."""


class KnowledgeBase:
    """Every file is mapped at once, so a rebuild cannot take one away from a running reader."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.home = folder  # of what the user made for this KB
        while True:
            self.manifest = read_manifest(folder)
            try:
                self._map_tables(folder / self.manifest.tables)
                break
            except (FileNotFoundError, RuntimeError, ValueError, LookupError) as error:
                # Unless a rebuild has just swapped the tables, they are damaged.
                if read_manifest(folder).tables == self.manifest.tables:
                    verify_tables(folder, self.manifest)
                    raise damaged(folder, str(error)) from error
        self.lang = self.manifest.lang

    def _map_tables(self, tables: Path) -> None:
        for name, expected in self.manifest.files.items():
            if (tables / name).stat().st_size != expected["size"]:
                raise ValueError(name)
        self._facts = read_array(tables / "facts.bin", FACTS)
        self._ids, self._titles = Strings(tables / "ids"), Strings(tables / "titles")
        self._cards, self._sample = Strings(tables / "cards"), Strings(tables / "sample")
        self._id_order = read_array(tables / "ids.order", "<u4")
        self._keys = NameTable(tables / "keys", self.manifest)
        self._spellings = NameTable(tables / "spellings", self.manifest)
        self._trigrams = TrigramIndex(tables / "trigrams")
        self._bags = {name: BagColumn(tables / name) for name in BAGS}
        self._phrases = Sketch.open(tables / "phrases.sketch")
        once, twice = Sketch.open(tables / "once.sketch"), Sketch.open(tables / "twice.sketch")
        self.weights = TermWeights(self.manifest.counts["texts"], once, twice)
        if "minhash" in self.manifest.indexes:
            self.similar_texts = SimilarTexts(tables / "minhash")
        if "sketches" in self.manifest.indexes:
            self.sketches = SketchedBags(tables)
        if "topics" in self.manifest.indexes:
            self.topics = Topics(tables / "topics")

    @contextmanager
    def blaming_damage(self) -> Iterator[None]:
        """Checksums take too long to test at every opening, so they are tested when something goes wrong."""
        try:
            yield
        except (DenotaError, OSError):
            raise
        except Exception:
            verify_tables(self.folder, self.manifest)
            raise

    def __len__(self) -> int:
        return len(self._facts)

    def spelled(self, name: str) -> Array:
        """Postings of a name exactly as written."""
        return self._spellings[name]

    def named(self, key: str) -> Array:
        """Postings of all the names with this `name_key`."""
        return self._keys[key]

    def postings_of(self, entities: Array) -> Array:
        """Entities that were found by something other than a name."""
        postings = np.zeros((len(entities), 4), np.uint32)
        postings[:, ENTITY] = entities
        return postings

    def has_prefix(self, key: str) -> bool:
        return self._keys.has_prefix(key)

    def keys_starting(self, prefix: str) -> Iterator[str]:
        return self._keys.starting_with(prefix)

    def keys_near(self, key: str, count: int, slack: int) -> list[str]:
        return [self._keys.key(number) for number in self._trigrams.nearest(key, count, slack)]

    def occurrences(self, names: list[str]) -> Array:
        """How often each capitalised name stands in the KB's text, linked or not."""
        return self._phrases[np.array([text_hash(name) for name in names], np.uint32)]

    def facts(self, entities: Array) -> Array:
        return self._facts.take(entities)

    def bags(self, name: str, entities: Array, limit: int | None = None) -> Bags:
        return self._bags[name].take(entities, limit)

    def titles(self, entities: Array) -> list[str]:
        """Each entity's base name, folded."""
        return self._titles.take(entities)

    def id(self, entity: int) -> str:
        return self._ids[entity]

    def card(self, entity: int) -> dict[str, Any]:
        return dict(json.loads(self._cards[entity]))

    def find(self, entity_id: str) -> int | None:
        at = bisect_left(self._id_order, entity_id, key=self._ids.__getitem__)
        found = int(self._id_order[at]) if at < len(self._id_order) else None
        return found if found is not None and self._ids[found] == entity_id else None

    def sample(self) -> Iterator[dict[str, Any]]:
        """Articles kept for training: `entity`, `text`, `links` (start, end, entity) and `asides` (anchor, entity)."""
        return (json.loads(self._sample[row]) for row in range(len(self._sample)))

    def ancestors(self, entities: Array) -> Array:
        """The places that hold each entity, nearest first, and -1 past the last."""
        chain = np.full((len(entities), ANCESTORS), -1)
        current = entities
        for step in range(ANCESTORS):
            current = np.where(current >= 0, self.facts(np.maximum(current, 0))["parent"], -1)
            if not (current >= 0).any():
                break
            chain[:, step] = current
        return chain

    def entity(self, entity: int) -> Entity:
        lat, lon, population, area, _, links, _, _, _, parent, code, _, outside, _ = self._row(entity)
        entity_id, card = self.id(entity), self.card(entity)
        if (page := card.pop("page", None)) and self.manifest.url_prefix and "url" not in card:
            title = self._ids[entity] if page is True else page
            card["url"] = self.manifest.url_prefix + quote(title.replace(" ", "_"), safe="/:(),!*;@$")
        return Entity(
            **{"name": entity_id, **card, "aliases": tuple(card.get("aliases", ()))},
            **self._whereabouts(parent),
            id=entity_id,
            type=type_name(code),
            lat=_known(lat),
            lon=_known(lon),
            population=None if _known(population) is None else round(population),
            area=_known(area),
            links=links,
            outside=outside,
        )

    def _row(self, entity: int) -> tuple[Any, ...]:
        return tuple(self.facts(np.array([entity])).item())

    def _whereabouts(self, parent: int) -> dict[str, Any]:
        found = {}
        for _ in range(ANCESTORS):
            if parent < 0:
                break
            facts = self.facts(np.array([parent]))[0]
            if facts["level"] in (Level.REGION, Level.COUNTRY):
                found[Level(facts["level"]).name.lower()] = self.card(parent).get("name") or self.id(parent)
            parent = int(facts["parent"])
        return found


def _known(value: float) -> float | None:
    return None if value != value else value
