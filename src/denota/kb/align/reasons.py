"""The evidence on an entry and its namesake, in words."""

from collections.abc import Iterator, Mapping

from denota.kb.align.candidates import NamesakePair
from denota.kb.align.evidence import telling_name

_COMMON, _RARE = 0.9, 1.2  # a name's rarity
_ALIKE, _UNLIKE = 0.1, 0.03  # a cosine


def in_words(pair: NamesakePair, evidence: Mapping[str, float]) -> str:
    return "; ".join(_statements(pair, evidence))


def _statements(pair: NamesakePair, evidence: Mapping[str, float]) -> Iterator[str]:
    """A comparison with NaN is false, so nothing is said of what is not known."""
    shared, rarity = telling_name(pair), evidence["name_rarity"]
    if evidence["name_words"] == 1:
        kind = "a name that is an ordinary word" if evidence["name_ordinary"] else "a name with one main word"
    else:
        kind = "a common name" if rarity < _COMMON else "a rare name" if rarity > _RARE else "the name"
    yield f"they share {kind}, “{shared.text}”" + " (an alias)" * shared.is_alias
    if (others := shared.bearers - 1) > 0:
        yield f"{others} more {'has' if others == 1 else 'have'} that name there"
    if evidence["own_unpaired_generation"] != evidence["other_unpaired_generation"]:
        yield "their generations differ"
    if evidence["same_type"] in (0, 1):
        yield f"their types {'agree' if evidence['same_type'] else 'differ'}"
    if evidence["years_apart"] >= 0:
        yield f"their dates {'agree' if evidence['years_apart'] <= 1 else 'differ'}"
    cosines = [each for each in (evidence["body_cosine"], evidence["context_cosine"]) if each >= 0]
    if not evidence["description_terms"]:
        yield "the entry has no description"
    elif not cosines:
        yield "the other has no text to compare"
    else:
        fit = (
            "fits" if max(cosines) >= _ALIKE else "does not fit" if max(cosines) < _UNLIKE else "partly fits"
        )
        yield f"the description {fit} what is written of the other"
    if pair.other.facts["outside"]:
        yield "the other is only linked to, and has no article"
