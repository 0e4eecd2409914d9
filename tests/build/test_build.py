import bz2
import gzip

import numpy as np
import pytest
from helpers import DATA, EXAMPLES, build_kb, dump_xml, meanings, needs_data, opened, wiki_kb

from denota.build import contexts, ids, name_tables
from denota.errors import DenotaError
from denota.kb.schema import NameKind
from denota.support.pagerank import pagerank


def test_entities_have_their_facts(example_kb):
    paris = example_kb.entity(example_kb.find("Paris, Texas"))
    assert (paris.type, paris.lat, paris.lon, paris.population, paris.area) == (
        "LOC",
        33.6625,
        -95.5477,
        24476,
        96,
    )
    assert paris.url == "https://en.wikipedia.org/wiki/Paris,_Texas"
    assert paris.description.startswith("Paris is a small city")
    assert "Satchmo" in example_kb.entity(example_kb.find("Louis Armstrong")).aliases
    assert example_kb.entity(example_kb.find("NASA")).type == "ORG"


def test_a_link_target_without_an_article_is_an_outside_entity(example_kb):
    davis = example_kb.entity(example_kb.find("Miles Davis"))
    assert (davis.outside, davis.links, davis.url) == (True, 2, None)


def test_anchors_are_counted_and_disambiguation_pages_list_candidates(example_kb):
    assert meanings(example_kb, "armstrong") == {
        "Neil Armstrong": 2,
        "Louis Armstrong": 2,
        "Lance Armstrong": 1,
    }
    assert all(kinds & NameKind.DISAMBIGUATED for kinds in example_kb.named("armstrong")[:, 2].tolist())
    assert example_kb.find("Armstrong") is None


def test_redirect_chains_end_at_the_article_and_cycles_nowhere(tmp_path):
    chain = {f"R{step}": f"#REDIRECT [[R{step + 1}]]" for step in range(9)}
    loops = {"X": "#redirect [[Y]]", "Y": "#REDIRECT [[X]]", "Away": "#REDIRECT [[Category:Z]]"}
    kb = wiki_kb(tmp_path, {**chain, **loops, "R9": "End.", "A": "[[R0|start]] [[X|loop]] [[Away]]"})
    assert meanings(kb, "start") == {"R9": 1}
    assert len(kb) == 2


def test_every_form_of_a_dump_gives_the_same_kb(tmp_path, example_kb):
    xml = (EXAMPLES / "wiki.xml").read_bytes()
    header, *pages = xml.removesuffix(b"</mediawiki>\n").split(b"<page>")
    pages = [b"<page>" + page for page in pages]
    (tmp_path / "one.xml.bz2").write_bytes(bz2.compress(xml))
    (tmp_path / "multi.xml.bz2").write_bytes(b"".join(map(bz2.compress, [header, *pages, b"</mediawiki>"])))
    (tmp_path / "parts").mkdir()
    for number, part in (2, pages[:9]), (10, pages[9:]):
        name = f"enwiki-20260101-pages-articles{number}.xml-p1p2.bz2"
        (tmp_path / "parts" / name).write_bytes(bz2.compress(header + b"".join(part) + b"</mediawiki>"))
    for form, jobs in ("one.xml.bz2", 1), ("multi.xml.bz2", 2):
        assert (
            build_kb([tmp_path / form], tmp_path / "kb", jobs=jobs).manifest.files
            == example_kb.manifest.files
        )
    parts = build_kb([tmp_path / "parts"], tmp_path / "kb")
    assert [parts.entity(row) for row in range(len(parts))] == [
        example_kb.entity(row) for row in range(len(example_kb))
    ]


def test_side_files_beside_a_dump_are_read(tmp_path):
    dump = tmp_path / "ptwiki-20260101-pages-articles.xml"
    dump.write_bytes(dump_xml({"Faro": "Cidade.", "Lista": "* [[Faro]]"}, "pt"))
    tables = {
        "page_props": (
            "pp_page pp_propname pp_value",
            "(1,'wikibase_item','Q1'),(1,'page_image_free','F.jpg'),(2,'disambiguation','')",
        ),
        "geo_tags": ("gt_page_id gt_globe gt_primary gt_lon gt_lat", "(1,'earth',1,-7.9,37.0)"),
    }
    for table, (columns, rows) in tables.items():
        declared = ",\n".join(f"  `{column}` int" for column in columns.split())
        sql = f"CREATE TABLE `{table}` (\n{declared}\n);\nINSERT INTO `{table}` VALUES {rows};\n"
        (tmp_path / f"ptwiki-20260101-{table}.sql.gz").write_bytes(gzip.compress(sql.encode()))
    kb = build_kb([dump], tmp_path / "kb [1]")
    faro = kb.entity(kb.find("Faro"))
    assert (faro.qid, faro.image, faro.lat, faro.lon, faro.type, kb.lang) == (
        "Q1",
        "F.jpg",
        37.0,
        -7.9,
        "LOC",
        "pt",
    )
    assert meanings(kb, "lista") == {"Faro": 0}


def test_names_are_found_across_many_tries(tmp_path, example_kb, monkeypatch):
    for module in name_tables, ids:
        monkeypatch.setattr(module, "KEYS_PER_TRIE", 7)
    kb = build_kb([EXAMPLES / "wiki.xml"], tmp_path / "kb")
    keys = sorted(example_kb.keys_starting(""))
    assert sum("keys.trie" in name for name in kb.manifest.files) > 5
    assert sorted(kb.keys_starting("")) == keys
    assert all(meanings(kb, key) == meanings(example_kb, key) for key in keys)
    assert kb.keys_near(["neilarmstrnog"], 1, 1) == [["neilarmstrong"]]


def test_contexts_are_the_same_from_many_files(tmp_path, example_kb, monkeypatch):
    monkeypatch.setattr(contexts, "LINKS_PER_FILE", 3)
    assert build_kb([EXAMPLES / "wiki.xml"], tmp_path / "kb").manifest.files == example_kb.manifest.files


def test_pagerank_solves_its_linear_system():
    edges = np.array([(0, 1), (0, 2), (1, 2), (2, 0), (3, 2), (1, 4)], "<i4")
    steps = np.zeros((5, 5))
    steps[edges[:, 1], edges[:, 0]] = 1
    steps[:, 4] = 1  # a dead end jumps anywhere
    expected = np.linalg.solve(np.eye(5) - 0.85 * steps / steps.sum(axis=0), np.full(5, 0.15))
    assert pagerank(lambda: [edges[:2], edges[2:]], 5) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("compress", [bytes, bz2.compress, gzip.compress])
def test_a_failed_build_leaves_the_kb_as_it_was(tmp_path, compress):
    before = wiki_kb(tmp_path, {"Kept": "Text."}).manifest
    whole = compress((EXAMPLES / "wiki.xml").read_bytes())
    (tmp_path / "cut").write_bytes(whole[: len(whole) * 2 // 3])
    for folder in "kb", "new":
        with pytest.raises(DenotaError, match="cut short"):
            build_kb([tmp_path / "cut"], tmp_path / folder)
    assert opened(tmp_path / "kb").manifest == before
    assert sorted(path.name for path in tmp_path.iterdir()) == ["cut", "dump.xml", "kb"]


def test_a_folder_with_other_files_is_never_replaced(tmp_path):
    (tmp_path / "thesis.txt").write_text("years of work")
    with pytest.raises(DenotaError, match="not a KB"):
        build_kb([EXAMPLES / "wiki.xml"], tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.txt"]


@needs_data
def test_real_dumps_build(tmp_path):
    for path in (DATA / "native" / "dumps").iterdir():
        lang = next((lang for lang in ("es", "pt") if f"-{lang}." in path.name), None)
        counts = build_kb([path], tmp_path / path.name, lang=lang).manifest.counts
        assert counts["links"] > 100
        assert counts["skipped"] == 0
