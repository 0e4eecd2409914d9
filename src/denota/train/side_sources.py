"""An outside anchor dictionary and disambiguation pages, made up for a wiki that lacks them.

Such sources matter where they know more than the wiki's links. So they are made from all of a name's links,
and the wiki then keeps only some of those. Nothing here knows which entity an example means.
"""

import math
import random
from itertools import islice
from typing import NamedTuple

import numpy as np

from denota.kb.layer import Layer
from denota.kb.protocol import KnowledgeBase
from denota.kb.schema import ENTITY, EXTERNAL, FULL_NAME, KINDS, LINKS, WHOLE_NAME, NameKind, type_code
from denota.support.arrays import Array
from denota.text.normalize import name_key
from denota.train.views import View

_ARTICLES_PROBED, _LINKS_PROBED = 100, 10
# A wiki with a page for fewer of its anchors has too few to learn from.
_ENOUGH_PAGES = 0.05
# The most links that a name keeps in the wiki, on average, is one of these.
_KEPT = (0, 0, 1, 2, 5, math.inf, math.inf)

_NAMES_IN_DICTIONARY = 0.9
_NEWER_THAN_DICTIONARY = 0.08
# The web's count of a meaning is up to this many times more, or fewer, than the wiki's would suggest.
_WEB_NOISE = 3.0
# The web also links pages by their own names, and now and then by a part, where the wiki never does.
_STRAY_BY_FULL_NAME, _STRAY_BY_PART, _STRAY_LINKS = 0.6, 0.05, 0.3
_DICTIONARY_SCALE = 200

_NAMES_WITH_PAGE = 0.8
# The chance that a page lists a meaning, by what ties it to the name.
_LISTS_FULL_NAME, _LISTS_KNOWN_PERSON, _LISTS_ACRONYM, _LISTS_OTHER = 0.85, 0.5, 0.15, 0.03
_LISTS_BY_EACH_LINK, _LISTS_LINKED_AT_MOST = 0.4, 0.9
_KNOWN_PERSON_LINKS = 3


class SideSources(NamedTuple):
    dictionary: bool
    disambiguations: bool


def side_sources_of(wiki: Layer) -> SideSources:
    """Those that it really has, as its sample's anchors show. A count of pages would take in those without text."""
    keys = {
        name_key(article["text"][start:end])
        for article in islice(wiki.sample(), _ARTICLES_PROBED)
        for start, end, _ in article["links"][:_LINKS_PROBED]
    }
    names = list(map(wiki.named, keys))
    return SideSources(
        dictionary=any(postings[:, EXTERNAL].any() for postings in names),
        disambiguations=sum(map(_has_page, names)) > _ENOUGH_PAGES * len(names),
    )


class WithSideSources(View):
    """Lay it over a view without the example's own links. A name gives the same postings each time."""

    def __init__(self, kb: KnowledgeBase, made_up: SideSources, seed: int) -> None:
        super().__init__(kb)
        self._made_up, self._seed = made_up, seed

    def spelled(self, name: str) -> Array:
        postings = self._kb.spelled(name)
        if not len(postings):
            return postings
        # A spelling has its part of what its key has, so that the two agree.
        whole = self._kb.named(name_key(name))
        changed, rows = self._changed(name_key(name), whole), _rows_by_entity(whole)
        postings = postings.copy()
        for own in postings:
            if (row := rows.get(own[ENTITY])) is not None:
                part = own[LINKS] / whole[row, LINKS] if whole[row, LINKS] else 1.0
                own[[LINKS, EXTERNAL]] = (part * changed[row, [LINKS, EXTERNAL]]).round()
                own[KINDS] |= changed[row, KINDS] & int(NameKind.DISAMBIGUATED)
        return _in_order(postings)

    def named(self, key: str) -> Array:
        postings = self._kb.named(key)
        return _in_order(self._changed(key, postings)) if len(postings) else postings

    def _changed(self, key: str, postings: Array) -> Array:
        chance, changed = random.Random(f"{self._seed} {key}"), postings.copy()
        in_dictionary = self._made_up.dictionary and chance.random() < _NAMES_IN_DICTIONARY
        gets_page = (
            self._made_up.disambiguations
            and len(postings) > 1
            and not _has_page(postings)
            and chance.random() < _NAMES_WITH_PAGE
        )
        if not in_dictionary and not gets_page:
            return changed
        dice = np.random.default_rng(chance.getrandbits(64))
        if in_dictionary:
            changed[:, EXTERNAL] = _web_counts(postings, dice)
        if gets_page and (listed := self._listed(postings, dice)).sum() > 1:
            changed[listed, KINDS] |= int(NameKind.DISAMBIGUATED)
        if (changed != postings).any():
            share = chance.choice(_KEPT) / max(postings[:, LINKS].sum(), 1)
            changed[:, LINKS] = dice.binomial(postings[:, LINKS], min(share, 1))
        return changed

    def _listed(self, postings: Array, dice: np.random.Generator) -> Array:
        kinds, facts = postings[:, KINDS], self._kb.facts(postings[:, ENTITY])
        is_known_person = (facts["type"] == type_code("PER")) & (facts["links"] >= _KNOWN_PERSON_LINKS)
        by_name = np.select(
            [
                kinds & FULL_NAME > 0,
                (kinds & int(NameKind.SURNAME) > 0) & is_known_person,
                kinds & int(NameKind.ACRONYM) > 0,
            ],
            [_LISTS_FULL_NAME, _LISTS_KNOWN_PERSON, _LISTS_ACRONYM],
            _LISTS_OTHER,
        )
        by_links = _LISTS_LINKED_AT_MOST * (1 - (1 - _LISTS_BY_EACH_LINK) ** postings[:, LINKS])
        return np.asarray(dice.random(len(postings)) < np.maximum(by_name, by_links))


def _web_counts(postings: Array, dice: np.random.Generator) -> Array:
    stray, noise, age = dice.random((3, len(postings)))
    is_stray = stray < np.where(postings[:, KINDS] & FULL_NAME, _STRAY_BY_FULL_NAME, _STRAY_BY_PART)
    counts = (postings[:, LINKS] + _STRAY_LINKS * is_stray) * _WEB_NOISE ** (2 * noise - 1)
    return np.asarray(np.minimum(_DICTIONARY_SCALE * counts, 2**31 - 1) * (age > _NEWER_THAN_DICTIONARY))


def _has_page(postings: Array) -> bool:
    return bool((postings[:, KINDS] & int(NameKind.DISAMBIGUATED)).any())


def _rows_by_entity(postings: Array) -> dict[int, int]:
    return {entity: row for row, entity in enumerate(postings[:, ENTITY].tolist())}


def _in_order(postings: Array) -> Array:
    """As a build leaves them."""
    postings = postings[postings[:, 1:].any(axis=1)]
    ranks = ~postings[:, EXTERNAL], postings[:, KINDS] & WHOLE_NAME == 0, ~postings[:, LINKS]
    return np.asarray(postings[np.lexsort(ranks)])
