"""Write a name as it turns up in a column."""

import random
import re

from denota.match.names import small_words, words_of
from denota.match.vocabulary import other_forms
from denota.text.normalize import fold
from denota.train.rewrite import unaccented, with_slip

FORMS = {
    "en": "Inc.|Inc|LLC|Ltd|Ltd.|Limited|Corporation|Corp.|Corp|Company|Co.|plc|LLP|& Co.|Co., Ltd.|GmbH|AG|S.A.|N.V.",
    "pt": "S.A.|SA|S/A|Lda.|Lda|Ltda.|Ltda|Unipessoal Lda|EIRELI|SGPS, S.A.|& Cia.",
    "es": "S.A.|SA|S.L.|SL|S.L.U.|S.A.U.|S.A. de C.V.|S.A.S.|S.R.L.|Ltda.|y Cía.",
}
_BRANCHES = {
    "en": "#{}|# {}|Store {}|Store #{}|{}|- {}",
    "pt": "#{}|Loja {}|Filial {}|{}",
    "es": "#{}|Suc. {}|Sucursal {}|Tienda {}|{}",
}
_TITLES = {
    "en": "Mr|Mrs.|Ms|Dr.|Dr|Prof.|Sir",
    "pt": "Sr.|Sra.|Dr.|Dra.|Eng.|D.",
    "es": "Sr.|Sra.|Dr.|Dra.|Lic.|Don",
}
_WIDER = {
    "en": "Group|Holdings|International|Stores|USA|UK",
    "pt": "Grupo|Brasil|Portugal",
    "es": "Grupo|España|México",
}
_AND = {"en": "and", "pt": "e", "es": "y"}
_FIELD_WIDTHS = (20, 22, 25, 30)


class Messer:
    def __init__(self, lang: str, chance: random.Random) -> None:
        self._lang, self._chance = lang, chance

    def one_of(self, options: dict[str, str]) -> str:
        return self._chance.choice(options[self._lang].split("|"))

    def cell(self, name: str, kind: str | None, care: float = 0.0) -> str:
        """With `care`, that share of cells only differ in case and accents."""
        if self._chance.random() >= care:
            name = self._person(name) if kind == "PER" else self._body(name) if kind == "ORG" else name
            if self._chance.random() < 0.13:
                name = self._mistyped(name)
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
        roll, words = self._chance.random, name.split()
        if len(words) < 2 or "," in name:
            return name
        if words_of(name).suffix and len(words) > 2 and roll() < 0.5:
            words.pop()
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
            return f"{' '.join(family)}{', ' if roll() < 0.8 else ' '}{' '.join(given)}"
        return " ".join([*[self.one_of(_TITLES)] * (roll() < 0.06), *given, *family])

    def _body(self, name: str) -> str:
        roll, words = self._chance.random, name.replace(",", "").split()
        has_form = bool(words_of(name).legal_form)
        while len(words) > 1 and (words_of(" ".join(words)).legal_form or words[-1] in ("&", "y")):
            words.pop()
        main = [word for word in words if word[0].isupper() and word.lower() not in small_words()]
        if roll() < (0.09 if len(main) > 2 else 0.06 * ("&" in words)):
            return "".join(word[0] for word in words if word in main or word == "&")
        if roll() < 0.4:
            words = [{"&": _AND[self._lang], _AND[self._lang]: "&"}.get(word, word) for word in words]
        if roll() < 0.12 and len(main) > 1:
            words = [self._clipped(word) if word in main[1:] and roll() < 0.6 else word for word in words]
        if roll() < 0.05 and len(words) > 1:
            at = self._chance.randrange(len(words) - 1)
            words[at : at + 2] = [words[at] + self._chance.choice(["", "-"]) + words[at + 1].lower()]
        if roll() < 0.04 and len(words) > 1:
            words = [*words[1:-1], f"{words[-1]},", words[0]]
        if roll() < 0.04:
            words.append(self.one_of(_WIDER))
        if roll() < (0.5 if has_form else 0.18):
            words.append(self.one_of(FORMS))
        elif roll() < 0.1:
            if self._lang == "en" and roll() < 0.3:
                words.append(self._chance.choice(["Stores", "Store", "Shop", "Branch"]))
            words.append(
                self.one_of(_BRANCHES).format(self._chance.randint(1, 10 ** self._chance.randint(2, 5)))
            )
        cell = " ".join(words)
        return cell[: self._chance.choice(_FIELD_WIDTHS)].rstrip() if roll() < 0.03 else cell

    def _clipped(self, word: str) -> str:
        known = sorted(form for form in other_forms().get(fold(word), ()) if len(form) < len(word) - 1)
        if len(word) < 7:
            return word
        bare = word[0] + re.sub("[aeiou]", "", fold(word[1:]))
        return self._chance.choice(
            [*known, *known, word[:3], word[:4] + ".", word[:5], bare[:3] + bare[3:][-1:]]
        ).title()
