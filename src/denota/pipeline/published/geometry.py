"""Santos's geographic features, which take the most similar name as each other place's best candidate."""

import numpy as np
from rapidfuzz.distance import Levenshtein

from denota.kb.minhash import signature
from denota.kb.protocol import KnowledgeBase
from denota.kb.schema import PLACE, type_code
from denota.kb.search import similar_entities
from denota.models.scorers import Table
from denota.pipeline.features.group import Feature, FeatureGroup, Ground, as_count, flag, unless
from denota.pipeline.published.shared_names import linked_names, other_names
from denota.pipeline.tables import Batch, Candidates
from denota.support.arrays import Array, gaps_to_nearest, group_ranks, ratio
from denota.support.globe import RADIUS_KM, distance_km, unit_vectors

_NEARBY_WORDS = 50
_NEIGHBOURS = 5
_SMALLEST_REGION_KM = 100
_CONCAVITY = 0.3
SHAPE_FEATURES = {
    Ground.NAMED_AGAIN: {
        "also_candidate": Feature("other place names for which it is a candidate"),
        "also_candidate_nearby": Feature("other place names within 50 words for which it is a candidate"),
    },
    Ground.LINKS_OUT: {
        "shared_places": Feature("place names in the text that its article links to"),
        "shared_places_jaccard": Feature("share of place names that the text and its article have in common"),
        "missing_places": Feature("place names in the text that its article does not link to"),
    },
    Ground.DISTANCE: {
        "best_mean_km": Feature("its mean distance from the other places, in km", as_count),
        "best_least_km": Feature("its distance from the closest other place, in km", as_count),
        "next_mention_km": Feature("its distance from the place named closest to it, in km", as_count),
        "convex_hull": Feature("area of the convex hull of it and the other places, in km²", as_count),
        "concave_hull": Feature("area of the concave hull of it and the other places, in km²", as_count),
    },
}
POSITION_FEATURES = {
    Ground.NONE: {
        "document_km": Feature(
            "its distance from the places whose articles are most like the text, in km", as_count
        ),
        "in_document_region": flag("it lies in the region of those places"),
    },
}


def hull_areas(points: Array) -> tuple[float, float]:
    """Convex and concave, in km², of unit vectors, on an equal-area projection centred on their midpoint."""
    import shapely

    centre = points.sum(axis=0)
    if len(points) < 3 or np.linalg.norm(centre) < 1e-9:
        return 0.0, 0.0
    centre /= np.linalg.norm(centre)
    east = np.cross(centre, np.eye(3)[np.abs(centre).argmin()])
    east /= np.linalg.norm(east)
    scale = RADIUS_KM * np.sqrt(2 / np.maximum(1 + (points * centre).sum(axis=1), 1e-9))
    flat = np.column_stack([(points * axis).sum(axis=1) * scale for axis in (east, np.cross(centre, east))])
    shape = shapely.multipoints(np.unique(flat.round(3), axis=0))
    convex = float(shapely.convex_hull(shape).area)
    return convex, convex and float(shapely.concave_hull(shape, _CONCAVITY).area)


def _words_apart(batch: Batch) -> Array:
    """Between the closest occurrences of each two queries."""
    query, first = batch.spans.query, batch.section_terms.first
    apart = np.full((len(batch.queries),) * 2, np.inf)
    for number in range(len(batch.queries)):
        np.minimum.at(apart[number], query, gaps_to_nearest(first, first[query == number]))
    return apart


def compute_shape(batch: Batch, candidates: Candidates) -> Table:
    query, kb = candidates.query, batch.kb
    entities, row = candidates.distinct
    place_names = other_names(batch)[query] & (batch.type_probabilities.argmax(axis=1) == PLACE)
    apart = _words_apart(batch)
    offered = np.zeros((len(entities), len(batch.queries)), bool)
    offered[row, query] = True
    outlinks, linked = candidates.bags(kb, "outlinks"), np.zeros(place_names.shape, bool)
    linked[linked_names(batch, candidates, outlinks)] = True
    own_places = np.bincount(
        outlinks.rows, kb.facts(outlinks.keys)["type"] == type_code("LOC"), len(candidates)
    )
    shared = unless(outlinks.sizes() == 0, (linked & place_names).sum(axis=1))
    missing = place_names.sum(axis=1) - shared
    table = {
        "also_candidate": (offered[row] & place_names).sum(axis=1),
        "also_candidate_nearby": (offered[row] & place_names & (apart[query] <= _NEARBY_WORDS)).sum(axis=1),
        "shared_places": shared,
        "shared_places_jaccard": ratio(shared, np.maximum(own_places, shared) + missing),
        "missing_places": missing,
    }

    located = (~np.isnan(candidates.facts["lat"])).nonzero()[0]
    points = unit_vectors(candidates.facts["lat"], candidates.facts["lon"])
    pairs = zip(query[located], kb.titles(candidates.entity[located]), strict=True)
    likeness = np.array(
        [Levenshtein.normalized_similarity(batch.queries.folded[q], title) for q, title in pairs]
    )
    # Equal names go to the more populous.
    best = located[
        group_ranks(query[located], likeness + 1e-12 * np.nan_to_num(candidates.facts["population"][located]))
        == 0
    ]
    measured = np.full((len(candidates), 5), np.nan)
    for at in located:
        others = best[place_names[at, query[best]]]
        km = distance_km(points[others], points[at]) if len(others) else np.zeros(1)
        following = apart[query[at], query[others]].argmin() if len(others) else 0
        measured[at] = km.mean(), km.min(), km[following], *hull_areas(points[np.append(others, at)])
    return table | dict(zip(SHAPE_FEATURES[Ground.DISTANCE], np.log1p(measured).T, strict=True))


def neighbours_position(kb: KnowledgeBase, own: Array) -> tuple[Array, float] | None:
    """The midpoint of the located articles nearest to a MinHash signature, and how far they lie from it."""
    facts = kb.facts(similar_entities(kb, own))
    facts = facts[~np.isnan(facts["lat"])][:_NEIGHBOURS]
    points = unit_vectors(facts["lat"], facts["lon"])
    length = np.linalg.norm(points.sum(axis=0))
    if length < 1e-9:
        return None
    centre = points.sum(axis=0) / length
    return centre, max(float(np.median(distance_km(points, centre))), _SMALLEST_REGION_KM)


def compute_position(batch: Batch, candidates: Candidates) -> Table:
    centre, radius = neighbours_position(batch.kb, signature(batch.text())) or (np.full(3, np.nan), 0.0)
    km = distance_km(unit_vectors(candidates.facts["lat"], candidates.facts["lon"]), centre)
    return {"document_km": np.log1p(km), "in_document_region": unless(np.isnan(km), km <= radius)}


SHAPE_GROUP = FeatureGroup("geometry", "geography", SHAPE_FEATURES, compute_shape)
POSITION_GROUP = FeatureGroup("position", "geography", POSITION_FEATURES, compute_position, index="minhash")
