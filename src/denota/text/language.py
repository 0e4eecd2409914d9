"""What Denota knows about a language, read from `languages/<code>.toml`."""

import re
import tomllib
from collections import Counter
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from denota.errors import UsageError
from denota.text.normalize import fold

_FOLDER = Path(__file__).parent / "languages"
LANGUAGES = tuple(sorted(path.stem for path in _FOLDER.glob("*.toml")))
_WORD = re.compile(r"\w+")
_DETECTION_SAMPLE = 2000


@dataclass(frozen=True, eq=False)
class Language:
    code: str
    name: str
    stemmer: str
    own_letters: str
    example: str
    endings: frozenset[str]
    stop_words: frozenset[str]
    articles: frozenset[str]
    particles: frozenset[str]
    honorifics: frozenset[str]
    legal_forms: frozenset[str]
    abbreviations: frozenset[str]
    calendar: frozenset[str]
    district_words: frozenset[str]
    town_words: frozenset[str]
    region_words: frozenset[str]
    area_words: frozenset[str]
    plurals: dict[str, str]
    short_forms: dict[str, str]
    contractions: dict[str, str]
    wiki: dict[str, Any]

    @cached_property
    def units(self) -> dict[str, str]:
        """Folded words for kinds of place, each with its kind: town, district or region."""
        kinds = {"town": self.town_words, "district": self.district_words, "region": self.region_words}
        return {fold(word): kind for kind, words in kinds.items() for word in words}


@cache
def language(code: str) -> Language:
    if code not in LANGUAGES:
        raise UsageError(f"The language {code!r} is not supported. Use one of {', '.join(LANGUAGES)}.")
    data = tomllib.loads((_FOLDER / f"{code}.toml").read_text(encoding="utf-8"))
    data |= {name: frozenset(words.split()) for name, words in data.pop("words").items()}
    return Language(code=code, **data)


def language_code(tag: str) -> str:
    """`pt-BR` and `PT` are both `pt`."""
    return language(re.split("[-_]", tag.strip().lower())[0]).code


def detect(text: str, *, default: str) -> str:
    """The language with most function words, own letters and own endings in the text; `default` unless one leads."""
    sample = text[:_DETECTION_SAMPLE]
    words = _WORD.findall(sample)
    if not sample.isupper():
        # Past the first word, capitals mark names, which say nothing: Los Angeles, São Paulo.
        words[1:] = list(filter(str.islower, words[1:])) or words[1:]
    counts = Counter(map(str.lower, words))
    common = [word for word in words if len(word) > 3 and word.islower()]
    scores = {code: _evidence(language(code), counts, common) for code in LANGUAGES}
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] > scores.get(default, 0) else default


def _evidence(candidate: Language, counts: Counter[str], common: list[str]) -> int:
    function_words = sum(counts[word] for word in candidate.stop_words.intersection(counts))
    spelt, endings = "".join(common), tuple(candidate.endings)
    own = sum(map(spelt.count, candidate.own_letters)) + sum(word.endswith(endings) for word in common[:50])
    return function_words + own
