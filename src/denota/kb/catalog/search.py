"""Look entities up by a whole name or by its start, in several languages' layers at once."""

from collections.abc import Collection, Sequence
from itertools import chain, zip_longest
from typing import NamedTuple

from denota.kb.catalog.opening import Stack
from denota.kb.schema import Entity
from denota.kb.search import starting_with
from denota.resolve.match.answers import shown
from denota.resolve.match.blanks import is_blank
from denota.resolve.match.candidates import Cell

_LIKELY = 0.5


class Hit(NamedTuple):
    entity: Entity
    score: float  # the probability that the name, taken as whole, means it


def ranked(stacks: Sequence[Stack], cells: Sequence[Cell], types: Collection[str] = ()) -> list[list[Hit]]:
    """As `denota match` ranks them."""
    found: dict[Cell, list[Hit]] = {}
    for stack in stacks:
        with stack.blaming_damage():
            asked = [cell for cell in cells if not is_blank(cell.name, stack.kb, types)]
            hits = shown(stack.matcher.rank(asked, types), stack.matcher.finder.kb)
            for cell, own in zip(asked, hits, strict=True):
                found.setdefault(cell, []).extend(map(Hit._make, own))
    return [_distinct(sorted(found.get(cell, ()), key=lambda hit: -hit.score), stacks) for cell in cells]


def search(stacks: Sequence[Stack], name: str, limit: int, types: Collection[str] = ()) -> list[Hit]:
    """Its match, and the best known of the names that start so. Only where none does is a misspelling supposed."""
    (hits,) = ranked(stacks, [Cell(name)], types)
    scores = dict(hits)
    starting = zip_longest(*(starting_with(stack.kb, name, limit, types) for stack in stacks))
    longer = [Hit(entity, scores.get(entity, 0.0)) for entity in filter(None, chain.from_iterable(starting))]
    found = _distinct([*(hit for hit in hits if hit.score >= _LIKELY or not longer), *longer], stacks)
    return sorted(found, key=lambda hit: -hit.score)[:limit]


def _distinct(hits: Sequence[Hit], stacks: Sequence[Stack]) -> list[Hit]:
    """A place that one language has an article on is not listed again as the bare gazetteer has it."""
    found: dict[tuple[str, str | None], Hit] = {}
    for hit in hits:
        found.setdefault((hit.entity.id, hit.entity.url), hit)
    joined = {other for hit in hits for other in hit.entity.ids[1:]} if stacks[1:] else set()
    return [hit for hit in found.values() if hit.entity.id not in joined]
