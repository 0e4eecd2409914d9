"""What speaks for and against an entry being the entity that has its name. What is not known is NaN."""

import math
from collections.abc import Sequence
from functools import cache

import numpy as np

from denota.kb.align.candidates import Described, NamesakePair, SharedName
from denota.kb.described import described_text, description_vectors, term_counts
from denota.kb.hashed import readable
from denota.kb.layer import Layer
from denota.kb.schema import NameKind, type_code
from denota.names.compare import NamePair, compare
from denota.names.parse import parse
from denota.names.parts import Tag
from denota.names.vocabulary import shipped_vocabulary
from denota.pipeline.recognize.crf import crf_for
from denota.support.arrays import Array
from denota.support.packing import pack
from denota.text.dates import years_in
from denota.text.languages import language
from denota.text.normalize import fold

_COMPARED = (
    *(
        "own_words",
        "own_rarity",
        "own_type",
        "own_has_legal_form",
        "other_words",
        "other_type",
        "paired_share",
    ),
    *("own_unpaired_rarity", "other_unpaired_rarity", "own_unpaired_generation", "other_unpaired_generation"),
    *("same_ordinal", "same_gender", "same_legal_form", "same_first", "own_is_acronym", "other_is_acronym"),
)
"""Of the comparer's evidence on the two main names."""
_MANY_LINKS = (
    30  # More say little, and a whole Wikipedia has far more than the samples that taught the model.
)
_DATES_WITHIN = 200  # characters of a description's start


def evidence(pairs: Sequence[NamesakePair], layer: Layer) -> dict[str, Array]:
    """A row for each of the pairs, of which there is at least one. `layer` has their others."""
    rows = [_of_shared_names(each, layer.stems) | _of_facts(each.entry, each.other) for each in pairs]
    table = {name: np.array([row[name] for row in rows], np.float32) for name in rows[0]}
    compared = compare(NamePair(entry.names[0], other.card["name"], entry.type) for entry, other, _ in pairs)
    return table | {name: compared[name] for name in _COMPARED} | _of_descriptions(pairs, layer)


def name_rarity(name: str, entity_type: str | None) -> float:
    """The sum over its words, so that fewer people share a name the higher it is."""
    return sum(shipped_vocabulary().word(word).rarity for word in parse(name, entity_type).words)


def telling_name(pair: NamesakePair) -> SharedName:
    """The rarest of those that the two share, and a whole name before one that only links use."""
    return max(
        pair.shared,
        key=lambda each: (each.kinds > 0, name_rarity(each.text, pair.entry.type), each.is_as_written),
    )


def _of_shared_names(pair: NamesakePair, lang: str) -> dict[str, float]:
    shared = telling_name(pair)
    name, lexicon = parse(shared.text, pair.entry.type), crf_for(lang).lexicon
    words = name.words or [""]
    known = list(map(shipped_vocabulary().word, words))
    return {
        "name_rarity": sum(each.rarity for each in known),
        "name_rarest": max(each.rarity for each in known),
        "name_words": len(words),
        "name_letters": len(name.key),
        "name_personal": sum(each.personal for each in known) / len(known),
        "name_ordinary": sum(lexicon.word(word).is_ordinary for word in words) / len(words),
        "name_reads_as": type_code(parse(shared.text).type),
        "name_generic_words": len(name.meanings(Tag.HEAD, Tag.LINE)),
        "name_is_alias": shared.is_alias,
        "name_is_as_written": shared.is_as_written,
        "name_is_its_title": any(each.kinds & NameKind.TITLE for each in pair.shared),
        "name_is_only_linked": not shared.kinds,
        "name_link_share": shared.link_share,
        "name_bearers": shared.bearers,
        "names_shared": len({parse(each.text, pair.entry.type).key for each in pair.shared}),
    }


def _of_facts(entry: Described, other: Described) -> dict[str, float]:
    is_listed = bool(other.facts["from_list"])
    return {
        "entry_type": entry.facts["type"],
        "entry_has_qid": "qid" in entry.card,
        "its_type": other.facts["type"],
        "same_type": entry.type == other.type if entry.type and other.type else math.nan,
        "is_listed": is_listed,
        "links": math.nan if is_listed else min(int(other.facts["links"]), _MANY_LINKS),
        "years_apart": _years_apart(entry, other),
    }


def _years_apart(entry: Described, other: Described) -> float:
    """Between its life dates and the other's, or the nearest of the years with which the other's text opens."""
    own = entry.card.get("life") or (None, None)
    if life := other.card.get("life"):
        gaps = [abs(one - two) for one, two in zip(own, life, strict=True) if one and two]
    else:
        years = years_in(other.card.get("description", "")[:_DATES_WITHIN])
        gaps = [abs(one - two) for one in own if one for two in years]
    return min(gaps, default=math.nan)


def _of_descriptions(pairs: Sequence[NamesakePair], layer: Layer) -> dict[str, Array]:
    """Cosines, without the words of the entry's names, which every namesake has."""
    texts = [described_text(each.entry.card) for each in pairs]
    vectors = description_vectors(layer, texts)
    names = term_counts(layer.stems, [" ".join(each.entry.names) for each in pairs])
    vectors = vectors.where(
        ~np.isin(_cells(vectors.rows, vectors.keys), _cells(names.rows, names.keys))
    ).unit()
    rows = np.array([each.other.row for each in pairs])
    table = {
        "description_terms": vectors.sizes().astype(np.float32),
        "description_says_kind": np.array([_says_kind(text, layer.stems) for text in texts], np.float32),
    }
    for bag in "body", "context":
        theirs = layer.bags(bag, rows)
        _, own, other = np.intersect1d(
            _cells(vectors.rows, vectors.keys), _cells(theirs.rows, theirs.keys), return_indices=True
        )
        cosines = np.bincount(vectors.rows[own], vectors.weights[own] * theirs.weights[other], len(pairs))
        table[f"{bag}_cosine"] = np.where((vectors.sizes() > 0) & (theirs.sizes() > 0), cosines, np.nan)
        table[f"{bag}_terms"] = theirs.sizes().astype(np.float32)
    return table


def _cells(rows: Array, terms: Array) -> Array:
    """One number for each row and term."""
    return pack(rows, terms)


def _says_kind(description: str, lang: str) -> bool:
    """`Plumber in Leeds` says what someone is, and so may contradict an article. `Key account` cannot."""
    return not _kind_nouns(lang).isdisjoint(fold(readable(description)).split())


@cache
def _kind_nouns(lang: str) -> frozenset[str]:
    words = language(lang).wiki.kinds
    lists = words.nouns.get("PER", ""), words.nouns.get("ORG", ""), words.trades
    return frozenset(fold(noun) for each in lists for noun in each.split())
