"""With the real Tesseract."""

import pytest
from helpers import denota, json_lines
from PIL import Image
from samples import at, one, pdf, picture, saved, scanned

from denota import Linker
from denota.formats.read.paged.ocr import RecentScans
from denota.text.normalize import CleanText

ENGLISH = "The witness said that she had lived in Houston for ten years."
PORTUGUESE = "A reunião com João Gonçalves foi marcada para São Paulo na próxima semana."
SPANISH = "La señora Muñoz dijo que el año pasado estuvo con los niños en Bogotá."
STAMP = "Case 1:24-cv-01234 Document 17 Filed 03/04/24 Page 1 of 2"


@pytest.fixture(autouse=True)
def nothing_is_remembered():
    RecentScans._first_pages.clear()


def page(sentence, times=1):
    return at(50, 700, *[sentence] * times, size=12, leading=18)


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "TIFF"])
def test_a_picture_is_read(kind):
    document = one("scan", saved(picture(page(ENGLISH)), kind))
    assert (document.text, document.extra["ocr_pages"]) == (ENGLISH, [1])


@pytest.mark.parametrize("jobs", [1, 2])
def test_each_page_is_read_in_its_own_language(jobs):
    first, *others = (picture(page(each)) for each in (PORTUGUESE, ENGLISH, SPANISH))
    document = one("a.tif", saved(first, "TIFF", save_all=True, append_images=others), jobs=jobs)
    assert document.text.splitlines() == [PORTUGUESE, ENGLISH, SPANISH]
    assert document.position_at(document.text.index("Bogotá")).page == 3


def test_a_picture_is_read_as_it_is_shown():
    upright = picture(page(ENGLISH))
    (turned := Image.Exif())[0x0112] = 6
    ink = Image.new("RGBA", upright.size)
    ink.putalpha(upright.point(lambda grey: 255 - grey))
    fax = upright.resize((upright.width, upright.height // 2))
    deep = upright.convert("I").point(lambda grey: grey * 200 + 9000).convert("I;16")
    files = [
        saved(upright.rotate(90, expand=True), "JPEG", exif=turned),
        saved(ink, "PNG"),
        saved(fax, "TIFF", dpi=(204, 98)),
        saved(deep, "PNG"),
    ]
    assert [one("a", each).text for each in files] == [ENGLISH] * 4


def test_a_page_may_stand_on_its_head():
    assert one("a.png", saved(picture(page(ENGLISH, 12)).rotate(180), "PNG")).text.count(ENGLISH) == 12


def test_a_stamp_is_no_text_layer_and_only_what_ocr_read_says_so(example_kb):
    document = one("a.pdf", pdf(page("He left Dallas."), scanned(page(ENGLISH)) + at(50, 30, STAMP)))
    assert document.text.split() == f"He left Dallas. {ENGLISH} {STAMP}".split()
    found = {each.text: (each.page, each.ocr) for each in Linker(example_kb.folder).link(document).mentions}
    assert (found["Dallas"], found["Houston"]) == ((1, None), (2, True))


def test_another_programs_ocr_is_used_as_it_is():
    document = one("a.pdf", pdf(scanned(page(ENGLISH)) + "3 Tr" + page("He left Dallas.")))
    assert (document.text, document.extra["ocr_pages"]) == ("He left Dallas.", [1])


def test_a_font_that_gives_the_wrong_letters_is_read_by_its_shapes():
    shifted = "".join(chr(ord(each) + 1) for each in ENGLISH)
    names = {" ": "space", ".": "period"}
    shapes = " ".join(f"{ord(each) + 1}/{names.get(each, each)}" for each in sorted(set(ENGLISH)))
    as_written = (
        "/CIDInit /ProcSet findresource begin begincmap 1 beginbfrange <21> <7e> <0021> endbfrange endcmap"
    )
    font = f"/Encoding<</Differences[{shapes}]>>/ToUnicode 8 0 R"  # which is the second page's content
    assert one("a.pdf", pdf(page(shifted), as_written, font=font)).text == ENGLISH


def test_nonsense_that_is_drawn_as_nonsense_is_reported():
    nonsense = "".join(chr(ord(each) + 1) for each in ENGLISH)
    document = one("a.pdf", pdf(page(ENGLISH), page(nonsense, 3)))
    assert document.text == ENGLISH
    assert "were not read: 2. Their text is garbled" in document.extra["unread"]


def test_contents_codes_and_other_scripts_are_not_garbled(monkeypatch):
    monkeypatch.setenv("PATH", "")
    contents = [f"2.{number} PidLidAddressBookList{'.' * 40}{number}" for number in range(9)]
    others = [
        "Szczebrzeszyn jest miastem w powiecie zamojskim",
        "GB29 NWBK 6016 1331 9268 19 Marta Ellingham",
    ]
    assert "unread" not in one("a.pdf", pdf(at(50, 700, *contents), at(50, 700, *others))).extra


def test_without_tesseract_the_pages_and_the_command_are_named(monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr("sys.platform", "linux")
    scan = scanned(page(ENGLISH))
    unread = one("a.pdf", pdf(page(ENGLISH), scan, scan, page(ENGLISH), scan)).extra["unread"]
    assert "were not read: 2–3, 5." in unread
    assert "apt install tesseract-ocr tesseract-ocr-eng" in unread
    assert "apt install" in one("a.pdf", pdf(scan))


def test_a_language_that_tesseract_lacks_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("TESSDATA_PREFIX", str(tmp_path))
    assert "lacks their language, por" in one("a.png", saved(picture(page(PORTUGUESE)), "PNG"), lang="pt")


def test_a_vast_picture_is_refused_before_it_is_decoded():
    assert "pixels" in one("a.png", saved(Image.new("1", (20_000, 20_000)), "PNG"))


def test_a_name_goes_on_after_an_old_hyphen(example_kb):
    (mention,) = Linker(example_kb.folder).link("She lives in Hous¬\nton with her sister.").mentions
    assert (mention.text, mention.name) == ("Hous¬\nton", "Houston")


def test_a_digit_or_a_capital_inside_a_word_is_read_as_the_letter_that_it_looks_like():
    assert CleanText("G1asgow, Lisb0a, FIorida, Madr1d").text == "Glasgow, Lisboa, Florida, Madrid"
    kept = "LinkedIn, MacIver, A1, B1s, H1N1, Web2py, Area1, PIs, FIFA, R0ma2"
    assert CleanText(kept).text == kept


def test_the_command_shows_progress_and_gives_the_same_with_jobs(example_kb, tmp_path):
    (tmp_path / "a.pdf").write_bytes(pdf(*[scanned(page(ENGLISH))] * 2))
    alone, shared = (
        denota("link", tmp_path / "a.pdf", "--kb", example_kb.folder, "--jobs", jobs) for jobs in (1, 2)
    )
    assert "a.pdf by OCR" in alone.stderr and "a.pdf by OCR" in shared.stderr
    assert alone.stdout == shared.stdout
    header = (
        denota("convert", "--format", "csv", stdin=alone.stdout.encode()).stdout.splitlines()[0].split(",")
    )
    assert "ocr" in header and "ocr_pages" not in header
    assert [each["ocr"] for each in json_lines(alone.stdout)[0]["mentions"]] == [True, True]
