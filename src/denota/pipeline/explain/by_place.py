"""Reasons for a link that lie in where a place is, and how large."""

from math import dist
from operator import itemgetter

import numpy as np

from denota.kb.schema import CITY, Level, type_code
from denota.pipeline.explain.contest import Contest, Statement
from denota.pipeline.explain.evidence import Contender
from denota.pipeline.explain.wording import AREAS, about, listed
from denota.pipeline.features.group import Ground
from denota.pipeline.tables import Directness, Lookup
from denota.support.globe import unit_vectors

NEAR_KM = 700
_BY_FAR = 5
TOWNS = (Level.TOWN, Level.CAPITAL)
_UNITS: dict[int, tuple[str, tuple[Level, ...]]] = {
    Level.TOWN: ("a town or city", TOWNS),
    Level.DISTRICT: ("a county or district", (Level.DISTRICT,)),
    Level.REGION: ("a state or province", (Level.REGION,)),
}


def _stated_region(contest: Contest) -> str | None:
    region = contest.query.region
    return f"The text names {region} right after it" if region and contest.lies_in(region) else None


def _region_elsewhere(contest: Contest) -> str | None:
    region = contest.query.region_elsewhere
    return (
        f"Elsewhere the text names {region} right after the same name"
        if region and contest.lies_in(region)
        else None
    )


def _tells_apart(contest: Contest, holder: int) -> bool:
    """Whether the winner lies in this place, and its rival does not."""
    return holder in contest.winner.holders and not (contest.rival and holder in contest.rival.holders)


def _holder_named(contest: Contest) -> str | None:
    named = [
        each
        for each in contest.neighbours
        if _tells_apart(contest, each.number)
        and each.query.text not in (contest.query.region, contest.query.region_elsewhere)
    ]
    if not named:
        return None
    smallest = min(named, key=lambda each: contest.winner.holders.index(each.number))
    if smallest.match[Lookup.FOLDED] == Directness.BY_ITS_OWN_NAME:
        return f"The text also names {smallest.written}, where it lies"
    return f"It lies in {smallest.entity.name}, and the text says “{smallest.written}”"


def _holds_places(contest: Contest) -> str | None:
    inside = list(
        dict.fromkeys(each.written for each in contest.neighbours if contest.winner.number in each.holders)
    )
    return (
        f"The text also names {listed(inside)}, which {'lie' if inside[1:] else 'lies'} in it"
        if inside
        else None
    )


def nearest_town(contest: Contest) -> Contender | None:
    """The centre of a country or a region says little about what is near."""
    if contest.winner.level >= Level.REGION:
        return None
    towns = [
        each
        for each in contest.neighbours
        if each.level in TOWNS
        or (not each.level and each.entity.type == "LOC" and not each.facts["area"] > 2000)
    ]
    apart = ((dist(contest.winner.point, each.point), each) for each in towns)
    return min((each for each in apart if each[0] >= 0), key=itemgetter(0), default=(0, None))[1]


def _near_another(contest: Contest) -> str | None:
    town = nearest_town(contest)
    if (
        not town
        or (km := contest.winner.km_to(town.point)) > NEAR_KM
        or (contest.rival and contest.rival.km_to(town.point) <= km + 10)
    ):
        return None
    return f"The text also names {town.written}, {about(km)} km away"


def _same_area(contest: Contest) -> str | None:
    winner = contest.winner
    apart = [
        each
        for each in contest.neighbours
        if each.number not in winner.holders and winner.number not in each.holders
    ]
    for holder in winner.holders:
        level = Level(contest.evidence.levels[holder])
        inside = [each.written for each in apart if holder in each.holders]
        if inside and level in AREAS and _tells_apart(contest, holder):
            return f"It is in the same {AREAS[level]} as {listed(inside)}, also named in the text"
    return None


def _near_source(contest: Contest) -> str | None:
    near = unit_vectors(*contest.batch.sections.near[contest.query.section]).tolist()
    if not (km := contest.winner.km_to(near)) < NEAR_KM or (
        contest.rival and contest.rival.km_to(near) <= km
    ):
        return None
    return f"It is {about(km)} km from where the text comes from"


def _largest(contest: Contest) -> str | None:
    winner, people = contest.winner, float(contest.winner.facts["population"])
    if (
        not people > 0
        or winner.match[Lookup.FOLDED] < Directness.BY_ANOTHER_NAME
        or winner.level >= Level.COUNTRY
    ):
        return None
    places = contest.namesakes[contest.namesakes["type"] == type_code("LOC")]
    groups = {"place": places}
    if winner.level in TOWNS:
        groups["city" if people >= CITY else "town"] = places[
            (places["level"] <= Level.CAPITAL.value) & (places["level"] != Level.FEATURE.value)
        ]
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
    if contest.rival and people > 1.2 * contest.rival.facts["population"] > 0:
        return f"It has more people than {contest.rival_name}"
    return None


def _standing(contest: Contest) -> str | None:
    winner, rival = contest.winner, contest.rival
    if winner.level == Level.COUNTRY and not (rival and rival.level == Level.COUNTRY):
        return "It is a whole country or territory"
    if winner.level == Level.CAPITAL:
        return "It is the capital of its country"
    if rival and winner.level == Level.REGION > rival.level > Level.NONE:
        return "It is a whole state, province or region"
    return None


def _town_before_area(contest: Contest) -> str | None:
    winner, rival = contest.winner, contest.rival
    if (
        rival
        and winner.level in TOWNS
        and rival.number in winner.holders
        and contest.query.unit <= Level.TOWN
    ):
        return "A name on its own is taken for the town sooner than for the area around it"
    return None


def _unit_named(contest: Contest) -> str | None:
    words, levels = _UNITS.get(contest.query.unit, ("", ()))
    if contest.winner.level in levels and not (contest.rival and contest.rival.level in levels):
        return f"The text speaks of {words}, and it is one"
    return None


def _country_of_language(contest: Contest) -> str | None:
    at_home = "in_country_of_language"
    if not (contest.rival and contest.feature(at_home) > contest.feature(at_home, contest.rival)):
        return None
    return "It is in a country where the text's language is much used"


SUPPORTS: dict[Statement, Ground] = {
    _stated_region: Ground.STATED_REGION,
    _region_elsewhere: Ground.REGION_ELSEWHERE,
    _holder_named: Ground.HOLDER_NAMED,
    _holds_places: Ground.SAME_AREA,
    _near_another: Ground.DISTANCE,
    _same_area: Ground.SAME_AREA,
    _near_source: Ground.NEAR_SOURCE,
    _largest: Ground.SIZE,
    _standing: Ground.LEVEL,
    _town_before_area: Ground.TOWN_BEFORE_AREA,
    _unit_named: Ground.UNIT_NAMED,
    _country_of_language: Ground.COUNTRY_OF_LANGUAGE,
}
