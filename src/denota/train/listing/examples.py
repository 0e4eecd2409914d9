"""Lay a list over an example. A whole name of an entry means that entry, and a piece of one mostly does not."""

import random
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from denota.documents import Span
from denota.kb.additions import Entry
from denota.kb.implied import base_name
from denota.kb.layering import Layering
from denota.kb.schema import type_name
from denota.kb.space import Space
from denota.kb.twins import Twins
from denota.names.parse import parse
from denota.names.parts import Tag
from denota.text.normalize import name_key
from denota.train.examples import Example, GoldAnswer
from denota.train.listing.entries import EntryWriter, commonness, register
from denota.train.matching.neighbours import Neighbours
from denota.train.matching.things import Thing
from denota.train.memory_list import MemoryList

# An edition's index has most of its texts' names. A list that is screened against has few of them.
_EDITIONS, _IN_EDITION, _IN_SCREENING = 0.5, (0.6, 0.95), (0.05, 0.35)
_LEAST_NAMES = 4  # In a shorter text, nothing would show which kind of list it is.
_FAMOUS = 15  # links
_TELLING_CHARACTERS = 400
_CAPITALISED = re.compile(r"\b[A-ZÀ-Þ][a-zß-ÿ]{3,}\b")
_REWORDED = 0.45  # of the look-alikes' names in texts, listed or not
_HEADED = 0.3  # of the lists, the share whose entries stand among capitalised words


@dataclass
class Listing:
    entries: list[Entry] = field(default_factory=list)
    answers: dict[int, GoldAnswer] = field(default_factory=dict)  # by span, where the list changes it
    # Entries, each with its entity in the KB below.
    joined: list[tuple[int, int]] = field(default_factory=list)

    def add(self, entry: Entry, meant_by: Iterable[int] = ()) -> None:
        self.answers |= dict.fromkeys(meant_by, GoldAnswer(len(self.entries)))
        self.entries.append(entry | {"id": f"entry {len(self.entries)}"})

    def add_unmeant(self, entry: Entry, example: Example) -> None:
        """Unless it has the whole name of a span, for that would then be the entry's."""
        if name_key(entry["name"]) not in map(name_key, example.names):
            self.add(entry)

    def over(self, example: Example, writer: EntryWriter, style: str) -> Example:
        for entry in writer.others():
            self.add_unmeant(entry, example)
        own = MemoryList(self.entries, str(example.document.lang))
        pairs = np.array(self.joined, np.int64).reshape(-1, 2) + np.array([0, len(own)])
        answers = [self.answers.get(at, each) for at, each in enumerate(example.under(own).answers)]
        kb = Space(Layering([own, example.kb], Twins(pairs)))
        return replace(example, kb=kb, answers=answers, style=style, unlabelled=None)


def with_names_listed(examples: Iterable[Example], share: float) -> Iterator[Example]:
    """For examples whose spans have types. Against a wiki, only its NILs are listed."""
    for example in examples:
        if (chance := example.chance("names listed")).random() < share:
            yield _with_names_listed(example, chance)


def _with_names_listed(example: Example, chance: random.Random) -> Example:
    writer, own, has_wiki = (
        EntryWriter(str(example.document.lang), chance),
        Listing(),
        example.kb.counts["links"],
    )
    bearers = _bearers(example)
    is_edition = not has_wiki and len(bearers) >= _LEAST_NAMES and chance.random() < _EDITIONS
    coverage = (
        0.6 if len(bearers) < _LEAST_NAMES else chance.uniform(*_IN_EDITION if is_edition else _IN_SCREENING)
    )
    for (name, kind), spans in bearers.items():
        answer, roll = example.answers[spans[0]], chance.random
        may_be_listed = answer.entity is None and answer.weight if has_wiki else kind != "LOC" or is_edition
        if may_be_listed and roll() < coverage:
            written = writer.respelt(name) if roll() < (0.2 if is_edition else 0.04) else name
            if " " in name and kind == "PER" and roll() < 0.25:
                own.add(writer.entry(writer.with_middle_name(written), kind), spans)
            elif roll() < (0.65 if is_edition else 0.1) * (" " not in name or 0.3):
                own.add(writer.entry(writer.longer(written, kind), kind), spans)
            else:
                own.add(writer.called(written, kind), spans)
        elif answer.weight and (entry := _look_alike(name, kind, is_edition, writer, chance)):
            own.add_unmeant(entry, example)
    _list_namesakes_of_words(example, own, writer, chance)
    if chance.random() < _HEADED:
        example = _among_capitals(example, own.answers, chance)
    return own.over(example, writer, "edition" if is_edition else "screening")


def _look_alike(
    name: str, kind: str, is_edition: bool, writer: EntryWriter, chance: random.Random
) -> Entry | None:
    """An entry that an unlisted name does not mean."""
    roll, words = chance.random, name.split()
    if roll() < (0.05 if is_edition else 0.15) + 0.7 * commonness(name):
        return writer.stranger(name, _strangers_type(kind, chance))
    if len(name) > 3 and roll() < 0.35:
        return writer.called(writer.rhyming(name), _strangers_type(kind, chance))
    if kind == "LOC" and roll() < 0.04:
        return writer.entry(f"{name} Ltd", "ORG") | {"type": "ORG"}
    piece = chance.choice([words[:2], words[-2:]])
    if kind != "PER" and len(words) > 2 and all(map(str.istitle, piece)) and roll() < 0.5:
        return writer.entry(" ".join(piece), "PER")  # after whom it might be named
    return None


def _list_namesakes_of_words(
    example: Example, own: Listing, writer: EntryWriter, chance: random.Random
) -> None:
    """In a long list, most capitalised words are nearly some entry's name, or a piece of one."""
    in_names = set(_CAPITALISED.findall(" ".join(name for name, _ in _bearers(example))))
    for word in sorted(set(_CAPITALISED.findall(example.document.text)) - in_names):
        kind, roll = chance.choice(["PER", "PER", "LOC", "ORG"]), chance.random()
        if roll < 0.15:
            own.add(writer.stranger(word, kind))
        elif roll < 0.3:
            own.add_unmeant(writer.called(writer.rhyming(word), kind), example)


def _among_capitals(example: Example, listed: Iterable[int], chance: random.Random) -> Example:
    """As in headings and rolls of officers, where a recogniser cannot see where a name starts, and the list can."""
    text, spans = example.document.text, example.document.spans or ()
    for at in sorted(listed):
        start = max((span.end for span in spans if span.end <= spans[at].start), default=0)
        words = rf"(?:\b[^\W\d_]+ ){{1,{chance.randint(1, 3)}}}$"
        before = re.search(words, text[start : spans[at].start])
        if before and len(before[0].title()) == len(before[0]):
            text = text[: start + before.start()] + before[0].title() + text[spans[at].start :]
    return replace(example, document=replace(example.document, text=text))


def _strangers_type(kind: str, chance: random.Random) -> str:
    return kind if kind != "LOC" and chance.random() < 0.7 else chance.choice(["PER", "ORG", "ORG", "LOC"])


def _bearers(example: Example) -> dict[tuple[str, str], list[int]]:
    """The spans of each name and type. A short name goes with the first longer one that has its words."""
    typed = [
        (name, span.type) for name, span in zip(example.names, example.document.spans or (), strict=True)
    ]
    found: dict[tuple[str, str], list[int]] = {}
    for at, (name, kind) in sorted(enumerate(typed), key=lambda each: -len(each[1][0])):
        if kind in ("PER", "ORG", "LOC") and name[0].isupper() and (words := set(parse(name, kind).words)):
            holders = (each for each in found if each[1] == kind and words <= set(parse(*each).words))
            same = (each for each in holders if kind != "LOC" or name_key(each[0]) == name_key(name))
            found.setdefault(next(same, (name, kind)), []).append(at)
    return found


def with_targets_listed(examples: Iterable[Example]) -> Iterator[Example]:
    """For excerpts of a wiki, which also has the listed entities or links to them. Only some of those are joined."""
    for example in examples:
        chance = example.chance("targets listed")
        writer, own = EntryWriter(str(example.document.lang), chance), Listing()
        coverage, targets = chance.choice([0.15, 0.3, 0.7]), dict[int, list[int]]()
        for at, (name, answer) in enumerate(zip(example.names, example.answers, strict=True)):
            if answer.entity is not None and answer.weight and name[0].isupper():
                targets.setdefault(answer.entity, []).append(at)
        # A list's entries are of a kind, so one that the text does not mean is described much as those that it does.
        descriptions = {entity: example.kb.card(entity).get("description", "") for entity in targets}
        for entity, spans in targets.items():
            like = chance.choice([text for other, text in descriptions.items() if other != entity] or [""])
            _list_target(example, entity, spans, coverage, like, own, writer, chance)
        yield own.over(example, writer, "screening over a wiki")


def _list_target(
    example: Example,
    entity: int,
    spans: list[int],
    coverage: float,
    like_description: str,
    own: Listing,
    writer: EntryWriter,
    chance: random.Random,
) -> None:
    (facts,), card, anchor = (
        example.kb.facts(np.array([entity])),
        example.kb.card(entity),
        example.names[spans[0]],
    )
    name = base_name(card["name"], type_name(facts["type"]))
    kind = type_name(facts["type"]) or parse(name).type
    is_famous, roll = facts["links"] >= _FAMOUS and facts["length"] > 0, chance.random
    may_be_listed = not facts["level"] and kind != "LOC" and name.split()[-1][0].isupper()
    if may_be_listed and roll() < coverage:
        if roll() < (0.85 if is_famous else 0.4):
            own.joined.append((len(own.entries), entity))
            own.add(writer.called(name, kind, card.get("description", "")), spans)
        else:  # Nothing says whether the entry goes by the other names that links use.
            everyday = anchor if " " in anchor and roll() < 0.5 else name
            own.answers |= dict.fromkeys(spans, GoldAnswer(None, weight=0))
            whole = [at for at in spans if name_key(example.names[at]) == name_key(everyday)]
            # With a description that fits, it would have been joined to a well-known article.
            own.add(writer.called(everyday, kind, "" if is_famous else card.get("description", "")), whole)
    elif is_famous and kind == "PER" and is_telling(example) and roll() < 0.5 + 2 * commonness(name):
        own.add(writer.called(name, kind))  # a namesake, whom this text speaks against
    elif roll() < 0.08 + 0.6 * commonness(anchor):
        own.add(writer.stranger(anchor, _strangers_type(kind or "ORG", chance), like_description))


def is_telling(example: Example) -> bool:
    """Whether a text has enough to show whom it is about. Where it has not, fame alone must not beat the list."""
    linked = {each.entity for each in example.answers} - {None}
    return len(linked) > 1 or len(example.document.text) > _TELLING_CHARACTERS


def with_look_alikes(examples: Iterable[Example]) -> Iterator[Example]:
    """Private people and firms get a register's names. The list has each, or a son or a sister company, or both."""
    for example in examples:
        chance, lang = example.chance("look-alikes"), str(example.document.lang)
        writer, own, names = EntryWriter(lang, chance), Listing(), dict[int, str]()
        for (_, kind), spans in _bearers(example).items():
            is_unknown = all(
                example.answers[at] == GoldAnswer(None, weight=example.answers[at].weight or 1)
                for at in spans
            )
            if kind != "LOC" and is_unknown and len({example.names[at] for at in spans}) == 1:
                things = [each for each in chance.sample(register(lang), 40) if each.type == kind]
                # Few names have a number or a generation, and they have most to teach.
                listed = max(things[: chance.choice([1, 1, 6])], key=_has_ordinal)
                other, roll = Neighbours(things, lang, chance).of(listed), chance.random()
                named = other if other and other.type == kind and roll < 0.55 else listed
                is_reworded = chance.random() < _REWORDED
                written = writer.in_other_words(named.name, kind) if is_reworded else named.name
                names |= dict.fromkeys(spans, written)
                own.add(writer.entry(listed.name, kind), spans if named is listed else ())
                if other and chance.random() < 0.25:
                    own.add(writer.entry(other.name, other.type), spans if named is other else ())
        if names:
            yield own.over(with_other_names(example, names), writer, "look-alikes")


def _has_ordinal(thing: Thing) -> bool:
    return bool(parse(thing.name, thing.type).meanings(Tag.NUMBER, Tag.GENERATION))


def with_other_names(example: Example, names: dict[int, str]) -> Example:
    text, spans, position = "", [], 0
    for at, (span, name) in enumerate(zip(example.document.spans or (), example.names, strict=True)):
        text += example.document.text[position : span.start]
        spans.append(Span(len(text), len(text) + len(new := names.get(at, name)), span.type))
        text, position = text + new, span.end
    return replace(
        example, document=replace(example.document, text=text + example.document.text[position:], spans=spans)
    )
