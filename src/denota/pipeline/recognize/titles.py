"""`Mr. Lincoln` is a person, even in a text about the town."""

from denota.kb.schema import PERSON
from denota.pipeline.shapes import Odds
from denota.text.languages import Language

_EVIDENCE = 50


def has_title(words: list[str], first: int, lang: Language) -> bool:
    """Before the name that starts at `first`, or abbreviated as its first word. `General Motors` has none."""
    return (first > 0 and _is_title(words[first - 1], lang)) or (
        words[first][-1] == "." and _is_title(words[first], lang)
    )


def _is_title(word: str, lang: Language) -> bool:
    return word[0].isupper() and word.rstrip(".").lower() in lang.honorifics


def as_titled(odds: Odds) -> Odds:
    person = odds[PERSON] * _EVIDENCE
    total = 1 + person - odds[PERSON]
    return tuple(chance / total for chance in (person, *odds[PERSON + 1 :]))
