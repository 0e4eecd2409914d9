"""Pages beyond a dump's text, from the wiki's tables."""

import bz2
import shutil
from types import SimpleNamespace

import numpy as np
import pytest
from helpers import build_kb, denota, dump_xml, links, list_kb, meanings, opened, sql_table
from mirror import Mirror, serving

from denota import DenotaError, Linker
from denota.kb.catalog.opening import Stack
from denota.kb.described import term_counts
from denota.train.recipe import private_namesakes

RUN = "enwiki-20260101"
PART = f"{RUN}-pages-articles-multistream1.xml-p1p9.bz2"
TEXTS = {
    "Germany": "The chancellor [[Angela Merkel]] spoke in [[Bonn]]. [[Frau Merkel|She]] saw [[Mercury]], [[Nowhere Land]].",
    "Europe": "A summit under chancellor [[Angela Merkel|Merkel]] met at [[Google]] and in [[Ely, Nevada]].",
    "Nevada": "{{Infobox settlement}}A state.",
    "Quince": "{{Style disambiguation}}A fruit.",
    "Pear": "{{Plant disambiguation}}\n* [[Quince]]",
}
PAGES = {
    10: "Angela Merkel",
    11: "Bonn",
    12: "Google",
    13: "Mercury",
    14: "Ely, Nevada",
    15: "Ulm (disambiguation)",
    16: "Dora O'Hare",
    17: "Rossi",
    18: "Smithson",
    19: "AT&T",
}
REDIRECTS = {
    20: ("Frau Merkel", "Merkel, Angela"),
    21: ("Merkel, Angela", "Angela Merkel"),
    22: ("Rossi (disambiguation)", "Rossi"),
}
PROPERTIES = [
    (4, "wikibase_item", "Q4"),
    (10, "wikibase_item", "Q567"),
    (10, "wikibase-shortdesc", "German politician (born 1954)"),
    (12, "wikibase-shortdesc", "American technology company"),
    (13, "disambiguation", ""),
    (16, "wikibase-shortdesc", "Irish javelin thrower (born 1931)"),
    (18, "wikibase-shortdesc", "Name list"),
]


SMITHS = SimpleNamespace(
    seed_instance=id,
    first_name_male=lambda: "James",
    first_name_female=lambda: "Mary",
    last_name=lambda: "Smith",
)


def underscored(title):
    return title.replace(" ", "_")


ARTICLES = dict(enumerate(TEXTS, 1)) | PAGES
TABLES = {
    "page": sql_table(
        "page",
        "page_id page_title page_namespace page_is_redirect",
        [
            *((number, underscored(title), 0, 0) for number, title in ARTICLES.items()),
            *((number, underscored(title), 0, 1) for number, (title, _) in REDIRECTS.items()),
            (30, "Bonn", 1, 0),
            (31, "Help", 0, 1),
        ],
    ),
    "redirect": sql_table(
        "redirect",
        "rd_from rd_namespace rd_title rd_interwiki",
        [
            *((number, 0, underscored(target), "") for number, (_, target) in REDIRECTS.items()),
            (31, 12, "Bonn", None),
        ],
    ),
    "page_props": sql_table("page_props", "pp_page pp_propname pp_value", PROPERTIES),
    "geo_tags": sql_table(
        "geo_tags", "gt_page_id gt_globe gt_primary gt_lat gt_lon", [(11, "earth", 1, 50.73, 7.1)]
    ),
}
LISTED = (
    ARTICLES | {number: title for number, (title, _) in REDIRECTS.items()} | {30: "Talk:Bonn", 31: "Help"}
)
INDEX = bz2.compress(
    "".join(f"9:{number}:{title.replace('&', '&amp;')}\n" for number, title in LISTED.items()).encode()
)


def write_run(folder, tables=TABLES, run=RUN):
    folder.mkdir(parents=True, exist_ok=True)
    for table, content in tables.items():
        (folder / f"{run}-{table}.sql.gz").write_bytes(content)
    return folder


def write_part(folder, name=PART):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / name).write_bytes(bz2.compress(dump_xml(TEXTS)))
    return folder / name


@pytest.fixture(scope="module")
def kb(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")
    return build_kb([write_part(folder / "text"), write_run(folder / "tables")], folder / "kb")


def test_a_page_without_text_is_an_answer_with_all_that_is_known_of_it(kb):
    merkel, bonn = (kb.entity(kb.find(title)) for title in ("Angela Merkel", "Bonn"))
    assert (merkel.outside, merkel.type, merkel.qid, merkel.links) == (False, "PER", "Q567", 3)
    assert (merkel.description, merkel.aliases) == (
        "German politician (born 1954)",
        ("Frau Merkel", "Merkel, Angela"),
    )
    assert merkel.url == "https://en.wikipedia.org/wiki/Angela_Merkel"
    assert (bonn.type, bonn.lat, bonn.lon) == ("LOC", 50.73, 7.1)
    assert kb.facts(np.array([kb.find("Ely, Nevada")]))["parent"][0] == kb.find("Nevada")
    row = np.array([kb.find("Angela Merkel")])
    for bag, word in ("context", "chancellor"), ("body", "politician"):
        assert term_counts("en", [word]).keys[0] in kb.bags(bag, row).keys
    assert links(Linker(kb.folder).link("The chancellor Merkel visited Google.")) == {
        "Merkel": "Angela Merkel",
        "Google": "Google",
    }


def test_only_what_is_no_page_stays_outside_and_lists_of_meanings_are_no_entities(kb):
    entities = [kb.entity(row) for row in range(len(kb))]
    assert [each.id for each in entities if each.outside] == ["Nowhere Land"]
    assert {each.id for each in entities if not each.outside} == {
        *("Germany", "Europe", "Nevada", "Quince"),
        *("Angela Merkel", "Bonn", "Google", "Ely, Nevada", "Dora O'Hare", "AT&T"),
    }
    assert (kb.counts["textless"], meanings(kb, "help")) == (6, {})


def test_an_obscure_page_is_found_by_its_whole_name_alone(kb):
    assert [meanings(kb, key) for key in ("doraohare", "ohare", "angela")] == [
        {"Dora O'Hare": 0},
        {},
        {"Angela Merkel": 0},
    ]
    assert kb.keys_near(["doraohara", "angelamerkal"], 1, 1) == [[], ["angelamerkel"]]


def test_training_has_private_people_with_the_names_of_obscure_pages(tmp_path, monkeypatch):
    pages = [
        (at, title, 0, 0) for at, title in [*enumerate(TEXTS, 1), (10, "James_Smith"), (11, "Mary_Smith")]
    ]
    tables = {
        "page": sql_table("page", "page_id page_title page_namespace page_is_redirect", pages),
        "redirect": TABLES["redirect"],
    }
    write_part(write_run(tmp_path / "run", tables))
    folder = build_kb([tmp_path / "run"], tmp_path / "kb").folder
    monkeypatch.setattr("denota.train.generation.people._NAMES_DRAWN", 1)
    monkeypatch.setattr("denota.train.generation.people._NAMES_LOOKED_UP", 5)
    monkeypatch.setattr("denota.train.generation.people.Faker", lambda *_, **__: SMITHS)
    taught = {
        (name.title(), answer.entity)
        for example in private_namesakes(Stack(folder).kb, "en", 20)
        for name, answer in zip(example.names, example.answers, strict=True)
        if answer.weight
    }
    assert {("James Smith", None), ("Mary Smith", None)} <= taught
    assert {entity for _, entity in taught} == {None}


def test_the_index_gives_the_same_kb_as_the_page_table(tmp_path, kb):
    write_run(tmp_path, {table: content for table, content in TABLES.items() if table != "page"})
    (tmp_path / f"{RUN}-pages-articles-multistream-index.txt.bz2").write_bytes(INDEX)
    assert build_kb([write_part(tmp_path)], tmp_path / "kb").manifest.files == kb.manifest.files


@pytest.mark.parametrize(
    ("text", "tables"),
    [
        ("downloads", "downloads"),
        ("other/mediawiki_content_current/enwiki/2026-02-01/xml/bzip2", "dumps/enwiki/20260101"),
    ],
)
def test_an_export_takes_the_newest_tables_of_its_wiki(tmp_path, kb, text, tables):
    write_part(tmp_path / text, "enwiki-2026-02-01-p1p9.xml.bz2")
    older = {
        "page_props": sql_table("page_props", "pp_page pp_propname pp_value", [(10, "wikibase_item", "Q9")])
    }
    for run in "enwiki-20251201", "ptwiki-20260101":
        write_run(tmp_path / tables, older, run)
    (write_run(tmp_path / tables) / "enwiki-20260301-page_props.sql.gz.part").write_bytes(b"\x1f\x8b")
    assert build_kb([tmp_path / text], tmp_path / "kb").manifest.files == kb.manifest.files


def test_missing_tables_are_named(tmp_path):
    said = denota("build", write_part(tmp_path), "-o", tmp_path / "kb", "--jobs", 1).stderr
    assert "found no page_props or geo_tags table, so the KB will lack Wikidata ids" in said


@pytest.mark.parametrize(
    ("tables", "run", "has_text", "message"),
    [
        ({"page": TABLES["page"]}, RUN, True, "redirect.sql.gz too"),
        (TABLES, "ptwiki-20260101", True, "table of ptwiki, and the dump is of enwiki"),
        (TABLES, RUN, False, "at least one part of its dump"),
        (
            {"page_props": sql_table("page_props", "pp_page", [(1,)])},
            RUN,
            True,
            "without the column pp_propname",
        ),
    ],
)
def test_tables_that_cannot_serve_are_refused(tmp_path, tables, run, has_text, message):
    paths = [write_run(tmp_path / "tables", tables, run), *[write_part(tmp_path / "text")] * has_text]
    with pytest.raises(DenotaError, match=message):
        build_kb(paths, tmp_path / "kb")


def test_a_listed_namesake_is_joined_to_a_page_only_on_evidence(tmp_path, kb):
    rows = "id,name,description\n1,Dora O'Hare,plumber in Leeds\n2,Angela Merkel,chancellor\n3,AT&T,\n"
    linker = Linker([list_kb(tmp_path / "clients", rows, lang="en"), kb.folder])
    assert [linker.entity(key).ids for key in "123"] == [("1",), ("2", "Angela Merkel", "Q567"), ("3",)]
    assert links(linker.link("We paid the plumber Dora O'Hare.")) == {"Dora O'Hare": "1"}


def test_get_gives_the_default_kb_its_pages(home, world):
    with serving(Mirror()) as mirror:
        parts = {"p1p9": bz2.compress(dump_xml(TEXTS)), "p10p99": b"never fetched"}
        mirror.add_run(
            "20260101", wiki="enwiki", parts=parts, tables=TABLES, index=INDEX, sizes={"p10p99": 2 * 10**9}
        )
        try:
            said = [denota("get", "en", "--mirror", mirror.url, "--jobs", 1).stderr for _ in range(2)]
            assert opened(home / "data" / "kbs" / "en").counts["textless"] == 6
            bonn = Linker().link("The chancellor Merkel spoke in Bonn.").mentions
        finally:
            shutil.rmtree(home / "data" / "kbs", ignore_errors=True)
    assert "Already up to date" in said[1]
    assert [each.ids for each in bonn] == [("Angela Merkel", "Q567"), ("Bonn", "geonames:2946447")]
