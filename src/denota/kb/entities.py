"""Entities as answers show them, put together from their facts, their cards and the areas that hold them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from denota.kb.countries import (
    code_called,
    code_named_in,
    code_with_id,
    country_id,
    country_name,
    is_a_country,
)
from denota.kb.kinds import kind_of
from denota.kb.schema import Entity, Level, type_name
from denota.support.arrays import Array

if TYPE_CHECKING:
    from denota.kb.protocol import KnowledgeBase

_FACTS = ("type", "level", "lat", "lon", "population", "area", "links", "outside", "in_own_list")


class _Area(NamedTuple):
    name: str | None = None
    country_code: str | None = None


def describe_entities(kb: "KnowledgeBase", rows: Array) -> list[Entity]:
    facts, entities = kb.facts(rows), []
    described = zip(kb.cards_with_ids(rows), _holders(kb, rows), facts[list(_FACTS)].tolist(), strict=True)
    for (card, ids), (region, country), own_facts in described:
        code, level, lat, lon, population, area, links, outside, in_own_list = own_facts
        entity_type = type_name(code)
        title = ids[0] if ids[0].startswith(card["name"]) else card["name"]
        kind = kind_of(card, title, entity_type, level, kb.lang)
        if level == Level.COUNTRY:
            country = _Area(card["name"], code_with_id(ids))
        elif entity_type == "LOC" and not (level or country.name):
            country = _country_by_words(kb, card, kind)
        entities.append(
            Entity(
                ids[0],
                card["name"],
                type=entity_type,
                description=card.get("description"),
                aliases=tuple(card.get("aliases", ())),
                url=card.get("url"),
                qid=card.get("qid"),
                image=card.get("image"),
                lat=_known(lat),
                lon=_known(lon),
                population=None if _known(population) is None else round(population),
                area=_known(area),
                region=region.name,
                country=country.name,
                links=links,
                outside=outside,
                ids=tuple(dict.fromkeys(filter(None, [*ids, card.get("qid")]))),
                kind=kind,
                in_own_list=in_own_list,
                country_code=country.country_code,
            )
        )
    return entities


def _holders(kb: "KnowledgeBase", entities: Array) -> Iterator[tuple[_Area, _Area]]:
    """The region and the country that a gazetteer puts each in."""
    holders = kb.ancestors(entities)
    levels = np.zeros(holders.shape, np.uint8)
    levels[holders >= 0] = kb.facts(holders[holders >= 0])["level"]
    regions, countries = (
        np.where(levels == level.value, holders, -1).max(axis=1) for level in (Level.REGION, Level.COUNTRY)
    )
    rows = np.setdiff1d([regions, countries], [-1])
    areas = {-1: _Area()} | {
        row: _Area(card["name"], code_with_id(ids))
        for row, (card, ids) in zip(rows.tolist(), kb.cards_with_ids(rows), strict=True)
    }
    return (
        (areas[region], areas[country])
        for region, country in zip(regions.tolist(), countries.tolist(), strict=True)
    )


def _country_by_words(kb: "KnowledgeBase", card: dict[str, Any], kind: str | None) -> _Area:
    """Of a place that no gazetteer has."""
    by_name = code_called(card["name"], kb.lang) if kind in ("country", None) else None
    if by_name and is_a_country(card["name"], kb.lang):
        return _Area(card["name"], by_name)
    said = ", ".join(
        [card["name"].partition(", ")[2], card.get("description", ""), *card.get("contexts", ())]
    )
    by_description = None if kind == "country" else code_named_in(said, kb.lang)
    codes = [*filter(None, {by_name, by_description})]
    if len(codes) != 1:
        return _Area()
    (code,) = codes
    row = kb.find(country_id(code))
    return _Area(country_name(code) if row is None else kb.card(row)["name"], code)


def _known(value: float) -> float | None:
    return None if value != value else value
