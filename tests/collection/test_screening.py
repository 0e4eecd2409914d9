from pathlib import Path

import openpyxl
import pytest
from playwright.sync_api import expect
from samples import LIST, POSTS


@pytest.fixture
def screened(empty):
    Path("list.csv").write_text(LIST, encoding="utf-8")
    empty.collect(POSTS, "--kb", "list.csv", "--kb", "default")
    empty.decide("Helena Brandvold", {"document": "c"}, entity="m2")
    return empty


def statuses(news, *options):
    return {each["entity"]: each["status"] for each in news.report("--of", "list", *options)}


def test_each_entry_that_was_hit_has_its_columns_counts_and_evidence(screened):
    rows = {each["entity"]: each for each in screened.report("--of", "list")}
    assert {entity: row["status"] for entity, row in rows.items()} == {
        "m1": "sure",
        "m2": "sure",
        "m3": "near miss",
    }
    assert list(rows["m1"])[:5] == ["entity", "name", "party", "input_status", "description"]
    fields = "party", "mentions", "documents", "first", "last"
    assert [rows["m1"][each] for each in fields] == ["Green", "2", "2", "2024-01-05", "2024-02-11"]
    assert rows["m1"]["evidence"] in POSTS[rows["m1"]["document"]][1] and "Okafor" in rows["m1"]["evidence"]
    assert [rows["m3"][each] for each in ("mentions", "confidence", "near_misses")] == [
        "0",
        "",
        "Thomas Kvistgaard (1)",
    ]
    assert statuses(screened, "--where", "PARTY=green", "--kind", "Client") == {"m1": "sure"}
    assert statuses(screened, "--to", "2024-01") == {"m1": "sure"}
    assert "They have party, status" in screened.denota("report", "news.db", "--where", "a=b", status=2).err


def test_the_workbook_has_every_hit_in_context(screened):
    screened.denota("report", "news.db", "--of", "list", "-o", "hits.xlsx")
    entries, mentions = (list(sheet.values) for sheet in openpyxl.load_workbook("hits.xlsx"))
    assert len(entries) == 4
    assert [(row[0], row[3]) for row in mentions[1:]] == [("m1", "a"), ("m1", "b"), ("m2", "c"), ("m3", "d")]
    assert mentions[2][-1] == "Maria Okafor met Helga Stenmark in Lisbon."


def test_a_changed_list_is_screened_again_without_the_files(screened):
    Path("batch.jsonl").unlink()
    changed = LIST.replace("Green", "Red").replace("m3,Tomas Quistgaard", "m5,Helga Stenmark")
    Path("list.csv").write_text(changed, encoding="utf-8")
    assert "--relink" in screened.denota("report", "news.db", "--of", "list").err
    screened.denota("collect", "news.db", "--relink")
    assert statuses(screened).keys() == {"m1", "m2", "m5"}
    assert statuses(screened, "--where", "party=Green") == {}
    assert not screened.denota("report", "news.db", "--of", "list").err


def test_a_removed_document_leaves_no_near_miss(screened):
    screened.denota("collect", "news.db", "--remove", "d")
    assert b"vistgaard" not in Path("news.db").read_bytes()


def test_a_saved_page_is_answered_by_keys_and_its_answers_are_corrections(screened, open_page):
    screened.denota("report", "news.db", "-o", "report.html")
    assert "chief executive" not in (page := Path("report.html").read_text()) and "Green" not in page
    expect(open_page(Path("report.html").absolute().as_uri()).locator(".hit")).to_have_count(3)

    screened.denota("report", "news.db", "--of", "list", "-o", "hits.html")
    page = open_page(Path("hits.html").absolute().as_uri())
    expect(page.locator(".hit mark")).to_have_count(3)
    page.keyboard.type("jny")
    with page.expect_download() as download:
        page.get_by_role("button", name="Save corrections.csv").click()
    download.value.save_as("corrections.csv")
    screened.denota("correct", "news.db", "corrections.csv")
    assert statuses(screened) == {"m1": "sure", "m3": "sure"}


def test_places_roll_up_into_countries_and_filter_by_kind(screened):
    rows = screened.report("--of", "countries")
    assert [list(each.values()) for each in rows] == [
        ["PT", "Portugal", "3", "2"],
        ["US", "United States", "1", "1"],
    ]
    found = screened.report("--country", "pt", "--kind", "settlement")
    assert [(each["name"], each["country_code"]) for each in found] == [("Lisbon", "PT")]
    assert "two letters" in screened.denota("report", "news.db", "--country", "UK", status=2).err


def test_pairs_have_their_sentences_and_people_their_roles(screened):
    (maria,) = screened.report("--entity", "m1")
    assert (maria["role"], maria["role_mentions"]) == ("chief executive of Redwater Freight", "1")
    assert 0.8 <= float(maria["confidence"]) < 1
    for options in [], ["--top", 9]:
        pairs = {
            each["name_2"]: each for each in screened.report("--of", "pairs", "--entity", "m1", *options)
        }
        assert [pairs["Lisbon"][each] for each in ("documents", "sentences", "evidence", "document")] == [
            *("1", "1", "Maria Okafor met Helga Stenmark in Lisbon.", "b")
        ]
        assert (pairs["Portugal"]["sentences"], pairs["Portugal"]["evidence"]) == ("0", "")


def test_a_page_of_one_entity_has_its_companions_and_prints_whole(screened, open_page):
    screened.denota("report", "news.db", "--entity", "m2", "-o", "one.html")
    page = open_page(Path("one.html").absolute().as_uri())
    expect(page.locator(".ranking button")).to_contain_text(["Helena Brandvold", "Lisbon"])
    expect(page.locator(".network circle")).to_have_count(2)
    assert page.locator(".map svg").get_attribute("viewBox")
