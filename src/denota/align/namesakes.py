"""Twins by name: an entry of a list, and the article or other entry that has its name and does not contradict it."""

from collections.abc import Container, Iterator

import numpy as np

from denota.align.join import Join, Verdict
from denota.align.rows import qids_differ, rows_where
from denota.kb.additions import GENERATED_PREFIX
from denota.kb.described import described_text, description_vectors, term_counts
from denota.kb.layer import Layer
from denota.kb.schema import ENTITY, FULL_NAME, KINDS, Level, NameKind, is_entry
from denota.support.arrays import Array
from denota.support.globe import distance_km, unit_vectors

# The cosine of a description with an article. benchmarks/alignment.py measures what it lets through.
AGREES = 0.1
_SAME_SPOT_KM = 30


def by_name(
    entries: Layer,
    other: Layer,
    taken: Container[int],
    taken_of_other: Container[int],
    *,
    among_entries: bool,
) -> Iterator[Join]:
    """When in doubt they stay two candidates, and each text decides between them."""
    claims: dict[int, list[int]] = {}
    for row in rows_where(entries, lambda facts: is_entry(facts) & ~facts["outside"]):
        key = entries.titles(np.array([row]))[0].replace(" ", "")
        if row not in taken and len(postings := other.named(key)):
            twin = _twin(entries, row, other, postings[postings[:, KINDS] & FULL_NAME > 0], among_entries)
            if twin is not None and twin not in taken_of_other and not qids_differ(entries, row, other, twin):
                claims.setdefault(twin, []).append(row)
    return (
        Join(rows[0], twin, Verdict.GUESSED, "the same name")
        for twin, rows in claims.items()
        if len(rows) == 1
    )


def _twin(entries: Layer, row: int, other: Layer, postings: Array, among_entries: bool) -> int | None:
    own, card = entries.facts(np.array([row]))[0], entries.card(row)
    facts = other.facts(postings[:, ENTITY])
    km = distance_km(unit_vectors(facts["lat"], facts["lon"]), unit_vectors(own["lat"], own["lon"]))
    same_type = (facts["type"] == own["type"]) & (own["type"] > 0)
    fits = (same_type | (facts["type"] == 0) | (own["type"] == 0)) & ~(km > _SAME_SPOT_KM)
    fits &= (facts["level"] == Level.NONE) & (among_entries | ~facts["from_list"])
    rows = postings[:, ENTITY]

    # An outside entity of just its title would only ever turn its mentions into NILs.
    for outside in rows[fits & facts["outside"]].tolist():
        if other.id(outside) == card["name"]:
            return int(outside)
    fits &= ~facts["outside"]
    if not fits.any() or entries.id(row).startswith(GENERATED_PREFIX):  # which was found to be none of them
        return None
    if (fits & (km <= _SAME_SPOT_KM)).any():
        return _only(rows[fits & (km <= _SAME_SPOT_KM)])
    # One with a Wikidata id is no private namesake, whatever its description says.
    is_bare_page = (facts["length"] == 0) & ~facts["from_list"]
    if (
        "qid" not in card
        and (text := described_text(card))
        and (fits & (is_bare_page | (facts["length"] > 0))).any()
    ):
        agrees = likeness(card["name"], text, other, rows[fits]) >= AGREES
        if (bare := is_bare_page[fits]).any():
            agrees[bare] |= likeness(card["name"], text, other, rows[fits][bare], "context") >= AGREES
        return _only(rows[fits][agrees])
    # Millions of names are the title of some page that nothing links to.
    fits &= ~is_bare_page | (facts["links"] > 0)
    # With nothing to compare, a name must be a full one, or be known to be of the same type.
    is_its_name = postings[:, KINDS] & (NameKind.TITLE | NameKind.ALIAS) > 0
    return _only(rows[fits & is_its_name & (same_type | (" " in card["name"]))])


def likeness(name: str, description: str, layer: Layer, rows: Array, bag: str = "body") -> Array:
    """Without the name's own words, which every namesake has."""
    vector = description_vectors(layer, [description])
    vector = vector.where(~np.isin(vector.keys, term_counts(layer.stems, [name]).keys)).unit()
    return layer.bags(bag, rows).dot(vector)[:, 0]


def _only(rows: Array) -> int | None:
    return int(rows[0]) if len(rows) == 1 else None
