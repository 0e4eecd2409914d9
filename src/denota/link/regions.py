"""The regions that a text states for its names, as in "Paris, Texas", "Cascavel/PR" and "Lagoa, nos Açores"."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Sequence
from functools import cache

from denota.features.places import lies_in
from denota.kb.protocol import KnowledgeBase
from denota.kb.schema import ENTITY, Level
from denota.kb.search import leading
from denota.languages import Language
from denota.link.shapes import Joint, Name, Reading, Region
from denota.text.normalize import name_key
from denota.text.tokens import token_pattern

_REACH = 90
_GAP = r"(?:\s{1,3})"
_CAPITALISED = r"[A-ZÀ-Þ][\w.'’]*+"


def _any_of(words: frozenset[str]) -> str:
    return f"(?i:{'|'.join(map(re.escape, sorted(words))) or '(?!)'})"


class _Patterns:
    def __init__(self, lang: Language) -> None:
        within, particle, conjunction = map(
            _any_of, (lang.within_words, lang.particles | lang.articles, lang.conjunctions)
        )
        unit = rf"(?:{_any_of(lang.articles)}\s)?(?:{_any_of(lang.region_words | lang.district_words)}\s{particle}\s)"
        self.region = re.compile(
            rf"""(?: (?P<WORDS>,?{_GAP}{within}\s(?:{unit}|{_any_of(lang.articles)}\s)?)
            | (?P<COMMA>\s?,{_GAP}?{unit}?)
            | (?P<MARK>\s?[(/–-]\s?) )
            (?P<name>{_CAPITALISED}(?:[ \n-](?:(?:{particle}|{conjunction})\s){{0,2}}{_CAPITALISED}){{0,3}})""",
            re.X,
        )
        self.to_next_item = re.compile(
            rf"\s?(?:,?\s?(?:{conjunction}|&)|,){_GAP}(?:{_any_of(lang.articles)}\s)??(?=[A-ZÀ-Þ])"
        )
        self.from_last_item = re.compile(rf"\s?,{_GAP}$")


_patterns = cache(_Patterns)


def stated_regions(reading: Reading, names: Sequence[Name], surfaces: Sequence[str]) -> list[Region | None]:
    places = [name for name in names if name.leads and name.type == "LOC"]
    starts, ends = {name.start for name in places}, {name.end for name in places}
    return [_stated_region(reading, *each, starts, ends) for each in zip(names, surfaces, strict=True)]


def _stated_region(
    reading: Reading, name: Name, surface: str, place_starts: set[int], place_ends: set[int]
) -> Region | None:
    text, kb, patterns = reading.clean.text, reading.kb, _patterns(reading.lang)
    town, _, own = surface.partition(", ")
    if own and _can_qualify(own, town, kb):
        return Region(own, Joint.COMMA, 0)
    if not (following := patterns.region.match(text, name.end, name.end + _REACH)):
        return None
    tokens = token_pattern(reading.lang)  # which tells an abbreviation's stop from a sentence's
    joint = next(joint for joint in Joint if following[joint.name])
    for word in reversed(list(re.finditer(_CAPITALISED, following["name"]))):
        region = following["name"][: word.start()] + tokens.findall(word[0])[0]
        # Anyone can be in a place, so such words state a region only for a name that has a place there.
        if _can_qualify(region, surface, kb) and (
            joint != Joint.WORDS or _has_namesake_in(region, surface, kb)
        ):
            before = patterns.from_last_item.search(text, max(name.start - _REACH, 0), name.start)
            after = patterns.to_next_item.match(text, following.start("name") + len(region))
            follows_place = before is not None and before.start() in place_ends
            return Region(
                region, joint, follows_place + 2 * (after is not None and after.end() in place_starts)
            )
    return None


def titled_with(region: str, key: str, kb: KnowledgeBase) -> list[str]:
    """The keys that a wiki's title would have for a name in this region."""
    spelt_out = kb.titles(leading(kb, kb.named(name_key(region)), 2)[0][:, ENTITY])
    return [key + each for each in dict.fromkeys(map(name_key, [region, *spelt_out]))]


def _can_qualify(region: str, surface: str, kb: KnowledgeBase) -> bool:
    _, facts = leading(kb, kb.named(name_key(region)), 3)
    return bool((facts["level"] >= Level.DISTRICT).any()) or _has_title_in(region, surface, kb)


def _has_title_in(region: str, surface: str, kb: KnowledgeBase) -> bool:
    return any(len(kb.named(key)) for key in titled_with(region, name_key(surface), kb))


def _has_namesake_in(region: str, surface: str, kb: KnowledgeBase) -> bool:
    namesakes = kb.named(name_key(surface))[:, ENTITY]
    return bool(lies_in(kb, kb.ancestors(namesakes), region).any()) or _has_title_in(region, surface, kb)


def regions_elsewhere(
    keys: Sequence[Hashable], regions: Sequence[Region | None]
) -> list[tuple[str | None, bool]]:
    """For each name with none of its own, the region last stated for it, or else next; and whether that came first."""
    stated = defaultdict(list)
    for at, (key, region) in enumerate(zip(keys, regions, strict=True)):
        if region:
            stated[key].append((at, region.name))
    found: list[tuple[str | None, bool]] = []
    for at, (key, region) in enumerate(zip(keys, regions, strict=True)):
        if region or key not in stated:
            found.append((None, False))
        else:
            earlier = bisect_left(stated[key], (at, ""))
            found.append((stated[key][max(earlier - 1, 0)][1], earlier > 0))
    return found
