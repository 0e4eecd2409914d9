"""Twins by id: a Wikidata id, an id that both use for a like name, or what an entity file's `same_as` says."""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import unquote

import numpy as np

from denota.formats.read.uris import entity_id, wikidata_id
from denota.kb.align.rows import qids_differ, rows_where
from denota.kb.identity import are_namesakes, as_entry, find_own, is_same_entity
from denota.kb.layer import Layer
from denota.kb.protocol import KnowledgeBase
from denota.kb.schema import ENTITY, KINDS, IdKind, NameKind, is_entry

_WIKI = re.compile(r"(?:https?://)?(\w+)\.(?:m\.)?wikipedia\.org/wiki/", re.I)


def by_id(upper: Layer, lower: Layer) -> Iterator[tuple[int, int]]:
    smaller, larger = sorted([upper, lower], key=len)
    for key in smaller.all_ids():
        if larger.find(key) is None or smaller.find(key) is None:
            continue
        # The first holder of each kind.
        ours, theirs = ({kind: row for row, kind in reversed(layer.holders(key))} for layer in (upper, lower))
        if IdKind.WIKIDATA in ours and IdKind.WIKIDATA in theirs:
            yield ours[IdKind.WIKIDATA], theirs[IdKind.WIKIDATA]
        elif _are_alike(upper, row := ours[min(ours)], lower, other := theirs[min(theirs)], key):
            yield row, other


def _are_alike(upper: Layer, row: int, lower: Layer, other: int, key: str) -> bool:
    """Two lists may both number from 1, and a wiki has a page of that title."""
    ours, theirs = as_entry(upper, row, key), as_entry(lower, other, key)
    if qids_differ(upper, row, lower, other) or are_namesakes(ours, theirs):
        return False
    same_title = upper.titles(np.array([row])) == lower.titles(np.array([other]))
    return same_title or is_same_entity(theirs, ours)


def amendments(additions: Layer, built: KnowledgeBase) -> Iterator[tuple[int, int]]:
    """An addition amends whatever has its id, since `add` has checked that this was meant."""
    for key in additions.all_ids():
        row, amended = additions.find(key), find_own(built, key)
        if row is not None and amended is not None and additions.id(row) == key:
            yield row, amended


def by_shared_wikidata_id(layer: Layer) -> Iterator[tuple[int, int]]:
    """Only of a list's entries: GeoNames gives one id to a town and its district."""
    for row in rows_where(layer, is_entry):
        holders = layer.holders(layer.card(row).get("qid", ""))
        if (first := next((each for each, kind in holders if kind == IdKind.WIKIDATA), row)) != row:
            yield first, row


def by_claim(claiming: Layer, layer: Layer) -> Iterator[tuple[int, int]]:
    for row, claim in claims_in(claiming, "same_as"):
        if (other := meant(claim, layer)) is not None:
            yield row, other


def claims_in(layer: Layer, field: str) -> Iterator[tuple[int, str]]:
    """Each row's `same_as`, or each row's `not_same_as`."""
    return ((row, claim) for row in rows_where(layer, is_entry) for claim in layer.card(row).get(field, ()))


def parted_by(
    claiming: Layer, start: int, layers: Sequence[tuple[Layer, int, str]]
) -> Iterator[tuple[int, int]]:
    """What its `not_same_as` name, among layers that each have their first row and their label."""
    for row, claim in claims_in(claiming, "not_same_as"):
        for layer, first, label in layers:
            other = meant(claim.removeprefix(f"{label}:"), layer)
            if other is not None and first + other != start + row:
                yield start + row, first + other


def meant(claim: str, layer: Layer) -> int | None:
    if title := _title_in(claim, layer.url_prefix):
        return _page(title, layer)
    if _WIKI.match(claim):
        return None  # another language's
    row = layer.find(claim)
    if row is not None and layer.facts(np.array([row]))["from_list"][0]:
        return row
    if key := wikidata_id(claim):
        return next((row for row, kind in layer.holders(key) if kind == IdKind.WIKIDATA), None)
    if key := entity_id(claim):
        return layer.find(key)
    # A number is some list's id, and not the page on that year.
    return None if claim.isdecimal() else _page(claim, layer)


def _title_in(address: str, url_prefix: str | None) -> str | None:
    ours, theirs = _WIKI.match(url_prefix or ""), _WIKI.match(address)
    if ours and theirs and ours[1] == theirs[1].lower():
        title = address[theirs.end() :]
    elif url_prefix and address.startswith(url_prefix):
        title = address.removeprefix(url_prefix)
    else:
        return None
    return unquote(re.split(r"#|\?\w+=", title)[0])


def _page(title: str, layer: Layer) -> int | None:
    """The article of this title, or else the one that it redirects to."""
    title = title.replace("_", " ").strip()
    postings = layer.spelled(title[:1].upper() + title[1:])
    postings = postings[~layer.facts(postings[:, ENTITY])["from_list"]]
    for kind in NameKind.TITLE, NameKind.ALIAS:
        if len(rows := postings[postings[:, KINDS] & kind > 0, ENTITY]) == 1:
            return int(rows[0])
    return None
