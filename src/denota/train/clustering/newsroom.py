"""Collections made of excerpts, with what a wiki lacks: people in the news every day, their kin, and private people."""

import math
import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from faker import Faker

from denota.kb.schema import TYPES
from denota.names.parse import parse
from denota.pipeline.recognize.crf import crf_for
from denota.pipeline.tables import Unknown, Wording
from denota.pipeline.unknown import wording
from denota.text.languages import language
from denota.text.lexicon import GIVEN_NAME
from denota.text.terms import text_hash
from denota.train.clustering.pool import Excerpt, Named
from denota.train.generation.frames import frames_of
from denota.train.matching.neighbours import Neighbours
from denota.train.matching.people import respelt
from denota.train.matching.things import Thing
from denota.train.rewrite import with_slip

Labelled = list[tuple[str, Unknown]]
"""A document's NILs, each with its entity."""

_SIZES = (4, 3000)
_NAMES_DRAWN = 5000
_MISTYPED = 0.05
_SUFFIXES = ("Jr.", "Jr.", "III", "Filho", "Neto", "Júnior")
# By its letters, the chance that a body's initials are also someone else's name in a collection.
_ACRONYM_TAKEN = {2: 0.08, 3: 0.04, 4: 0.01}


class _Draft(NamedTuple):
    excerpt: Excerpt
    own: Labelled
    added: Labelled


class Newsroom:
    """`pool` is of one language and one kind of KB."""

    def __init__(self, pool: Sequence[Excerpt], lang: str, chance: random.Random) -> None:
        self._chance, self._lang, self._lexicon = chance, language(lang), crf_for(lang).lexicon
        self._by_article: dict[int, list[Excerpt]] = defaultdict(list)
        self._by_type: dict[str, list[Named]] = defaultdict(list)
        for each in pool:
            self._by_article[each.article].append(each)
            for named in each.names:
                self._by_type[named.full.type] += [named] * bool(named.short)
        self._targets = {
            article: {named.entity for each in own for named in each.names}
            for article, own in self._by_article.items()
        }
        frames = frames_of(self._lang)
        faker = Faker(list(frames.people) if frames else None)
        faker.seed_instance(chance.getrandbits(32))
        self._given, self._surnames = (
            _unevenly(draw, chance) for draw in (faker.first_name, faker.last_name)
        )
        self._neighbours = {
            kind: Neighbours(
                [Thing(each.full.name.title(), kind) for each in self._by_type[kind]], lang, chance
            )
            for kind in ("PER", "ORG")
        }
        self._generic = [name for name in _shared_by_bodies(pool) if self._is_of_common_nouns(name)]

    def collection(self) -> list[Labelled]:
        chance = self._chance
        bare = chance.choice([0.02, 0.1, 0.25])
        drafts = [
            _Draft(each, [self._written(named, bare * (1 + each.is_brief)) for named in each.names], [])
            for each in self._excerpts(round(_log_uniform(chance, *_SIZES)))
        ]
        if chance.random() < 0.7:
            self._add_newsmakers(drafts)
        if chance.random() < 0.6:
            self._add_private_people(drafts)
        for draft in drafts:
            self._add_other_mentions(draft)
        self._add_acronyms(drafts)
        self._add_namesakes(drafts)
        self._add_local_bodies(drafts)
        self._add_near_names(drafts)
        chance.shuffle(drafts)
        return list(map(_finished, drafts))

    def _excerpts(self, count: int) -> list[Excerpt]:
        """On one subject or on anything, and all brief, all long or of both kinds."""
        chance, articles = self._chance, list(self._by_article)
        chance.shuffle(articles)
        if chance.random() < 0.5:
            subject = self._targets[articles[0]]
            articles.sort(
                key=lambda each: -len(self._targets[each] & subject) / len(self._targets[each]) ** 0.5
            )
        kinds, most = chance.choice([[True], [False], [True, False]]), chance.choice([1, 3, 100, 100])
        own = ([each for each in self._by_article[at] if each.is_brief in kinds][:most] for at in articles)
        return [each for excerpts in own for each in excerpts][:count]

    def _written(self, named: Named, bare: float) -> tuple[str, Unknown]:
        unknown = named.short if named.short and self._chance.random() < bare else named.full
        if text_hash(unknown.name) % 2:  # The lexicon knows a wiki's names, but few of a user's.
            unknown = unknown._replace(wording=Wording(*unknown.wording)._replace(fame=0))
        return named.entity, unknown

    def _add_newsmakers(self, drafts: list[_Draft]) -> None:
        """As in news, the second is named about half as often as the first, and the third a third."""
        chance = self._chance
        most = len(drafts) * _log_uniform(chance, 0.02, 0.25)
        for rank in range(1, min(int(most), 80) + 1):
            named = chance.choice(self._by_type["PER" if chance.random() < 0.7 else "ORG"])
            count, bare = most / rank, chance.choice([0, 0.1, 0.3, 0.5, 0.7, 0.9, 1])
            self._spread(named, count, bare, drafts)
            for kin in self._kin(named) if chance.random() < 0.3 else ():
                share = _log_uniform(chance, 0.005, 1)
                self._spread(kin, count * share, bare * share * chance.random(), drafts)

    def _kin(self, named: Named) -> Iterator[Named]:
        """Others whose names hold the short one."""
        chance, short = self._chance, named.short
        for _ in range(chance.randint(1, 3) if short and named.full.type == "PER" else 0):
            assert short
            given, surname, held = (
                chance.choice(self._given),
                chance.choice(self._surnames),
                short.name.title(),
            )
            is_given = named.full.name.startswith(short.name)
            usual = f"{held} {surname}" if is_given else f"{given} {held}"
            full = self._called(usual if chance.random() < 0.75 else f"{given} {held} {surname}", named.full)
            yield Named(str(chance.random()), full, short)

    def _spread(self, named: Named, count: float, bare: float, drafts: list[_Draft]) -> None:
        """Over all the documents, or a run of them, which are on related subjects."""
        chance, count = self._chance, math.ceil(count)
        reach = min(count * chance.choice([2, 5, 1000, 1000]), len(drafts))
        start = chance.randint(0, len(drafts) - reach)
        for draft in chance.sample(drafts[start : start + reach], min(count, reach)):
            # A long text gives the full name somewhere.
            _, unknown = self._written(named, bare if draft.excerpt.is_brief or bare == 1 else bare / 4)
            guessed = self._guess(named.full.type, is_short=unknown.name != named.full.name)
            outside = unknown.outside if chance.random() < 0.7 else None
            draft.added.append(
                (named.entity, unknown._replace(type=guessed.type, sure=guessed.sure, outside=outside))
            )

    def _add_private_people(self, drafts: list[_Draft]) -> None:
        """Each is in one story, which a few neighbouring documents may tell."""
        chance = self._chance
        for number in range(round(len(drafts) * chance.uniform(0, 1.5))):
            given, surname, at = (
                chance.choice(self._given),
                chance.choice(self._surnames),
                chance.randrange(len(drafts)),
            )
            for draft in drafts[at : at + chance.choice([1, 1, 1, 1, 2, 3, 5])]:
                if draft.excerpt.article == drafts[at].excerpt.article:
                    (name,) = chance.choices([f"{given} {surname}", given, surname], [6, 3, 1])
                    draft.added.append(
                        (f"private {number} of them", self._called(name, self._guess("PER", " " not in name)))
                    )

    def _add_other_mentions(self, draft: _Draft) -> None:
        """A wiki links a name once, but a text names it again, and the linker does not always see that."""
        chance = self._chance
        for named in draft.excerpt.names:
            if chance.random() < 0.1:
                (kind,) = chance.choices([named.full.type, chance.choice(TYPES)], [2, 1])
                again = (named.short or named.full)._replace(type=kind, sure=chance.random() < 0.5)
                draft.added.append((named.entity, again))

    def _add_acronyms(self, drafts: list[_Draft]) -> None:
        """Most acronyms are never spelt out, so one may match some other name by chance."""
        chance = self._chance
        for named in [named for draft in drafts for named in draft.excerpt.names if named.full.type != "PER"]:
            initials = "".join(
                word[0] for word in named.full.name.split() if word not in self._lang.particles
            )
            if chance.random() < _ACRONYM_TAKEN.get(len(initials), 0):
                acronym = self._called(initials.upper(), self._guess("ORG", is_short=True))._replace(
                    acronym=True
                )
                count = _log_uniform(chance, 0.1, 1 + len(drafts) / 50)
                self._spread(
                    Named(f"other {initials} body", acronym._replace(type="ORG"), None), count, 0, drafts
                )

    def _add_namesakes(self, drafts: list[_Draft]) -> None:
        """Many people have any given name, and posts often give no more. A firm may have its founder's whole name."""
        chance = self._chance
        written = {unknown.name: unknown for draft in drafts for _, unknown in (*draft.own, *draft.added)}
        for person in (each._replace(outside=None) for each in written.values() if each.type == "PER"):
            if " " not in person.name and person.wording[0] & GIVEN_NAME and chance.random() < 0.25:
                for _ in range(chance.randint(1, 3)):
                    chance.choice(drafts).added.append((str(chance.random()), person))
            elif chance.random() < 0.03:
                firm = person._replace(type="ORG", sure=chance.random() < 0.8)
                chance.choice(drafts).added.append((str(chance.random()), firm))

    def _add_local_bodies(self, drafts: list[_Draft]) -> None:
        """Each story has its own City Council."""
        chance = self._chance
        names = chance.sample(self._generic, min(len(self._generic), 1 + len(drafts) // 40))
        for draft in chance.sample(drafts, len(drafts) // 16 if names else 0):
            name = chance.choice(names)
            draft.added.append(
                (f"{name} {draft.excerpt.article} of them", self._called(name, self._guess("ORG", False)))
            )

    def _add_near_names(self, drafts: list[_Draft]) -> None:
        """A name misspelt, and someone else's that is nearly the same: a son's, a cousin's or a sister company's."""
        chance, share = self._chance, self._chance.choice([0.01, 0.03, 0.08])
        for at, draft in enumerate(drafts):
            for entity, unknown in [*draft.own, *draft.added]:
                if unknown.type in self._neighbours and " " in unknown.name and chance.random() < share:
                    name, roll = unknown.name.title(), chance.random()
                    if roll < 0.35:
                        name = with_slip(name, chance) if roll < 0.25 else respelt(name, chance)
                    elif roll < 0.45 and unknown.type == "PER":
                        # Mostly a son, but one writer may add the suffix that another leaves out.
                        entity, name = (
                            entity if roll < 0.38 else str(chance.random()),
                            f"{name} {chance.choice(_SUFFIXES)}",
                        )
                    elif other := self._neighbours[unknown.type].of(Thing(name, unknown.type)):
                        entity, name = str(chance.random()), other.name
                    near = drafts[min(at + chance.choice([0, 1, 1, 2, 5, 50]), len(drafts) - 1)]
                    near.added.append((entity, self._called(name, unknown)))

    def _is_of_common_nouns(self, name: str) -> bool:
        words = [self._lexicon.word(word) for word in name.split()]
        is_whole = self._lang.stop_words.isdisjoint(name.lower().split())
        is_famous = wording(name, name.lower().split(), self._lexicon).fame == 2
        return is_whole and not is_famous and all(word.capitals and not word.is_name for word in words)

    def _guess(self, entity_type: str, is_short: bool) -> Unknown:
        """Some name that shows how sure the recogniser is of such names."""
        is_mistaken = self._chance.random() < _MISTYPED
        named = self._chance.choice(
            self._by_type[self._chance.choice(["PER", "ORG"]) if is_mistaken else entity_type]
        )
        return (is_short and named.short) or named.full

    def _called(self, name: str, unknown: Unknown) -> Unknown:
        parsed = parse(name, unknown.type, self._lang)
        words = [part.word for part in parsed.bare]
        return unknown._replace(
            name=" ".join(words),
            acronym=False,
            outside=None,
            wording=wording(name, words, self._lexicon),
            gender=parsed.gender,
        )


def _unevenly(draw: Callable[[], str], chance: random.Random) -> list[str]:
    """A few names are far commoner than the rest."""
    names = list(dict.fromkeys(draw() for _ in range(_NAMES_DRAWN)))
    return chance.choices(names, [1 / (rank + 10) for rank in range(len(names))], k=_NAMES_DRAWN)


def _shared_by_bodies(pool: Sequence[Excerpt]) -> list[str]:
    """The first or last two words of several bodies' names."""
    bearers = defaultdict(set)
    for entity, unknown, _ in (named for each in pool for named in each.names):
        if unknown.type == "ORG" and len(words := unknown.name.split()) > 2:
            for part in words[:2], words[-2:]:
                bearers[" ".join(part).title()].add(entity)
    return [name for name, entities in bearers.items() if len(entities) > 2]


def _finished(draft: _Draft) -> Labelled:
    """Those who were added take the document's context, and join its company."""
    marks = [text_hash(unknown.name.rpartition(" ")[2]) for _, unknown in draft.added]
    host = draft.own[0][1]
    added = [
        (
            entity,
            unknown._replace(context=host.context, company=[*host.company, *marks[:at], *marks[at + 1 :]]),
        )
        for at, (entity, unknown) in enumerate(draft.added)
    ]
    return [(entity, each._replace(company=[*each.company, *marks])) for entity, each in draft.own] + added


def _log_uniform(chance: random.Random, low: float, high: float) -> float:
    return math.exp(chance.uniform(math.log(low), math.log(high)))
