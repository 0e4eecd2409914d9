"""What the CRF sees of a word alone, for its own token and for those beside it. A feature is a hash, and 0 is none."""

import zlib
from operator import itemgetter

import numpy as np

from denota.pipeline.tables import Trait, Words, has
from denota.pipeline.tables.words import lower_form
from denota.support.arrays import Array
from denota.support.columns import column
from denota.text.hashed import joint_hash as feature
from denota.text.hashed import text_hashes
from denota.text.languages import Language
from denota.text.lexicon import ROLES, Lexicon

STEPS = (0, -1, 1, -2, 2)
"""Where a word may stand from the token that sees it."""
_AFFIXES = {"b3": np.s_[:3], "b4": np.s_[:4], "e2": np.s_[-2:], "e4": np.s_[-4:]}
_LISTS, _ROLES = np.arange(7)[:, None], np.arange(ROLES)[:, None]
_LIKELY_ROLE = 4  # in the lexicon's steps
# By case, and then unknown, or the likeliest role and whether it is a likely one.
_ROLE_NAMES = text_hashes(
    case + name
    for case in "xX"
    for name in ("?", *(f"{role}{sure}" for role in range(ROLES) for sure in "01"))
).reshape(2, -1)


def word_features(words: Words, lang: Language, lexicon: Lexicon) -> tuple[list[Array], Array]:
    """For each of `STEPS`, a matrix with a column for each word. Then each word's likeliest role in names, hashed."""
    capitals, acronym, coarse, middle, fine, *likeness = words.lexicon.T
    is_capitalised, is_rare = has(words.traits, Trait.CAPITALISED), ~has(words.traits, Trait.PLAIN)
    is_address = has(words.traits, Trait.ADDRESS) & is_rare
    takes_roles = has(words.traits, Trait.LETTERED) & is_rare
    roles = np.zeros((ROLES, len(words)), np.uint8)
    roles[:, takes_roles] = lexicon.roles(words.text[takes_roles].tolist()).T
    has_roles, takes_roles = roles.any(axis=0), takes_roles & ~is_address
    role = _likeliest_roles(words, roles, takes_roles)
    lower = [lower_form(word).encode() for word in words.text]
    is_listed = (words.lists >> _LISTS & 1 > 0) & is_rare
    classes = {
        "title": has(words.traits, Trait.HONORIFIC),
        "firm": column(lang.legal_forms.__contains__, words.key),
        "date": has(words.traits, Trait.CALENDAR),
    }

    def affix(part: slice) -> Array:
        return np.fromiter(map(zlib.crc32, map(itemgetter(part), lower)), np.uint32, len(lower))

    def anywhere_near(side: str) -> list[Array]:
        return [
            feature(f"{side}w", words.lower),
            feature(f"{side}s", words.shape),
            feature(f"{side}k2", middle),
            *(feature(side + name) * (holds & is_capitalised) for name, holds in classes.items()),
        ]

    own = [
        *anywhere_near(""),
        feature("c", is_capitalised, capitals),
        feature("e3", is_capitalised, affix(np.s_[-3:])),
        feature("k1", coarse) * is_rare,
        feature("k3", fine) * is_rare,
        feature("a", words.shape, acronym) * is_rare,
        *(feature(name, affix(part)) * is_rare for name, part in _AFFIXES.items()),
        feature("list", is_capitalised, _LISTS) * is_listed,
        # Roles say all that likeness to each type's names does, and more.
        *(
            feature(name, is_capitalised, steps) * (is_rare & ~has_roles)
            for name, steps in zip(("per", "org", "loc"), likeness, strict=True)
        ),
        feature("address") * is_address,
        feature("address", is_capitalised) * is_address,
        feature("role", is_capitalised) * (takes_roles & ~has_roles),
        feature("role", is_capitalised, _ROLES, roles)
        * (takes_roles & has_roles & ((roles > 0) | (_ROLES == 0))),
    ]
    next_to = [
        [
            *anywhere_near(side),
            feature(f"{side}k3", fine),
            feature(f"{side}c", capitals) * is_capitalised,
            feature(f"{side}role", role) * is_capitalised,
            feature(f"{side}t", *likeness) * (is_capitalised & ~has_roles),
            feature(f"{side}list", is_capitalised, _LISTS) * (is_listed & is_capitalised & ~has_roles),
        ]
        for side in "<>"
    ]
    further = [[feature(f"{side}w", words.lower), feature(f"{side}k1", coarse)] for side in "{}"]
    return [np.vstack(each) for each in (own, *next_to, *further)], role


def _likeliest_roles(words: Words, roles: Array, takes_roles: Array) -> Array:
    """A word that takes none stands for itself if it may join a name's words, and else for its shape."""
    likeliest = 1 + 2 * roles.argmax(axis=0) + (roles.max(axis=0) > _LIKELY_ROLE)
    named = _ROLE_NAMES[has(words.traits, Trait.CAPITALISED).astype(np.intp), likeliest * roles.any(axis=0)]
    return np.where(takes_roles, named, np.where(has(words.traits, Trait.JOINER), words.lower, words.shape))
