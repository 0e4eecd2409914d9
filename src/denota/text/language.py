"""What Denota knows about a language, read from `languages/<code>.toml`."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from denota.errors import UsageError
from denota.text.normalize import fold

_FOLDER = Path(__file__).parent / "languages"
LANGUAGES = tuple(sorted(path.stem for path in _FOLDER.glob("*.toml")))


@dataclass(frozen=True, eq=False)
class Language:
    code: str
    name: str
    stemmer: str
    own_letters: str
    sure_shares: list[float]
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
