"""The regions that a text states for its names, as in "Paris, Texas", "Cascavel/PR" and "Lagoa, nos Açores"."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, compress
from typing import NamedTuple

import numpy as np

from denota.kb.protocol import KnowledgeBase
from denota.kb.schema import Level
from denota.kb.search import leading, lies_in_own
from denota.pipeline.shapes import Joint, Name, Reading, Region
from denota.support.arrays import owners
from denota.support.pieces import in_pieces
from denota.text.languages import Language
from denota.text.normalize import name_key
from denota.text.tokens import token_pattern

_REACH = 90
_CLAIMS_AT_ONCE = 300
_GAP = r"(?:\s{1,3})"
_CAPITALISED = r"[A-ZÀ-Þ][\w.'’]*+"
_CAPITALISED_WORD = re.compile(_CAPITALISED)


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


class Claim(NamedTuple):
    """Words that may state a town's region. The KB says whether they can."""

    region: str
    town: str
    joint: Joint
    end: int | None  # of the region in the text, unless it is a part of the name


def claims(reading: Reading, name: Name, surface: str) -> Iterator[Claim]:
    """The first that is borne out counts."""
    town, _, own = surface.partition(", ")
    if own:
        yield Claim(own, town, Joint.COMMA, None)
    if following := _patterns(reading.lang).region.match(reading.clean.text, name.end, name.end + _REACH):
        tokens = token_pattern(reading.lang)  # which tells an abbreviation's stop from a sentence's
        joint = Joint.COMMA if following["COMMA"] else Joint.MARK if following["MARK"] else Joint.WORDS
        for word in reversed(list(_CAPITALISED_WORD.finditer(following["name"]))):
            region = following["name"][: word.start()] + tokens.findall(word[0])[0]
            yield Claim(region, surface, joint, following.start("name") + len(region))


def borne_out(kb: KnowledgeBase, claimed: Sequence[Claim]) -> set[Claim]:
    """Those whose region is an area, or is in a title with their town."""
    return {claim for piece in in_pieces(claimed, _CLAIMS_AT_ONCE) for claim in _borne_out(kb, piece)}


def _borne_out(kb: KnowledgeBase, claimed: Sequence[Claim]) -> Iterator[Claim]:
    regions, towns = [each.region for each in claimed], [name_key(each.town) for each in claimed]
    keys = list(set(map(name_key, regions)))  # once each, for one may have thousands of postings
    first, facts = leading(kb, kb.named_each(keys), 3)
    areas = set(compress(keys, first.any(facts["level"] >= Level.DISTRICT, len(keys))))
    is_area = np.array([name_key(region) in areas for region in regions])
    titles = titled_with(kb, regions, towns)
    of_title = owners(np.fromiter(map(len, titles), np.intp))
    has_title = np.bincount(of_title[kb.named_each([*chain(*titles)]).name], minlength=len(claimed)) > 0
    # Anyone can be in a place, so such words state a region only for a name that has a place there.
    doubted = (is_area & ~has_title & [each.joint == Joint.WORDS for each in claimed]).nonzero()[0].tolist()
    if doubted:
        namesakes = kb.named_each([towns[at] for at in doubted])
        inside = lies_in_own(
            kb, kb.ancestors(namesakes.entities), [regions[at] for at in doubted], namesakes.name
        )
        is_area[doubted] = namesakes.any(inside, len(doubted))
    return compress(claimed, is_area | has_title)


def stated_regions(
    reading: Reading, names: Sequence[Name], upheld: Iterable[Claim | None]
) -> list[Region | None]:
    """With the claim that is borne out for each name, if one is."""
    text, patterns = reading.clean.text, _patterns(reading.lang)
    places = [name for name in names if name.leads and name.type == "LOC"]
    starts, ends = {name.start for name in places}, {name.end for name in places}

    def in_list(start: int, end: int | None) -> int:
        if end is None:
            return 0
        before = patterns.from_last_item.search(text, max(start - _REACH, 0), start)
        after = patterns.to_next_item.match(text, end)
        return (before is not None and before.start() in ends) + 2 * (
            after is not None and after.end() in starts
        )

    return [
        claim and Region(claim.region, claim.joint, in_list(name.start, claim.end))
        for name, claim in zip(names, upheld, strict=True)
    ]


def titled_with(kb: KnowledgeBase, regions: Sequence[str], keys: Sequence[str]) -> list[list[str]]:
    """For each name's key, those that a wiki's title would have for it in its region."""
    if not regions:
        return []
    forms = {own: [own] for own in map(name_key, regions)}
    asked = list(forms)
    first, _ = leading(kb, kb.named_each(asked), 2)
    for number, title in zip(first.name.tolist(), kb.titles(first.entities), strict=True):
        forms[asked[number]].append(name_key(title))
    return [
        [key + each for each in dict.fromkeys(forms[name_key(region)])]
        for key, region in zip(keys, regions, strict=True)
    ]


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
