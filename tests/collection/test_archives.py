"""Scans, attachments and editions in a collection."""

from pathlib import Path

from helpers import json_lines
from samples import at, mail, pdf, picture, saved, scanned, zipped

PAGE = at(50, 700, "The witness said that Quillfeather had lived in Houston for ten years.", size=12)


def collect(news, *arguments):
    return news.denota("collect", "news.db", *arguments, "--kb", news.kb).err


def documents(news):
    return json_lines(news.denota("report", "news.db", "--of", "documents").out)


def test_no_scan_is_read_twice_and_a_removed_one_is_forgotten(empty, monkeypatch):
    Path("in").mkdir()
    Path("in/a.pdf").write_bytes(pdf(scanned(PAGE)))
    Path("in/blank.zip").write_bytes(zipped({"a.png": saved(picture(""), "PNG")}))
    assert "1 added, 1 empty" in collect(empty, "in", "--jobs", 2)
    assert all(each["ocr"] for each in documents(empty)[0]["mentions"])
    monkeypatch.setenv("PATH", "")
    assert "1 unchanged, 1 empty" in collect(empty, "in")
    Path("in/a.pdf").rename("b.pdf")
    assert "Tesseract" not in collect(empty, "b.pdf")
    empty.denota(
        "collect", "news.db", *(each for one in documents(empty) for each in ("--remove", one["id"]))
    )
    assert empty.sql("SELECT * FROM scans") == []


def mailbox(*numbers):
    messages = []
    for number in numbers:
        (message := mail(body=f"Letter {'abc'[number] * 9} is from Dallas.")).add_attachment(
            f"Note {'xyz'[number] * 9} is from Houston.", filename="a.txt"
        )
        messages.append(b"From - Mon Mar 03 10:00:00 2003\n" + bytes(message))
    Path("m.mbox").write_bytes(b"\n".join(messages))


def test_an_attachment_stays_with_its_message_when_the_mailbox_is_saved_in_another_order(empty):
    mailbox(0)
    collect(empty, "m.mbox")
    mailbox(1, 0)
    assert "2 added, 2 unchanged" in collect(empty, "m.mbox")
    by_id = {each["id"]: each for each in documents(empty)}
    pairs = [
        (by_id[each["parent"]]["text"][7], each["text"][5]) for each in by_id.values() if "parent" in each
    ]
    assert sorted(pairs) == [("a", "x"), ("b", "y")]
    assert all(key.startswith(each["parent"]) for key, each in by_id.items() if "parent" in each)


def test_members_of_one_name_in_two_archives_both_stay_and_an_edited_one_is_replaced(empty):
    text = "The invoice for the trucks that were hired in Houston in {} is now due, and must be paid."
    for folder, month in ("a", "May"), ("b", "June"):
        Path(folder).mkdir()
        Path(folder, "x.zip").write_bytes(zipped({"1.txt": text.format(month)}))
    assert "2 added" in collect(empty, "a", "b")
    Path("a/x.zip").write_bytes(zipped({"1.txt": text.format("July")}))
    assert "1 replaced, 1 unchanged" in collect(empty, Path("a").resolve(), "b")


def test_an_editors_names_outlast_linking_again(empty):
    Path("a.xml").write_text(
        "<TEI><text><p>He met <persName>the old baker</persName> in Dallas.</p></text></TEI>"
    )
    collect(empty, "a.xml")
    collect(empty, "--relink", "--near", "10,10")
    assert [each["text"] for each in documents(empty)[0]["mentions"]] == ["the old baker", "Dallas"]
