"""The names that an entity's own name implies."""

import re
from collections.abc import Iterator

from denota.kb.schema import NameKind
from denota.languages import Language
from denota.text.normalize import fold, without_qualifier

_ROMAN_OR_INITIAL = re.compile(r"[IVX]+|\w\.|[JS]r\.?")


def base_name(name: str, entity_type: str | None) -> str:
    """`Paris, Texas` is called Paris, and `Mercury (planet)` Mercury."""
    base = without_qualifier(name)
    head, comma, tail = base.partition(", ")
    return head if comma and entity_type != "MISC" and tail[:1].isupper() and " & " not in tail else base


def folded_title(name: str, entity_type: str | None) -> str:
    return fold(base_name(name, entity_type))


def implied_names(
    name: str, entity_type: str | None, lang: Language, *, from_list: bool, in_parts: bool = True
) -> Iterator[tuple[str, int]]:
    """The shorter ways in which people write a name, each with its NameKind."""
    base = base_name(name, entity_type)
    words = base.split()
    if len(words) > 1 and words[0].lower() in lang.articles:
        words = words[1:]
    while entity_type not in ("PER", "LOC") and len(words) > 1 and fold(words[-1]) in lang.legal_forms:
        words = words[:-1]
    if base != name:
        yield base, NameKind.BASE
    if len(words) <= base.count(" "):
        yield " ".join(words).rstrip(","), NameKind.BASE

    # A gazetteer has a York of its own, and no links to say when New York is meant.
    if not in_parts or (from_list and entity_type == "LOC"):
        return
    capitalised = [word for word in words if word[0].isupper()]
    if not 1 < len(capitalised) <= 6 or any(not w[0].isupper() and w not in lang.particles for w in words):
        return
    if len(capitalised) == 3 or (entity_type != "PER" and (len(capitalised) > 2 or entity_type)):
        yield "".join(word[0] for word in capitalised), NameKind.ACRONYM
    parts = [word for word in capitalised if not _ROMAN_OR_INITIAL.fullmatch(word)]
    if not parts:
        return
    last = words.index(parts[-1])
    yield parts[-1], NameKind.SURNAME
    yield parts[0], NameKind.PART
    if len(words) > 2:
        yield " ".join(words[:2] if words[1][0].isupper() else words[:3]), NameKind.PART
        if last > 1:
            yield " ".join(words[last - 1 : last + 1]), NameKind.SURNAME
        if entity_type in ("PER", None) and len(parts) > 1:
            yield f"{parts[0]} {parts[-1]}", NameKind.PART
        if entity_type == "PER":
            yield " ".join([*(word[0] for word in capitalised[:-1]), capitalised[-1]]), NameKind.PART
            if len(parts) > 2:
                yield " ".join([parts[0], *(word[0] for word in parts[1:-1]), parts[-1]]), NameKind.PART
            for middle in parts[1:-1]:
                yield middle, NameKind.PART
                yield " ".join(words[words.index(middle) : last + 1]), NameKind.SURNAME
        if len(words) > 3:
            yield " ".join(words[:-1]), NameKind.PART
            yield " ".join(words[1:]), NameKind.SURNAME
