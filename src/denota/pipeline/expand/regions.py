"""The regions that a text states for its names, as in "Paris, Texas", "Cascavel/PR" and "Lagoa, nos Açores"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain, compress
from typing import NamedTuple

import numpy as np

from denota.kb.protocol import KnowledgeBase
from denota.kb.schema import PLACE, Level
from denota.kb.search import leading, lies_in_own
from denota.pipeline.tables import Queries, Spans, Tokens, Trait
from denota.support.arrays import Array, owners
from denota.support.columns import column
from denota.support.pieces import in_pieces
from denota.text.languages import Language
from denota.text.normalize import name_key
from denota.text.tokens import token_pattern

_REACH = 90
_CLAIMS_AT_ONCE = 500
_BEFORE_REGION = Trait.COMMA | Trait.WITHIN | Trait.OPENING | Trait.SLASH | Trait.DASH | Trait.HYPHEN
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
            | \s?,{_GAP}?{unit}?
            | \s?[(/–-]\s? )
            (?P<name>{_CAPITALISED}(?:[ \n-](?:(?:{particle}|{conjunction})\s){{0,2}}{_CAPITALISED}){{0,3}})""",
            re.X,
        )
        self.to_next_item = re.compile(
            rf"\s?(?:,?\s?(?:{conjunction}|&)|,){_GAP}(?:{_any_of(lang.articles)}\s)??(?=[A-ZÀ-Þ])"
        )
        self.from_last_item = re.compile(rf"\s?,{_GAP}$")


_patterns = cache(_Patterns)


class _Claim(NamedTuple):
    """Words that may state a town's region. The KB says whether they can."""

    region: str
    town: str
    by_words: bool  # as in "Lagoa, in the Azores", and not by a mark alone


def with_regions(kb: KnowledgeBase, tokens: Tokens, spans: Spans, queries: Queries) -> Queries:
    claimed = list(_claims(tokens, spans, queries))
    distinct = list(dict.fromkeys(claim for _, claim, _ in claimed))
    true = {claim for piece in in_pieces(distinct, _CLAIMS_AT_ONCE) for claim in _borne_out(kb, piece)}
    # Of a span's claims, the first that is borne out counts.
    stated = {row: (claim.region, end) for row, claim, end in reversed(claimed) if claim in true}
    region, in_list = queries.region.copy(), queries.region_in_list.copy()
    is_place = spans.leads & (spans.type == PLACE)
    starts, ends = set(spans.start[is_place].tolist()), set(spans.end[is_place].tolist())
    text, patterns = tokens.texts.joined, _patterns(tokens.lang)
    for row, (name, end) in stated.items():
        region[row] = name
        if end is not None:
            start, limits = int(spans.start[row]), tokens.texts.limits(tokens.document[spans.first[row]])
            before = patterns.from_last_item.search(text, max(start - _REACH, limits[0]), start)
            after = patterns.to_next_item.match(text, end, limits[1])
            in_list[row] = bool(before and before.start() in ends) + 2 * bool(after and after.end() in starts)
    elsewhere = _regions_elsewhere(tokens, spans, queries.folded, region)
    return replace(queries, region=region, region_in_list=in_list, region_elsewhere=elsewhere)


def _claims(tokens: Tokens, spans: Spans, queries: Queries) -> Iterator[tuple[int, _Claim, int | None]]:
    """Each with its span, and with the end of the region in the text unless that is a part of the name."""
    for row in tokens.any_within(spans.first, spans.last, Trait.COMMA).nonzero()[0].tolist():
        town, _, own = queries.text[row].partition(", ")
        if own:
            yield row, _Claim(own, town, by_words=False), None
    pattern, token = _patterns(tokens.lang).region, token_pattern(tokens.lang)
    rows = tokens.is_beside(spans.last, 1, _BEFORE_REGION).nonzero()[0]
    columns = rows, queries.text[rows], spans.end[rows], tokens.document[spans.first[rows]]
    for row, town, end, document in zip(*(each.tolist() for each in columns), strict=True):
        if following := pattern.match(
            tokens.texts.joined, end, min(end + _REACH, tokens.texts.limits(document)[1])
        ):
            for word in reversed(list(_CAPITALISED_WORD.finditer(following["name"]))):
                # The pattern of tokens tells an abbreviation's stop from a sentence's.
                region = following["name"][: word.start()] + (
                    word[0] if word[0].isalpha() else token.findall(word[0])[0]
                )
                yield (
                    row,
                    _Claim(region, town, bool(following["WORDS"])),
                    following.start("name") + len(region),
                )


def _borne_out(kb: KnowledgeBase, claimed: Sequence[_Claim]) -> Iterator[_Claim]:
    """Those whose region is an area, or is in a title with their town."""
    regions, towns = [each.region for each in claimed], [name_key(each.town) for each in claimed]
    keys = list(set(map(name_key, regions)))  # once each, for one may have thousands of postings
    first, facts = leading(kb, kb.named_each(keys), 3)
    areas = set(compress(keys, first.any(facts["level"] >= Level.DISTRICT, len(keys))))
    is_area = np.array([name_key(region) in areas for region in regions])
    titles = titled_with(kb, regions, towns)
    of_title = owners(np.fromiter(map(len, titles), np.intp))
    has_title = np.bincount(of_title[kb.named_each([*chain(*titles)]).name], minlength=len(claimed)) > 0
    # Anyone can be in a place, so such words state a region only for a name that has a place there.
    doubted = (is_area & ~has_title & [each.by_words for each in claimed]).nonzero()[0].tolist()
    if doubted:
        namesakes = kb.named_each([towns[at] for at in doubted])
        inside = lies_in_own(
            kb, kb.ancestors(namesakes.entities), [regions[at] for at in doubted], namesakes.name
        )
        is_area[doubted] = namesakes.any(inside, len(doubted))
    return compress(claimed, is_area | has_title)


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


def _regions_elsewhere(tokens: Tokens, spans: Spans, folded: Array, region: Array) -> Array:
    """For each span with none of its own, the region last stated for its name, or else next."""
    names = list(
        zip(tokens.document[spans.first].tolist(), folded, spans.has_honorific.tolist(), strict=True)
    )
    stated = (region != "").nonzero()[0].tolist()
    latest = {names[row]: region[row] for row in reversed(stated)}
    elsewhere = np.full(len(spans), "", object)
    for row in column(latest.__contains__, names).nonzero()[0].tolist():
        if region[row]:
            latest[names[row]] = region[row]
        else:
            elsewhere[row] = latest[names[row]]
    return elsewhere
