"""What speaks for a proposed span: its form, the recogniser, what linking made of it, and its rivals.

They need no group of the linker's, so one model of spans serves every linker.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from denota.kb.schema import PERSON, TYPES, Level, NameKind
from denota.models.scorers import Table
from denota.pipeline.features.group import of_winners, unless
from denota.pipeline.shapes import Candidates, Lookup, Offer, Passage, Stretch, Verdicts
from denota.support.arrays import Array, group_max
from denota.text.languages import Language
from denota.text.lexicon import Lexicon

_WORD = re.compile(r"\w+")
_SPLITS = re.compile(r"\s\s|\n")
_WRAP = re.compile(r"[ \t]*\n[ \t]*")
# A list's lines end sooner.
_FULL_LINE = 24
_FORM = (
    *("words", "letters", "first_case", "last_case", "first_capitals", "last_capitals", "least_capitals"),
    *("opens_small", "has_comma", "has_mark", "has_stop", "has_gap", "has_conjunction", "is_possessive"),
)
_AROUND = ("before", "after", "also_lower", "chance_elsewhere", "follows_person")
_OFFERS = {name.lower(): int(offer) for name, offer in Offer.__members__.items() if offer != Offer.JOINED}
_OF_RIVALS = ("chance", "right", "match", "fame")
# What can stand next to a name. Anything else is a word, by its case.
_NEIGHBOURS = {
    "\n": 0,
    ".": 1,
    ",": 2,
    "-": 3,
    "/": 3,
    "(": 4,
    ")": 4,
    '"': 5,
    "“": 5,
    "”": 5,
    "'": 6,
    "’": 6,
}


def _case(word: str) -> int:
    return 0 if not word[0].isalpha() else 1 if word[0].islower() else 3 if word.isupper() else 2


@lru_cache(4000)
def _form(written: str, lang: Language, lexicon: Lexicon) -> tuple[float, ...]:
    words = _WORD.findall(written) or ["-"]
    capitals = [lexicon.word(word).capitals or 8 for word in words]
    return (
        len(words),
        len(written),
        _case(words[0]),
        _case(words[-1]),
        capitals[0],
        capitals[-1],
        min(capitals),
        words[0].lower() in lang.stop_words,
        "," in written,
        any(mark in written for mark in "-–/("),
        "." in written,
        _SPLITS.search(written) is not None,
        any(word.lower() in lang.conjunctions for word in words[1:-1]),
        written.endswith(("'s", "’s", "'S", "’S")),
    )


def _neighbour(nearest_first: str) -> int:
    """Of the next word or mark, past one space."""
    text = nearest_first.removeprefix(" ")
    word = _WORD.match(text)
    return (
        9 + _case(word[0]) if word else _NEIGHBOURS.get(text[:1], 7 if text[0] == " " else 8) if text else 0
    )


def _unwrapped(text: str, start: int, end: int) -> str:
    """A name that goes on past the end of a full line is written as any other."""
    line_end = text.find("\n", start, end)
    is_wrapped = line_end >= _FULL_LINE and "\n" not in text[line_end - _FULL_LINE : line_end]
    return _WRAP.sub(" ", text[start:end]) if is_wrapped else text[start:end]


def _written(stretch: Stretch) -> Iterator[tuple[float, ...]]:
    """`_FORM` and `_AROUND`, for each name."""
    text, words, reading = stretch.text, set(_WORD.findall(stretch.text)), stretch.reading
    edges = list(map(stretch.edges, stretch.names))
    texts = [_unwrapped(text, *each) for each in edges]
    chances: dict[str, list[float]] = defaultdict(list)
    for written, name in zip(texts, stretch.names, strict=True):
        chances[written.lower()].append(name.chance)
    best = {key: sorted(values)[-2:] for key, values in chances.items()}
    people = {
        end + 2: name.odds[PERSON] for (_, end), name in zip(edges, stretch.names, strict=True) if name.leads
    }
    for (start, end), written, name in zip(edges, texts, stretch.names, strict=True):
        before, top = text[max(start - 25, 0) : start], best[written.lower()]
        last_word = before.removesuffix(" ").rpartition(" ")[2]
        yield (
            *_form(written, reading.lang, reading.lexicon),
            _neighbour(last_word.lstrip('("“') if last_word[-1:].isalnum() else before[::-1]),
            _neighbour(text[end : end + 25]),
            not written.islower() and written.lower() in words,
            np.nan if len(top) == 1 else top[name.chance < top[1]],
            people.get(start, np.nan) if before.endswith(", ") else np.nan,  # "Ann Cole, MD" has no state.
        )


def of_candidates(candidates: Candidates) -> Table:
    """What each would say of its span if it won."""
    facts, match, kinds = candidates.facts, candidates.directness, candidates.kinds[:, Lookup.FOLDED]
    return {
        "match": match[:, [Lookup.FOLDED, Lookup.VARIANT]].max(axis=1),
        "match_long_form": match[:, Lookup.LONG_FORM],
        "spelled": candidates.found[:, Lookup.SPELLED],
        "fame": np.fmax(np.log1p(facts["links"] + facts["mentions"]), np.log1p(facts["population"] / 5000)),
        "name_links": np.log1p(candidates.total_links[candidates.query, Lookup.FOLDED]),
        "level": unless(facts["level"] == Level.NONE, facts["level"]),
        "has_text": facts["length"] > 0,
        "outside": facts["outside"],
        "in_own_list": facts["in_own_list"],
        "entity_type": facts["type"],
        "is_demonym": kinds & int(NameKind.DEMONYM) > 0,
        "is_code": kinds & int(NameKind.CODE | NameKind.ABBREVIATION) > 0,
    }


def _linked(of_rows: Table, validation: Table, verdicts: Verdicts) -> Table:
    """For each query. What concerns the winner is NaN where there is none."""
    unknown = np.full(len(verdicts.winner), np.nan)
    return {
        **of_winners(of_rows, verdicts.winner),
        "right": verdicts.right,
        "nil": verdicts.nil,
        **{
            name: validation.get(name, unknown)
            for name in ("holds_qualified", "in_stated_region", "name_in_kb_text")
        },
    }


def _of_rivals(occurrences: Array, overlaps: tuple[Array, Array], table: Table) -> Table:
    """The best of the spans that hold each, of those that it holds, and of those that cross it."""
    (one, other), (_, starts, ends) = overlaps, occurrences.T
    is_outer = (starts[other] <= starts[one]) & (ends[other] >= ends[one])
    is_inner = (starts[other] >= starts[one]) & (ends[other] <= ends[one]) & ~is_outer
    sides = {"outer": is_outer, "inner": is_inner, "crossing": ~is_outer & ~is_inner}
    rivals = {
        f"{side}_{name}": group_max(one[pairs], np.nan_to_num(table[name][other[pairs]]), len(starts))
        for side, pairs in sides.items()
        for name in _OF_RIVALS
    }
    is_whole = table["match"][other] >= 3
    lengths = (ends - starts).astype(np.float64)
    known_inside = np.bincount(one, is_inner * is_whole * lengths[other], len(starts))
    return rivals | {
        "inner_known_share": known_inside / np.maximum(lengths, 1),
        "outer_by_one_word": group_max(
            one[is_outer], table["words"][one[is_outer]] - table["words"][other[is_outer]], len(starts)
        ),
    }


def of_names(passage: Passage) -> Table:
    """What is known of each before it is linked."""
    names, query = passage.names, passage.occurrences[:, 0]
    offers, odds = np.array([name.offers for name in names]), np.array([name.odds for name in names])
    setting = np.array([name.setting for name in names])
    written = np.array([row for stretch in passage.stretches for row in _written(stretch)], np.float32)
    return {
        "chance": np.array([name.chance for name in names]),
        "opens_sentence": np.array([name.opens_sentence for name in names]),
        "reads_as_name": odds.sum(axis=1),
        **{f"reads_as_{kind}": odds[:, column] for column, kind in enumerate(TYPES)},
        "stands_as_name": setting.sum(axis=1),
        **{f"stands_as_{kind}": setting[:, column] for column, kind in enumerate(TYPES)},
        **{f"offered_as_{name}": offers & offer > 0 for name, offer in _OFFERS.items()},
        **dict(zip((*_FORM, *_AROUND), written.T, strict=True)),
        "has_region": np.array([each.region is not None for each in passage.queries])[query],
        "has_long_form": np.array([each.long_form is not None for each in passage.queries])[query],
    }


def span_features(passage: Passage, candidates: Candidates, validation: Table, verdicts: Verdicts) -> Table:
    """A row for each of the passage's names."""
    return with_verdicts(
        of_names(passage),
        of_candidates(candidates),
        passage.occurrences,
        passage.overlaps,
        validation,
        verdicts,
    )


def with_verdicts(
    names: Table,
    candidates: Table,
    occurrences: Array,
    overlaps: tuple[Array, Array],
    validation: Table,
    verdicts: Verdicts,
) -> Table:
    """It reads no passage, so that training can run it on stored rows."""
    linked = {
        name: values[occurrences[:, 0]] for name, values in _linked(candidates, validation, verdicts).items()
    }
    code: Array = np.nan_to_num(linked["entity_type"]).astype(np.int64)

    def agrees(way: str) -> Array:
        odds = np.array([names[f"{way}_as_{kind}"] for kind in TYPES])
        return unless(code == 0, odds[code - 1, np.arange(len(code))])

    table = {**names, **linked, "type_agrees": agrees("reads"), "setting_agrees": agrees("stands")}
    return table | dict(_of_rivals(occurrences, overlaps, table))
