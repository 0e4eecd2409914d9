"""The names that an entity's own name implies."""

from collections.abc import Iterator

from denota.kb.schema import NameKind, Origin
from denota.names.parse import parse
from denota.names.parts import Tag
from denota.names.tables import form_key, tables
from denota.names.variants import Form, key_of, short_forms, with_ampersand_spelt
from denota.names.vocabulary import shipped_vocabulary
from denota.text.languages import Language, all_languages
from denota.text.normalize import fold, name_key, without_qualifier

_LONGEST_PROPER = 6
_KINDS = dict.fromkeys(Form, NameKind.PART) | {Form.END: NameKind.SURNAME, Form.ACRONYM: NameKind.ACRONYM}


def base_name(name: str, entity_type: str | None) -> str:
    """`Paris, Texas` is called Paris, and `Mercury (planet)` Mercury."""
    base = without_qualifier(name)
    head, comma, tail = base.partition(", ")
    return head if comma and entity_type != "MISC" and tail[:1].isupper() and " & " not in tail else base


def folded_title(name: str, entity_type: str | None) -> str:
    return fold(base_name(name, entity_type))


def implied_keys(
    name: str, entity_type: str | None, lang: Language, origin: int, *, in_parts: bool = True
) -> Iterator[tuple[str, int]]:
    """Those of the shorter ways in which people write a name, each with its NameKind."""
    is_entry = origin == Origin.LIST
    base = without_qualifier(name) if is_entry and _is_series(name) else base_name(name, entity_type)
    if base != name:
        yield name_key(base), NameKind.BASE
    # This spares parsing most of a wiki's millions of titles.
    if not in_parts and not _may_lose_a_word(base):
        return
    parsed = parse(base, entity_type, lang)
    if (bare := key_of(parsed.bare)) and bare != name_key(base):
        is_titled_word = len(parsed.core) == 1 and parsed.meanings(Tag.TITLE)  # Victoria, of Queen Victoria
        yield bare, NameKind.PART if is_titled_word else NameKind.BASE
    yield from ((name_key(each), NameKind.BASE) for each in parsed.trading_names)
    if is_entry:
        yield from (
            (key_of(parse(each, entity_type).bare), NameKind.BASE) for each in with_ampersand_spelt(base)
        )
        forms = short_forms(parsed)
        # A list of places has no links to say when York means New York.
        yield from (
            (key, _KINDS[form])
            for key, form in forms.items()
            if entity_type != "LOC" or form == Form.WITHOUT_HEAD
        )
    elif in_parts and not (origin == Origin.GAZETTEER and entity_type == "LOC") and _is_proper(base, lang):
        # Two letters stand for too many things, and few people go by their initials.
        has_acronym = len(parsed.core) == 3 or (
            entity_type != "PER" and (len(parsed.core) > 2 or entity_type)
        )
        forms = short_forms(parsed._replace(type=entity_type))
        yield from ((key, _KINDS[form]) for key, form in forms.items() if form != Form.ACRONYM or has_acronym)


def _is_series(name: str) -> bool:
    """As `Day, Morton and Williams` is. In `Georgetown, Trinidad and Tobago`, a region follows the comma."""
    words = fold(without_qualifier(name).partition(",")[2]).split()
    has_conjunction = any(word in lang.conjunctions for lang in all_languages() for word in words[1:-1])
    return has_conjunction and not shipped_vocabulary().word(words[-1]).place


def _may_lose_a_word(name: str) -> bool:
    first, last = name_key(name.partition(" ")[0]), name_key(name.rpartition(" ")[2])
    return first in tables().articles or form_key(last) in tables().legal_forms


def _is_proper(name: str, lang: Language) -> bool:
    words = [word for word in name.split() if word not in lang.particles]
    return len(words) <= _LONGEST_PROPER and all(word[0].isupper() for word in words)
