"""Several KBs as one entity space."""

import json
import pickle

import numpy as np
import pytest
from helpers import EXAMPLES, build_kb, denota, json_lines, links, list_kb, wiki_kb, wikidata_json

from denota import DenotaError, Linker
from denota.kb.catalog import opening
from denota.kb.hashed import hashed

PARIS, PARIS_TEXAS, DALLAS = "geonames:2988507", "geonames:4717560", "geonames:4684888"


@pytest.fixture(scope="module")
def both(example_kb, world):
    return Linker([example_kb.folder, "default"])


def test_people_come_from_the_wiki_and_places_from_both(both):
    person, town, region, other = both.link("Buzz Aldrin drove from Paris, Texas to Tulsa.").mentions
    assert (person.entity, person.ids) == ("Buzz Aldrin", ("Buzz Aldrin",))
    assert (town.entity, town.ids, town.region, town.country) == (
        "Paris, Texas",
        ("Paris, Texas", PARIS_TEXAS),
        "Texas",
        "United States",
    )
    assert (region.entity, other.ids, other.region) == ("Texas", ("geonames:4553433",), "Oklahoma")


def test_the_same_place_is_one_candidate_and_the_first_layer_names_it(example_kb, world):
    linker = Linker(["default", example_kb.folder], top_k=50)
    (mention,) = linker.link("The mayor of Paris spoke.").mentions
    assert (mention.entity, mention.ids) == (PARIS, (PARIS, "Paris"))
    assert {"Paris", "Paris, Texas"}.isdisjoint(each.entity for each in mention.candidates)
    assert linker.entity("Paris") == linker.entity(PARIS)
    assert linker.entity(PARIS).links == Linker(example_kb.folder).entity("Paris").links > 0


@pytest.mark.parametrize("same_as", ["Paris, Texas", PARIS_TEXAS])
def test_a_list_does_not_make_two_places_one(tmp_path, example_kb, world, same_as):
    offices = list_kb(tmp_path / "offices", f'id,name,type,same_as\nc1,Paris,LOC,"{same_as}"\n')
    linker = Linker([offices, example_kb.folder, "default"])
    assert linker.entity("c1").ids == ("c1", "Paris, Texas", PARIS_TEXAS)


def test_the_command_line_takes_layers_and_any_id(example_kb, both):
    layers = "--kb", example_kb.folder, "--kb", "default"
    (linked,) = json_lines(denota("link", *layers, "--text", "NASA opened an office in Dallas.").stdout)
    assert [each["ids"] for each in linked["mentions"]] == [["NASA"], ["Dallas", DALLAS]]
    assert (
        f"Dallas | {DALLAS}" in denota("link", *layers, "--text", "He left Dallas.", "--format", "csv").stdout
    )
    assert denota("info", *layers, DALLAS).stdout.split()[:2] == ["id", "Dallas"]
    assert pickle.loads(pickle.dumps(both)).entity(DALLAS).id == "Dallas"


def test_alignment_is_kept_until_a_layer_changes(kb, tmp_path, monkeypatch):
    clients = list_kb(tmp_path / "clients", "id,name,same_as\nc1,Pops,Louis Armstrong\n")
    Linker([clients, kb])
    monkeypatch.setattr(opening, "twins_between", lambda *_, **__: pytest.fail("aligned again"))
    assert Linker([clients, kb]).entity("Louis Armstrong").id == "c1"
    monkeypatch.undo()
    wiki_kb(tmp_path, {"Jazz": "Music.", "Louis Armstrong": "A trumpeter."})
    assert Linker([clients, kb]).entity("c1").description == "A trumpeter."


@pytest.fixture(scope="module")
def wiki_with_ids(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ids")
    (folder / "items.json").write_text(wikidata_json([("Q1779", "enwiki", "Louis Armstrong", {})]))
    return build_kb([EXAMPLES / "wiki.xml", folder / "items.json"], folder / "kb").folder


@pytest.mark.parametrize(
    "same_as",
    [
        "Q1779",
        "https://www.wikidata.org/wiki/Q1779",
        "Louis Armstrong",
        "louis_Armstrong",
        "Satchmo",
        "https://en.m.wikipedia.org/wiki/Louis%20Armstrong#Life",
        "Nobody | Q1779",
    ],
)
def test_a_users_own_id_wins_by_same_as(tmp_path, wiki_with_ids, same_as):
    clients = list_kb(
        tmp_path / "clients", f"id,name,description,Same As\nc1,Estate of L. A.,Key account,{same_as}\n"
    )
    linker = Linker([clients, wiki_with_ids])
    mention = linker.link("Armstrong changed jazz forever").mentions[0]
    assert (mention.entity, mention.ids) == ("c1", ("c1", "Louis Armstrong", "Q1779"))
    assert (mention.name, mention.url) == ("Estate of L. A.", "https://en.wikipedia.org/wiki/Louis_Armstrong")
    assert linker.entity("Q1779").id == "c1"


def test_by_name_only_what_does_not_contradict_the_article(tmp_path, example_kb):
    clients = list_kb(
        tmp_path / "clients",
        "id,name,type,description,same_as\n"
        "1,Buzz Aldrin,PER,,\n2,Ella Fitzgerald,PER,Jazz singer,\n3,Neil Armstrong,PER,Plumber in Leeds,\n"
        "4,Lance Armstrong,ORG,,\n5,Moon,,,\n6,Louis Armstrong,,,\n7,Louis Armstrong,,,\n"
        "8,Other,,,https://pt.wikipedia.org/wiki/NASA\n9,New Orleans,,Key account,Q34404\n",
    )
    linker = Linker([clients, example_kb.folder])
    merged = {key: linker.entity(key).ids[1:] for key in "123456789"}
    assert merged == dict.fromkeys("345678", ()) | {
        "1": ("Buzz Aldrin",),
        "2": ("Ella Fitzgerald",),
        "9": ("New Orleans", "Q34404"),
    }
    assert links(linker.link("Aldrin walked on the Moon with Apollo 11."))["Aldrin"] == "1"


def test_places_are_aligned_by_position_region_or_name(tmp_path, gazetteer):
    pages = {
        "Springfield, Oregon": "A town.",
        "Lisbon": "Lisbon is the capital and largest city of Portugal.",
        "Lisbon District": "A district of Portugal.",
        "Cambridge": "{{coord|42.37|-71.11|display=title}} A town.",
        "Porto": "{{coord|10|10|display=title}} A town in Portugal, by some mistake.",
        "Nokia": "Nokia is a company that makes telephones in Finland.",
        "Chicago (band)": "A band from the city of Chicago, Illinois.",
        "Georgia (U.S. state)": "Text.",
        "Links": "[[Germany]], [[Springfield]], [[Mobile|mobile]] and [[Tulsa, Oklahoma]].",
    }
    linker = Linker([wiki_kb(tmp_path, pages).folder, "default"])

    def twin(title):
        found = gazetteer.entity(linker.entity(title).ids[-1])
        return found and found.description

    assert {
        title: twin(title)
        for title in [*pages, "Germany", "Springfield", "Mobile", "Tulsa, Oklahoma"]
        if twin(title)
    } == {
        "Springfield, Oregon": "Town in Lane County, Oregon, United States",
        "Lisbon": "Capital city in Lisbon, Lisboa, Portugal",
        "Lisbon District": "Region in Portugal",
        "Cambridge": "City in Middlesex County, Massachusetts, United States",
        "Georgia (U.S. state)": "Region in United States",
        "Germany": "Country in Western Europe, Europe",
        "Tulsa, Oklahoma": "City in Tulsa County, Oklahoma, United States",
    }
    # The wiki only links to it, so the answer is the gazetteer's.
    assert links(linker.link("She flew to Germany.")) == {"Germany": "geonames:2921044"}


def test_a_place_is_not_misled_by_its_qualifier_its_own_name_or_a_borrowed_one(tmp_path, world):
    pages = {
        "Derby (United States Baseball League)": "",
        "Reading, Berkshire": "Reading is a town in Berkshire, England.",
        "Athens": "Athens is the capital and largest city of Greece.",
        "Valencia": "Valencia is the third-largest city in Spain.",
        "European Union": "{{Infobox organization}} The European Union is an organisation of states.",
        "Links": "[[Maranhão]] " * 3 + "[[Salvador]], [[Bristol]] and [[Bristol, Connecticut]].",
    }
    kb = Linker([wiki_kb(tmp_path, pages).folder, "default"]).kb

    def twin(title):
        followers = kb.layering.members(np.array([kb.find(title)]))[0].tolist()
        gazetteer, start = kb.layering.layers[1], kb.layering.starts[1]
        return [gazetteer.card(row - start)["description"] for row in followers if row >= start]

    assert {title: twin(title) for title in [*list(pages)[:-1], "Maranhão", "Salvador", "Bristol"]} == {
        "Derby (United States Baseball League)": [],
        "Reading, Berkshire": ["City in Reading, England, United Kingdom"],
        "Athens": ["Capital city in Nomarchía Athínas, Attikí, Greece"],
        "Valencia": ["City in Valencia, Valenciana, Comunidad, Spain"],
        "European Union": ["World region"],
        "Maranhão": ["Region in Brazil"],
        "Salvador": ["City in Salvador, Bahia, Brazil"],
        "Bristol": ["City in Bristol, City of, England, United Kingdom"],
    }


def test_a_lists_places_are_aligned_too_but_not_the_unknown_ones_that_linking_found(tmp_path, world):
    rows = "id,name,type,lat,lon\n1,Paris,,33.7,-95.6\n2,Leeds,LOC,,\n3,Jordan,,,\nnew:london,London,LOC,,\n"
    linker = Linker([list_kb(tmp_path / "places", rows), "default"])
    merged = [linker.entity(key).ids[1:] for key in ("1", "2", "3", "new:london")]
    assert merged == [(PARIS_TEXAS,), ("geonames:2644688",), (), ()]


def test_lists_that_both_number_from_one_keep_their_entities_apart(tmp_path):
    clients = list_kb(tmp_path / "clients", "id,name,type\n1,Ana Okafor,PER\n2,Redwater Logistics,ORG\n")
    suppliers = list_kb(
        tmp_path / "suppliers", "id,name,type\n1,Rui Brandt,PER\n2,Redwater Logistics Inc.,ORG\n"
    )
    linker = Linker([clients, suppliers])
    linked = linker.link("Ana Okafor and Rui Brandt visited Redwater Logistics.")
    assert [each.ids for each in linked.mentions] == [("1",), ("suppliers:1",), ("2",)]
    assert [linked.entities[each.entity].name for each in linked.mentions[:2]] == ["Ana Okafor", "Rui Brandt"]


def test_a_lists_links_reach_other_layers(tmp_path, example_kb):
    rows = "id,name,type,links\n1,Ana Okafor,PER,Jazz|nobody\n2,Ana Okafor,PER,NASA\n"
    kb = Linker([list_kb(tmp_path / "clients", rows), example_kb.folder]).kb
    targets = [kb.bags("outlinks", np.array([kb.find(key)])).keys.tolist() for key in "12"]
    assert (kb.find("Jazz") in targets[0], targets[1], kb.find("nobody")) == (True, [kb.find("NASA")], None)


def test_descriptions_in_another_language_still_count(tmp_path, example_kb):
    rows = "id,name,description\n1,Ana Silva,Médica de cardiologia no hospital\n2,Ana Silva,Treinadora de futebol do clube\n"
    linker = Linker([list_kb(tmp_path / "clients", rows, lang="pt"), example_kb.folder])
    assert links(linker.link("A treinadora Ana Silva ganhou o jogo de futebol.")) == {"Ana Silva": "2"}
    assert links(linker.link("A médica Ana Silva operou o doente no hospital.")) == {"Ana Silva": "1"}


def test_what_one_layer_removed_another_may_still_have(kb, world):
    denota("remove", kb, "Dallas")
    assert links(Linker([kb, "default"]).link("He left Dallas.")) == {"Dallas": DALLAS}


def test_mixed_sources_are_aligned_in_a_build(tmp_path):
    row = "4684888\tDallas\tDallas\tBig D\t32.78\t-96.81\tP\tPPL\tUS\t\tTX\t\t\t\t1300092\t\t0\tX\t2020-01-01"
    (tmp_path / "US.txt").write_text(row)
    (tmp_path / "clients.csv").write_text(
        "id,name,same_as\nc1,Head office,geonames:4684888\nc2,HQ,c1\nMoon,Ana Okafor,\n"
    )
    sources = [tmp_path / "US.txt", EXAMPLES / "wiki.xml", tmp_path / "clients.csv"]
    apart = sum(
        build_kb([source], tmp_path / source.stem).manifest.counts["entities"] for source in sources[:2]
    )
    kb = build_kb(sources, tmp_path / "kb")
    linker = Linker(kb.folder)
    assert linker.link("He left Big D for Houston.").mentions[0].ids == ("c1", "c2", "Dallas", DALLAS)
    # Dallas, France and the United States are in both, and only one row of the list is new.
    assert kb.manifest.counts["entities"] == apart - 3 + 1
    assert [linker.entity(key).name for key in ("Moon", "kb:Moon")] == ["Ana Okafor", "Moon"]


def test_gold_labels_may_use_any_layers_ids(example_kb, both, tmp_path):
    gold = {"text": "He left Dallas.", "mentions": [{"start": 8, "end": 14, "entity": DALLAS}]}
    (tmp_path / "gold.jsonl").write_text(json.dumps(gold))
    done = denota("evaluate", tmp_path / "gold.jsonl", "--kb", example_kb.folder, "--kb", "default", "--json")
    assert json.loads(done.stdout)["figures"]["accuracy"]["denota"]["value"] == 100


def test_no_kb_at_all_is_refused():
    with pytest.raises(DenotaError, match="empty"):
        Linker([])


def test_a_place_is_aligned_by_its_hashed_region(tmp_path):
    rows = f"id,name,type,contexts\n1,Paris,LOC,{hashed('Texas')}\n2,London,LOC,{hashed('Atlantis')}\n"
    linker = Linker([list_kb(tmp_path / "own", rows), "gazetteer"])
    assert (linker.entity("1").region, linker.entity("2").ids) == ("Texas", ("2",))


def test_the_facts_of_twins_are_merged_once_and_again_when_a_layer_changes(tmp_path, monkeypatch):
    def population(rows):
        top = list_kb(tmp_path / "top", rows) if rows else tmp_path / "top"
        return Linker([top, "gazetteer"]).entity(PARIS_TEXAS).population

    rows = f"id,name,same_as,population\n1,Paris,{PARIS_TEXAS},{{}}\n"
    assert population(rows.format(7)) == 7
    with monkeypatch.context() as patched:
        patched.setattr("denota.kb.layering.Layering.merge", lambda *_: pytest.fail("merged again"))
        assert population(None) == 7
    assert population(rows.format(8)) == 8
