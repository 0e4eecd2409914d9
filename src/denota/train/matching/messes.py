"""Write a name as it turns up in a column."""

import random
import re

from denota.names.parse import parse
from denota.names.parts import Gender, Tag
from denota.names.tables import tables
from denota.names.vocabulary import other_forms
from denota.text.normalize import fold
from denota.train.matching.people import respelt
from denota.train.matching.wording import AND, FORMS, Reworder, is_east_asian, without_legal_form
from denota.train.rewrite import unaccented, with_slip

_BRANCHES = {
    "en": "#{}|# {}|Store {}|Store #{}|{}|- {}",
    "pt": "#{}|Loja {}|Filial {}|{}",
    "es": "#{}|Suc. {}|Sucursal {}|Tienda {}|{}",
}
_TITLES = {
    Gender.MALE: {"en": "Mr|Mr.|Sir|Dr.", "pt": "Sr.|Dr.|Eng.|Dom", "es": "Sr.|Dr.|Don|Lic."},
    Gender.UNKNOWN: {"en": "Dr.|Dr|Prof.", "pt": "Dr.|Prof.", "es": "Dr.|Ing."},
    Gender.FEMALE: {"en": "Mrs.|Ms|Miss|Dr", "pt": "Sra.|Dra.|D.", "es": "Sra.|Dra.|Doña"},
}
_WIDER = {
    "en": "Group|Holdings|International|Stores|USA|UK",
    "pt": "Grupo|Brasil|Portugal",
    "es": "Grupo|España|México",
}
_FIELD_WIDTHS = (20, 22, 25, 30)


class Messer:
    def __init__(self, lang: str, chance: random.Random) -> None:
        self._lang, self._chance, self._wording = lang, chance, Reworder(lang, chance)
        self._one_of = self._wording.one_of

    def cell(self, name: str, kind: str | None, care: float = 0.0, *, is_transliterated: bool = False) -> str:
        """With `care`, that share of cells only differ in case and accents."""
        roll = self._chance.random
        if roll() >= care:
            typos = 0.02 if kind == "PER" and is_east_asian(name) else 0.13
            name = respelt(name, self._chance) if is_transliterated and roll() < 0.6 else name
            name = self._person(name) if kind == "PER" else self._body(name) if kind == "ORG" else name
            if roll() < typos:
                name = self._mistyped(name)
            elif roll() < 0.02:
                name = name.replace(" ", "", self._chance.choice([1, 9]))
        return self._typed(name)

    def _mistyped(self, name: str) -> str:
        words = name.split()
        if long := [at for at, word in enumerate(words) if len(word) > 4 and word.isalpha()]:
            at = self._chance.choice(long)
            words[at] = with_slip(words[at], self._chance)
        return " ".join(words)

    def _typed(self, name: str) -> str:
        roll = self._chance.random
        if roll() < 0.3:
            name = unaccented(name)
        if roll() < 0.15:
            name = name.replace(".", "")
        return name.upper() if roll() < 0.22 else name.lower() if roll() < 0.08 else name

    def _person(self, name: str) -> str:
        roll, words, parsed = self._chance.random, name.split(), parse(name, "PER")
        if len(words) < 2 or "," in name:
            return name
        if is_east_asian(name):
            joined = self._chance.choice(["", "-", " "]).join(re.split("[ -]", " ".join(words[1:])))
            return self._chance.choice(["{0} {1}", "{1} {0}", "{0}, {1}"]).format(words[0], joined)
        suffix = []
        if len(words) > 2 and parsed.meanings(Tag.GENERATION):
            words.pop()
            spellings = self._wording.generations(name)
            suffix = [self._chance.choice(spellings)] if spellings and roll() < 0.8 else []
        surnames = 2 if self._lang == "es" and len(words) > 2 and words[-2].istitle() else 1
        given, family = words[:-surnames], words[-surnames:]
        if roll() < 0.14 and (forms := other_forms().get(fold(given[0]))):
            given[0] = self._chance.choice(sorted(forms)).title()
        if roll() < 0.35:
            given, family = (given[:1], family) if surnames == 1 or roll() < 0.3 else (given, family[:1])
        elif roll() < 0.2:
            given[1:] = [f"{word[0]}." for word in given[1:] if word.istitle()]
        if roll() < 0.14:
            given = [f"{word[0]}." for word in given if word[0].isupper()] or given
            given = ["".join(given)] if roll() < 0.3 else given
        if roll() < 0.3:
            return f"{' '.join(family + suffix)}{', ' if suffix or roll() < 0.75 else ' '}{' '.join(given)}"
        return " ".join([*[self._one_of(_TITLES[parsed.gender])] * (roll() < 0.06), *given, *family, *suffix])

    def _body(self, name: str) -> str:
        roll, has_form = self._chance.random, bool(parse(name, "ORG").meanings(Tag.LEGAL_FORM))
        name = (roll() < 0.4 and self._wording.renumbered(name, same_number=True)) or name
        words = without_legal_form(name).split()
        main = [word for word in words if word[0].isupper() and word.lower() not in tables().particles]
        if roll() < (0.09 if len(main) > 2 else 0.06 * ("&" in words)):
            return "".join(word[0] for word in words if word in main or word == "&")
        if roll() < 0.4:
            words = [{"&": AND[self._lang], AND[self._lang]: "&"}.get(word, word) for word in words]
        if roll() < 0.15 and len(main) > 1:
            words = [
                self._clipped(word) if word in main and roll() < (0.6 if word != main[0] else 0.15) else word
                for word in words
            ]
        if roll() < 0.05 and len(words) > 1:
            at = self._chance.randrange(len(words) - 1)
            words[at : at + 2] = [words[at] + self._chance.choice(["", "-"]) + words[at + 1].lower()]
        if roll() < 0.04 and len(words) > 1:
            words = [*words[1:-1], f"{words[-1]},", words[0]]
        if roll() < 0.04:
            words.append(self._one_of(_WIDER))
        if roll() < (0.5 if has_form else 0.18):
            words.append(self._one_of(FORMS))
        elif roll() < 0.1:
            if self._lang == "en" and roll() < 0.3:
                words.append(self._chance.choice(["Stores", "Store", "Shop", "Branch"]))
            words.append(
                self._one_of(_BRANCHES).format(self._chance.randint(1, 10 ** self._chance.randint(2, 5)))
            )
        cell = " ".join(words)
        return cell[: self._chance.choice(_FIELD_WIDTHS)].rstrip() if roll() < 0.05 else cell

    def _clipped(self, word: str) -> str:
        known = sorted(form for form in other_forms().get(fold(word), ()) if len(form) < len(word) - 1)
        if len(word) < 7:
            return word
        bare = word[0] + re.sub("[aeiou]", "", fold(word[1:]))
        return self._chance.choice(
            [*known, *known, word[:3], word[:4] + ".", word[:5], bare[:3] + bare[3:][-1:]]
        ).title()
