"""One layer of entities, read from its memory-mapped tables.

Tables are flat little-endian arrays and marisa tries. An entity is a row number, and a `.offsets` file cuts a column into
rows. Offsets, postings and entries take as many bits each as the column's largest needs.

facts                  `FACTS` in schema.py. Positions and sizes are stored only for the entities that have one
titles, cards          folded names, and JSON with the description and other names, in zlib blocks of 64
ids, spellings, keys   tries of ids, of names as written, and of names without case, accents, punctuation or spaces.
                       A posting is an entity and the number of its `traits`: links, kinds of name and outside weight
trigrams               the keys that have each trigram, by key length
text, title, context   the heaviest 72 terms of an article, 40 of its lead, those of its title, and 56 of the words around
                       links to it. An entry is a term, which is the CRC-32 of a stem, and one of 16 steps of its count
outlinks, inlinks      up to 400 and 200 neighbours
once, twice, phrases   sketches of how many articles have each term and each capitalised phrase
sample                 one linked article in eight, up to 4,000, with its links, for training
minhash, topics, body.sketch, context.sketch   the presets' indexes

Beside the layers' folders, `twins.bin` has the pairs of rows that are one entity.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

import numpy as np

from denota.kb.columns import Objects, Strings
from denota.kb.facts import FactTable
from denota.kb.folder import LayerNote, Manifest
from denota.kb.indexes import Indexes
from denota.kb.ngrams import TrigramIndex
from denota.kb.numbers import Numbers
from denota.kb.protocol import KnowledgeBase
from denota.kb.schema import FULL_NAME, KINDS, NEIGHBOUR_BAGS, IdKind, Listed
from denota.kb.sketch import Sketch, TermWeights
from denota.kb.tries import NameTable
from denota.kb.vectors import NeighbourColumn, TermColumn
from denota.support.arrays import Array
from denota.support.bags import Bags
from denota.support.pieces import in_pieces
from denota.text.terms import text_hash

CARDS_PER_BLOCK = 64
_NAMES_AT_ONCE, _SEARCHED_AT_ONCE = 20_000, 100


class Layer(KnowledgeBase):
    """Every file is mapped at once, so a rebuild cannot take one away from a running reader."""

    def __init__(self, all_tables: Path, manifest: Manifest, note: LayerNote) -> None:
        tables, checksums = all_tables / note.name, manifest.checksums(note.name)
        self.lang, self.stems, self.counts = manifest.lang, manifest.lang or "en", note.counts
        self.url_prefix = note.url_prefix
        self.fingerprint = f"{manifest.tables}/{note.name}/{manifest.lang}/{note.url_prefix}"
        self._facts = FactTable(tables / "facts")
        self._ids, self._keys, self._spellings = (
            NameTable(tables / name, len(self), checksums) for name in ("ids", "keys", "spellings")
        )
        self._id_numbers, self._titles = Numbers(tables / "ids.numbers"), Strings(tables / "titles")
        self._cards, self._sample = Objects(tables / "cards", CARDS_PER_BLOCK), Objects(tables / "sample", 1)
        self._trigrams = TrigramIndex(tables / "trigrams", note.trigram_buckets)
        self._terms = {name: TermColumn(tables / name) for name in ("text", "title", "context")}
        self._neighbours = {name: NeighbourColumn(tables / name) for name in NEIGHBOUR_BAGS}
        once, twice, self._phrases = (
            Sketch.open(tables / f"{name}.sketch") for name in ("once", "twice", "phrases")
        )
        self.weights = TermWeights(note.counts["texts"], once, twice)
        self.indexes = Indexes(tables, manifest.indexes)

    def __len__(self) -> int:
        return len(self._facts)

    def spelled(self, name: str) -> Array:
        return self._spellings[name]

    def named(self, key: str) -> Array:
        return self._keys[key]

    def spelled_each(self, names: Sequence[str]) -> Listed:
        return self._spellings.take(names)

    def named_each(self, keys: Sequence[str]) -> Listed:
        return self._keys.take(keys)

    def has_prefix(self, key: str) -> bool:
        return self._keys.has_prefix(key)

    def keys_starting(self, prefix: str) -> Iterator[str]:
        return self._keys.starting_with(prefix)

    def keys_near(self, keys: Sequence[str], count: int, slack: int) -> list[list[str]]:
        near: list[list[str]] = [[] for _ in keys]
        for piece in in_pieces(range(len(keys)), _SEARCHED_AT_ONCE):
            places, numbers = self._trigrams.nearest([keys[at] for at in piece], count, slack)
            for place, number in zip(places.tolist(), numbers.tolist(), strict=True):
                near[piece[place]].append(self._keys.key(number))
        return near

    def occurrences(self, names: list[str]) -> Array:
        if not self.counts["phrases"]:
            return np.full(len(names), np.nan)
        return self._phrases[np.array([text_hash(name) for name in names], np.uint32)]

    def facts(self, entities: Array) -> Array:
        return self._facts.take(entities)

    def bags(self, name: str, entities: Array, limit: int | None = None) -> Bags:
        if name in NEIGHBOUR_BAGS:
            return self._neighbours[name].take(entities, limit)
        if name not in ("body", "lead"):
            return self._terms[name].take(entities, limit)
        # An entity has two rows: its body, then its lead unless that is all of it.
        rows = 2 * entities.astype(np.int64)
        if name == "lead":
            rows += self._terms["text"].offsets.take(rows + 1)[1] > 0
        return self._terms["text"].take(rows, limit)

    def titles(self, entities: Array) -> list[str]:
        return self._titles.take(entities)

    def id(self, entity: int) -> str:
        return self._ids.key(self._id_numbers[entity])

    def card(self, entity: int) -> dict[str, Any]:
        """It is stored without what the id already says. A page that goes by another id keeps its title, for its URL."""
        card = self._cards[entity]
        if (page := card.pop("page", None)) and self.url_prefix and "url" not in card:
            title = self.id(entity) if page is True else page
            card["url"] = self.url_prefix + quote(title.replace(" ", "_"), safe="/:(),!*;@$")
        return card if "name" in card else {"name": self.id(entity), **card}

    def find(self, entity_id: str) -> int | None:
        return next((entity for entity, kind in self.holders(entity_id) if kind != IdKind.LINKED), None)

    def holders(self, entity_id: str) -> list[tuple[int, int]]:
        """The entities that have an id, each with its IdKind. One whose own id it is comes first."""
        postings = self._ids[entity_id.encode(errors="replace").decode()]
        return [(entity, kind) for entity, _, kind, _ in postings.tolist()]

    def full_names(self) -> Iterator[tuple[int, str]]:
        """From the table of spellings, since a card keeps only some aliases."""
        for names in in_pieces(list(self._spellings.starting_with("")), _NAMES_AT_ONCE):
            found = self.spelled_each(names)
            found = found.where(found.postings[:, KINDS] & FULL_NAME > 0)
            yield from zip(found.entities.tolist(), (names[at] for at in found.name.tolist()), strict=True)

    def all_ids(self) -> Iterator[str]:
        return self._ids.starting_with("")

    def sample(self) -> Iterator[dict[str, Any]]:
        """Articles kept for training: `entity`, `text`, `links` (start, end, entity) and `asides` (anchor, entity)."""
        return iter(self._sample)
