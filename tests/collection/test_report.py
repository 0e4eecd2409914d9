import json
import random
from pathlib import Path

import polars
import pytest
from helpers import json_lines
from lxml import etree
from playwright.sync_api import expect

from denota.collection.timeline import timeline

SURNAMES = "Okafor", "Brandt", "Vasques", "Keller", "Lindgren", "Moreau"


def cells(rows, *columns):
    return [tuple(row[name] for name in columns) for row in rows]


def test_entities_come_commonest_first_and_can_be_filtered(news):
    assert cells(news.report("--top", 3), "name", "type", "documents", "mentions", "first", "last") == [
        ("Maria Okafor", "PER", "2", "3", "2024-01-05", "2024-02-11"),
        ("Houston", "LOC", "2", "2", "2024-01-05", "2024-02-11"),
        ("Redwater Freight", "ORG", "2", "2", "2024-01-05", "2024-02-11"),
    ]
    assert cells(news.report("--type", "organisation", "--to", "2024-01"), "name") == [
        ("NASA",),
        ("Redwater Freight",),
    ]
    assert cells(news.report("--type", "LOC", "--from", "2024-02-12"), "name") == [("Paris",)]
    assert cells(news.report("--with", "rui brandt", "--type", "LOC"), "name") == [("Paris",)]
    news.correct("name,entity,document\nHouston,Houston,b\n")
    assert cells(news.report("--min-confidence", 1), "name", "documents") == [("Houston", "1")]
    assert (
        "no entity with the id or the name" in news.denota("report", "news.db", "--entity", "X", status=1).err
    )
    assert "only one way" in news.denota("report", "news.db", "--from", "03/04/2024", status=2).err


def test_a_name_typed_in_another_encoding_is_only_not_found(news):
    said = news.denota("report", "news.db", "--entity", "Jos\udce9", status=1).err
    assert "no entity with the id or the name" in said


def test_a_count_may_be_of_any_size(news):
    assert news.report("--top", 10**20) == news.report()
    assert news.report("--min-documents", 10**20) == []


def test_counts_by_date(news):
    assert cells(news.report("--by", "month", "--entity", "Okafor"), "date", "mentions") == [
        ("2024-01", "2"),
        ("2024-02", "1"),
    ]
    assert cells(news.report("--by", "year", "--of", "documents"), "date", "documents") == [
        ("2024", "3"),
        ("", "1"),
    ]
    assert timeline({"2023-11-30": 1, "2024-09": 2, "2024": 4, None: 8}, "month") | {"periods": 0} == {
        "by": "month",
        "periods": 0,
        "counts": [1, *[0] * 9, 2],
        "breaks": [],
        "undated": 12,
    }
    mistyped = timeline({"1024-02-03": 1, "2024-01-05": 3, "2024-09-01": 3})
    assert (mistyped["by"], len(mistyped["periods"]), mistyped["breaks"]) == ("month", 10, [1])


def test_pairs_as_a_table_and_a_network(news):
    pairs = news.report("--of", "pairs")
    assert len(pairs) == len({frozenset([each["id_1"], each["id_2"]]) for each in pairs}) == 10 + 3
    assert cells(
        news.report("--of", "pairs", "--entity", "Houston", "--type", "ORG"), "id_1", "name_2", "documents"
    ) == [
        ("Houston", "Redwater Freight", "2"),
        ("Houston", "NASA", "1"),
    ]
    news.denota("report", "news.db", "-o", "pairs.graphml", "--min-documents", 2)
    graph = etree.parse("pairs.graphml")
    nodes = {node.get("id"): node[0].text for node in graph.iter("{*}node")}
    assert set(nodes.values()) == {"Houston", "Maria Okafor", "Redwater Freight"}
    assert [(edge.get("source") in nodes, edge[0].text) for edge in graph.iter("{*}edge")] == [
        (True, "2")
    ] * 3


def test_the_top_pairs_are_the_first_of_all(empty):
    chance, people = random.Random(0), [f"{a} {b}" for a in ("Ana", "Rui", "Eva") for b in SURNAMES]
    # The commonest are named alone, so the best pairs are not theirs.
    casts = [[name] for name in people[:6] * 9] + [chance.sample(people[6:], 4) for _ in range(12)]
    empty.collect(
        {
            str(at): (None, f"Day {at}. " + " ".join(f"{name} spoke." for name in cast))
            for at, cast in enumerate(casts)
        }
    )
    for options in (), ("--min-documents", 2), ("--entity", casts[-1][0]):
        every = empty.report("--of", "pairs", *options)
        assert len(every) > 2
        for top in 1, 2, 5, 30, 500:
            assert empty.report("--of", "pairs", "--top", top, *options) == every[:top]


def test_demonyms_are_counted_apart(empty, world):
    empty.collect(
        {"a": (None, "A French firm left France."), "b": (None, "The French president spoke.")},
        "--lang",
        "en",
    )
    assert cells(empty.report("--of", "places"), "name", "type", "mentions", "documents", "demonyms") == [
        ("France", "LOC", "1", "1", "2")
    ]
    empty.denota("report", "news.db", "-o", "places.geojson")
    (point,) = json.loads(Path("places.geojson").read_text())["features"]
    assert (point["geometry"]["coordinates"], point["properties"]["documents"]) == ([2, 46], 1)


def test_a_table_of_mentions_can_be_edited_into_corrections(news):
    news.denota("report", "news.db", "--of", "mentions", "--entity", "Paris", "-o", "out.csv")
    table = Path("out.csv").read_text("utf-8-sig")
    assert "said Rui Brandt in Paris." in table
    news.correct(table.replace("LOC,Paris,", "LOC,Dallas,"))
    assert news.answers("c")["Paris"] == "Dallas"


@pytest.mark.parametrize("of", ["entities", "pairs", "places", "mentions", "documents"])
def test_each_report_is_the_same_in_each_table_format(news, of):
    rows = news.report("--of", of)
    news.denota("report", "news.db", "--of", of, "-o", "out.parquet")
    assert (polars.read_parquet("out.parquet").columns, len(polars.read_parquet("out.parquet"))) == (
        [*rows[0]],
        len(rows),
    )
    assert len(json_lines(news.denota("report", "news.db", "--of", of, "--format", "jsonl").out)) == len(rows)
    assert (
        "Houston" in news.denota("report", "news.db", "--of", of, "--format", "text").out or of == "documents"
    )


def test_no_output_replaces_the_collection_or_has_the_wrong_format(news):
    assert (
        "also an input" in news.denota("report", "news.db", "-o", "news.db", "--format", "csv", status=2).err
    )
    assert (
        "cannot be tei" in news.denota("report", "news.db", "--of", "pairs", "-o", "a.tei.xml", status=2).err
    )


def test_the_page_for_an_editor(news, open_page):
    hostile = "</script><img src=x onerror=alert(1)>"
    news.correct(f"name,label\nRui Brandt,{hostile}\n")
    news.denota("report", "news.db", "-o", "report.html")
    assert "hired trucks" not in Path("report.html").read_text()
    page = open_page(Path("report.html").absolute().as_uri(), viewport={"width": 360, "height": 700})
    expect(page.locator(".ranking button").first).to_have_text("Maria Okafor 2")
    expect(page.get_by_role("button", name=hostile)).to_be_visible()
    expect(page.locator(".network circle")).to_have_count(8)
    expect(page.locator(".map circle")).to_have_count(2)
    page.get_by_role("button", name="Maria Okafor").click()
    expect(page.get_by_label("11 Feb 2024: 1 document")).to_have_count(1)
    assert (page.outside, page.evaluate("document.documentElement.scrollWidth")) == ([], 360)
