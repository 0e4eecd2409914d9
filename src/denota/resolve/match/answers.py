"""A stream of cells, and an answer for each."""

from collections.abc import Collection, Iterable, Iterator, Sequence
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


def matches(cells: Iterable[Cell], matcher: Matcher, wanted: Wanted) -> Iterator[Match]:
    remaining, recent = iter(cells), Recent[Cell, Match](_CELLS_REMEMBERED)
    kb = matcher.finder.kb
    with closing(StoredClusters()) as earlier:
        while batch := list(islice(remaining, BATCH)):
            found = {cell: recent.get(cell) or Match(cell.name) for cell in batch}
            new = [cell for cell in found if cell not in recent and not is_blank(cell.name, kb, wanted.types)]
            for cell, best in zip(new, shown(matcher.rank(new, wanted.types), kb), strict=True):
                found[cell] = _match(cell.name, best, wanted)
            unmatched = [cell for cell in new if wanted.cluster and found[cell].entity is None]
            for cell, cluster in zip(unmatched, duplicates(unmatched, earlier), strict=True):
                found[cell] = replace(found[cell], cluster=cluster)
            for cell in new:
                recent.keep(cell, found[cell])
            yield from map(found.__getitem__, batch)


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
