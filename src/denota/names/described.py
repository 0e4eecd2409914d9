"""The other names that a list's description gives, as in `Also called Tarnmoor or Old Tarn. A village…`."""

import re
from collections.abc import Iterator
from itertools import takewhile

from denota.names.tables import tables
from denota.names.vocabulary import shipped_vocabulary
from denota.text.languages import all_languages
from denota.text.normalize import fold

_ASIDES_AND_QUOTES = re.compile(r' ?\([^()]*\)|["“”«»]')
# A stop after an initial, or after a short form such as `St`, ends no sentence.
_SENTENCE_END = re.compile(r"(?<=\w{3})\.(?: |$)|[;\n]")
_ALTERNATIVES = re.compile(r",|/| (?:or|ou|o) ")


def other_names(description: str, entity_type: str | None) -> Iterator[str]:
    """Only a sentence that opens with the cue is surely about the entry itself."""
    for cue in tables().also_called.finditer(description):
        rest = _SENTENCE_END.split(_ASIDES_AND_QUOTES.sub("", description[cue.end() :]), maxsplit=1)[0]
        for words in map(str.split, _listed(rest, entity_type)):
            name = _without_final_particles(list(takewhile(_is_in_name, words)))
            following = words[len(name) : len(name) + 1]
            # `Tarnmoor in old maps` gives a name, and `Tarnmoor resident` does not.
            if name and all(map(_is_stop_word, following)) and _is_distinctive(name):
                yield " ".join(name)
            if following:
                break


def _listed(text: str, entity_type: str | None) -> list[str]:
    """A firm's name may hold a conjunction."""
    if entity_type in ("PER", "LOC"):
        text = " ".join("," if word in tables().conjunctions else word for word in text.split())
    return _ALTERNATIVES.split(text)


def _is_in_name(word: str) -> bool:
    return not word[0].islower() or fold(word) in tables().particles


def _without_final_particles(words: list[str]) -> list[str]:
    return _without_final_particles(words[:-1]) if words and words[-1][0].islower() else words


def _is_stop_word(word: str) -> bool:
    return any(word in lang.stop_words for lang in all_languages())


def _is_distinctive(words: list[str]) -> bool:
    """As an alias, a lone given name, title or generic word would take every mention of that word."""
    key = fold(words[0])
    is_common = (
        shipped_vocabulary().word(key).is_given_name or key in tables().titles or key in tables().generic
    )
    return words[0][0].isupper() and (len(words) > 1 or not is_common)
