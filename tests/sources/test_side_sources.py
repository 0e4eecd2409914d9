import bz2

import pytest
from helpers import DATA, EXAMPLES, build_kb, feature_table, links, needs_data, wikidata_json

from denota import DenotaError, Linker, Span
from denota.build.sources.records import Fact
from denota.build.sources.wikidata import read_items

WIKI = EXAMPLES / "wiki.xml"
TRIPLE = (
    "<http://{}dbpedia.org/resource/{}> <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> "
    "<http://dbpedia.org/ontology/{}> .\n"
)


def claim(value, rank="normal", **more):
    snak = {"snaktype": "value", "datavalue": {"value": value}} if value else {"snaktype": "novalue"}
    return {"rank": rank, "mainsnak": snak, **more}


def test_wikidata(tmp_path):
    def counted(people, year):
        return claim(
            {"amount": people, "unit": "1"}, qualifiers={"P585": [claim({"time": year})["mainsnak"]]}
        )

    def position(globe):
        return claim({"latitude": 1.5, "longitude": 2.5, "globe": f"http://www.wikidata.org/entity/{globe}"})

    jazz = {
        "labels": {"mul": {"value": "Jass"}},
        "aliases": {"en": [{"value": "Hot Music"}], "fr": [{"value": "Le Jazz"}]},
        "claims": {
            "P31": [claim({"id": "Q5"}, "deprecated"), claim({"id": "Q515"})],
            "P625": [position("Q2")],
            "P1082": [counted("+10", "+2001"), counted("+30", "+2021"), claim(None)],
            "P2046": [
                claim({"amount": "+9", "unit": "x/Q712226"}),
                claim({"amount": "+250", "unit": "x/Q35852"}, "preferred"),
            ],
        },
    }
    moon = {"labels": [], "claims": {"P625": [position("Q405")], "P18": [claim(None)]}}
    items = wikidata_json([("Q8", "enwiki", "Jazz", jazz), ("Q405", "enwiki", "Moon", moon)])
    (tmp_path / "items.json.bz2").write_bytes(bz2.compress(items.encode()))
    kb = build_kb([WIKI, tmp_path / "items.json.bz2"], tmp_path / "kb")
    jazz, moon = (kb.entity(kb.find(title)) for title in ("Jazz", "Moon"))
    assert (jazz.qid, jazz.type, jazz.lat, jazz.population, jazz.area, jazz.aliases) == (
        "Q8",
        "LOC",
        1.5,
        30,
        2.5,
        ("Jass", "Hot Music"),
    )
    assert (moon.qid, moon.lat, moon.image) == ("Q405", None, None)


@pytest.mark.parametrize(
    ("regions", "parent"),
    [
        ([("Q1", "preferred", {"time": "+1974"}), ("Q2", "normal", None)], "Q2"),
        ([("Q1", "normal", {"time": "+1974"})], "Q9"),
    ],
)
def test_a_wikidata_parent_that_has_ended_is_passed_over(regions, parent):
    claims = {
        "P625": [claim({"latitude": 1, "longitude": 2, "globe": "x/Q2"})],
        "P131": [
            claim({"id": qid}, rank, qualifiers={"P582": [claim(end)["mainsnak"]]})
            for qid, rank, end in regions
        ],
        "P17": [claim({"id": "Q9"})],
    }
    items = wikidata_json([("Q8", "enwiki", "Zorb", {"claims": claims})])
    assert next(read_items(items.encode(), "en")).parent_qid == parent


@needs_data
def test_real_wikidata_items(tmp_path):
    path = DATA / "native" / "wikidata-items.json.bz2"
    facts = [item for item in read_items(bz2.decompress(path.read_bytes()), "en") if isinstance(item, Fact)]
    assert {fact.type for fact in facts} >= {"ORG", "LOC"}
    assert build_kb([WIKI, path], tmp_path / "kb").manifest.counts["skipped"] == 0


def test_dbpedia_types_and_the_filtered_kb(tmp_path):
    (tmp_path / "types.ttl").write_text(
        TRIPLE.format("", "Apollo_11", "SoccerClub") + TRIPLE.format("", "Moon", "Planet")
    )
    kb = build_kb([WIKI, tmp_path / "types.ttl"], tmp_path / "kb", types=frozenset({"PER", "ORG"}))
    assert [kb.entity(kb.find(title)).outside for title in ("Apollo 11", "NASA", "Moon", "Dallas")] == [
        False,
        False,
        True,
        True,
    ]
    assert links(Linker(kb.folder).link("Buzz Aldrin left Dallas.")) == {
        "Buzz Aldrin": "Buzz Aldrin",
        "Dallas": None,
    }
    (tmp_path / "types.ttl").write_text(TRIPLE.format("pt.", "Lua", "Place"))
    with pytest.raises(DenotaError, match="about the pt Wikipedia"):
        build_kb([WIKI, tmp_path / "types.ttl"], tmp_path / "kb")


def test_crosswikis(tmp_path):
    lines = "Big D\t0.75 Dallas W:3/4 w:6/8 D\nBig D\t0.25 Houston W:1/4 w:2/8\nbig d\t1 Houston w:12/12\n\xff\t0.5 Gone\n"
    lines += "Triple D\t1 Dallas W:40/40 w:80/80 D\n"
    (tmp_path / "dictionary.bz2").write_bytes(bz2.compress(lines.encode("latin-1")))
    kb = build_kb([WIKI, tmp_path / "dictionary.bz2"], tmp_path / "kb")
    dallas = feature_table(kb, "Big D", [Span(0, 5)], "priors")["Dallas"]
    assert (dallas["external_prior"], dallas["external_prior_folded"]) == (0.75, 0.375)
    assert links(Linker(kb.folder).link("She moved to Triple D in Texas.", spans=[Span(13, 21)])) == {
        "Triple D": "Dallas"
    }
