"""Lists in TEI, in FollowTheMoney and in OpenSanctions' simple CSV."""

import json

import pytest

from denota import DenotaError, Linker
from denota.build.sources.entity_file import EntityFile

TEI = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><standOff><listPerson>
<person xml:id="p1" sameAs="http://www.wikidata.org/entity/Q48373">
  <persName type="variant">Dr L.<note>as he signed</note></persName>
  <persName type="main"><surname>Livingstone</surname><forename>David</forename></persName>
  <birth when="1813-03-19"><placeName>Blantyre</placeName></birth><death><date>1 May 1873</date></death>
  <note>Scottish
    <hi>missionary</hi>.</note></person>
<person xml:id="p2"/></listPerson>
<listPlace><place xml:id="l1"><placeName>Ujiji</placeName><country>Tanzania</country>
  <location><geo>-4.9, 29.68</geo></location><idno>https://www.geonames.org/149512/ujiji.html</idno></place></listPlace>
<listOrg><org xml:id="o1"><orgName>London Missionary Society</orgName><orgName>LMS</orgName></org></listOrg>
</standOff></TEI>"""
ENTITIES = [
    {"id": "s1", "schema": "Sanction", "properties": {"entity": ["Q7"], "program": ["UKR"]}},
    {
        "id": "NK-1",
        "caption": "Иван Петров",
        "schema": "Person",
        "properties": {
            "name": ["Иван Петров", "Ivan Petrov"],
            "alias": ["Iwan Petrow"],
            "weakAlias": ["Vanya"],
            "birthDate": ["1961-02-03", "1961"],
            "nationality": ["ru", "suhh"],
            "position": ["Banker"],
            "wikidataId": ["Q7"],
        },
    },
    {"id": "a1", "schema": "Address", "properties": {"name": ["1 High Street"]}},
    {"id": "v1", "schema": "Vessel", "properties": {"name": ["Northern Star"]}},
]
TARGETS = '''"id","schema","name","aliases","birth_date","countries","addresses","identifiers","sanctions"
"Q7","Person","Ivan Petrov","Iwan Petrow;""Petrov; I.""","1961;1963","ru","","",""
"NK-2","LegalEntity","Vostok; Trade","","","","","",""
"NK-3","CryptoWallet","0xabc","","","","","",""
'''


def entries(path, content):
    path.write_text(content, encoding="utf-8")
    return list(EntityFile(path))


def test_tei_gives_variants_notes_dates_and_positions(tmp_path):
    person, place, organisation = entries(tmp_path / "a.xml", TEI)
    assert person == {
        "id": "p1",
        "name": "David Livingstone",
        "aliases": ["Dr L."],
        "type": "PER",
        "description": "Scottish missionary.",
        "dates": "1813-1873",
        "columns": {"born": "1813-03-19", "died": "1 May 1873"},
        "same_as": ["Q48373"],
        "url": "http://www.wikidata.org/entity/Q48373",
    }
    assert [place[each] for each in ("lat", "lon", "contexts", "same_as")] == [
        -4.9,
        29.68,
        ["Tanzania"],
        ["geonames:149512"],
    ]
    assert (organisation["type"], organisation["aliases"]) == ("ORG", ["LMS"])


def test_follow_the_money_gives_those_that_a_text_may_name(tmp_path):
    person, vessel = entries(path := tmp_path / "entities.ftm.json", "\n".join(map(json.dumps, ENTITIES)))
    assert person == {
        "id": "NK-1",
        "name": "Ivan Petrov",
        "aliases": ["Иван Петров", "Iwan Petrow"],
        "type": "PER",
        "description": "Banker",
        "contexts": ["Russia"],
        "dates": "1961-",
        "columns": {"born": "1961"},
        "same_as": ["Q7"],
    }
    assert vessel == {"id": "v1", "name": "Northern Star", "type": "MISC"}
    (mention,) = Linker(path).link("The loan was signed by Iwan Petrow, a banker.").mentions
    assert (mention.entity, mention.qid) == ("NK-1", "Q7")


def test_a_bad_line_is_reported_in_its_own_turn(tmp_path):
    with pytest.raises(DenotaError) as raised:
        entries(path := tmp_path / "a.jsonl", '{"name": "A", "popularity": "1.250"}\n[]\n')
    assert str(raised.value).startswith(f"{path}, line 2: each line")


def test_the_simple_csv_has_lines_of_csv_in_its_cells(tmp_path):
    person, other = entries(tmp_path / "targets.simple.csv", TARGETS)
    assert (person["aliases"], person["same_as"], "dates" in person) == (
        ["Iwan Petrow", "Petrov; I."],
        ["Q7"],
        False,
    )
    assert other == {"id": "NK-2", "name": "Vostok; Trade"}
