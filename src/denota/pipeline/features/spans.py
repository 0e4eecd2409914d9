"""What speaks for a proposed span: its form, the recogniser, what linking made of it, and its rivals.

They need no group of the linker's, so one model of spans serves every linker.
"""

import numpy as np

from denota.kb.schema import PERSON, PLACE, TYPES, Level, NameKind
from denota.models.scorers import Table
from denota.pipeline.features.group import of_winners, unless
from denota.pipeline.features.mention import UNSEEN
from denota.pipeline.features.name_types import neighbours_in_series
from denota.pipeline.tables import EDGE, Batch, Candidates, Lookup, Offer, Trait, has
from denota.support.arrays import Array, group_max, group_ranks, over_ranges, owners
from denota.support.packing import pairs_among, unique_pairs

RISING = ("chance", "chance_elsewhere", "in_own_list")
_OF_RIVALS = ("chance", "right", "match", "fame")
# What can stand next to a name, each with a number. The last that fits counts, and any other mark is 8.
_NEIGHBOURS = {
    Trait.STOP: 1,
    Trait.COMMA: 2,
    Trait.HYPHEN | Trait.SLASH: 3,
    Trait.OPENING | Trait.CLOSING: 4,
    Trait.QUOTE: 5,
    Trait.POSSESSIVE: 6,
    Trait.COLON: 7,
    Trait.WORD: 9,
    Trait.LETTERED: 10,
    Trait.CAPITALISED: 11,
    Trait.UPPER_CASE: 12,
}


def of_spans(batch: Batch) -> Table:
    """What is known of each before it is linked."""
    spans = batch.spans
    ways = {"reads": spans.type_probabilities, "stands": spans.context_probabilities}
    before, after = batch.once(neighbours_in_series)
    return {
        "chance": spans.probability,
        **{f"{way}_as_name": each.sum(axis=1) for way, each in ways.items()},
        **{
            f"{way}_as_{kind}": each[:, column]
            for way, each in ways.items()
            for column, kind in enumerate(TYPES)
        },
        **{
            f"offered_as_{name.lower()}": spans.offers & offer.value > 0
            for name, offer in Offer.__members__.items()
        },
        "follows_person": before[:, PERSON],
        "listed_with_places": np.fmax(before[:, PLACE], after[:, PLACE]),
        **_form(batch),
        **_elsewhere(batch),
    }


def _form(batch: Batch) -> Table:
    tokens, words, first, last = batch.tokens, batch.tokens.words, batch.spans.first, batch.spans.last
    kind = np.full(len(words), 8)
    for trait, number in _NEIGHBOURS.items():
        kind[has(words.traits, trait)] = number
    kind[EDGE] = 0
    case = np.maximum(kind - _NEIGHBOURS[Trait.WORD], 0)
    capitals = np.where(has(words.traits, Trait.WORD) & (words.capitals > 0), words.capitals, UNSEEN)[
        tokens.word
    ]
    traits = over_ranges(np.bitwise_or, tokens.traits, first, last)
    return {
        "words": over_ranges(np.add, tokens.are(Trait.WORD).astype(np.intp), first, last),
        "letters": batch.spans.end - batch.spans.start,
        "first_case": case[tokens.word[first]],
        "last_case": case[tokens.word[last]],
        "first_capitals": capitals[first],
        "least_capitals": over_ranges(np.minimum, capitals, first, last),
        "opens_small": has(tokens.traits[first], Trait.STOP_WORD),
        "has_comma": has(traits, Trait.COMMA),
        "has_mark": has(traits, Trait.HYPHEN | Trait.DASH | Trait.SLASH | Trait.OPENING),
        "has_stop": has(traits, Trait.STOP | Trait.ABBREVIATED),
        "has_conjunction": has(traits, Trait.CONJUNCTION),
        "has_legal_form": has(tokens.traits[last], Trait.LEGAL_FORM),
        "before": kind[tokens.beside(first, -1)],
        "after": kind[tokens.beside(last, 1)],
    }


def _elsewhere(batch: Batch) -> Table:
    """How its section writes the same words in other places."""
    tokens, spans, section = batch.tokens, batch.spans, batch.span_section
    _, _, name = unique_pairs(section, tokens.phrases(spans.first, spans.last))
    order = name.argsort(kind="stable")
    is_best = np.empty(len(spans), bool)
    is_best[order] = group_ranks(name[order], spans.probability[order]) == 0
    best, second = (
        group_max(name[rows], spans.probability[rows], len(spans))[name] for rows in (is_best, ~is_best)
    )
    written = batch.section_terms
    in_section = owners(np.diff(written.bounds)), tokens.words.exact[written.words]
    is_raised = (spans.first == spans.last) & ~has(tokens.traits[spans.first], Trait.LOWER_CASE)
    return {
        "chance_elsewhere": np.where(is_best, second, best),
        "also_lower": is_raised
        & pairs_among(section, tokens.words.lower[tokens.word[spans.first]], *in_section),
    }


def of_candidates(candidates: Candidates) -> Table:
    """What each would say of its span if it won."""
    facts, match, kinds = candidates.facts, candidates.directness, candidates.kinds[:, Lookup.FOLDED]
    return {
        "match": np.maximum(match[:, Lookup.FOLDED], match[:, Lookup.VARIANT]),
        "spelled": candidates.found[:, Lookup.SPELLED],
        "fame": np.fmax(np.log1p(facts["links"] + facts["mentions"]), np.log1p(facts["population"] / 5000)),
        "level": unless(facts["level"] == Level.NONE.value, facts["level"]),
        "in_own_list": facts["in_own_list"],
        "entity_type": facts["type"],
        "is_code": kinds & int(NameKind.CODE | NameKind.ABBREVIATION) > 0,
    }


def of_queries(by_candidate: Table, winner: Array, validation: Table) -> dict[str, Array]:
    """What concerns the winner is NaN where there is none, or where the linker has no such feature."""
    unknown = np.full(len(winner), np.nan)
    return of_winners(by_candidate, winner) | {"name_in_kb_text": validation.get("name_in_kb_text", unknown)}


def span_features(
    by_span: Table, by_query: Table, query: Array, edges: tuple[Array, Array], overlaps: tuple[Array, Array]
) -> Table:
    """`by_query` has the probabilities `right` and `nil` too. It reads no batch, so training can run it on stored rows."""
    table = {**by_span, **{name: values[query] for name, values in by_query.items()}}
    code: Array = np.nan_to_num(table["entity_type"]).astype(np.int64)

    def agrees(way: str) -> Array:
        by_type = np.array([table[f"{way}_as_{kind}"] for kind in TYPES])
        return unless(code == 0, by_type[code - 1, np.arange(len(code))])

    table |= {"type_agrees": agrees("reads"), "setting_agrees": agrees("stands")}
    return table | dict(_of_rivals(*edges, overlaps, table))


def _of_rivals(starts: Array, ends: Array, overlaps: tuple[Array, Array], table: Table) -> Table:
    """The best of the spans that hold each, of those that it holds, and of those that cross it."""
    one, other = overlaps
    is_outer = (starts[other] <= starts[one]) & (ends[other] >= ends[one])
    is_inner = (starts[other] >= starts[one]) & (ends[other] <= ends[one]) & ~is_outer
    sides = {"outer": is_outer, "inner": is_inner, "crossing": ~is_outer & ~is_inner}
    rivals = {
        f"{side}_{name}": group_max(one[pairs], np.nan_to_num(table[name][other[pairs]]), len(starts))
        for side, pairs in sides.items()
        for name in _OF_RIVALS
    }
    return rivals | {
        "outer_by_one_word": group_max(
            one[is_outer], table["words"][one[is_outer]] - table["words"][other[is_outer]], len(starts)
        ),
    }
