"""Make up someone else, who is named nearly as a given thing is."""

import random
from collections.abc import Callable, Sequence
from functools import cached_property
from string import ascii_uppercase

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA, JaroWinkler

from denota.names.parse import parse
from denota.names.parts import Tag
from denota.names.vocabulary import other_forms, skeleton
from denota.text.normalize import fold
from denota.train.matching.people import counterparts, east_asian_neighbour, with_other_patronymic
from denota.train.matching.things import Thing
from denota.train.matching.wording import (
    FORMS,
    GENERATIONS,
    HOLDING_BODIES,
    LINES,
    NAMED_AFTER,
    PLACES,
    Reworder,
    is_east_asian,
    without_legal_form,
)


class Neighbours:
    """New words come from `others`. Each way gives None where the name does not lend itself to it."""

    def __init__(self, others: Sequence[Thing], lang: str, chance: random.Random) -> None:
        self._others, self._chance, self._wording = others, chance, Reworder(lang, chance)

    def of(self, thing: Thing) -> Thing | None:
        ways: dict[Callable[[str], str | None], float]
        if thing.type != "PER":
            ways = {
                self._other_word: 4,
                self._similar_word: 2,
                self._other_number: 8,
                self._sister: 3,
                self._other_initials: 5,
                self._holder: 1,
            }
        elif is_east_asian(thing.name):
            ways = {self._other_syllable: 1}
        else:
            ways = {
                self._other_name: 3,
                self._similar_word: 4,
                self._other_gender: 4,
                self._other_generation: 6,
                self._other_patronymic: 12 * thing.is_transliterated,
                self._swapped: 4,
                self._named_after: 1.5,
            }
        for way in self._chance.choices(list(ways), list(ways.values()), k=4):
            if (name := way(thing.name)) and fold(name) != fold(thing.name):
                return Thing(name, "ORG" if way == self._named_after else thing.type)
        return None

    def _other(self) -> list[str]:
        return self._chance.choice(self._others).name.split()

    def _if_other(self, name: str, words: list[str]) -> str | None:
        """The new word must take an old one's place, and be no nickname for it."""
        before, after = (set(parse(each).words) for each in (name, " ".join(words)))
        is_same = any(other_forms().get(word, set()) & after for word in before - after)
        return " ".join(words) if before - after and after - before and not is_same else None

    def _other_name(self, name: str) -> str | None:
        words, other = name.split(), self._other()
        if len(words) < 2:
            return None
        if len(words) > 2 and words[1].istitle() and self._chance.random() < 0.4:
            words[1] = f"{other[0][0]}." if words[1].endswith(".") else other[0]
        else:
            at = self._chance.choice([0, -1])
            words[at] = other[at]
        return self._if_other(name, words)

    @cached_property
    def _words(self) -> list[str]:
        return sorted(
            {word for each in self._others for word in each.name.split() if word.isalpha() and word.istitle()}
        )

    def _similar_word(self, name: str) -> str | None:
        """One that starts or ends as the name's own does, and is too far from it for a slip: Martins for Marques."""
        words = name.split()
        old = words[at := self._chance.randrange(len(words))]
        near = process.extract(
            old, self._words, scorer=self._chance.choice([JaroWinkler.similarity, fuzz.ratio]), limit=5
        )
        others = [
            new
            for new, *_ in near
            if OSA.distance(fold(old), fold(new)) > 1 and skeleton(fold(old)) != skeleton(fold(new))
        ]
        if len(words) < 2 or len(old) < 4 or not others:
            return None
        return self._if_other(name, [*words[:at], self._chance.choice(others), *words[at + 1 :]])

    def _other_gender(self, name: str) -> str | None:
        first, *rest = name.split()
        twins = counterparts().get(fold(first))
        return self._if_other(name, [self._chance.choice(twins), *rest]) if twins and rest else None

    def _other_generation(self, name: str) -> str | None:
        """A man with no suffix may be the father, but he is not his own son."""
        own, new = parse(name, "PER"), self._wording.one_of(GENERATIONS)
        stem = name.rpartition(" ")[0].rstrip(",") if own.meanings(Tag.GENERATION) else name
        if stem == name and self._chance.random() < 0.9:
            return None
        other = parse(f"{stem} {new}", "PER").meanings(Tag.GENERATION)
        return f"{stem} {new}" if other not in ([], own.meanings(Tag.GENERATION) or ["senior"]) else None

    def _other_patronymic(self, name: str) -> str | None:
        return with_other_patronymic(name, self._chance)

    def _swapped(self, name: str) -> str | None:
        """Two surnames, or two given names."""
        words, parts = name.split(), parse(name, "PER").parts
        if len(words) != len(parts):
            return None
        places = [at for at in range(len(parts) - 1) if parts[at].tag == parts[at + 1].tag <= Tag.SURNAME]
        if not places:
            return None
        at = self._chance.choice(places)
        return " ".join([*words[:at], words[at + 1], words[at], *words[at + 2 :]])

    def _other_syllable(self, name: str) -> str | None:
        return east_asian_neighbour(name, self._chance)

    def _named_after(self, name: str) -> str:
        if self._chance.random() < 0.25:
            return f"{name} {self._wording.one_of(LINES)} {self._wording.one_of(FORMS)}"
        return self._wording.one_of(NAMED_AFTER).format(name)

    def _holder(self, name: str) -> str:
        return self._wording.one_of(HOLDING_BODIES).format(without_legal_form(name))

    def _other_word(self, name: str) -> str | None:
        words, other = name.split(), self._other()
        if len(words) < 2:
            return None
        at = self._chance.choice([at for at, word in enumerate(words) if word[0].isupper()] or [0])
        alike = [word for _ in range(30) for word in self._other() if word[0] == words[at][0]]
        words[at] = self._chance.choice([*alike[:2], other[-1] if at else other[0]])
        return self._if_other(name, words)

    def _other_number(self, name: str) -> str | None:
        return self._wording.renumbered(name, same_number=False)

    def _sister(self, name: str) -> str | None:
        """In another country, or another line of business."""
        tags = {part.word: part.tag for part in parse(name, "ORG").core}
        words = name.split()
        if not (
            places := [at for at, word in enumerate(words) if tags.get(fold(word)) in (Tag.PLACE, Tag.LINE)]
        ):
            return None
        at = self._chance.choice(places)
        words[at] = self._wording.one_of(PLACES if tags[fold(words[at])] == Tag.PLACE else LINES)
        return self._if_other(name, words)

    def _other_initials(self, name: str) -> str | None:
        words = without_legal_form(name).split()
        if name.isupper() or not (
            found := [word for word in words if word.isupper() and word.isalpha() and len(word) > 1]
        ):
            return None
        letters = list(found[0])
        if self._chance.random() < 0.5:
            self._chance.shuffle(letters)
        else:
            letters[self._chance.randrange(len(letters))] = self._chance.choice(ascii_uppercase)
        return name.replace(found[0], "".join(letters))
