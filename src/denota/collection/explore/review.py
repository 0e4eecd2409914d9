"""The doubts that are worth a person's time.

A doubt's worth is the number of mentions that an answer is expected to put right. It counts for more where the entity
is in many documents, since those lead every report, and for less where a name always has the same answer, since that
doubt is mostly about where the name ends. Doubts about the user's own lists come before all others.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import chain, islice
from typing import NamedTuple

from denota.collection.database import Database, column, value
from denota.collection.explore import shown
from denota.collection.explore.shown import Shown
from denota.collection.finding import Merges
from denota.collection.mentions import DOUBTFUL, rows_of
from denota.formats.write.names import as_name
from denota.resolve.correct.rules import text_key

_WEIGHED = 300  # of each kind, beyond those that were skipped
_UNCONTESTED = 0.2
_COMING, _EXAMPLES, _SUGGESTED = 6, 5, 5
_OPEN_SUGGESTIONS = "SELECT one, other, probability FROM suggestions WHERE NOT dismissed"


class _Name(NamedTuple):
    """A spelling whose answer is in doubt."""

    entity: int
    name: str


class _Suggestion(NamedTuple):
    smaller: int
    larger: int
    probability: float


def review(database: Database, skipped: int) -> Shown:
    entity = cache(partial(shown.entity, database))
    worths: dict[_Name | _Suggestion, float] = {}
    near_misses = "SELECT entry, entity, probability FROM near_misses WHERE unknown ORDER BY probability DESC"
    for each in chain.from_iterable(
        _suggestions(database, query, (), _WEIGHED + skipped, entity)
        for query in (f"{_OPEN_SUGGESTIONS} ORDER BY worth DESC", near_misses)
    ):
        moved = min(filter(None, (entity(key)["mentions"] for key in (each.smaller, each.larger))))
        worths[each] = each.probability * moved * _prominence(entity(each.larger))
    query = """SELECT entity, name, doubt FROM names
    WHERE doubt > 0 AND (SELECT listed FROM entities WHERE key = entity) = ? ORDER BY doubt DESC LIMIT ?"""
    doubts = Counter[_Name]()
    for is_listed in True, False:
        for key, name, doubt in database.execute(query, (is_listed, _WEIGHED + skipped)):
            doubts[_Name(key, name)] += doubt
    for name, doubt in doubts.items():
        rival = value(
            database, "SELECT 1 FROM names WHERE folded = ? AND entity != ?", text_key(name.name), name.entity
        )
        worths[name] = doubt / 1000 * _prominence(entity(name.entity)) * (1 if rival else _UNCONTESTED)

    def place(doubt: _Name | _Suggestion) -> tuple[bool, float]:
        about = entity(doubt.entity if isinstance(doubt, _Name) else doubt.larger)
        return not about["listed"], -worths[doubt]

    queue = sorted(worths, key=place)[skipped : skipped + 1 + _COMING]
    items = [_shown(each, entity) for each in queue]
    if queue:
        first = queue[0]
        items[0] |= _of_name(database, first) if isinstance(first, _Name) else _of_pair(database, first)
    return {"items": items}


def suggestions_for(database: Database, key: int) -> list[Shown]:
    entity = cache(partial(shown.entity, database))
    query = f"""{_OPEN_SUGGESTIONS} AND (one = ?1 OR other = ?1)
    UNION ALL SELECT entry, entity, probability FROM near_misses WHERE unknown AND entry = ?1 ORDER BY 3 DESC"""
    found = _suggestions(database, query, (key,), _SUGGESTED, entity)
    return [_shown(each, entity) for each in found]


def _shown(doubt: _Name | _Suggestion, entity: Callable[[int], Shown]) -> Shown:
    if isinstance(doubt, _Name):
        return {"name": doubt.name, "entity": entity(doubt.entity)}
    return {
        "entity": entity(doubt.larger),
        "other": entity(doubt.smaller),
        "probability": doubt.probability,
    }


def _prominence(entity: Shown) -> float:
    return math.log2(1 + max(entity["documents"], 1))


def _suggestions(
    database: Database, query: str, arguments: tuple[int, ...], count: int, entity: Callable[[int], Shown]
) -> Iterator[_Suggestion]:
    """Of those that corrections have not settled."""
    merges, seen = Merges(database), set[frozenset[int]]()
    for one, other, probability in database.execute(query, arguments):
        pair = frozenset(map(merges.key_now, (one, other)))
        if (
            len(pair) == 2
            and pair not in seen
            and pair not in merges.kept_apart
            and _is_open(map(entity, pair))
        ):
            seen.add(pair)
            smaller, larger = sorted(pair, key=lambda key: _standing(entity(key)))
            yield _Suggestion(smaller, larger, probability)
            if len(seen) >= count:
                return


def _is_open(pair: Iterable[Shown]) -> bool:
    """Whether there is an unknown to merge. A KB's entity that it may be needs no mentions of its own."""
    unknowns = [each for each in pair if each["unknown"]]
    return bool(unknowns) and all(each["mentions"] for each in unknowns)


def _standing(entity: Shown) -> tuple[bool, int, int, str]:
    return not entity["unknown"], entity["documents"], len(entity["name"]), entity["id"]


def _of_pair(database: Database, suggestion: _Suggestion) -> Shown:
    query = "SELECT document FROM appearances WHERE entity = ? ORDER BY document DESC LIMIT 2"
    return {
        field: [shown.mentions_of(database, each, key) for each in column(database, query, key)]
        for field, key in (("examples", suggestion.larger), ("otherExamples", suggestion.smaller))
    }


def _of_name(database: Database, name: _Name) -> Shown:
    """An answer is only about the documents that are shown, each with its `spans`. The rest come up again."""
    query = f"""SELECT document, number, text FROM mentions
    WHERE entity = ? AND confidence < {DOUBTFUL} ORDER BY confidence"""
    numbers = defaultdict[int, list[int]](list)
    for document, number, text in database.execute(query, (name.entity,)):
        if as_name(text) == name.name:
            numbers[document].append(number)
    examples = []
    for document, own in islice(numbers.items(), _EXAMPLES):
        rows = rows_of(database, document)
        doubtful = [rows[number] for number in sorted(own)]
        spans = [{"start": row.start, "end": row.end, "name": row.text} for row in doubtful]
        examples.append(shown.in_context(database, document, doubtful) | {"spans": spans})
    return {
        "examples": examples,
        "doubtful": {"mentions": sum(map(len, numbers.values())), "documents": len(numbers)},
    }
