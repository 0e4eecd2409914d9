"""Draws people for slots: a KB's own, private ones from Faker, and private namesakes of the famous."""

import random
import re
from dataclasses import replace
from functools import cache

from faker import Faker

from denota.kb.implied import base_name
from denota.kb.schema import ENTITY, LINKS, type_code
from denota.text.normalize import name_key
from denota.train.drawing import seeded
from denota.train.examples import GoldAnswer
from denota.train.generation.atlas import Atlas
from denota.train.generation.fillers import NIL, UNKNOWN, Census, Filler, Pool, Unfilled, bearers, made_up
from denota.train.generation.frames import Frames

ROLES = frozenset({"person", "famous", "double", "private", "paged", "surname", "given", "placelike"})
_NAMES_DRAWN = 1200
_DRAWS = 20
_NAMES_LOOKED_UP = 60_000
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")


class People:
    def __init__(self, atlas: Atlas, census: Census, frames: Frames, chance: random.Random) -> None:
        self._atlas, self._kb, self._lang, self._chance = atlas, atlas.kb, atlas.lang, chance
        people = census.of_type("PER")
        self._famous: Pool[int] = Pool(people.rows, people.fame)
        self._sport_words = set(frames.sport_words.split()) | self._lang.trades
        self._callings = set(self._lang.wiki.kinds.nouns.get("PER", "").split()) | self._lang.trades
        self._given: dict[bool, list[str]] = {False: [], True: []}  # by whether it is a woman's
        self._surnames: list[str] = []
        for locale in frames.people:
            faker = Faker(locale, use_weighting=False)
            faker.seed_instance(chance.getrandbits(32))
            for _ in range(_NAMES_DRAWN):
                self._given[False].append(faker.first_name_male().strip())
                self._given[True].append(faker.first_name_female().strip())  # Some have a stray space.
                self._surnames.append(faker.last_name().strip())
        women, men = set(self._given[True]), set(self._given[False])
        self._is_woman = dict.fromkeys(women - men, True) | dict.fromkeys(men - women, False)
        self._known, self._like_places = cache(self._read), cache(self._find_like_places)
        self._paged = cache(self._find_paged)

    def draw(self, role: str, woman: bool | None) -> Filler:
        """`woman` is None where the frame suits anyone."""
        chance = self._chance
        if role in ("famous", "double") or (role == "person" and self._famous and chance.random() < 0.5):
            return self._from_kb(woman, as_double=role == "double")
        woman = chance.random() < 0.5 if woman is None else woman
        if role == "paged":
            return self._paged(woman).draw(chance)
        given, family = chance.choice(self._given[woman]), self.surname()
        if role in ("surname", "placelike") and chance.random() < 0.75:
            family = self._like_places(None).draw(chance)
        if role in ("given", "placelike") and chance.random() < 0.6:
            given = self._like_places(woman).draw(chance)
        if role in ("surname", "given"):
            return made_up(self._kb, family if role == "surname" else given, "PER")
        if chance.random() < (0.03 if self._lang.code == "en" else 0.3):
            family = f"{self.surname()} {family}"
        return made_up(self._kb, f"{given} {family}", "PER", family)

    def surname(self) -> str:
        return self._surname(self._chance)

    def _surname(self, chance: random.Random) -> str:
        name = chance.choice(self._surnames)
        return name if name[0].isupper() else name.split()[-1]

    def _find_like_places(self, woman: bool | None) -> Pool[str]:
        """Surnames, for None, or given names, that are also places' names. The larger places come oftener."""
        names = dict.fromkeys(self._surnames if woman is None else self._given[woman])
        rows = {
            name: self._kb.named(name_key(name))[:8, ENTITY].tolist() for name in names if name[0].isupper()
        }
        sizes = {
            name: max((self._atlas.place(row).size for row in rows[name] if row in self._atlas), default=0)
            for name in rows
        }
        return Pool(list(sizes), [0.01 + min(size, 3e6) ** 0.5 for size in sizes.values()])

    def _find_paged(self, woman: bool) -> Pool[Filler]:
        """Private people whose names only pages with no text and no links have. Nothing ties them to those."""
        found, chance = [], seeded("paged", woman)  # and not that of the example that first asks
        for _ in range(_NAMES_LOOKED_UP):
            given, family = chance.choice(self._given[woman]), self._surname(chance)
            rows = bearers(self._kb, f"{given} {family}")[:, ENTITY]
            if len(rows):
                facts = self._kb.facts(rows)
                if not any(
                    facts[each].any() for each in ("length", "links", "level", "outside", "from_list")
                ):
                    found.append(Filler(f"{given} {family}", "PER", NIL, family_name=family))
        return Pool(found, [1] * len(found))

    def _from_kb(self, woman: bool | None, as_double: bool) -> Filler:
        for _ in range(_DRAWS):
            person, words = self._known(int(self._famous.draw(self._chance)))
            if person is None or woman not in (None, self._is_woman.get(person.text.split()[0])):
                continue
            if not as_double:
                return person
            # Whom nothing describes, or who plays for a living, could be the very one.
            if words and self._sport_words.isdisjoint(words):
                return replace(person, answer=NIL)
        raise Unfilled

    def _read(self, row: int) -> tuple[Filler | None, list[str]]:
        """The person, if the name is a given name and a surname and is chiefly theirs, and their description."""
        card = self._kb.card(row)
        name = base_name(card["name"], "PER")
        words = name.split()
        is_plain = (
            1 < len(words) < 5 and words[0][0].isupper() and words[-1].istitle() and words[-1].isalpha()
        )
        if (
            not is_plain
            or words[1] in ("of", "the")
            or self._kb.named(name_key(name))[:1, ENTITY].tolist() != [row]
        ):
            return None, []
        has_two_surnames = self._lang.code == "es" and len(words) > 2 and words[-2] in self._surnames
        family = " ".join(words[-2:] if has_two_surnames else words[-1:])
        return Filler(name, "PER", GoldAnswer(row), row, family_name=family), _WORD.findall(
            card.get("description", "")
        )

    def related(self, person: Filler, step: str) -> Filler:
        family = person.family_name
        given = person.text.removesuffix(family).split()
        initials = [word if word.islower() else f"{word[0]}." for word in given]
        match step:
            case "last":
                return replace(person, text=family)
            case "first":
                return replace(person, text=given[0])
            case "inverted":
                return replace(person, text=f"{family}, {' '.join(given)}")
            case "initials":
                return self._unless_shared(person, " ".join([*initials, family]))
            case "cited":
                return self._unless_shared(person, f"{family}, {' '.join(initials)}")
            case "alone":
                return self._unless_shared(person, family)
            case "calling" if person.row >= 0:
                if callings := [word for word in self._known(person.row)[1] if word in self._callings]:
                    return Filler(self._chance.choice(callings[:2]))
        raise Unfilled

    def _unless_shared(self, person: Filler, name: str) -> Filler:
        """A short name with no full one beside it has a sure answer only if no other person goes by the surname."""
        postings = self._kb.named(name_key(person.family_name)).astype("i8")
        facts = self._kb.facts(postings[:, ENTITY])
        fame = (1 + facts["links"] + 5 * postings[:, LINKS]) * (facts["type"] == type_code("PER"))
        own = fame[postings[:, ENTITY] == person.answer.entity].sum()
        return replace(person, text=name, answer=person.answer if own >= 0.6 * fame.sum() else UNKNOWN)
