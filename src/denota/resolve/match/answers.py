"""A stream of cells, and an answer for each."""

from collections import deque
from collections.abc import Callable, Collection, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import islice

from denota.documents import Candidate, standard_type
from denota.errors import UsageError
from denota.kb.protocol import KnowledgeBase
from denota.kb.schema import TYPES, Entity
from denota.pipeline.mentions import as_confidence
from denota.resolve.cluster.stored import StoredClusters
from denota.resolve.match.blanks import is_blank
from denota.resolve.match.candidates import Cell
from denota.resolve.match.duplicates import duplicates
from denota.resolve.match.matcher import Matcher, Ranking
from denota.support.recent import Recent

BATCH = 500
_CELLS_REMEMBERED = 20_000
_LEAST_SHOWN = 0.005


@dataclass(frozen=True, slots=True)
class Match:
    """`confidence` is the probability of `entity`, or without one that the KB has none. A blank name has neither."""

    name: str
    entity: str | None = None
    entity_name: str | None = None
    confidence: float | None = None
    cluster: str | None = None  # shared by the names that match nothing and seem to be one
    runners_up: tuple[Candidate, ...] = ()


Answer = Callable[[Iterable[list[Cell]]], Generator[list[Match], None, None]]
"""Gives the `best_matches` of each batch, in order. It may read ahead."""


@dataclass(frozen=True)
class Wanted:
    types: Collection[str] = ()
    runners_up: int = 2
    min_confidence: float = 0.0
    cluster: bool = True

    def __post_init__(self) -> None:
        if self.runners_up < 0:
            raise UsageError("runners_up must not be negative.")


def types_named(labels: str | Iterable[str] | None) -> frozenset[str]:
    given = [labels] if isinstance(labels, str) else list(labels or ())
    found = {part: standard_type(part) for label in given for part in label.replace(",", " ").split()}
    if unknown := [label for label, kind in found.items() if not kind]:
        raise UsageError(f"{unknown[0]!r} is not a type. Use some of {', '.join(TYPES)}.")
    return frozenset(filter(None, found.values()))


def best_matches(cells: Sequence[Cell], matcher: Matcher, wanted: Wanted) -> list[Match]:
    """Without clusters, so that each depends on its own cell alone."""
    kb = matcher.finder.kb
    named = [cell for cell in cells if not is_blank(cell.name, kb, wanted.types)]
    best = dict(zip(named, shown(matcher.rank(named, wanted.types), kb), strict=True))
    return [_match(cell.name, best[cell], wanted) if cell in best else Match(cell.name) for cell in cells]


@dataclass(slots=True)
class _Asked:
    """A cell that may stand in many rows."""

    cell: Cell
    match: Match


def matches(cells: Iterable[Cell], answer: Answer, wanted: Wanted) -> Iterator[Match]:
    remaining, recent = iter(cells), Recent[Cell, _Asked](_CELLS_REMEMBERED)
    waiting: deque[tuple[list[_Asked], list[_Asked]]] = deque()

    def new_cells() -> Iterator[list[Cell]]:
        while batch := list(islice(remaining, BATCH)):
            asked = {cell: recent.get(cell) or _Asked(cell, Match(cell.name)) for cell in batch}
            new = [each for cell, each in asked.items() if cell not in recent]
            waiting.append(([asked[cell] for cell in batch], new))
            yield [recent.keep(each.cell, each).cell for each in new]

    with closing(StoredClusters()) as earlier, closing(answer(new_cells())) as answered:
        for found in answered:
            rows, new = waiting.popleft()
            for each, match in zip(new, found, strict=True):
                each.match = match
            named = [each for each in new if each.match.confidence is not None]  # A blank cell has none.
            unmatched = [each for each in named if wanted.cluster and not each.match.entity]
            clusters = duplicates([each.cell for each in unmatched], earlier)
            for each, cluster in zip(unmatched, clusters, strict=True):
                each.match = replace(each.match, cluster=cluster)
            yield from (each.match for each in rows)


def shown(rankings: Sequence[Ranking], kb: KnowledgeBase) -> list[list[tuple[Entity, float]]]:
    """Of each, those that may be answered, and are worth a look."""
    likely = [[(row, chance) for row, chance in ranking if chance >= _LEAST_SHOWN] for ranking in rankings]
    rows = sorted({row for ranking in likely for row, _ in ranking})
    known = {row: each for row, each in zip(rows, kb.entities(rows), strict=True) if not each.outside}
    return [
        [(known[row], float(as_confidence(chance))) for row, chance in own if row in known] for own in likely
    ]


def _match(name: str, best: list[tuple[Entity, float]], wanted: Wanted) -> Match:
    none = as_confidence(1 - sum(chance for _, chance in best))
    others = [Candidate(entity.id, entity.label, chance) for entity, chance in best[: 1 + wanted.runners_up]]
    # A row goes on into a join, where a wrong id does more harm than a blank. So a toss-up is left open.
    if not best or best[0][1] <= 0.5 or best[0][1] < wanted.min_confidence:
        return Match(name, confidence=none, runners_up=tuple(others[: wanted.runners_up]))
    entity, chance = best[0]
    return Match(name, entity.id, entity.name, chance, runners_up=tuple(others[1:]))
