import csv
import io
import json
from dataclasses import replace

import duckdb
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from denota import DenotaError, Document, LinkedDocument, Mention
from denota.documents import Position
from denota.formats.write.documents import write_documents
from denota.formats.write.formats import FORMATS, choose_format, writer
from denota.run.batches import LinkerOptions
from denota.run.conversion import convert
from denota.run.job import Job, run
from denota.support.safe import to_json

TEXT = "Maria Keller of Acme left Lisbon.\n\nKeller is Portuguese."
LISBON = {"entity": "Lisbon", "name": "Lisbon", "lat": 38.7, "lon": -9.1, "qid": "Q597"}


def mention(name, kind, start=0, /, *, entity=None, **fields):
    start = TEXT.index(name, start)
    return Mention(start, start + len(name), name, kind, entity, 0.9, **fields)


LETTER = LinkedDocument(
    7,
    "en",
    TEXT,
    (
        mention("Maria Keller", "PER", cluster="NIL1", page=1),
        mention("Acme", "ORG", entity="1 <&>", name="Acme & Co", page=1),
        mention("Lisbon", "LOC", **LISBON, page=1),
        mention("Keller", "PER", 20, cluster="NIL1", page=2),
        mention("Portuguese", "MISC", entity="Portugal", name="Portugal", lat=39.5, lon=-8.0, page=2),
    ),
    {"title": "=A letter", "date": "1921-03", "name": "box 4", "tags": ["a"], "page_starts": [0, 35]},
)


def written(name, *documents):
    writer(name)(documents, out := io.StringIO())
    return out.getvalue()


def tei(*documents):
    """Without its namespace, and checked that every pointer leads somewhere."""
    root = etree.fromstring(written("tei", *documents).replace(' xmlns="', ' n="', 1).encode())
    ids = root.xpath("//@xml:id")
    assert len(ids) == len(set(ids))
    assert set(root.xpath("//@ref | //@corresp | //@from | //@to")) == {f"#{each}" for each in ids}
    return root


@pytest.mark.parametrize("name", ["csv", "xlsx", "parquet"])
def test_a_table_names_its_nils_and_has_pages_and_the_documents_fields(tmp_path, name):
    write_documents([LETTER], path := tmp_path / f"out.{name}", name)
    if name == "csv":
        header, *rows = csv.reader(path.read_text("utf-8-sig").splitlines())
    elif name == "xlsx":
        header, *rows = openpyxl.load_workbook(path).active.values
    else:
        table = duckdb.read_parquet(str(path))
        header, rows = table.columns, table.fetchall()
    assert list(header[-8:]) == ["ids", "kind", "country_code", "page", "title", "date", "input_name", "tags"]
    keller = dict(zip(header, rows[3], strict=True))
    shown = ("7", "2", "'=A letter") if name == "csv" else (7, 2, "=A letter")
    assert (keller["id"], keller["page"], keller["title"]) == shown
    assert (keller["text"], keller["name"], keller["tags"]) == ("Keller", "Maria Keller", '["a"]')


def test_a_column_of_numbers_that_was_read_as_text_is_numbers_in_excel(tmp_path):
    columns = {
        "amount": ["12", "", "-0.333333333333333"],
        "code": ["007", "12", "13"],
        "sum": ["=1+1", "2", "3"],
        "version": ["1.1", "1.10", "2"],
        "account": ["1", "2", "123456789012"],
        "digits": ["1", "2", "0.1234567890123456789"],
    }
    mentions = (mention("Lisbon", "LOC", **LISBON),)
    documents = [
        LinkedDocument(str(at), "en", TEXT, mentions, {name: cells[at] for name, cells in columns.items()})
        for at in range(3)
    ]
    write_documents(documents, tmp_path / "out.xlsx", "xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    found = {name: cells for name, *cells in sheet.iter_cols(values_only=True) if name in ("id", *columns)}
    assert found == columns | {"id": [0, 1, 2], "amount": [12, None, -0.333333333333333]}


def test_a_nil_in_no_cluster_is_still_a_nil():
    document = LinkedDocument("a", "en", TEXT, (mention("Keller", "PER"),))
    assert written("tac", document) == "a:6-11\tNIL\tPER\t0.9\n"
    assert "None" not in written("text", document)


def test_a_field_called_page_keeps_its_name_while_no_mention_has_one():
    document = LinkedDocument(1, "en", TEXT, (mention("Lisbon", "LOC", **LISBON),), {"page": "iv"})
    assert written("csv", document).splitlines()[0].endswith(",country_code,page")


def test_geojson_keeps_the_documents_fields():
    found = json.loads(written("geojson", LETTER))["features"][0]["properties"]
    assert (found["name"], found["input_name"], found["date"], found["tags"]) == (
        "Lisbon",
        "box 4",
        "1921-03",
        ["a"],
    )
    assert (found["mentions"][0]["page"], "page_starts" in found) == (1, False)


def test_tei_marks_names_that_point_into_its_lists():
    root = tei(LETTER)
    assert [each.tag for each in root] == ["teiHeader", "standOff", "text"]
    entries = [(each.tag, each[0].text) for each in root.xpath("standOff/*/*")]
    assert entries == [
        ("person", "Maria Keller"),
        ("org", "Acme & Co"),
        ("place", "Lisbon"),
        ("place", "Portugal"),
    ]
    assert [[each.tag for each in p] for p in root.xpath("text/body/p")] == [
        ["pb", "persName", "orgName", "placeName"],
        ["pb", "persName", "name"],
    ]
    assert len(set(root.xpath("text//persName/@ref"))) == 1
    said = root.xpath("teiHeader//title/text() | teiHeader//date/@when | standOff//place[1]//geo/text()")
    assert said == ["=A letter", "1921-03", "38.7 -9.1"]


def test_several_documents_are_a_tei_corpus_with_one_set_of_lists():
    root = tei(LETTER, replace(LETTER, id="b", extra={"date": "1921-02-30"}))
    assert (root.tag, [each.tag for each in root]) == ("teiCorpus", ["teiHeader", "standOff", "TEI", "TEI"])
    assert (len(root.xpath("//person")), root.xpath("//date/@when")) == (1, ["1921-03"])
    assert [each.tag for each in tei()] == ["teiHeader", "text"]


def test_a_page_breaks_where_it_did_in_the_file(wiki):
    positions = [Position(0, 1), Position(10, 1), Position(15, 3)]
    linked = wiki.link(Document("He left Dallas. Then he saw Houston.", positions=positions))
    assert [(each.get("n"), each.tail) for each in tei(linked).iter("pb")] == [
        ("1", "He left "),
        ("2", None),
        ("3", "Then he saw "),
    ]


@given(st.text('ab <&"]>\r\n\f\x00\x1b\uffff', min_size=1, max_size=30), st.data())
def test_tei_keeps_the_text_and_every_span_however_they_overlap(text, data):
    pairs = st.sets(st.integers(0, len(text)), min_size=2, max_size=2).map(sorted)
    spans = data.draw(st.lists(pairs, max_size=12))
    mentions = tuple(Mention(start, end, text[start:end], "PER", text, 0.5) for start, end in spans)
    body = tei(LinkedDocument(text, "en", text, mentions, {text: text})).find("text/body")
    offsets, at = {}, 0
    for event, node in etree.iterwalk(body, events=("start", "end")):
        offsets.setdefault(node, []).append(at)
        at += len((node.text if event == "start" else node.tail) or "")
    anchors = {f"#{node.xpath('@xml:id')[0]}": offsets[node][0] for node in body.iter("anchor")}
    crossing = [[anchors[node.get("from")], anchors[node.get("to")]] for node in body.iter("span")]
    assert sorted([offsets[node] for node in body.iter("persName")] + crossing) == sorted(spans)
    assert "".join(body.itertext()) == text.translate({12: "\n", 0: "\ufffd", 27: "\ufffd", 0xFFFF: "\ufffd"})


def test_tei_of_a_span_given_many_times_can_be_parsed():
    assert len(tei(replace(LETTER, mentions=LETTER.mentions[:1] * 300)).xpath("//@cert")) == 300


def test_a_file_may_be_called_tei_xml(tmp_path):
    names = "a.tei", "a.TEI.xml.gz", "tei.xml"
    assert [choose_format(None, tmp_path / name, terminal=False) for name in names] == ["tei", "tei", "xml"]


@pytest.mark.parametrize("name", FORMATS)
def test_convert_gives_what_link_would_have(tmp_path, example_kb, name):
    documents = [
        {"text": "Ana Okafor left Dallas.", "n": 1.5},
        {"id": [2], "text": "Okafor saw Houston.\x1b"},
    ]
    (source := tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, documents)))
    options = LinkerOptions(
        LinkerOptions.of(kb=example_kb.folder, top_k=4, explain=True).arguments, run="shared"
    )
    for each in {"jsonl", name}:
        run(
            Job(options=options, files=[source], out=tmp_path / f"linked.{each}", format_name=each),
            pytest.fail,
        )
    convert([tmp_path / "linked.jsonl"], tmp_path / "converted", name, [str(example_kb.folder)])
    assert (tmp_path / "converted").read_bytes() == (tmp_path / f"linked.{name}").read_bytes()


GOOD = to_json(LETTER.to_dict())


def test_convert_takes_lines_that_another_program_saved(tmp_path):
    resaved = GOOD.replace('"start": 0', '"start": 0.0, "ids": null').replace('"entity": null, ', "")
    (tmp_path / "in.jsonl").write_text(f"{resaved}\r\n\r\n", encoding="utf-16")
    convert([tmp_path / "in.jsonl"], tmp_path / "out.jsonl", "jsonl")
    assert (tmp_path / "out.jsonl").read_text() == f"{GOOD}\n"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "holds no documents"),
        (f"{GOOD}\n{GOOD[:50]}", "line 2: not valid JSON"),
        ('{"text": "Not linked yet."}', "line 1: .* lacks `mentions`"),
        ('{"text": "Faro", "lang": "pt", "mentions": [{"start": 0, "end": 4}]}', "lacks `confidence`"),
        (GOOD.replace("Maria Keller of", "M. Keller of"), "the text was edited"),
        (GOOD.replace("38.7", '"north"'), "`lat` cannot be 'north'"),
        (GOOD.replace('"ORG"', '"SHIP"'), "`type` must be"),
        (GOOD.replace('"qid"', '"note"'), "unknown field `note`"),
    ],
    ids=range(8),
)
def test_convert_says_what_is_wrong_and_keeps_the_old_output(tmp_path, content, cause):
    (source := tmp_path / "in.jsonl").write_text(content)
    (out := tmp_path / "out.xml").write_text("good")
    with pytest.raises(DenotaError, match=cause):
        convert([source], out, "xml")
    assert out.read_text() == "good"
