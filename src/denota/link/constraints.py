"""What the text rules out, whatever a model would make of the rest."""

import numpy as np

from denota.features.places import lies_in
from denota.features.priors import directness
from denota.kb.protocol import KnowledgeBase
from denota.kb.schema import ENTITY, ORGANISATION, PERSON, PLACE, Level, type_code
from denota.link.shapes import Candidates, Passage, Query
from denota.support.arrays import Array, group_max
from denota.support.globe import distance_km, unit_vectors
from denota.text.normalize import name_key

_READS_AS = 0.6
_LIKELY = 0.8
_SURELY = 0.98
_ANY_PLACE = Level.NONE, Level.WORLD_REGION
_NO_PLACE = Level.WORLD_REGION, Level.NONE
_CITY = 100_000
_DWARFS = 1000
_SAME_PLACE_KM = 50
_MAIN_TOWN = 0.08  # of its area's people


def ruled_out(passage: Passage, candidates: Candidates) -> Array:
    """Of the places that no wiki has, so that no links say when their names mean something else."""
    facts = candidates.facts
    is_place: Array = facts["from_list"] & (facts["type"] == type_code("LOC"))
    if not is_place.any():
        return is_place
    among_places = bool((passage.odds[:, PLACE] > _READS_AS).any())
    levels = np.array(
        [
            _possible_levels(query, odds, among_places)
            for query, odds in zip(passage.queries, passage.odds, strict=True)
        ]
    )
    lowest, highest = levels[candidates.query].T
    out = (facts["level"] < lowest) | (facts["level"] > highest)
    whole_name = directness(candidates).max(axis=1) >= 3
    for number, query in enumerate(passage.queries):
        if query.qualifier:
            rows = (candidates.query == number).nonzero()[0]
            inside = lies_in(passage.kb, passage.kb.ancestors(candidates.entity[rows]), query.qualifier)
            # A region or a city before a comma may just be the last item of a list.
            elsewhere = ~inside & (facts["level"][rows] > Level.NONE) & (facts["level"][rows] < Level.REGION)
            if (inside & whole_name[rows]).any():
                out[rows] |= elsewhere
            elif _is_only_a_region(passage.kb, query.qualifier):
                out[rows] |= elsewhere & ~(facts["population"][rows] >= 5 * _CITY)
    out |= _is_dwarfed(passage, candidates, whole_name & ~out)
    return np.asarray(is_place & (out | _is_named_after_town(passage, candidates, whole_name & ~out)))


def _is_dwarfed(passage: Passage, candidates: Candidates, whole_name: Array) -> Array:
    """No one calls a village São Paulo without saying where it is, however near the text's other places it lies."""
    is_town = (candidates.facts["level"] >= Level.TOWN) & (candidates.facts["level"] <= Level.CAPITAL)
    people = np.where(is_town, np.nan_to_num(candidates.facts["population"]), 0)
    largest = group_max(candidates.query, people * whole_name, candidates.queries)[candidates.query]
    unplaced = np.array([not query.qualifier and not passage.near for query in passage.queries])
    return np.asarray(is_town & unplaced[candidates.query] & (largest > _DWARFS * np.maximum(people, 1000)))


def _is_named_after_town(passage: Passage, candidates: Candidates, whole_name: Array) -> Array:
    """Lisboa is the city and not the district around it, unless the text says district or puts a town in it."""
    facts, query = candidates.facts, candidates.query
    qualifiers = {name_key(each.qualifier) for each in passage.queries if each.qualifier}
    bare = np.array([each.unit in (None, "town") and each.key not in qualifiers for each in passage.queries])
    areas = (bare[query] & (facts["level"] >= Level.DISTRICT) & (facts["level"] <= Level.REGION)).nonzero()[0]
    towns = (whole_name & (facts["level"] >= Level.TOWN) & (facts["level"] <= Level.CAPITAL)).nonzero()[0]
    area, town = (query[areas, None] == query[towns]).nonzero()
    area, town = areas[area], towns[town]
    points = unit_vectors(facts["lat"], facts["lon"])
    close = distance_km(points[area], points[town]) < _SAME_PLACE_KM
    named_after = np.zeros(len(query), bool)
    named_after[area[close & (facts["population"][town] > _MAIN_TOWN * facts["population"][area])]] = True
    return named_after


def _possible_levels(query: Query, odds: Array, among_places: bool) -> tuple[int, int]:
    """A person is no place. An organisation may be a country, as when one plays or votes."""
    name = next((name for name in query.names if name.asked), None)
    person, organisation = odds[PERSON], odds[ORGANISATION]
    if name is None or person + organisation <= _READS_AS:
        return _ANY_PLACE
    if name.given and not name.typed:
        if person <= _LIKELY:
            return _ANY_PLACE  # Whoever gives a span to a gazetteer mostly means a place.
        # Many a town has a person's name, and the places around it can vouch for it. A country would win on fame alone.
        return (Level.NONE, Level.DISTRICT) if among_places and person <= _SURELY else _NO_PLACE
    return _NO_PLACE if person > organisation else (Level.COUNTRY, Level.WORLD_REGION)


def _is_only_a_region(kb: KnowledgeBase, name: str) -> bool:
    facts = kb.facts(kb.named(name_key(name))[:, ENTITY])
    cities = (facts["level"] <= Level.CAPITAL) & (facts["population"] >= _CITY)
    return bool((facts["level"] == Level.REGION).any() and not cities.any())
