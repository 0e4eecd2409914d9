"""Examples from corpora that label every name and its type, but not what it means."""

import random
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from denota.documents import Document, Span
from denota.kb.additions import Entry
from denota.kb.protocol import KnowledgeBase
from denota.kb.schema import ENTITY, FULL_NAME, KINDS, WHOLE_NAME, Level
from denota.pipeline.recognize.crf import crf_for
from denota.text.languages import language
from denota.text.lexicon import GIVEN_NAME, SURNAME, Lexicon
from denota.text.normalize import name_key
from denota.train.examples import Covers, Example, GoldAnswer
from denota.train.memory_list import MemoryList
from denota.train.rewrite import with_slip

_UNKNOWN = GoldAnswer(None, weight=0)
# A place is taken to be the one meant when it is this large, and this many times as large as any far namesake.
_LARGE, _DOMINANT = 50_000, 10
_MISSPELT, _SHORTEST_MISSPELT = 0.15, 9
_RENAMED, _LONGEST_LINE = 0.6, 400
_LISTED, _DECOYS, _IN_LOWER_CASE = 0.4, 0.03, 0.3


def typed_names(kb: KnowledgeBase, documents: Iterable[Document], one_in: int = 1) -> Iterator[Example]:
    """Against a gazetteer, the types also say which names are NILs, and most places are plain to see."""
    for document in islice(documents, 0, None, one_in):
        lexicon = crf_for(str(document.lang)).lexicon
        answers = [
            _UNKNOWN
            if kb.counts["links"]
            else _in_gazetteer(kb, document.text[span.start : span.end], span.type, lexicon)
            for span in document.spans or ()
        ]
        covers = Covers.ALL_NAMES if document.extra.get("has_misc") else Covers.ALL_BUT_MISC
        yield Example(document, answers, kb, str(document.id).partition("#")[0], "typed names", covers)


def _in_gazetteer(gazetteer: KnowledgeBase, name: str, kind: str | None, lexicon: Lexicon) -> GoldAnswer:
    postings = gazetteer.named(name_key(name))
    entities = postings[postings[:, KINDS] & (FULL_NAME if kind == "LOC" else WHOLE_NAME) > 0, ENTITY]
    facts = gazetteer.facts(entities)
    if kind != "LOC":
        # A country that votes or plays is still that country, and its adjective is linked to it.
        return (
            _UNKNOWN
            if kind != "PER" and (facts["level"] >= Level.COUNTRY - (kind == "MISC")).any()
            else GoldAnswer(None)
        )
    if not len(postings) and name.istitle() and name.isalpha() and lexicon.word(name).is_name:
        return GoldAnswer(None)  # A river or a hill that many write of is no slip for a town.
    people = np.nan_to_num(facts["population"])
    if people.max(initial=0) < _LARGE:
        return _UNKNOWN
    largest = facts[people.argmax()]
    is_far = np.hypot(facts["lat"] - largest["lat"], facts["lon"] - largest["lon"]) > 0.7
    if (people[is_far] * _DOMINANT > people.max()).any():
        return _UNKNOWN
    # Of a town and the district named after it, the labels do not say which.
    entity = int(entities[people.argmax()]) if (~is_far).sum() == 1 else None
    return GoldAnswer(entity, (float(largest["lat"]), float(largest["lon"])))


def listed(examples: Iterable[Example], share: float) -> Iterator[Example]:
    for example in examples:
        if (chance := example.chance("listed")).random() < share:
            yield _under_list(example, chance)


def _under_list(example: Example, chance: random.Random) -> Example:
    """Under a user's list, which has some of its people and organisations, and others that are named like its words."""
    document, has_types = example.document, chance.random() < 0.75
    kinds = {name: span.type for name, span in zip(example.names, document.spans or (), strict=True)}
    chosen = [name for name, kind in kinds.items() if kind != "LOC" and chance.random() < _LISTED]
    stop_words, taken = language(str(document.lang)).stop_words, " ".join(kinds).lower()
    words = sorted(
        {word.lower() for word in document.text.split() if word.isalpha() and len(word) > 3} - stop_words
    )
    decoys = [word.title() for word in words if word not in taken and chance.random() < _DECOYS]
    entries: list[Entry] = [
        {
            "id": name,
            "name": _nearly(name, chance) if name in chosen else name,
            "type": kinds.get(name, "ORG") if has_types else None,
        }
        for name in chosen + decoys
    ]
    own_list = MemoryList(entries, str(document.lang))
    under = example.under(own_list)
    if chance.random() < _IN_LOWER_CASE:
        text = document.text
        for name in chosen:
            text = text.replace(name, name.lower() if len(name.lower()) == len(name) else name)
        under = replace(under, document=replace(document, text=text))
    answers = [
        GoldAnswer(own_list.find(name)) if name in chosen else replace(answer, weight=0)
        for name, answer in zip(example.names, under.answers, strict=True)
    ]
    return replace(under, answers=answers, style="typed names, listed")


def _nearly(name: str, chance: random.Random) -> str:
    """Now and then the text and the list spell a name differently."""
    return (
        with_slip(name, chance) if len(name) >= _SHORTEST_MISSPELT and chance.random() < _MISSPELT else name
    )


def renamed(gazetteer: KnowledgeBase, lang: str, examples: Iterable[Example]) -> Iterator[Example]:
    """Real sentences seldom have a person named like a well-known place, so this gives their people such names."""
    lexicon = crf_for(lang).lexicon
    people = np.nan_to_num(gazetteer.facts(np.arange(len(gazetteer)))["population"])
    rows = (people > _LARGE).nonzero()[0]
    sizes = {gazetteer.card(row)["name"]: people[row] for row in rows[people[rows].argsort()].tolist()}
    names = [
        name
        for name in sizes
        if " " not in name
        and lexicon.lists(name_key(name)) & (GIVEN_NAME | SURNAME)
        and lexicon.word(name).person > 1
    ]
    weights = [sizes[name] ** 0.5 for name in names]
    for example in examples:
        yield from _renamed_lines(example, names, weights)


def _renamed_lines(example: Example, names: list[str], weights: list[float]) -> Iterator[Example]:
    """Each line with a person, whose name is now one of these."""
    text, chance = example.document.text, example.chance("renamed")
    for span in example.document.spans or ():
        first, last = text.rfind("\n", 0, span.start) + 1, (text + "\n").index("\n", span.end)
        if span.type == "PER" and last - first < _LONGEST_LINE and chance.random() < _RENAMED:
            (name,) = chance.choices(names, weights)
            start = span.start - first
            document = Document(
                text[first : span.start] + name + text[span.end : last],
                lang=example.document.lang,
                spans=[Span(start, start + len(name))],
            )
            line = replace(
                example, document=document, answers=[GoldAnswer(None)], style="renamed", covers=None
            )
            yield line.raw(Covers.SOME_NAMES) if chance.random() < 0.7 else line
