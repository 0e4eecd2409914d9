"""Reasons for a link that lie in where a place is, and how large."""

import numpy as np

from denota.kb.schema import Level, type_code
from denota.pipeline.reasons.case import AREAS, Case, Contender, Ground, about, listed
from denota.pipeline.shapes import Lookup

NEAR_KM = 700
_BY_FAR = 5
_CITY = 100_000
TOWNS = (Level.TOWN, Level.CAPITAL)
_UNITS = {"town": TOWNS, "district": (Level.DISTRICT,), "region": (Level.REGION,)}
_UNIT_WORDS = {"town": "a town or city", "district": "a county or district", "region": "a state or province"}


def _stated_region(case: Case) -> str | None:
    region = case.query.qualifier
    return f"The text names {region} right after it" if region and case.winner.lies_in(region) else None


def _region_elsewhere(case: Case) -> str | None:
    region = case.query.region_elsewhere
    return (
        f"Elsewhere the text names {region} right after the same name"
        if region and case.winner.lies_in(region)
        else None
    )


def _tells_apart(case: Case, holder: int) -> bool:
    """Whether the winner lies in this place, and its rival does not."""
    return holder in case.winner.holders and not (case.rival and holder in case.rival.holders)


def _holder_named(case: Case) -> str | None:
    named = [
        each
        for each in case.neighbours
        if _tells_apart(case, each.number)
        and each.query.text not in (case.query.qualifier, case.query.region_elsewhere)
    ]
    if not named:
        return None
    smallest = min(named, key=lambda each: case.winner.holders.index(each.number))
    if smallest.match[Lookup.FOLDED] == 4:
        return f"The text also names {smallest.written}, where it lies"
    return f"It lies in {smallest.entity.name}, and the text says “{smallest.written}”"


def _holds_places(case: Case) -> str | None:
    inside = list(
        dict.fromkeys(each.written for each in case.neighbours if case.winner.number in each.holders)
    )
    return (
        f"The text also names {listed(inside)}, which {'lie' if inside[1:] else 'lies'} in it"
        if inside
        else None
    )


def nearest_town(case: Case) -> Contender | None:
    """The centre of a country or a region says little about what is near."""
    if case.winner.level >= Level.REGION:
        return None
    towns = [
        each
        for each in case.neighbours
        if each.level in TOWNS
        or (not each.level and each.entity.type == "LOC" and not each.facts["area"] > 2000)
    ]
    return min((each for each in towns if case.winner.km_to(each) >= 0), key=case.winner.km_to, default=None)


def _near_another(case: Case) -> str | None:
    town = nearest_town(case)
    if (
        not town
        or (km := case.winner.km_to(town)) > NEAR_KM
        or (case.rival and case.rival.km_to(town) <= km + 10)
    ):
        return None
    return f"The text also names {town.written}, {about(km)} km away"


def _same_area(case: Case) -> str | None:
    winner = case.winner
    apart = [
        each
        for each in case.neighbours
        if each.number not in winner.holders and winner.number not in each.holders
    ]
    for holder, level in zip(
        winner.holders, case.kb.facts(np.array(winner.holders, int))["level"].tolist(), strict=True
    ):
        inside = [each.written for each in apart if holder in each.holders]
        if inside and level in AREAS and _tells_apart(case, holder):
            return f"It is in the same {AREAS[level]} as {listed(inside)}, also named in the text"
    return None


def _near_source(case: Case) -> str | None:
    near = case.outcome.passage.only.near
    if (
        not near
        or not (km := case.winner.km_from(*near)) < NEAR_KM
        or (case.rival and case.rival.km_from(*near) <= km)
    ):
        return None
    return f"It is {about(km)} km from where the text comes from"


def _largest(case: Case) -> str | None:
    winner, people = case.winner, float(case.winner.facts["population"])
    if not people > 0 or winner.match[Lookup.FOLDED] < 3 or winner.level >= Level.COUNTRY:
        return None
    places = case.namesakes[case.namesakes["type"] == type_code("LOC")]
    groups = {"place": places}
    if winner.level in TOWNS:
        groups["city" if people >= _CITY else "town"] = places[np.isin(places["level"], [Level.NONE, *TOWNS])]
    for word, rivals in groups.items():
        # One whose size is not known may be larger, unless it is a gazetteer's mere village or feature.
        sizes = rivals["population"][
            ~np.isnan(rivals["population"])
            | (rivals["level"] >= Level.DISTRICT)
            | (rivals["links"] > winner.facts["links"])
        ]
        if len(sizes) and people > sizes.max():
            by_far = "by far " if people > _BY_FAR * sizes.max() else ""
            return f"It is {by_far}the largest {word} of this name, with {about(people)} people"
    if case.rival and people > 1.2 * case.rival.facts["population"] > 0:
        return f"It has more people than {case.rival_name}"
    return None


def _standing(case: Case) -> str | None:
    winner, rival = case.winner, case.rival
    if winner.level == Level.COUNTRY and not (rival and rival.level == Level.COUNTRY):
        return "It is a whole country or territory"
    if winner.level == Level.CAPITAL:
        return "It is the capital of its country"
    if rival and winner.level == Level.REGION > rival.level > Level.NONE:
        return "It is a whole state, province or region"
    return None


def _town_before_area(case: Case) -> str | None:
    winner, rival = case.winner, case.rival
    if (
        rival
        and winner.level in TOWNS
        and rival.number in winner.holders
        and case.query.unit in (None, "town")
    ):
        return "A name on its own is taken for the town sooner than for the area around it"
    return None


def _unit_named(case: Case) -> str | None:
    unit = case.query.unit
    if unit and case.winner.level in _UNITS[unit] and not (case.rival and case.rival.level in _UNITS[unit]):
        return f"The text speaks of {_UNIT_WORDS[unit]}, and it is one"
    return None


def _country_of_language(case: Case) -> str | None:
    at_home = case.outcome.shortlist.table.get("in_country_of_language")
    if at_home is None or not case.rival or not at_home[case.winner.row] > at_home[case.rival.row]:
        return None
    return "It is in a country where the text's language is much used"


STATED = """
in_qualifier any_in_qualifier has_qualifier in_stated any_in_stated levels_below match_qualified region_joint
region_in_list region_is region_level region_as
"""
_HOLDERS = (
    "district_named region_named country_named likely_district likely_region likely_country words_to_holder"
)
DISTANCES = "within_ could_be_near mean_km least_km best_mean_km best_least_km next_mention_km convex concave"
GROUNDS = (
    Ground(_stated_region, STATED),
    Ground(_region_elsewhere, "in_region_elsewhere any_in_region_elsewhere region_came_first"),
    Ground(_holder_named, _HOLDERS),
    Ground(_holds_places, "holds_places likely_holds holds_qualified"),
    Ground(_near_another, DISTANCES),
    Ground(_same_area, "same_district same_region same_country likely_same region_could_hold"),
    Ground(_near_source, "near_"),
    Ground(_largest, "population town_population area"),
    Ground(_standing, "level$"),
    Ground(_town_before_area, "holds_namesake inside_namesake main_town_share"),
    Ground(_unit_named, "is_unit_named"),
    Ground(_country_of_language, "in_country_of_language"),
)
