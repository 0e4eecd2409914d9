"""Rewrite a link's anchor as people write names in news and posts."""

import random
import unicodedata

from denota.kb.implied import base_name
from denota.kb.schema import Entity
from denota.text.languages import Language

_VOWELS = "aeiou"


def rewrite(
    anchor: str, entity: Entity, fame: float, lang: Language, chance: random.Random, typos: float
) -> str:
    """`fame` runs from 0 to 1. Only the famous are named by a part of their name with no introduction."""
    words = anchor.split()
    name = base_name(entity.id, entity.type).split()
    capitalised = [word for word in words if word[0].isupper()]
    is_name = len(capitalised) > 1 and all(word[0].isupper() or word in lang.particles for word in words)
    options: list[tuple[float, str]] = [(1.0, anchor)]
    if is_name and entity.type == "PER":
        options += [(0.03 + 1.8 * fame, capitalised[-1]), (0.3 * fame, capitalised[0])]
        if len(name) > 2:
            options += [(0.3, " ".join(name[-2:])), (0.2 * fame, name[-2]), (0.2, f"{name[0]} {name[-1]}")]
    elif is_name and entity.type != "LOC":
        weight = fame * (1.0 if entity.type == "ORG" else 0.35)
        initials = "".join(word[0] for word in capitalised)
        options += [(0.3 * weight, capitalised[0]), (0.3 * weight, capitalised[-1])]
        options += [(weight * (len(initials) > 2), initials)]
    if capitalised and entity.type == "PER" and lang.honorifics:
        options.append(
            (0.08, f"{chance.choice(sorted(lang.honorifics)).title()} {chance.choice([anchor, words[-1]])}")
        )
    elif is_name and words[0].lower() not in lang.articles:
        options.append((0.04, f"{min(lang.articles).title()} {anchor}"))
    if entity.type == "ORG" and capitalised:
        has_form = len(words) > 1 and words[-1].lower().replace(".", "") in lang.legal_forms
        form = chance.choice(sorted(lang.legal_forms)).title()
        options.append((2.0, " ".join(words[:-1]).rstrip(",")) if has_form else (0.25, f"{anchor} {form}"))
    options = [
        (weight, text) for weight, text in options if text == anchor or (len(text) > 1 and text[0].isupper())
    ]
    return _mistype(
        chance.choices([text for _, text in options], [weight for weight, _ in options])[0], chance, typos
    )


def _mistype(name: str, chance: random.Random, typos: float) -> str:
    roll = chance.random()
    if roll < 0.05:
        return name.lower()
    if roll < 0.08:
        return name.upper()
    if roll < 0.10:
        return name.replace(" ", "")
    if roll < 0.12 and name.islower():
        return name.title()
    if roll < 0.17:
        return unaccented(name) or name
    return with_slip(name, chance) if roll < 0.17 + typos and len(name) > 6 else name


def unaccented(text: str) -> str:
    return "".join(sign for sign in unicodedata.normalize("NFD", text) if not unicodedata.combining(sign))


def with_slip(name: str, chance: random.Random) -> str:
    """Two letters change places, or one is doubled or left out, or a vowel is wrong."""
    at = chance.randrange(1, len(name) - 1)
    letter, following = name[at], name[at + 1]
    slips = [following + letter, letter * 2 + following, following]
    if letter in _VOWELS:
        slips += [chance.choice(_VOWELS) + following] * 2 + [letter + chance.choice(_VOWELS) + following]
    return name[:at] + chance.choice(slips) + name[at + 2 :]
