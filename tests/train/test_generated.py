import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from helpers import list_kb, wiki_kb

from denota.errors import DenotaError
from denota.kb.catalog.opening import Stack
from denota.kb.schema import ENTITY, Level
from denota.text.languages import language
from denota.text.normalize import fold, name_key
from denota.train import generated
from denota.train.generated import KINDS, generate, part_of
from denota.train.generation.frames import Choice, Phrase, Slot, frames_of, parsed

LANGUAGES = ("en", "pt", "es")


@pytest.fixture(scope="module")
def gazetteer():
    return Stack("gazetteer").kb


@pytest.fixture(scope="module", params=LANGUAGES)
def examples(request, gazetteer):
    return list(generate(gazetteer, request.param, 1200, part="linker"))


def labels(example):
    return zip(example.names, example.document.spans, example.answers, strict=True)


def filled(monkeypatch, kb, frame, count=60, lang="en"):
    """Examples of one frame, as it is written."""
    frames = replace(frames_of(language(lang)), frames={"only": [frame]})
    monkeypatch.setattr(generated, "frames_of", lambda _: frames)
    kind = replace(KINDS[0], groups=("only",), ways=KINDS[0].ways[:1])
    found = list(generate(kb, lang, count, part=part_of(frame), of=[kind]))
    assert len(found) == count
    return found


def areas(kb, row):
    return kb.ancestors(np.array([row]))[0].tolist()


def test_spans_are_whole_typed_names_in_order(examples):
    assert len(examples) == 1200
    for example in examples:
        text, end = example.document.text, 0
        without_mail = re.sub(r"<\w+@[\w.]+>|^> ", "", text, flags=re.M)
        assert not re.search(r"[{}<>‹›\[\]¦]|\$[a-z]|\\[nt]", without_mail)
        for name, span, _ in labels(example):
            assert end <= span.start < span.end <= len(text)
            assert span.type in ("PER", "ORG", "LOC", "MISC")
            assert name == name.strip()
            assert (
                not text[span.start - 1 : span.start].isalpha()
                and not text[span.end : span.end + 1].isalpha()
            )
            end = span.end


def test_the_gazetteer_fills_every_kind_but_those_of_famous_people(examples):
    missing = {kind.name for kind in KINDS} - {example.style for example in examples}
    assert missing <= {"private namesake", "famous person"}
    assert "private namesake" in missing


def test_against_the_gazetteer_only_places_and_demonyms_are_linked(examples):
    for example in examples:
        for name, span, answer in labels(example):
            if span.type in ("PER", "ORG"):
                assert (answer.entity, answer.weight) == (None, 1)
            elif answer.entity is not None and example.style not in ("typo", "short form", "index"):
                assert answer.entity in example.kb.named(name_key(name))[:, ENTITY], name


def test_a_typo_names_nothing_and_is_still_linked(examples):
    for example in (each for each in examples if each.style == "typo"):
        assert any(
            answer.entity is not None and not len(example.kb.named(name_key(name)))
            for name, _, answer in labels(example)
        )


def test_the_parts_share_no_frame_and_a_seed_gives_the_same_examples(gazetteer):
    first, again, other_seed, other_part = (
        list(generate(gazetteer, "en", 150, part=part, seed=seed))
        for part, seed in (("linker", 0), ("linker", 0), ("linker", 1), ("recognizer", 0))
    )
    assert [(each.document, each.answers) for each in first] == [
        (each.document, each.answers) for each in again
    ]
    fewer_kinds = list(generate(gazetteer, "en", 20, part="linker", seed=0, of=KINDS[1:12]))
    assert all(each.document in [other.document for other in first] for each in fewer_kinds)
    assert [each.document for each in first] != [each.document for each in other_seed]
    assert {each.origin for each in first + other_seed}.isdisjoint(each.origin for each in other_part)


@pytest.mark.parametrize("lang", LANGUAGES)
def test_both_parts_have_frames_of_every_group_and_every_phrase_exists(lang):
    frames = frames_of(language(lang))

    def leaves(pattern):
        for part in pattern:
            yield from (
                (leaf for each in part.options for leaf in leaves(each))
                if isinstance(part, Choice)
                else [part]
            )

    assert {group for kind in KINDS for group in kind.groups} <= set(frames.frames)
    for group, lines in frames.frames.items():
        assert min(Counter(map(part_of, lines))[part] for part in ("linker", "recognizer")) >= 2, group
    phrases = frames.phrases | frames.fixed
    made = {role: parts for roles in frames.names.values() for role, parts in roles.items()}
    texts = [*phrases.values(), *made.values(), *(line for lines in frames.frames.values() for line in lines)]
    used = [leaf for text in texts for leaf in leaves(parsed(text))]
    assert {each.name for each in used if isinstance(each, Phrase)} <= set(phrases)
    assert {each.role for each in used if isinstance(each, Slot)} >= set(made)


def test_a_stated_region_holds_its_town(monkeypatch, gazetteer):
    for example in filled(monkeypatch, gazetteer, "in {twin@BR}/{twin.code}", lang="pt"):
        town, state = (answer.entity for answer in example.answers)
        assert state in areas(gazetteer, town)
        assert re.fullmatch("[A-Z]{2}", example.names[1])
        assert example.answers[0].position == (gazetteer.entity(town).lat, gazetteer.entity(town).lon)


def test_a_lost_town_has_no_namesake_in_its_region(monkeypatch, gazetteer):
    found = filled(monkeypatch, gazetteer, "in {lost}, {lost.state}")
    assert {example.kb is gazetteer for example in found} == {True, False}
    for example in found:
        town, region = example.answers
        assert (town.entity, town.weight) == (None, 1)
        rows = example.kb.named(name_key(example.names[0]))[:, ENTITY].tolist()
        assert not any(region.entity in areas(gazetteer, row) for row in rows)


def test_a_bare_name_means_the_town_unless_the_province_is_named(monkeypatch, gazetteer):
    found = filled(monkeypatch, gazetteer, "{city@ES} y la provincia de {city.area}", 200, "es")
    meanings = {example.names[0]: [answer.entity for answer in example.answers] for example in found}
    assert gazetteer.id(meanings["Sevilla"][0]) == "geonames:2510911"
    for town, province in meanings.values():
        assert gazetteer.facts(np.array([town]))["level"][0] in (Level.TOWN, Level.CAPITAL)
        assert province in areas(gazetteer, town)


def test_articles_contract_and_stay_outside_the_span(monkeypatch, gazetteer):
    texts = {
        each.names[0]: each.document.text
        for each in filled(monkeypatch, gazetteer, "vive em {country}", 600, "pt")
    }
    assert [texts[name] for name in ("Brasil", "França", "Portugal", "Estados Unidos")] == [
        "Vive no Brasil",
        "Vive na França",
        "Vive em Portugal",
        "Vive nos Estados Unidos",
    ]


def test_towns_have_the_names_of_the_language(monkeypatch, gazetteer):
    names = {each.names[0] for each in filled(monkeypatch, gazetteer, "{city@GB,PT}", 100, "es")}
    assert {"Londres", "Lisboa"} <= names
    assert names.isdisjoint({"London", "Lisbon"})


@pytest.fixture(scope="module")
def small_wiki(tmp_path_factory):
    pages = {
        "Marie Curie": "{{Infobox scientist}}'''Marie Curie''' (born 1867) was a Polish physicist.",
        "Peter Shilton": "{{Infobox football biography}}'''Peter Shilton''' (born 1949) is an English footballer.",
        "Everton F.C.": "{{Infobox football club}}'''Everton F.C.''' is an English football club.",
    }
    return wiki_kb(tmp_path_factory.mktemp("wiki"), pages).folder


def test_a_private_namesake_is_nil_and_the_famous_person_linked(monkeypatch, small_wiki):
    kb = Stack(small_wiki).kb
    doubles = filled(monkeypatch, kb, "{double2}, a goalkeeper")
    assert {(each.names[0], each.answers[0].entity, each.answers[0].weight) for each in doubles} == {
        ("Marie Curie", None, 1)
    }
    famous = filled(monkeypatch, kb, "{famous2.inverted}, {famous2.calling}")
    assert {(each.document.text, kb.id(each.answers[0].entity)) for each in famous} == {
        ("Curie, Marie, physicist", "Marie Curie"),
        ("Shilton, Peter, footballer", "Peter Shilton"),
    }


def test_a_club_that_the_wiki_has_is_never_a_nil(monkeypatch, small_wiki):
    kb = Stack([small_wiki, "gazetteer"]).kb
    found = [each for each in filled(monkeypatch, kb, "{club} won") if fold(each.names[0]) == "everton"]
    assert {kb.id(each.answers[0].entity) for each in found} == {"Everton F.C."}


def test_a_list_fills_the_kinds_that_it_can(tmp_path):
    kb = Stack(list_kb(tmp_path / "list", "id,name,type\n1,Ada Quill,PER\n")).kb
    found = list(generate(kb, "en", 200, part="linker"))
    assert len(found) == 200
    assert {answer.entity for each in found for answer in each.answers} == {0, None}
    assert {"private person", "firm"} & {each.style for each in found}
    assert not {"plain place", "town and region", "dateline"} & {each.style for each in found}


def test_a_language_without_frames_gives_nothing(monkeypatch, gazetteer, tmp_path):
    monkeypatch.setattr(generated, "language", lambda code: replace(language(code), folder=tmp_path))
    assert list(generate(gazetteer, "en", 10, part="linker")) == []


@pytest.mark.parametrize("frame", ["<a|b", "a]", "{city", "{City}"])
def test_a_faulty_frame_is_reported(frame):
    with pytest.raises(DenotaError, match="The frame"):
        parsed(frame)
