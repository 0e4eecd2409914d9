"""The one generator of a name's other forms, as keys. They only propose: a model says whether one was meant."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import cache, lru_cache
from typing import NamedTuple

from denota.names.abbreviations import spelt_out
from denota.names.headings import natural_order
from denota.names.parse import parse
from denota.names.parts import ParsedName, Part, Tag
from denota.names.tables import tables
from denota.names.vocabulary import other_forms
from denota.text.languages import Language
from denota.text.normalize import fold, name_key

_LONGEST_SHORTENED, _LONGEST_RESPELT = 8, 12
_SUBSTITUTES = 4
_ASIDE = re.compile(r'\([^()]*\)|"[^"]*"|“[^“”]*”')


class Form(IntEnum):
    """How a name is shortened."""

    SAME = 0
    ENDS = 1  # Inês Okafor, of Inês Pereira Okafor
    INITIALS = 2  # I. P. Okafor
    END = 3
    START = 4
    MIDDLE = 5
    ACRONYM = 6
    WITHOUT_HEAD = 7  # Nile, of Nile River
    WITHOUT_GENERATION = 8
    RESPELT = 9  # not shortened, but found by its sound


def key_of(parts: Sequence[Part]) -> str:
    return "".join([part.word for part in parts])


def short_forms(name: ParsedName) -> dict[str, Form]:
    """Of its bare name. Where two ways give one key, the later stands."""
    forms = dict(_shortened(name.bare, name.type))
    if name.type == "PER":
        forms |= {
            nickname.replace(" ", "") + name.core[-1].word: Form.ENDS
            for nickname in name.meanings(Tag.NICKNAME)
        }
    forms.pop(key_of(name.bare), None)
    return forms


def _shortened(parts: Sequence[Part], entity_type: str | None) -> Iterator[tuple[str, Form]]:
    if parts and parts[-1].tag == Tag.GENERATION:
        for key, form in _shortened(parts[:-1], entity_type):
            yield key, form
            if form in (Form.END, Form.ENDS, Form.INITIALS):
                yield key + parts[-1].word, form
        yield key_of(parts[:-1]), Form.WITHOUT_GENERATION
        return
    content = [at for at, part in enumerate(parts) if part.tag != Tag.PARTICLE]
    if not 1 < len(content) <= _LONGEST_SHORTENED:
        return
    words = [parts[at].word for at in content]
    initials, first, last = [word[0] for word in words], words[0], words[-1]
    yield "".join(initials), Form.ACRONYM
    if entity_type == "PER":
        yield from ((word, Form.MIDDLE) for word in words[1:-1] if len(word) > 2)
    yield from ((key_of(parts[: at + 1]), Form.START) for at in content[:-1] if at or len(first) > 1)
    for at in content[1:]:
        if len(key := key_of(parts[at:])) > 1 and not parts[at].is_ordinal:
            yield key, Form.END
            if parts[at - 1].tag == Tag.PARTICLE and entity_type == "PER":  # van Gogh
                yield parts[at - 1].word + key, Form.END
    if entity_type == "PER":
        for start in initials[:1], initials[:-1], [first, *initials[1:-1]]:
            yield "".join([*start, last]), Form.INITIALS
    if entity_type in ("PER", None):
        yield first + last, Form.ENDS
    if entity_type != "PER" and (headless := without_head(parts)):
        yield headless, Form.WITHOUT_HEAD


def without_head(parts: Sequence[Part]) -> str | None:
    """`Perry Township`, `City of Troy`, `Lake Nyasa` and `northern Ohio`, down to the name."""
    heads = tables().place_heads
    if len(parts) > 1 and parts[-1].word in heads:
        return key_of(parts[:-1])
    if len(parts) > 1 and (parts[0].word in heads or tables().generic.get(parts[0].word) == Tag.PLACE):
        return key_of(parts[2:] if len(parts) > 2 and parts[1].tag == Tag.PARTICLE else parts[1:])
    return None


def acronyms(name: ParsedName) -> set[str]:
    """Of its core, with its particles too, and with its legal form."""
    if len(name.core) < 2 or len(name.key) <= len(name.bare):
        return set()
    initials = "".join([word[0] for word in name.words])
    with_forms = (initials + part.word[0] for part in name.parts if part.tag == Tag.LEGAL_FORM)
    return {initials, "".join([part.word[0] for part in name.bare]), *with_forms}


def reworded(name: ParsedName) -> Iterator[str]:
    """In another order, or with a nickname or a known abbreviation for one word."""
    if len(words := name.words) > 1:
        yield from ("".join(words[::-1]), "".join([*words[1:], words[0]]))
        for at, word in enumerate(words):
            for form in sorted(other_forms().get(word, ()), key=lambda form: (-len(form), form))[
                :_SUBSTITUTES
            ]:
                yield "".join([*words[:at], form, *words[at + 1 :]])


def with_ampersand_spelt(text: str) -> list[str]:
    return [text.replace("&", f" {word} ") for word in ("and", "e", "y")] if "&" in text else []


class Variants(NamedTuple):
    """What a KB may file a name under, beside its own key."""

    same: tuple[str, ...]  # surely the same name
    shorter: tuple[str, ...]  # perhaps the same name, with words left out


@lru_cache(4000)
def variants(text: str, entity_type: str | None, lang: Language | None) -> Variants:
    words = fold(text).split()
    if not 0 < len(words) <= _LONGEST_RESPELT:
        return Variants((), ())
    own, is_one_word = "".join(words), text.isascii() and text.isalpha()
    same, shorter = ([], []) if is_one_word else _by_parts(text, words, entity_type, lang)
    if lang and len(words[-1]) > 3:
        same += [own.removesuffix(plural) + one for plural, one in _plurals(lang) if own.endswith(plural)]
        if text.islower() and not text.endswith("s"):
            same.append(own + "s")
    keys = dict.fromkeys(["", own, *same])
    surely = len(keys)
    keys |= dict.fromkeys(shorter)
    return Variants(tuple(keys)[2:surely], tuple(keys)[surely:])


def _by_parts(
    text: str, words: list[str], entity_type: str | None, lang: Language | None
) -> tuple[list[str], list[str]]:
    name = parse(text, entity_type, lang)
    readings = [" ".join(each) for each in spelt_out(text, lang) or _abbreviated(words, lang)] if lang else []
    respelt = parse(readings[0], entity_type, lang) if readings else name
    same = [key_of(name.bare), key_of(name.parts)]
    if readings:
        same += [*map(name_key, readings), key_of(respelt.bare)]
    for other in filter(None, [natural_order(text), *name.trading_names]):
        same += [name_key(other), *variants(other.replace(",", ""), entity_type, lang).same]
    if text.endswith(("'s", "’s")):
        same.append("".join(words)[:-1])
    return [*same, *map(name_key, with_ampersand_spelt(text))], _with_words_left_out(text, name, respelt)


def _with_words_left_out(text: str, name: ParsedName, respelt: ParsedName) -> list[str]:
    bare, written = name.bare, text.split()
    keys = [without_head(each) or "" for each in ([bare] if respelt is name else [respelt.bare, bare])]
    if "," in text or _ASIDE.search(text):
        keys += [name_key(text.partition(", ")[0]), name_key(_ASIDE.sub(" ", text))]
    if len(written) > 1 and written[-1].islower() and not written[0].islower():
        keys.append(name_key("".join(written[:-1])))
    if len(bare) > 1 and bare[0].word in tables().titles:
        keys.append(key_of(bare[1:]))
    if len(bare) > 2 and not text.islower():
        keys += [bare[0].word + bare[-1].word, key_of(bare[1:]), key_of(bare[:-1])]
    return keys


@cache
def _plurals(lang: Language) -> list[tuple[str, str]]:
    return [(fold(plural), fold(singular)) for plural, singular in lang.plurals.items()]


def _abbreviated(words: list[str], lang: Language) -> list[list[str]]:
    """`Saint Paul` as `St. Paul`."""
    short = _short_of(lang).get(words[0])
    return [[short, *words[1:]]] if short and len(words) > 1 else []


@cache
def _short_of(lang: Language) -> dict[str, str]:
    return {long: short for short, long in reversed(lang.short_forms.items()) if len(short) > 1}
