"""Look entities up by name, with no text around it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from denota.kb.protocol import KnowledgeBase
from denota.kb.schema import (
    ENTITY,
    FULL_NAME,
    KINDS,
    LINKS,
    NO_POSTINGS,
    Entity,
    Listed,
    NameKind,
    Origin,
    may_be_of,
    origins,
)
from denota.support.arrays import Array, among, queue_places
from denota.support.packing import pairs_among
from denota.text.normalize import name_key

_KEYS_SEARCHED = 2000


@dataclass(frozen=True)
class Namesake:
    entity: Entity
    share: float | None  # of the links with this name
    kinds: tuple[str, ...]


def namesakes(kb: KnowledgeBase, name: str, limit: int) -> list[Namesake]:
    """The entities that a name can mean, the commonest first."""
    postings = kb.named(name_key(name))
    total = int(postings[:, LINKS].sum())
    return [
        Namesake(
            kb.entity(entity),
            links / total if total else None,
            tuple(str(kind.name).lower() for kind in NameKind(kinds)),
        )
        for entity, links, kinds, _ in postings[:limit].tolist()
    ]


def starting_with(kb: KnowledgeBase, name: str, limit: int, types: Collection[str] = ()) -> list[Entity]:
    """The entities of this name, and then the best known whose name starts so. `types` leaves out other types."""
    key = name_key(name)
    longer = (kb.named(other)[:3] for other in islice(kb.keys_starting(key), _KEYS_SEARCHED))
    postings = np.concatenate([NO_POSTINGS, *longer])
    entities = postings[postings[:, KINDS] & FULL_NAME > 0, ENTITY]
    facts = kb.facts(entities)
    size = facts["links"] + np.nan_to_num(facts["population"]) + np.nan_to_num(facts["popularity"])
    ordered = np.append(kb.named(key)[:, ENTITY], entities[(-size).argsort(kind="stable")])
    facts = kb.facts(ordered)
    fits = ~facts["outside"] & may_be_of(facts, types)
    return list(map(kb.entity, islice(dict.fromkeys(ordered[fits].tolist()), limit)))


def commonest(kb: KnowledgeBase, name: str) -> tuple[list[int], float]:
    """The targets of this exact anchor, else the entities of this name, the most populous first; and the first's share."""
    postings = kb.spelled(name)
    linked = postings[postings[:, LINKS] > 0]
    if len(linked):
        return linked[:, ENTITY].tolist(), float(linked[0, LINKS] / linked[:, LINKS].sum())
    if not len(postings):
        postings = kb.spelled(name[:1].upper() + name[1:])
    if not len(postings):
        # A wiki's links show how a name is spelt. A list has only its own way.
        postings = kb.named(name_key(name))
        postings = postings[kb.facts(postings[:, ENTITY])["from_list"]]
    entities = postings[postings[:, KINDS] & FULL_NAME > 0, ENTITY]
    order = (-np.nan_to_num(kb.facts(entities)["population"])).argsort(kind="stable")
    return entities[order].tolist(), 1 / max(len(entities), 1)


def similar_entities(kb: KnowledgeBase, signature: Array) -> Array:
    """Those whose texts are most like the one with this MinHash signature."""
    return kb.indexed_entities(kb.indexes.similar_texts.nearest(signature))


def leading(kb: KnowledgeBase, listed: Listed, count: int) -> tuple[Listed, Array]:
    """Each name's first few postings of each Origin, so that no layer hides another's, and their facts."""
    facts = kb.facts(listed.entities)
    kept = (queue_places(listed.name * len(Origin) + origins(facts)) < count).nonzero()[0]
    return listed.where(kept), facts.take(kept)


def lies_in(kb: KnowledgeBase, ancestors: Array, area: str) -> Array:
    """For each row of ancestors, whether one has this name."""
    return np.asarray(among(ancestors, kb.named(name_key(area))[:, ENTITY]).any(axis=1))


def lies_in_own(kb: KnowledgeBase, ancestors: Array, areas: Sequence[str], area: Array) -> Array:
    """The same, where each row has the number of its own area."""
    named = kb.named_each(list(map(name_key, areas)))
    return np.asarray(pairs_among(area[:, None], ancestors, named.name, named.entities).any(axis=1))
