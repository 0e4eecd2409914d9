"""What a batch's tables say of each winner and runner-up, as plain values that a reason can be checked against."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from math import dist
from typing import Any, NamedTuple

import numpy as np

from denota.kb.schema import FACTS, KINDS, TYPES, WHOLE_NAME, Entity, Level
from denota.pipeline.explain.wording import shortened
from denota.pipeline.outcome import Outcome
from denota.pipeline.tables import Directness, Lookup, Trait, has
from denota.support.arrays import Array, group_ranks, owners, ranges
from denota.support.bags import Bags
from denota.support.globe import chord_km, unit_vectors
from denota.support.packing import pairs_among

SURE = 0.5
_LEVELS = list(Level)
_SHORTEST_WORD, _LONGEST_WORD = 3, 29


class Query(NamedTuple):
    """A row of `Queries`."""

    number: int
    section: int
    start: int  # of its first span
    text: str
    key: str
    long_form: str
    region: str
    region_elsewhere: str
    unit: int
    reads_as: str | None  # its type, if that is sure


@dataclass(slots=True)
class Contender:
    """A row of the candidates."""

    row: int
    number: int  # of its entity
    query: Query
    entity: Entity
    facts: dict[str, Any]
    level: Level
    match: list[float]  # its `Directness`, by Lookup
    kinds: int
    holders: list[int]  # the places that it lies in, nearest first
    point: list[float]  # as a unit vector

    @property
    def written(self) -> str:
        """Its name in the text."""
        return shortened(self.query.text)

    @property
    def page(self) -> str:
        return "entry" if self.facts["from_list"] else "article"

    @property
    def is_named(self) -> bool:
        """Whether it is known by the name, and was not found by a mere part of it or a likeness."""
        match = self.match
        return (
            max(match[Lookup.FOLDED], match[Lookup.VARIANT], match[Lookup.LONG_FORM]) >= Directness.BY_LINKS
        )

    def km_to(self, point: list[float]) -> float:
        """NaN where either has no position."""
        return float(chord_km(dist(self.point, point)))


class Vectors:
    """Of many rows, each as a dict when it is asked for."""

    def __init__(self, bags: Bags, sizes: Array, rows: Array) -> None:
        self._keys, self._weights = bags.keys, bags.weights
        bounds = bags.rows.searchsorted(np.arange(bags.count + 1)).tolist()
        self._bounds = dict(zip(rows.tolist(), pairwise(bounds), strict=True))
        self.sizes = dict(zip(rows.tolist(), sizes.tolist(), strict=True))  # before any key was left out
        self._made: dict[int, dict[int, float]] = {}

    def __getitem__(self, row: int) -> dict[int, float]:
        if row not in self._made:
            own = slice(*self._bounds[row])
            self._made[row] = dict(zip(self._keys[own].tolist(), self._weights[own].tolist(), strict=True))
        return self._made[row]


class Evidence:
    def __init__(
        self, outcome: Outcome, asked: Array, entities: Callable[[Iterable[int]], dict[int, Entity]]
    ) -> None:
        """`asked` has the queries to explain."""
        self.outcome, self.batch, self.kb = outcome, outcome.batch, outcome.batch.kb
        candidates, verdicts, spans = outcome.candidates, outcome.verdicts, outcome.batch.spans
        is_second = group_ranks(candidates.query, outcome.scores) == 1
        self.runner_up = np.full(len(self.batch.queries), -1)
        self.runner_up[candidates.query[is_second]] = is_second.nonzero()[0]
        is_in_text = self.batch.total(~np.isnan(outcome.span_probability) | ~spans.is_asked) > 0
        self._sure = (verdicts.linked & (verdicts.right > SURE) & is_in_text).nonzero()[0]
        self._rows = np.setdiff1d(
            [*verdicts.winner[asked], *self.runner_up[asked], *verdicts.winner[self._sure]], [-1]
        ).astype(np.intp)
        self.queries = self._queries()
        self.contenders = self._contenders(entities(candidates.entity[self._rows].tolist()))
        self._vectors: dict[str, Vectors] = {}

    def _queries(self) -> list[Query]:
        batch, queries, types = self.batch, self.batch.queries, self.batch.type_probabilities
        reads_as = np.array([*TYPES, None])[np.where(types.max(axis=1) > SURE, types.argmax(axis=1), -1)]
        places = np.arange(len(queries)), queries.section, batch.spans.start[batch.first_spans]
        said = (
            queries.text,
            queries.key,
            queries.long_form,
            queries.region,
            queries.region_elsewhere,
            queries.unit,
        )
        return list(map(Query, *(each.tolist() for each in (*places, *said, reads_as))))

    def _contenders(self, entities: dict[int, Entity]) -> dict[int, Contender]:
        candidates, rows = self.outcome.candidates, self._rows
        facts, fact_names = candidates.facts[rows], FACTS.names or ()
        by_row = (
            candidates.entity,
            candidates.query,
            candidates.directness,
            candidates.kinds[:, Lookup.FOLDED],
            candidates.ancestors,
        )
        columns = (
            rows,
            *(each[rows] for each in by_row),
            facts,
            facts["level"],
            unit_vectors(facts["lat"], facts["lon"]),
        )
        return {
            row: Contender(
                row,
                entity,
                self.queries[query],
                entities[entity],
                dict(zip(fact_names, own_facts, strict=True)),
                _LEVELS[level],
                match,
                kinds,
                holders[: [*holders, -1].index(-1)],
                point,
            )
            for row, entity, query, match, kinds, holders, own_facts, level, point in zip(
                *(each.tolist() for each in columns), strict=True
            )
        }

    @cached_property
    def sure_links(self) -> dict[int, list[tuple[int, Contender]]]:
        """By section, what its names were surely linked to, each with its query's place there."""
        by_section = defaultdict(list)
        for place, row in zip(
            self.batch.place[self._sure].tolist(),
            self.outcome.verdicts.winner[self._sure].tolist(),
            strict=True,
        ):
            by_section[self.contenders[row].query.section].append((place, self.contenders[row]))
        return by_section

    @cached_property
    def levels(self) -> dict[int, int]:
        """Of the places that hold the contenders."""
        holders = np.setdiff1d(self.outcome.candidates.ancestors[self._rows], [-1])
        return dict(zip(holders.tolist(), self.kb.facts(holders)["level"].tolist(), strict=True))

    @cached_property
    def namesakes(self) -> tuple[Array, list[int]]:
        """The facts of all but the winner that have each query's whole name, and where each query's start."""
        named, winners = (
            self.batch.named,
            np.append(self.outcome.candidates.entity, -1)[self.outcome.verdicts.winner],
        )
        others = named.where(
            (named.postings[:, KINDS] & WHOLE_NAME > 0) & (named.entities != winners[named.name])
        )
        return self.kb.facts(others.entities), others.name.searchsorted(np.arange(len(winners) + 1)).tolist()

    def vectors(self, name: str) -> Vectors:
        """By the contenders' rows. Of an entity's terms, they have only those that are in its section."""
        if name not in self._vectors:
            candidates, rows = self.outcome.candidates, self._rows
            entities, place = np.unique(candidates.entity[rows], return_inverse=True)
            whole = bags = self.kb.bags(name, entities).take(place)
            if name not in ("outlinks", "inlinks"):
                bags = whole.where(whole.shared(self.batch.term_counts, candidates.section[rows])[0])
            self._vectors[name] = Vectors(bags, whole.sizes(), rows)
        return self._vectors[name]

    @cached_property
    def words(self) -> list[dict[int, str]]:
        """For each section, its words by their terms. A piece of a name, such as "New", would puzzle a reader."""
        batch, written = self.batch, self.batch.section_terms
        words, section = batch.tokens.words, owners(np.diff(written.bounds))
        is_phrase = batch.spans.leads & (written.end - written.first > 1)
        in_names = ranges(written.first[is_phrase], (written.end - written.first)[is_phrase])
        is_shown = (
            has(words.traits, Trait.LETTERED)
            & (words.length >= _SHORTEST_WORD)
            & (words.length <= _LONGEST_WORD)
        )
        kept = is_shown[written.words] & ~pairs_among(
            section, written.terms, section[in_names], written.terms[in_names]
        )
        kept = (kept & (written.terms != 0)).nonzero()[0][::-1]
        found: list[dict[int, str]] = [{} for _ in range(len(batch.sections))]
        for own, term, word in zip(
            section[kept].tolist(), written.terms[kept].tolist(), words.text[written.words[kept]], strict=True
        ):
            found[own][term] = word
        return found
