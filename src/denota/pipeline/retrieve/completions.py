"""Names with abbreviated words, spelt out by the names that a KB has."""

from collections.abc import Sequence
from itertools import chain, islice

from denota.kb.protocol import KnowledgeBase
from denota.kb.schema import ENTITY, type_code
from denota.names.abbreviations import ShortWord, abbreviates, has_in_order, shortened_words
from denota.text.languages import Language
from denota.text.normalize import name_key

_STARTS = 8
_SCANNED_KEYS = 2000
_NEAR_KEYS = 200
_LEFT_OUT = 12  # letters of one word
_CHECKED_KEYS = 20
_NAMESAKES = 5


def completions(text: str, lang: Language, kb: KnowledgeBase) -> list[str]:
    """Keys of the KB's names that this one abbreviates, whether or not a table has its words."""
    words = shortened_words(text, lang)
    stopped = [word for word in words if word.has_stop]
    whole = [word.written for word in words if not (word.has_stop or word.readings)]
    if not stopped or sum(map(len, whole)) < 3:
        return []
    own = "".join(word.written for word in words)
    scans = (islice(kb.keys_starting(start), _SCANNED_KEYS) for start in _starts(words) if len(start) > 2)
    keys = chain(*scans, *kb.keys_near([own], _NEAR_KEYS, _LEFT_OUT))
    fits = (key for key in keys if all(part in key for part in whole))
    likely = dict.fromkeys(key for key in fits if key != own and has_in_order(key, own))
    # Initials fit too many people to tell of any.
    only_places = all(len(word.written) == 1 for word in stopped)
    # A key has lost its spaces, so only a title can show that the words agree one by one.
    found = (
        name_key(title)
        for key in sorted(likely, key=len)[:_CHECKED_KEYS]
        for title in _titles(kb, key, only_places)
        if abbreviates(words, title, lang)
    )
    return [key for key in dict.fromkeys(found) if key != own]


def _titles(kb: KnowledgeBase, key: str, only_places: bool) -> list[str]:
    entities = kb.named(key)[:_NAMESAKES, ENTITY]
    return kb.titles(entities[kb.facts(entities)["type"] == type_code("LOC")] if only_places else entities)


def _starts(words: Sequence[ShortWord]) -> list[str]:
    """How the full name's key may begin: up to the first word whose end is not known."""
    starts, open_starts = [], [""]
    for word in words:
        if word.has_stop:
            starts += [start + word.written for start in open_starts]
        endings = word.readings if word.has_stop or word.readings else [word.written]
        open_starts = [start + ending for start in open_starts for ending in endings][:_STARTS]
    return starts[:_STARTS]
