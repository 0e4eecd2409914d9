import csv
import json
import shutil

from helpers import OUTSIDE, PHONE, denota, wiki_kb
from playwright.sync_api import expect
from samples import lines, pdf, picture, saved, zipped

from denota import Document, Linker
from denota.documents import LinkedDocument, Mention
from denota.formats.write.html import view_data, write_html
from denota.support.homes import installed_folder

TEXT = "👨‍👩‍👧 <b>Hi</b>. Neil Armstrong left Dallas with Ana Okafor. Armstrong now advises Zorblatt Widgets."
NAMES = ["Neil Armstrong", "Dallas", "Ana Okafor", "Armstrong", "Zorblatt Widgets"]


def linked(page):
    page.get_by_label("Text to link").fill(TEXT)
    page.get_by_role("button", name="Link names").click()
    expect(page.locator(".text .name")).to_have_text(NAMES)
    return page.locator(".text .name")


def test_a_card_shows_the_runners_up(url, open_page):
    page = open_page(url)
    page.get_by_label("Text to link").fill("Armstrong joined NASA in 1962.")
    page.get_by_role("button", name="Link names").click()
    page.locator(".text .name").first.hover()
    for words in "Neil Armstrong", "Runners-up", "Louis Armstrong":
        expect(page.locator("#card")).to_contain_text(words)


def test_highlights_cards_and_downloads(url, open_page):
    page = open_page(url)
    names = linked(page)
    assert page.locator(".text").text_content() == TEXT
    expect(page.locator(".text .nil")).to_have_text("Ana Okafor")
    expect(page.locator("#entities li").first).to_have_text("PERNeil Armstrong 2")
    expect(page.locator("#places circle")).to_have_count(1)

    names.nth(3).hover()
    expect(page.locator(".text .lit")).to_have_text(["Neil Armstrong", "Armstrong"])
    for words in "American astronaut", "Neil Alden Armstrong", "confident", "Why":
        expect(page.locator("#card")).to_contain_text(words)
    expect(page.locator("#card h3 a")).to_have_attribute(
        "href", "https://en.wikipedia.org/wiki/Neil_Armstrong"
    )
    assert page.outside == []

    names.nth(1).hover()
    expect(page.locator("#card")).to_contain_text("32.78° N, 96.80° W")
    assert page.outside == []
    with page.expect_request(OUTSIDE):
        page.get_by_role("button", name="Show photo").click()
    (photo,) = page.outside
    assert photo.url == "https://commons.wikimedia.org/wiki/Special:FilePath/Big%20D.jpg?width=250"
    assert not photo.headers.get("referer")

    with page.expect_download() as download:
        page.get_by_role("link", name="GeoJSON").click()
    assert json.loads(download.value.path().read_text())["features"][0]["properties"]["entity"] == "Dallas"


def test_the_keyboard_reaches_a_card_whose_content_stays_text(url, open_page):
    page = open_page(url, color_scheme="dark")
    names = linked(page)
    names.nth(3).focus()
    for key in "Enter", "Tab":
        page.keyboard.press(key)
    expect(page.locator("#card h3 a")).to_be_focused()
    for key in "Tab", "Tab":
        page.keyboard.press(key)
    expect(page.locator("#card")).to_contain_text("</script><img src=x onerror=alert(1)>")
    assert page.locator("[href^=javascript], #card img").count() == 0
    page.keyboard.press("Escape")
    expect(page.locator("#card")).to_have_count(0)


def test_on_a_phone_a_tap_opens_the_card_and_not_the_link(url, open_page):
    page = open_page(url, **PHONE)
    linked(page).first.tap()
    expect(page.locator("#card")).to_be_in_viewport()
    assert (len(page.context.pages), page.evaluate("document.documentElement.scrollWidth")) == (1, 360)


def test_examples_and_uploads(url, open_page):
    page = open_page(url)
    page.get_by_role("button", name="Español").click()
    expect(page.get_by_role("status")).to_contain_text("Español")
    page.locator("#file").set_input_files(
        {
            "name": "a.txt",
            "mimeType": "text/plain",
            "buffer": "Ele mora em São Paulo com a mãe.".encode("cp1252"),
        }
    )
    expect(page.locator(".text .name")).to_have_text(["São Paulo"])
    page.locator("#file").set_input_files(
        {"name": "a.pdf", "mimeType": "application/pdf", "buffer": b"%PDF-1"}
    )
    expect(page.get_by_role("status")).to_contain_text("is a PDF")


def test_a_dropped_folder_is_read_with_all_that_lies_in_it(url, open_page, tmp_path):
    (folder := tmp_path / "leak" / "may").mkdir(parents=True)
    (folder / "a.zip").write_bytes(zipped({"b.txt": "He left Dallas."}))
    (folder / ".hidden").write_text("He left Paris.")
    (folder / "c.png").write_bytes(saved(picture(lines("She lives in Houston with her sister.")), "PNG"))
    page = open_page(url)
    browser = page.context.new_cdp_session(page)
    dragged = {"items": [], "files": [str(folder.parent)], "dragOperationsMask": 1}
    for step in "dragEnter", "dragOver", "drop":
        browser.send("Input.dispatchDragEvent", {"type": step, "x": 100, "y": 100, "data": dragged})
    expect(page.locator(".text .name")).to_have_text(["Dallas", "Houston"], timeout=30_000)
    expect(page.locator("#result")).to_contain_text("leak/may/a.zip/b.txt")
    page.locator(".text .name").last.click()
    expect(page.locator("#card")).to_contain_text("Read by OCR")


def test_several_files_at_once_and_a_table_that_needs_its_column(url, open_page):
    page = open_page(url)
    files = {
        "a.pdf": pdf("", lines("He left Dallas.")),
        "<img src=x>.csv": b"title,body\nA long day out,She lives in Houston.\n",
    }
    page.locator("#file").set_input_files(
        [
            {"name": name, "mimeType": "application/octet-stream", "buffer": data}
            for name, data in files.items()
        ]
    )
    expect(page.locator("#faults")).to_contain_text("<img src=x>.csv is a table")
    page.get_by_label("Text column").fill("body")
    page.keyboard.press("Enter")
    expect(page.locator(".text .name")).to_have_text(["Dallas", "Houston"])
    expect(page.locator("#faults")).to_be_hidden()
    page.locator(".text .name").first.focus()
    expect(page.locator("#card")).to_contain_text("Page 2")


def test_the_same_view_as_a_file_and_in_a_notebook(tmp_path, served_kb, open_page):
    denota("link", "--kb", served_kb, "--text", TEXT, "-o", tmp_path / "out.html")
    page = open_page((tmp_path / "out.html").as_uri())
    expect(page.locator(".text .name")).to_have_text(NAMES)
    expect(page.locator("#form")).to_be_hidden()
    (tmp_path / "notebook.html").write_text(
        "<meta charset=utf-8>" + Linker(served_kb).link(TEXT)._repr_html_(), encoding="utf-8"
    )
    frame = open_page((tmp_path / "notebook.html").as_uri()).frame_locator("iframe")
    expect(frame.locator(".text .name")).to_have_text(NAMES)


def test_it_names_the_missing_wikipedia_and_keeps_two_wikis_apart(
    example_kb, serve, open_page, own_home, tmp_path
):
    with serve() as address:
        page = open_page(address)
        page.get_by_role("button", name="English").click()
        expect(page.locator("#hint")).to_contain_text("denota get en")
        expect(page.locator("#hint")).to_be_visible()
        shutil.copytree(example_kb.folder, installed_folder("en"))
        page.get_by_role("button", name="English").click()
        expect(page.locator("#hint")).to_be_hidden(timeout=30_000)

    wiki_kb(tmp_path, {"NASA": "A '''NASA''' é uma agência."}, "pt").folder.rename(installed_folder("pt"))
    linked = Linker().link_all(["She works for NASA.", "Ela trabalha para a NASA."])
    with (tmp_path / "out.html").open("w", encoding="utf-8") as file:
        write_html(linked, file)
    page = open_page((tmp_path / "out.html").as_uri())
    for at, code in enumerate(["en", "pt"]):
        page.locator(".text .name").nth(at).focus()
        expect(page.locator("#card h3 a")).to_have_attribute(
            "href", f"https://{code}.wikipedia.org/wiki/NASA"
        )


def upload(page, name, data):
    page.locator("#file").set_input_files({"name": name, "mimeType": "text/plain", "buffer": data})


def test_the_offsets_of_a_download_fit_the_file_that_was_uploaded(url, open_page):
    page, text = open_page(url), "A line.\r\nAnother line.\r\n\r\nShe left Dallas for Houston.\r\n"
    upload(page, "a.txt", text.encode())
    expect(page.locator(".text .name")).to_have_count(2)
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    rows = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    assert [text[int(row["start"]) : int(row["end"])] for row in rows] == ["Dallas", "Houston"]


def test_typed_text_is_never_lost_and_an_error_stands_alone(url, open_page):
    page = open_page(url)
    linked(page)
    expect(page.locator("#kbs")).to_contain_text("kb with your additions")
    page.get_by_role("button", name="Español", exact=True).click()
    expect(page.get_by_role("status")).to_contain_text("Español")
    upload(page, "empty.txt", b"")
    page.reload()
    expect(page.get_by_label("Text to link")).to_have_value(TEXT)
    linked(page)
    page.route("**/page/link", lambda route: route.fulfill(status=502, body="<h1>Bad Gateway</h1>"))
    page.get_by_role("button", name="Link names").click()
    expect(page.get_by_role("status")).to_contain_text("answered 502")
    expect(page.locator("#result")).to_be_hidden()


def test_a_card_waits_for_the_pointer_and_enter_opens_it_again(url, open_page):
    page = open_page(url)
    names = linked(page)
    names.first.hover()
    card = page.locator("#card").bounding_box()
    page.mouse.move(card["x"] + 200, card["y"] + card["height"] / 2, steps=12)
    page.wait_for_timeout(1000)
    expect(page.locator("#card")).to_contain_text("Neil Armstrong")
    page.keyboard.press("Escape")
    names.nth(2).click()
    page.keyboard.press("Escape")
    expect(page.locator("#card")).to_have_count(0)
    page.keyboard.press("Enter")
    expect(page.locator("#card")).to_contain_text("not in the knowledge base")
    assert len(page.context.pages) == 1
    page.locator("#examples button").last.focus()
    page.keyboard.press("Tab")
    expect(page.get_by_role("link", name="JSON", exact=True)).to_be_focused()


def as_page(documents, folder, open_page):
    with (folder / "out.html").open("w", encoding="utf-8") as file:
        write_html(documents, file)
    return open_page((folder / "out.html").as_uri())


def test_many_documents_have_an_index_and_keep_their_ids(wiki, tmp_path, open_page):
    nested = Document("The Houston Opera", 1790000000000000123, spans=[(4, 17), (4, 11)])
    others = (Document(f"NASA had launch {each}.", {"day": each}) for each in range(30))
    page = as_page(wiki.link_all([nested, *others]), tmp_path, open_page)
    expect(page.locator("article h2").first).to_have_text("1790000000000000123")
    expect(page.locator("article")).to_have_count(10)
    expect(page.locator(".text .name .name")).to_have_text("Houston")
    page.get_by_label("Find a document").fill("launch 27")
    expect(page.locator("article h2")).to_have_text('{"day": 27}')


def test_the_map_zooms_and_its_labels_hide_no_dot(world, tmp_path, open_page):
    text = "They toured Budapest, Belgrade, Vienna, Bratislava, Zagreb, Ljubljana and Sarajevo."
    page = as_page([world.link(text)], tmp_path, open_page)
    dots, labels = page.locator("#places circle"), page.locator("#places text")
    expect(dots).to_have_count(7)

    def boxes(nodes):
        return nodes.evaluate_all("nodes => nodes.map(node => node.getBoundingClientRect().toJSON())")

    def spread():
        return max(dot["x"] for dot in boxes(dots)) - min(dot["x"] for dot in boxes(dots))

    expect(labels.first).to_be_visible()
    for label in boxes(labels):
        for dot in boxes(dots):
            x, y = dot["x"] + dot["width"] / 2, dot["y"] + dot["height"] / 2
            assert not (label["left"] < x < label["right"] and label["top"] < y < label["bottom"])
    before = spread()
    page.get_by_role("button", name="Zoom in").click()
    assert spread() > 1.9 * before


def test_a_saved_page_asks_for_no_photo(served_kb, tmp_path, open_page):
    denota("link", "--kb", served_kb, "--text", "She left Dallas.", "-o", tmp_path / "saved.html")
    page = open_page((tmp_path / "saved.html").as_uri())
    page.locator(".text .name").click()
    expect(page.locator("#card")).to_contain_text("32.78° N")
    expect(page.locator("#card :is(img, .photo)")).to_have_count(0)
    assert "img-src data:;" in page.locator("meta[http-equiv]").get_attribute("content")
    assert page.outside == []


def test_every_cause_is_shown_and_a_saved_page_says_what_was_left_out(url, served_kb, open_page, tmp_path):
    files = {"a.pdf": b"%PDF-1.4 cut short", "b.docx": b"PK\x03\x04 cut short"}
    page = open_page(url)
    page.locator("#file").set_input_files(
        [{"name": name, "mimeType": "text/plain", "buffer": data} for name, data in files.items()]
    )
    for name in files:
        expect(page.get_by_role("status")).to_contain_text(name)
    (tmp_path / "a.pdf").write_bytes(files["a.pdf"])
    denota("link", tmp_path / "a.pdf", "--kb", served_kb, "--text", TEXT, "-o", tmp_path / "out.html")
    expect(open_page((tmp_path / "out.html").as_uri()).locator("#faults")).to_contain_text("a.pdf")


def test_one_entity_in_two_languages_is_one_row_and_namesakes_read_apart():
    def linked(title, lang):
        url = f"https://{lang}.wikipedia.org/wiki/{title}"
        return LinkedDocument(
            lang, lang, title, (Mention(0, 4, title, "LOC", title, 0.9, ids=(title, "Q1"), url=url),)
        )

    assert len(view_data([linked("Lisbon", "en"), linked("Lisboa", "pt")])["entities"]) == 1
    (paris,) = Linker(top_k=8, explain=True).link("She lives in Paris.").mentions
    assert len({each.name for each in paris.candidates}) == len(paris.candidates) > 2
