"""A correction does what was asked, no more, and for good."""

import csv
import io
from pathlib import Path

import openpyxl
import pytest
from helpers import json_lines, links

from denota import Linker
from denota.collection.database import opened
from denota.collection.explore.review import review
from denota.resolve.correct import rules

LATER = {"z": ("2024-05-01", "Maria Okafor flew to Dallas, said Rui Brandt. Okafor hired trucks.")}


def entity(news, entity_id):
    return news.sql("SELECT name, type, description FROM entities WHERE id = ?", entity_id)[0]


def listed(news):
    return list(csv.DictReader(io.StringIO(news.denota("correct", "news.db", "--list").out)))


def span(news, document, text):
    ((start, end),) = news.sql(
        'SELECT start, "end" FROM linked WHERE document = ? AND text = ?', document, text
    )
    return {"document": document, "start": start, "end": end}


@pytest.mark.parametrize(
    ("rows", "okafor_is", "brandt_is"),
    [
        ("", "Maria Okafor", "Rui Brandt"),
        ("{okafor},,,ORG", "Maria Okafor", "Rui Brandt"),
        ("{okafor},,My haulier\n{brandt},IGNORE", "{okafor}", "gone"),
        ("Maria Okafor,,My haulier", "{okafor}", "Rui Brandt"),
        ("{brandt},{okafor}", "{okafor}", "{okafor}"),
    ],
)
def test_what_was_said_of_an_unknown_holds_when_a_kb_has_a_namesake(
    news, famous_kb, rows, okafor_is, brandt_is
):
    ids = {"okafor": news.answers("a")["Okafor"], "brandt": news.answers("c")["Rui Brandt"]}
    wanted = {"Maria Okafor": okafor_is.format(**ids), "Rui Brandt": brandt_is.format(**ids)}
    wanted["Okafor"] = wanted["Maria Okafor"]
    news.correct(f"name,entity,label,type\n{rows.format(**ids)}\n")
    news.denota("collect", "news.db", "--relink", "--kb", famous_kb)
    news.collect(LATER, "--kb", famous_kb)
    news.denota("correct", "news.db", "--export", "all.csv")
    (linked,) = json_lines(
        news.denota("link", "batch.jsonl", "--kb", famous_kb, "--corrections", "all.csv").out
    )
    of_link = {each["text"]: each["entity"] or each["cluster"] for each in linked["mentions"]}
    for answers in news.answers("a") | news.answers("c"), news.answers("z"), of_link:
        assert {name: answers.get(name, "gone") for name in wanted} == wanted


def test_review_asks_whether_that_namesake_is_the_unknown(news, famous_kb):
    okafor = news.answers("a")["Okafor"]
    news.decide(okafor, description="Haulier")
    news.denota("collect", "news.db", "--relink", "--kb", famous_kb)

    def pairs():
        with opened(Path("news.db")) as database:
            return [
                (each["other"]["id"], each["entity"]["id"])
                for each in review(database, 0)["items"]
                if "other" in each
            ]

    assert pairs() == [(okafor, "Maria Okafor")]
    apart = news.decide(okafor, not_same_as="Maria Okafor")
    assert pairs() == []
    news.denota("correct", "news.db", "--undo", apart)
    assert pairs() == [(okafor, "Maria Okafor")]
    news.decide(okafor, entity="Maria Okafor")
    assert (pairs(), news.answers("a")["Okafor"]) == ([], "Maria Okafor")


def test_a_column_called_id_is_the_document(news):
    news.correct("name,entity,id\nHouston,Dallas,a\n")
    assert (news.answers("a")["Houston"], news.answers("b")["Houston"]) == ("Dallas", "Houston")


def test_what_link_corrected_can_be_converted(news):
    Path("fixes.csv").write_text("name,entity\nHouston,Dallas\n")
    news.denota("link", "batch.jsonl", "--kb", news.kb, "--corrections", "fixes.csv", "-o", "out.jsonl")
    assert news.denota("convert", "out.jsonl", "--format", "jsonl").out == Path("out.jsonl").read_text()


def test_match_obeys_corrections(example_kb):
    rows = [("Armstrong", "Lance Armstrong"), ("NASA", "IGNORE"), ("Houston", "Dallas"), ("Paris", "NIL")]
    linker = Linker(example_kb.folder, corrections=[{"name": name, "entity": each} for name, each in rows])
    found = linker.match(["armstrong", "NASA", "Houston", "Paris", "Texas", ""])
    assert [each.entity for each in found] == ["Lance Armstrong", None, "Dallas", None, "Texas", None]
    assert [bool(each.cluster) for each in found] == [False, False, False, True, False, False]


def test_names_that_share_a_first_word_are_not_each_tried(example_kb, monkeypatch):
    rows = [{"name": f"Acme unit{at}", "entity": "NASA"} for at in range(2000)]
    linker, tried, spelling = Linker(example_kb.folder, corrections=rows), [], rules.spelling
    monkeypatch.setattr(rules, "spelling", lambda name: tried.append(name) or spelling(name))
    assert links(linker.link("They say that Acme unit7 has left."))["Acme unit7"] == "NASA"
    assert tried == ["Acme unit7"]


def test_one_answer_for_several_places_is_one_correction_wherever_it_goes(news):
    places = [span(news, each, "Houston") for each in "ab"]
    news.decide("Houston", *places, entity="NIL")
    answers = [news.answers(each) for each in "ab"]
    assert answers[0]["Houston"] == answers[1]["Houston"] != "Houston"
    words = "“Houston” is not Houston, but a new unknown, at 2 places in the documents a, b"
    assert [row["in_words"] for row in listed(news)] == [words]
    news.denota("correct", "news.db", "--export", "all.xlsx")
    assert "Stored 0" in news.denota("correct", "news.db", "all.xlsx").err
    news.denota("correct", "news.db", "--undo", 1)
    assert news.answers("b")["Houston"] == "Houston"
    news.denota("correct", "news.db", "all.xlsx")
    assert ([news.answers(each) for each in "ab"], len(listed(news))) == (answers, 1)


def test_the_list_says_what_each_did(news):
    okafor, brandt = news.answers("a")["Okafor"], news.answers("c")["Rui Brandt"]
    news.decide("Armstrong", {"document": "c"}, entity="Lance Armstrong")
    news.decide("NASA", span(news, "a", "NASA"), entity="NASA")
    news.decide("Okafor", type="ORG")
    news.decide(brandt, not_same_as=okafor)
    news.decide(brandt, entity=okafor)
    news.decide(okafor, label="Ms O", description="NONE")
    assert [row["in_words"] for row in listed(news)] == [
        "“Armstrong” is Lance Armstrong, not Louis Armstrong, in the document c",
        "“NASA” is confirmed as NASA, at one place in the document a",
        "“Okafor” (Ms O) has the type Organisation, in all documents",
        "Rui Brandt is not the same as Ms O, in all documents",
        "Rui Brandt is merged into Ms O, in all documents",
        "Maria Okafor is called “Ms O”, and has no description, in all documents",
    ]
    assert all(row["made"].startswith("20") for row in listed(news))


def test_an_unknown_is_renamed_twice_and_loses_its_description(news):
    okafor = news.answers("a")["Okafor"]
    news.correct(f"name,entity\nMaria Okafor,{okafor}\n")
    for label, description, shown in (
        ("One", "Haulier", ("One", "PER", "Haulier")),
        ("Two", "", ("Two", "PER", "Haulier")),
        ("One", "NONE", ("One", "PER", None)),
        ("NONE", "", ("Maria Okafor", "PER", None)),
    ):
        news.correct(f"name,label,description\n{okafor},{label},{description}\n")
        assert entity(news, okafor) == shown


def test_a_merge_leaves_its_target_as_it_is_called(news):
    okafor, brandt = news.answers("a")["Okafor"], news.answers("c")["Rui Brandt"]
    news.decide(okafor, label="Maria N. Okafor", type="ORG", description="Haulier")
    news.decide(okafor, entity=brandt)
    assert entity(news, brandt) == ("Rui Brandt", "PER", "Haulier")


def test_all_documents_means_all_and_an_earlier_answer_can_be_given_again(news):
    for places, answer, answers in (
        ([], "Dallas", ["Dallas", "Dallas"]),
        ([span(news, "a", "Houston")], "Houston", ["Houston", "Dallas"]),
        ([], "Dallas", ["Dallas", "Dallas"]),
    ):
        news.decide("Houston", *places, entity=answer)
        assert [news.answers(each)["Houston"] for each in "ab"] == answers
    for table in "Houston,Texas,a,,", "Houston,France,a,41,48", "Houston,Texas,a,,":
        news.correct(f"name,entity,document,start,end\n{table}\n")
        assert news.answers("a")["Houston"] == table.split(",")[1]


def test_a_name_and_an_id_that_are_spelt_alike_are_told_apart(news):
    news.decide("Houston", {"document": "a"}, entity="Dallas")
    news.decide("Houston", every="entity", entity="Texas")
    news.decide("Dallas", entity="France")
    assert [news.answers(each)["Houston"] for each in "ab"] == ["Dallas", "Texas"]


def test_a_type_reaches_as_far_as_its_scope(news):
    firm, okafor = news.answers("b")["Redwater Freight"], news.answers("a")["Okafor"]
    types = "SELECT type FROM linked WHERE entity = ? ORDER BY document, start"
    news.decide("Redwater Freight", span(news, "b", "Redwater Freight"), type="LOC")
    assert (entity(news, firm)[1], news.sql(types, firm)) == ("ORG", [("ORG",), ("LOC",)])
    news.decide("Okafor", type="ORG")
    assert (entity(news, okafor)[1], news.sql(types, okafor)) == ("ORG", [("ORG",)] * 3)
    news.decide("Houston", type="MISC")
    (houston,) = news.report("--entity", "Houston")
    assert (houston["type"], houston["mentions"], houston["demonyms"]) == ("MISC", "2", "0")
    assert "Houston" in news.report("--of", "documents")[1]["names"]


def test_the_command_match_obeys_a_workbook_and_names_its_other_sheets(empty):
    book = openpyxl.Workbook()
    for row in ("name", "entity"), ("Houston", "Dallas"):
        book.active.append(row)
    book.create_sheet("Notes").append(["Ask about Paris"])
    book.save("fixes.xlsx")
    Path("towns.csv").write_text("town\nHouston\nTexas\n")
    done = empty.denota("match", "towns.csv", "--kb", empty.kb, "--corrections", "fixes.xlsx")
    assert [row["entity"] for row in csv.DictReader(io.StringIO(done.out))] == ["Dallas", "Texas"]
    assert "'Notes' (another header)" in done.err


def test_a_failed_formula_does_not_widen_its_row(news):
    assert "`document` is #N/A" in news.correct("name,entity,document\nHouston,Dallas,#N/A\n", status=1)
