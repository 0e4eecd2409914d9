"""The lists that training lays over its examples."""

import random

import pytest

from denota.kb.catalog.opening import Stack
from denota.names.compare import NamePair, compare
from denota.text.normalize import name_key
from denota.train.excerpts import PLAIN_STYLES, from_links
from denota.train.generated import LISTED_KINDS, generate
from denota.train.listing.entries import EntryWriter
from denota.train.listing.examples import with_names_listed
from denota.train.listing.namesakes import with_namesakes_listed


@pytest.mark.parametrize(
    ("name", "kind"), [("Tom Cole Jr.", "PER"), ("Cole & Reis Growth Fund VII LP", "ORG")]
)
def test_a_name_in_other_words_keeps_its_number_or_generation(name, kind):
    writer = EntryWriter("en", random.Random(0))
    others = {writer.in_other_words(name, kind) for _ in range(30)}
    assert len(others) > 2
    assert (compare(NamePair(each, name, kind) for each in others)["same_ordinal"] == 1).all()


def test_a_person_or_firm_with_an_entrys_whole_name_means_an_entry():
    examples = generate(Stack("gazetteer").kb, "en", 80, part="linker", of=LISTED_KINDS)
    meanings = []
    for example in with_names_listed(examples, 1):
        own = example.kb.layering.layers[0]
        listed = {name_key(own.card(row)["name"]) for row in range(len(own))}
        for name, span, answer in zip(example.names, example.document.spans, example.answers, strict=True):
            if name_key(name) in listed and span.type != "LOC":
                meanings.append(answer.entity is not None and answer.entity < len(own))
    assert len(meanings) > 15
    assert all(meanings)


def test_a_described_namesake_is_meant_in_some_texts_and_the_article_in_others(generated_kb):
    meanings = []
    for example in with_namesakes_listed(
        from_links(Stack([generated_kb.folder, "gazetteer"]).kb, 150, PLAIN_STYLES)
    ):
        entry = example.kb.card(0)
        words = {word for name in (entry["name"], *entry["aliases"]) for word in name.lower().split()}
        answers = {
            answer.entity
            for name, answer in zip(example.names, example.answers, strict=True)
            if set(name.lower().split()) <= words
        }
        assert answers
        meanings.append(0 in answers)
    assert 3 < sum(meanings) < len(meanings) - 3
