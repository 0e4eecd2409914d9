"""Which language a text is in: by a quick count, and where that leaves doubt, by py3langid."""

import math
import re
from collections import Counter
from functools import cache
from typing import Any

from denota.errors import UnsupportedLanguage
from denota.text.languages import Language, language, language_codes

# Chinese, Japanese and Thai have no spaces, so a few characters count as a word.
_WORD = re.compile(r"[\u0e00-\u0e7f\u3040-\u9fff]{1,2}|[^\W\d_]+")
_ADDRESS = re.compile(r"(?<!\S)(?:[@#]|https?:|www\.)\S+")
_SENTENCE = re.compile(r'[^.!?:«»“”"\n]{16,300}')
_SAMPLE_CHARACTERS = 2000
_SAMPLE_SENTENCES = 200

# In log odds, beside the identifier's. Chosen on the recognisers' training sentences.
_PER_SIGN, _FOR_DEFAULT = 0.6, 2.0

# A text is never refused with less than this, or when this much of it is in one of our languages.
_LEAST_WORDS, _LEAST_LETTERS, _MIXED_SHARE = 8, 60, 0.1
_UNLIKELY = 0.02


def detect(text: str, *, default: str) -> str:
    """The likeliest of our languages, whatever the text is in. `default` is for one that does not tell."""
    try:
        return supported_language(text, default=default)
    except UnsupportedLanguage:
        return default


def supported_language(text: str, *, default: str) -> str:
    """As `detect`, but refuses a text that is surely in another language."""
    sample = _ADDRESS.sub(" ", text[:_SAMPLE_CHARACTERS])
    words = _WORD.findall(sample)
    # Capitals mark names, which say little: Los Angeles, São Paulo.
    ordinary = [word.lower() for word in words] if sample.isupper() else [w for w in words if w == w.lower()]
    if not ordinary and len(words) < 3:
        return default
    opening = [word.lower() for word in words[:1] if word.istitle()]
    signs = {code: _signs(language(code), opening, ordinary) for code in language_codes()}
    *_, second, best = sorted(signs, key=signs.__getitem__)
    is_prose = _is_prose(words, ordinary)
    if signs[best] > signs[second] and (
        _reads_as(language(best), opening + ordinary) if is_prose else signs[best] > 2 * signs[second]
    ):
        return best

    chances, without_names = _chances(sample), _chances(" ".join(ordinary))
    if is_prose and _is_foreign(chances, without_names):
        if (part := _language_of_part(text)) is None:
            raise _refusal(max(chances, key=chances.__getitem__))
        return part
    odds = {
        code: math.log(chances.get(code, 0) * without_names.get(code, 0) + 1e-30)
        + _PER_SIGN * signs[code]
        + _FOR_DEFAULT * (code == default)
        for code in language_codes()
    }
    return max(odds, key=odds.__getitem__)


def _signs(candidate: Language, opening: list[str], ordinary: list[str]) -> int:
    """Its function words, own letters and own endings."""
    longer = [word for word in ordinary if len(word) > 3]
    spelt, endings = "".join(longer), tuple(candidate.endings)
    own = sum(map(spelt.count, candidate.own_letters)) + sum(word.endswith(endings) for word in longer[:50])
    return sum(map(candidate.stop_words.__contains__, opening + ordinary)) + own


def _is_prose(words: list[str], ordinary: list[str]) -> bool:
    """Whether there is enough to judge by: it is not short, and not a list of names."""
    is_long = len(words) >= _LEAST_WORDS or sum(map(len, words)) >= _LEAST_LETTERS
    return is_long and len(set(ordinary)) >= 3 and 4 * len(ordinary) >= len(words)


def _reads_as(candidate: Language, words: list[str]) -> bool:
    own = [word for word in words if word in candidate.stop_words]
    shortest, own_shortest = (sum(len(word) <= 2 for word in some) for some in (words, own))
    share, share_of_shortest = candidate.sure_shares
    return (
        len(own) >= share * len(words)
        and own_shortest >= share_of_shortest * shortest
        and len({word for word in own if len(word) > 2}) >= 2
    )


@cache
def _identifier() -> Any:
    """It takes longer to load than a whole short run."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def _chances(text: str) -> dict[str, float]:
    return dict(_identifier().rank(text))


def _is_foreign(chances: dict[str, float], without_names: dict[str, float]) -> bool:
    def ours(some: dict[str, float]) -> float:
        return sum(some.get(code, 0) for code in language_codes())

    likeliest = max(chances, key=chances.__getitem__)
    if likeliest == "zxx" or chances[likeliest] < 0.5:  # figures or code, or no language in particular
        return False
    return ours(chances) < _UNLIKELY and ours(without_names) < 3 * _UNLIKELY


def _language_of_part(text: str) -> str | None:
    """Ours, if it is the language of a fair part of the text's sentences."""
    sentences = _SENTENCE.findall(text)
    heard: Counter[str] = Counter()
    for sentence in sentences[:: len(sentences) // _SAMPLE_SENTENCES + 1]:
        heard[_identifier().classify(sentence)[0]] += len(sentence)
    best = max(language_codes(), key=heard.__getitem__)
    return best if heard[best] > _MIXED_SHARE * heard.total() else None


def _refusal(code: str) -> UnsupportedLanguage:
    from babel import Locale

    name = Locale("en").languages.get(code, code)
    return UnsupportedLanguage(
        f"the text is in {name} ({code}), which Denota does not read. "
        f"To link it anyway, give one of {', '.join(language_codes())} as its language, with --lang or `lang`.",
        code,
    )
