"""Filters, search, the map, the lists and going back, by keyboard and by touch."""

import json
import os
import re
import shutil
import time

import pytest
from helpers import PHONE, denota
from playwright.sync_api import expect
from samples import LIST, POSTS

WESTS = [
    f"{given} {surname}"
    for given in ("Ann", "Paul", "Mary", "John")
    for surname in ("Weston", "Westwood", "Westman", "Westlake")
]


@pytest.fixture(scope="module")
def collected(tmp_path_factory):
    folder, stories = tmp_path_factory.mktemp("exploring"), dict(POSTS)
    for at in range(36):
        where = "Chicago" if at % 3 else "Nebraska"
        text = (
            f"Story {at}: Rui Brandt met {WESTS[at % 16]} in {where}, and left the United States for Paris."
        )
        stories[f"s{at}"] = f"{2020 + at // 12}-{at % 12 + 1:02}-01", text
    filler = "Nothing more was said about it then.\n" * 1500
    stories["long"] = (
        "1020-01-01",
        f"{filler}Lech Wałęsa met Peter West and Mette Sørensen in Łódź.\n{filler}",
    )
    (folder / "list.csv").write_text(LIST, encoding="utf-8")
    lines = (
        json.dumps({"id": key, "date": date, "lang": "en", "text": text})
        for key, (date, text) in stories.items()
    )
    (folder / "in.jsonl").write_text("\n".join(lines))
    denota(
        "collect", folder / "first.db", folder / "in.jsonl", "--kb", folder / "list.csv", "--kb", "default"
    )
    return folder


@pytest.fixture(scope="module")
def explorer(collected, serve):
    with serve("--collection", shutil.copy(collected / "first.db", collected / "news.db")) as address:
        yield address


def test_filters_keep_each_other_and_each_can_be_removed(explorer, open_page):
    page = open_page(explorer)
    expect(page.locator(".bars > *")).to_have_count(53)  # and not a thousand, for the year 1020
    page.get_by_role("link", name="Rui Brandt").click()
    expect(page.locator(".title")).to_contain_text("Rui Brandt")
    page.locator(".bars a").first.focus()
    for key in "End", "ArrowLeft", "Enter":
        page.keyboard.press(key)
    expect(page.locator(".chip")).to_have_text(["In Nov 2022 ×"])
    page.get_by_label("From", exact=True).fill("2021")
    page.get_by_label("To", exact=True).fill("2021-06")
    page.keyboard.press("Enter")
    expect(page.get_by_role("link", name="Nebraska")).to_contain_text("2")
    expect(page.get_by_label("To", exact=True)).to_be_focused()
    page.get_by_role("link", name="Nebraska").click()
    expect(page.locator(".chip")).to_have_text(["With Nebraska ×", "2021 – Jun 2021 ×"])
    expect(page.locator(".bars a")).to_have_count(2)
    page.locator(".chip").last.click()
    expect(page.locator(".mentions h2")).to_have_text("Mentions, in 12 documents")


def test_names_are_filtered_by_kind_country_and_column(explorer, open_page):
    page = open_page(f"{explorer}/#/entities")
    page.get_by_label("Country", exact=True).select_option("US")
    expect(page.locator(".ranking a")).to_have_count(4)
    page.get_by_label("Kind", exact=True).select_option("settlement")
    expect(page.locator(".ranking a")).to_contain_text(["Chicago", "Houston"])
    page.goto(f"{explorer}/#/entities?where.party=Green")
    expect(page.locator(".ranking a")).to_contain_text(["Maria Okafor"])


def test_search_finds_plain_spellings_and_opens_at_the_phrase(explorer, open_page):
    page = open_page(explorer)
    for words, name in [
        *(("Walesa", "Lech Wałęsa"), ("lodz", "Łódź"), ("Sorensen", "Mette Sørensen")),
        *(("President Brandt", "Rui Brandt"), ("West", "Peter West")),
    ]:
        page.get_by_label("Search").fill(words)
        page.keyboard.press("Enter")
        expect(page.locator(".long .ranking a").first).to_contain_text(name)
    with page.expect_request("**/search?*"):
        page.get_by_label("Search").press("Enter")
    page.get_by_role("link", name="All 17").click()
    expect(page.locator(".ranking a")).to_have_count(17)
    page.get_by_label("Search").fill('"walesa met"')
    page.keyboard.press("Enter")
    page.get_by_role("link", name="long").click()
    expect(page.locator(".reading mark")).to_have_text(["Wałęsa", " met"])
    expect(page.locator(".reading mark").first).to_be_in_viewport()


def test_a_page_that_arrives_leaves_a_search_that_is_being_typed(explorer, open_page):
    page = open_page(explorer)
    search = page.get_by_label("Search")
    page.route("**/collection/entity?*", lambda route: (search.fill("Walesa"), route.continue_()))
    page.get_by_role("link", name="Rui Brandt").click()
    expect(page.locator(".title")).to_contain_text("Rui Brandt")
    expect(search).to_have_value("Walesa")
    expect(search).to_be_focused()


def test_the_heaviest_dot_takes_the_click_and_back_returns_to_the_keyboards_place(explorer, open_page):
    page = open_page(explorer, viewport={"width": 700, "height": 700})
    expect(page.locator(".map text")).to_contain_text(["United States"])
    for name in "United States", "Nebraska":
        page.locator(".map").get_by_role("button", name=name).click()
        expect(page.locator(".title")).to_contain_text(name)
        page.go_back()
    page.get_by_role("link", name="Chicago").press("Enter")
    expect(page.locator(".about").first).to_contain_text("City in")
    page.go_back()
    expect(page.get_by_role("link", name="Chicago")).to_be_focused()


def test_on_a_phone_companions_come_first_and_no_sheet_opens_unasked(explorer, open_page):
    page = open_page(explorer, **PHONE)
    page.get_by_role("link", name="Rui Brandt").tap()
    expect(page.locator(".title")).to_contain_text("Rui Brandt")
    page.get_by_label("Year").select_option("2021")
    expect(page.locator(".mentions h2")).to_have_text("Mentions, in 12 documents")
    assert page.locator(".companions").bounding_box()["y"] < page.locator(".mentions").bounding_box()["y"]
    page.get_by_role("link", name="s20", exact=True).tap()
    expect(page.locator(".name.lit")).to_have_text("Rui Brandt")
    expect(page.locator("#card")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_hits_are_answered_with_one_key_and_lead_the_queue(explorer, open_page):
    page = open_page(f"{explorer}/#/review")
    expect(page.locator(".title")).to_contain_text(re.compile("Quistga|Brandvold|Okafor"))
    page.goto(f"{explorer}/#/list?status=near+miss")
    expect(page.locator(".hit:focus mark")).to_have_text("Thomas Kvistgaard")
    page.keyboard.press("n")
    expect(page.locator(".tabs a").last).to_have_text("Near misses (0)")
    page.get_by_role("status").get_by_role("button", name="Undo").click()
    expect(page.locator("main:not(.stale) .hit:focus")).to_have_count(1)
    page.keyboard.press("y")
    expect(page.locator(".tabs a").last).to_have_text("Near misses (0)")
    page.locator(".tabs a").first.click()
    expect(page.locator(".hit", has_text="Quistgaard")).to_contain_text("Confirmed")


def test_a_dropped_file_is_linked_from_the_notice_and_can_be_removed(explorer, open_page, tmp_path):
    page = open_page(explorer)
    (file := tmp_path / "t.csv").write_text("a,b\nA long day out,She lives in Dallas.\n")
    # Playwright would hand over a copy.
    browser = page.context.new_cdp_session(page)
    chooser = browser.send("Runtime.evaluate", {"expression": "document.getElementById('file')"})["result"]
    # Chromium notes a file's state only when something asks for it.
    page.evaluate("addEventListener('change', ({ target }) => target.files?.[0]?.size, true)")
    browser.send("DOM.setFileInputFiles", {"files": [str(file)], "objectId": chooser["objectId"]})
    page.get_by_label("Text column").fill("b")
    file.write_text("a,b\nA longer day out,She lives in Dallas now.\n")
    os.utime(file, (0, time.time() + 60))  # A browser compares whole seconds.
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("t.csv has been changed")

    page.locator("#file").set_input_files(
        {"name": "new.txt", "mimeType": "text/plain", "buffer": b"She is in Dallas."}
    )
    page.get_by_role("status").get_by_role("link", name="new.txt").click()
    page.get_by_role("button", name="Remove this document").click()
    page.get_by_role("button", name="Erase").click()
    expect(page.get_by_role("status")).to_contain_text("1 document removed")
    expect(page.locator(".title")).to_have_text("41 documents")
