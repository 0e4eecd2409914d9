"""Write a list's entries as its keeper would, around the names that a text uses."""

import random
from functools import cache

from faker import Faker

from denota.kb.additions import Entry
from denota.names.parse import parse
from denota.names.parts import Tag
from denota.names.vocabulary import other_forms, shipped_vocabulary
from denota.text.languages import language
from denota.text.normalize import fold
from denota.train.generation.frames import frames_of
from denota.train.matching.people import respelt
from denota.train.matching.registers import Register
from denota.train.matching.things import Thing
from denota.train.matching.wording import AND, FORMS, LINES, Reworder, without_legal_form
from denota.train.rewrite import unaccented, with_slip

# Model-written.
_WITH_HEAD = {
    "en": "{} River|River {}|Lake {}|Mount {}|{} Island|{} Valley|{} Mountains|{} Bay|{} District|Cape {}",
    "pt": "Rio {}|Lago {}|Serra de {}|Ilha de {}|Vale do {}|Cabo {}|Monte {}",
    "es": "Río {}|Lago {}|Sierra de {}|Isla {}|Valle del {}|Cabo {}|Cerro {}",
}
_CONSONANTS = "bcdfgklmnprstvz"
_REGISTERED = 3000
_SHORTEST_RESPELT = 6


@cache
def register(lang: str) -> list[Thing]:
    """Private people and small firms."""
    frames = frames_of(language(lang))
    faker = Faker(frames.people if frames else None)
    faker.seed_instance(0)
    brands, towns = ([draw() for _ in range(500)] for draw in (faker.last_name, faker.city))
    return Register(lang, brands, towns, random.Random(lang)).things(_REGISTERED, 0.6)


@cache
def _name_parts(lang: str, tag: Tag) -> list[str]:
    people = (
        (each.name.split(), parse(each.name, "PER").core) for each in register(lang) if each.type == "PER"
    )
    at = 0 if tag == Tag.GIVEN else -1
    return [
        words[at]
        for words, core in people
        if core[at].tag == tag and words[at].isalpha() and unaccented(words[at]).isascii()
    ]


def commonness(name: str) -> float:
    """From 0 to 1: how likely a stranger is to have these words in their name."""
    return max(1 - sum(shipped_vocabulary().word(word).rarity ** 2 for word in parse(name).words), 0)


class EntryWriter:
    """One list's entries are all written in one manner."""

    def __init__(self, lang: str, chance: random.Random) -> None:
        self._lang, self._chance, self._wording = lang, chance, Reworder(lang, chance)
        self._one_of = self._wording.one_of
        self._has_types, self._has_legal_names = chance.random() < 0.75, chance.random() < 0.4
        self._case = chance.choice([str, str, str, str.upper, unaccented])
        self._most_words = chance.choice([0, 0, 0, 4, 12, 25])

    def entry(
        self, name: str, kind: str | None, description: str = "", aliases: tuple[str, ...] = ()
    ) -> Entry:
        return {
            "name": self._case(name),
            "aliases": list(map(self._case, aliases)),
            "type": kind if self._has_types else None,
            "description": " ".join(description.split()[: self._most_words]),
        }

    def called(self, name: str, kind: str | None, description: str = "") -> Entry:
        """One that has just this name, or has it as an alias of its legal name."""
        if self._has_legal_names and kind == "PER" and " " in name:
            return self.entry(self.longer(name, kind), kind, description, (name,))
        if self._has_legal_names and kind == "ORG" and not parse(name).meanings(Tag.LEGAL_FORM):
            if self._chance.random() < 0.5:
                return self.entry(f"{name} {self._one_of(FORMS)}", kind, description)
            return self.entry(self.longer(name, kind), kind, description, (name,))
        return self.entry(name, kind, description)

    def longer(self, name: str, kind: str | None) -> str:
        """One of which this is a piece."""
        chance = self._chance
        if kind == "LOC":
            return self._one_of(_WITH_HEAD).format(name)
        if kind != "PER":
            return (
                f"{name} {self._one_of(LINES)} {self._one_of(FORMS) if chance.random() < 0.6 else ''}".strip()
            )
        given, middle = chance.sample(_name_parts(self._lang, Tag.GIVEN), 2)
        surname, second = chance.sample(_name_parts(self._lang, Tag.SURNAME), 2)
        first, _, rest = name.partition(" ")
        if rest:
            ways = [self.with_middle_name(name), f"{given} {name}", f"{name} {surname}"]
            iberian = [f"{name} {surname}", f"{first} {surname} {rest}", f"{given} {name} {surname}"]
        elif shipped_vocabulary().word(parse(name).key).is_given_name:
            ways, iberian = [f"{name} {surname}"], [f"{name} {surname} {second}"]
        else:
            ways = [f"{given} {name}", f"{given} {name}", f"{given} {middle[0]}. {name}"]
            iberian = [f"{given} {name} {surname}", f"{given} {surname} {name}"]
        return chance.choice(
            ways + iberian * (1 + 2 * (self._lang != "en")) * (self._has_legal_names or self._lang != "en")
        )

    def with_middle_name(self, name: str) -> str:
        first, _, rest = name.partition(" ")
        middle = self._chance.choice(
            _name_parts(self._lang, Tag.SURNAME if self._lang == "pt" else Tag.GIVEN)
        )
        return f"{first} {middle[0] + '.' if self._chance.random() < 0.4 else middle} {rest}"

    def respelt(self, name: str) -> str:
        """As a text of another time or another hand has it."""
        if len(name) < _SHORTEST_RESPELT:
            return name
        return with_slip(name, self._chance) if self._chance.random() < 0.4 else respelt(name, self._chance)

    def in_other_words(self, name: str, kind: str | None) -> str:
        """The same name, with its generation, given name, number, conjunction or legal form written another way."""
        chance, words = self._chance, name.split()
        if kind == "PER":
            if len(words) > 2 and (spellings := self._wording.generations(name)):
                return " ".join([*words[:-1], chance.choice(spellings).strip("()")])
            forms = sorted(other_forms().get(fold(words[0]), ()))
            return " ".join([chance.choice(forms).title(), *words[1:]]) if forms and words[1:] else name
        bare = without_legal_form(self._wording.renumbered(name, same_number=True) or name)
        bare = bare.replace("&", self._one_of(AND)) if chance.random() < 0.6 else bare
        return f"{bare} {self._one_of(FORMS)}" if chance.random() < 0.4 else bare

    def stranger(self, name: str, kind: str | None, description: str = "") -> Entry:
        """One of whose name this is only a piece. It is written as any other entry, so that nothing else gives it away."""
        return self.called(self.longer(name, kind), kind, description)

    def rhyming(self, name: str) -> str:
        """Another name, whose longest word has another start, or a syllable more or less."""
        chance, words = self._chance, name.split()
        word = max(words, key=len)
        syllable = chance.choice(_CONSONANTS) + chance.choice("aeiou")
        others = [
            chance.choice(_CONSONANTS.replace(word[0].lower(), "")) + word[1:],
            syllable + word,
            word + syllable,
        ]
        others += [
            word[:3] + syllable + word[3:],
            syllable + word[2:] + syllable[0],
            word[2:],
            word[:-2] + syllable,
        ]
        return name.replace(word, chance.choice(others).capitalize())

    def others(self) -> list[Entry]:
        """Those that no text names."""
        (count,) = self._chance.choices([3, 30, 300], [6, 5, 1])
        return [self.entry(each.name, each.type) for each in self._chance.sample(register(self._lang), count)]
