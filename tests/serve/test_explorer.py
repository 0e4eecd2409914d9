import json
import sqlite3
from contextlib import closing

import pytest
import requests
from helpers import PHONE, denota
from playwright.sync_api import expect
from samples import lines, picture, saved, zipped

from denota.collection.database import opened

HOSTILE = "<img src=x onerror=alert(1)> & #?"
STORIES = [
    (
        "a",
        "2024-01-05",
        "Maria Okafor of Redwater Freight flew to Houston. Okafor met Neil Armstrong at NASA.",
    ),
    ("b", "2024-02-11", "Redwater Freight hired trucks in Houston, said Maria Okafor."),
    (HOSTILE, "2024-02-20", "👨‍👩‍👧 Hello.\r\nArmstrong was in Paris with zorblatt."),
    ("d", None, "The painter Rui Okafor opened a show."),
    ("e", None, "Okafor won."),
]


@pytest.fixture(scope="module")
def collected(example_kb, tmp_path_factory):
    folder = tmp_path_factory.mktemp("explored")
    lines = (json.dumps({"id": key, "date": date, "text": text}) for key, date, text in STORIES)
    denota(
        "collect",
        folder / "first.db",
        "-",
        "--kb",
        example_kb.folder,
        stdin=b"\n".join(map(str.encode, lines)),
    )
    return folder


def restore(folder):
    with (
        closing(sqlite3.connect(folder / "first.db")) as first,
        closing(sqlite3.connect(folder / "news.db")) as news,
    ):
        first.backup(news)


@pytest.fixture(scope="module")
def running(collected, serve):
    restore(collected)
    with serve("--collection", collected / "news.db", "--cors", "http://127.0.0.1:1") as address:
        yield address


@pytest.fixture
def explorer(running, collected):
    restore(collected)
    return running


def test_browsing_can_be_bookmarked_and_back_works(explorer, open_page):
    page = open_page(explorer)
    expect(page.locator(".figures")).to_contain_text("5 documents")
    page.get_by_role("link", name="Maria Okafor").click()
    expect(page.locator(".excerpt .name")).to_have_text(["Maria Okafor", "Maria Okafor", "Okafor"])
    page.get_by_role("link", name="NASA").click()
    expect(page.locator("article h3:has(~ .excerpt)")).to_have_text(["a 5 Jan 2024"])
    expect(open_page(page.url).locator(".excerpt")).to_have_count(1)
    page.get_by_role("link", name="a", exact=True).click()
    expect(page.locator("#card h3")).to_have_text("Maria Okafor")
    for _ in range(3):
        page.go_back()
    expect(page.locator(".figures")).to_be_visible()

    page.keyboard.press("/")
    page.keyboard.type("redw\n")
    expect(page.locator(".ranking a")).to_have_text(["Redwater Freight 2"])
    page.get_by_label("Search").fill('"was in" PARÍS (')
    page.keyboard.press("Enter")
    expect(page.locator("mark")).to_have_text(["was in", "Paris"])
    page.get_by_role("link", name=HOSTILE).click()
    expect(page.locator(".title")).to_have_text(HOSTILE)
    page.goto(f"{explorer}/#/entity?id=nobody")
    expect(page.get_by_role("alert")).to_contain_text("no entity with the id 'nobody'")
    assert page.outside == []


def test_a_mention_is_corrected_from_its_card_and_a_missed_one_by_selecting_it(explorer, open_page):
    page = open_page(f"{explorer}/#/documents", color_scheme="dark")
    page.get_by_role("link", name=HOSTILE).click()
    page.locator(".name", has_text="Paris").click()
    page.locator("#card").get_by_role("button", name="Paris, Texas").click()
    expect(page.locator("#card")).to_contain_text("Decided by your correction 1")
    page.get_by_label("It is really…").fill("dall")
    page.locator(".picker").get_by_role("button", name="Dallas").first.click()
    expect(page.locator("#card h3")).to_have_text("Dallas")
    page.get_by_role("status").get_by_role("button", name="Undo").click()
    expect(page.locator(".ranking")).not_to_contain_text("Dallas")

    page.locator(".text").evaluate(
        "text => getSelection().setBaseAndExtent(text.lastChild, 5, text.lastChild, text.lastChild.length - 1)"
    )
    page.locator("#missed").get_by_role("button", name="Organisation").click()
    expect(page.locator(".name[data-type=ORG]")).to_have_text("zorblatt")
    page.get_by_role("link", name="Corrections").click()
    expect(page.locator(".correction b")).to_have_text(["“zorblatt”", "“Paris”"])


def test_an_unknown_is_named_and_merged_and_its_old_address_follows(explorer, open_page):
    page = open_page(explorer)
    page.get_by_role("link", name="Rui Okafor").click()
    page.get_by_text("Name, merge or drop").click()
    page.get_by_label("Name", exact=True).fill(HOSTILE)
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".title")).to_contain_text(HOSTILE)
    page.get_by_text("Name, merge or drop").click()
    page.get_by_label("It is the same as…").fill("neil")
    expect(page.locator(".choices button").first).to_contain_text("Neil Armstrong")
    page.keyboard.press("Enter")
    expect(page.locator(".title")).to_contain_text("Neil Armstrong")


def test_the_queue_works_from_the_keyboard(explorer, collected, open_page):
    with opened(collected / "news.db") as database:
        database.executescript(
            """DELETE FROM suggestions; UPDATE names SET doubt = 0;
            INSERT INTO suggestions SELECT min(a.key, b.key), max(a.key, b.key), 0.5, 0.5, 0 FROM entities a, entities b
            WHERE a.name = 'Maria Okafor' AND b.name IN ('Rui Okafor', 'Redwater Freight');
            UPDATE mentions SET confidence = 0.4 WHERE text = 'Houston';
            UPDATE names SET doubt = 1200 WHERE name = 'Houston';
            UPDATE names SET folded = 'houston' WHERE name = 'NASA'  -- so that the name has two answers"""
        )
    page = open_page(f"{explorer}/#/review")
    for question, keys in (
        ("Does “Houston” mean Houston", "2y"),
        ("“Maria Okafor” and “Redwater Freight”", "n"),
        ("Does “Houston” mean Houston", "j"),
        ("“Rui Okafor” and “Maria Okafor”", "y"),
        ("There is no further doubt", "u"),
        ("“Rui Okafor” and “Maria Okafor”", "k"),
        ("Does “Houston” mean Houston", "ax"),
        ("“Rui Okafor” and “Maria Okafor”", ""),
    ):
        expect(page.locator("main:not(.stale) .title")).to_contain_text(question)
        page.keyboard.type(keys)
    with opened(collected / "news.db") as database:
        assert database.execute("SELECT document FROM linked WHERE text = 'Houston'").fetchall() == []
        assert database.execute("SELECT document FROM corrections WHERE number = 1").fetchall() == [("a",)]


def test_a_scan_in_a_zip_is_added_and_says_that_it_is_one(explorer, open_page):
    page, scan = open_page(explorer), picture(lines("The witness said that she had lived in Houston."))
    data = zipped({"a.png": saved(scan, "PNG")})
    page.locator("#file").set_input_files({"name": "x.zip", "mimeType": "application/zip", "buffer": data})
    expect(page.get_by_role("status")).to_contain_text("1 document added", timeout=30_000)
    page.get_by_role("status").get_by_role("link", name="x.zip/a.png").click()
    page.locator(".name", has_text="Houston").click()
    expect(page.locator("#card")).to_contain_text("Read by OCR")


def test_files_are_added_on_a_phone(explorer, open_page):
    page = open_page(explorer, **PHONE)
    files = {
        "new.txt": b"Maria Okafor has left Redwater Freight.",
        "t.csv": b"a,b\nA long day out,She lives in Dallas.\n",
    }
    page.locator("#file").set_input_files(
        [{"name": name, "mimeType": "text/plain", "buffer": data} for name, data in files.items()]
    )
    expect(page.get_by_role("status")).to_contain_text("t.csv is a table")
    page.get_by_label("Text column").fill("b")
    page.keyboard.press("Enter")
    expect(page.locator(".figures")).to_contain_text("7 documents")
    page.get_by_role("link", name="Maria Okafor").tap()
    expect(page.locator(".about").first).to_contain_text("in 3 documents")
    page.locator(".name").first.tap()
    expect(page.get_by_role("button", name="Someone else")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_an_upload_that_is_too_large_stores_none_of_its_files(explorer):
    files = [("file", ("short.txt", "She lives in Dallas.")), ("file", ("long.txt", "Dallas. " * 130_000))]
    answer = requests.post(f"{explorer}/collection/files", files=files, headers={"Origin": explorer})
    assert answer.status_code == 413
    assert requests.get(f"{explorer}/collection/overview").json()["documents"] == len(STORIES)


def dropping_paris(address, **headers):
    return requests.post(
        f"{address}/collection/corrections", json=[{"name": "Paris", "entity": "IGNORE"}], headers=headers
    )


def test_only_its_own_page_may_write_and_no_other_may_read(explorer):
    other = "http://127.0.0.1:1"
    for headers in (
        {},
        {"Origin": other},
        {"Origin": "null"},
        {"Origin": explorer, "Sec-Fetch-Site": "same-site"},
    ):
        assert dropping_paris(explorer, **headers).status_code == 403
    assert (
        requests.post(f"{explorer}/collection/files", b"Dallas", headers={"Origin": other}).status_code == 403
    )
    assert dropping_paris(explorer, Origin=explorer).json() == {"numbers": [1], "mentions": 1, "documents": 1}
    read = requests.get(f"{explorer}/collection/overview", headers={"Origin": other})
    assert read.ok and "access-control-allow-origin" not in read.headers
    assert requests.get(explorer).headers["x-frame-options"] == "DENY"


def test_behind_a_proxy_it_is_read_only(collected, serve, open_page):
    with serve("--collection", collected / "first.db", "--allow-host", "news.example") as address:
        assert "read-only" in dropping_paris(address, Origin=address).json()["error"]
        page = open_page(f"{address}/#/document?id=a")
        page.locator(".name").first.click()
        expect(page.locator("#card")).to_contain_text("3 mentions in 2 documents")
        expect(page.get_by_role("button", name="Not a name")).to_have_count(0)


def sql(collected, query):
    with opened(collected / "news.db") as database:
        return database.execute(query).fetchall()


def test_the_api_obeys_the_collections_corrections(explorer):
    def names():
        linked = requests.post(f"{explorer}/api/link", json={"text": "She flew from Paris to Houston."})
        return [each["text"] for each in linked.json()["mentions"]]

    def candidates():
        answer = requests.post(f"{explorer}/reconcile", {"queries": json.dumps({"a": {"query": "Paris"}})})
        return [(each["id"], each["match"]) for each in answer.json()["a"]["result"]]

    assert (names(), len(candidates())) == (["Paris", "Houston"], 2)
    dropping_paris(explorer, Origin=explorer)
    assert (names(), candidates()) == (["Houston"], [])
    requests.post(f"{explorer}/collection/undo", json=[1], headers={"Origin": explorer})
    assert names() == ["Paris", "Houston"]
    texas = [{"name": "Paris", "entity": "Paris, Texas"}]
    requests.post(f"{explorer}/collection/corrections", json=texas, headers={"Origin": explorer})
    assert candidates() == [("Paris, Texas", True)]


def test_each_answer_in_review_is_one_correction_with_one_undo(explorer, collected, open_page):
    with opened(collected / "news.db") as database:
        database.executescript(
            """DELETE FROM suggestions; UPDATE names SET doubt = 0;
            INSERT INTO suggestions SELECT min(a.key, b.key), max(a.key, b.key), 0.1, 0.1, 0 FROM entities a, entities b
            WHERE a.name = 'Maria Okafor' AND b.name = 'Rui Okafor';
            UPDATE mentions SET confidence = 0.4 WHERE text = 'Houston';
            UPDATE names SET doubt = 1200 WHERE name = 'Houston'"""
        )
    page = open_page(f"{explorer}/#/review")
    title = page.locator("main:not(.stale) .title")
    for question in "Does “Houston” mean Houston", "“Rui Okafor” and “Maria Okafor”":
        expect(title).to_contain_text(question)
        page.keyboard.type("n")
    expect(title).to_contain_text("Nothing is in doubt")
    assert len(sql(collected, "SELECT DISTINCT entity FROM linked WHERE text = 'Houston' AND unknown")) == 1

    page.route("**/undo", lambda route: route.abort(), times=1)
    page.keyboard.type("u")
    expect(page.get_by_role("status")).to_contain_text("did not answer")
    page.keyboard.type("u")
    expect(title).to_contain_text("“Rui Okafor” and “Maria Okafor”")
    page.keyboard.type("n")
    expect(title).to_contain_text("Nothing is in doubt")

    page = open_page(f"{explorer}/#/corrections")
    expect(page.locator(".correction")).to_contain_text(
        ["is not the same as", "at 2 places in the documents"]
    )
    expect(page.locator(".correction time")).to_have_count(2)
    page.get_by_role("button", name="Undo").first.click()
    expect(page.locator(".correction")).to_have_count(1)


def test_the_form_of_an_unknown_saves_only_what_was_edited(explorer, collected, open_page):
    ((rui,),) = sql(collected, "SELECT id FROM entities WHERE name = 'Rui Okafor'")
    first, second = (open_page(f"{explorer}/#/entity?id={rui}") for _ in range(2))
    for page, field, words, stored in (
        (first, "Name", "Rui A. Okafor", None),
        (second, "Description", "Painter", "Painter"),
        (second, "Description", "", None),
    ):
        page.get_by_text("Name, merge or drop").click()
        page.get_by_label(field, exact=True).fill(words)
        page.get_by_role("button", name="Save").click()
        expect(page.get_by_label(field, exact=True)).to_be_hidden()
        assert sql(collected, f"SELECT name, description FROM entities WHERE id = '{rui}'") == [
            ("Rui A. Okafor", stored)
        ]


def test_a_card_says_what_its_undo_takes_back_and_a_selection_has_a_scope(explorer, collected, open_page):
    ids = dict(sql(collected, "SELECT name, id FROM entities"))
    merge = [{"name": ids["Rui Okafor"], "entity": ids["Maria Okafor"]}]
    requests.post(f"{explorer}/collection/corrections", json=merge, headers={"Origin": explorer})
    page = open_page(f"{explorer}/#/document?id=d")
    page.locator(".name").click()
    expect(page.locator(".decision")).to_have_text(
        "Rui Okafor is merged into Maria Okafor, in all documents. Undo correction 1"
    )
    page.keyboard.press("Escape")

    page.locator(".text").evaluate(
        "text => getSelection().setBaseAndExtent(text.lastChild, 10, text.lastChild, 14)"
    )
    page.locator("#missed select").select_option("all")
    page.locator("#missed").get_by_role("button", name="Other").click()
    expect(page.locator(".name[data-type=MISC]")).to_have_text("show")
    assert sql(collected, "SELECT name, document FROM corrections WHERE number > 1") == [("show", None)]


def test_a_correction_is_saved_during_an_upload_and_two_tables_both_stay(explorer, collected, open_page):
    page, held = open_page(f"{explorer}/#/document?id=b"), []
    page.route("**/files", lambda route: held.append(route))
    tables = [b"id,text\n1,She lives in Dallas.\n", b"id,text\n1,Nothing much happened there.\n"]
    page.locator("#file").set_input_files(
        [{"name": "t.csv", "mimeType": "text/csv", "buffer": each} for each in tables]
    )
    page.locator(".name", has_text="Houston").click()
    page.get_by_role("button", name="Not a name").click()
    expect(page.get_by_role("status")).to_contain_text("Corrected")
    held[0].continue_()
    expect(page.get_by_role("status")).to_contain_text("2 documents added")
    expect(page.get_by_role("status")).to_contain_text("this one is 1~2")
