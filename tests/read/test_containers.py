import base64
import gzip
import io
import struct
import tracemalloc
import zipfile

import compressed_rtf
import pytest
from samples import SENTENCE, compound_file, docx, lines, mail, one, pdf, read, run, zipped

from denota.formats.read.inputs import Inputs


def found(name, data):
    return [(each.id, each.extra.get("parent"), each.text) for each in read(name, data)]


def with_attached(*files, body="See this."):
    message = mail(body=body)
    for name, data in files:
        message.add_attachment(data, "application", "octet-stream", filename=name)
    return bytes(message)


def test_each_inner_file_is_a_document_under_its_container():
    inner = zipped({"b/x.docx": docx(f"<w:p>{run('Beja')}</w:p>"), "a.csv": "id,text\n7,Faro"})
    message = with_attached(("é.pdf", pdf(lines("Porto"))), ("in.zip", inner), ("é.pdf", pdf(lines("Braga"))))
    assert found("m.mbox", b"From - Mon Mar 03 10:00:00 2003\n" + message) == [
        ("m.mbox:1", None, "See this."),
        ("m.mbox:1/é.pdf", "m.mbox:1", "Porto"),
        ("m.mbox:1/in.zip/a.csv:7", "m.mbox:1/in.zip", "Faro"),
        ("m.mbox:1/in.zip/b/x.docx", "m.mbox:1/in.zip", "Beja"),
        ("m.mbox:1/~2/é.pdf", "m.mbox:1", "Braga"),
    ]


@pytest.mark.parametrize("encoding", ["8bit", "base64", "quoted-printable"])
def test_a_forwarded_message_is_read_in_any_encoding(encoding):
    inner = bytes(mail())
    encoded = {
        "8bit": inner,
        "base64": base64.encodebytes(inner),
        "quoted-printable": inner.replace(b"=", b"=3D"),
    }
    outer = f"Subject: a\nContent-Type: message/rfc822\nContent-Transfer-Encoding: {encoding}\n\n".encode()
    _, forwarded = read("a.eml", outer + encoded[encoding])
    assert (forwarded.text, forwarded.extra["title"]) == (SENTENCE, "Espólio de José")


def test_an_attached_text_is_in_its_own_charset_and_a_logo_is_no_attachment():
    message = mail()
    message.add_attachment("Łódź", charset="iso-8859-2", filename="a.txt")
    message.add_attachment(b"\x89PNG", "image", "png", disposition="inline", cid="<logo>")
    message.add_attachment(b"0", "application", "pgp-signature")
    assert [each.text for each in read("a.eml", bytes(message))] == [SENTENCE, "Łódź\n"]


def test_a_zip_is_read_as_a_folder_is_and_a_bad_member_stops_no_other():
    members = {
        "__MACOSX/._a": "x",
        "d/.DS_Store": "x",
        "d/": "",
        "b.mp3": b"\0\1",
        "../../c.txt": "Beja",
        "word/e": "Faro",
    }
    documents = read("a.zip", zipped(members))
    assert [(each.id, each.text) for each in documents] == [
        ("a.zip/../../c.txt", "Beja"),
        ("a.zip/b.mp3", ""),
        ("a.zip/word/e", "Faro"),
    ]
    assert "is a binary file" in documents[1].extra["unread"]


def test_a_name_in_utf_8_needs_no_flag():
    assert one("a.zip", zipped({"xx.txt": "Beja"}).replace(b"xx.txt", "é.txt".encode())).id == "a.zip/é.txt"


def test_a_zip_on_disk_may_be_larger_than_a_file_that_is_read_whole(tmp_path, monkeypatch):
    monkeypatch.setattr("denota.formats.read.inputs.MOST_BYTES", 1000)
    (tmp_path / "a.zip").write_bytes(zipped({f"{number}.txt": "Beja" for number in range(50)}))
    assert [each.read().text for each in Inputs([tmp_path / "a.zip"], None, None)] == ["Beja"] * 50
    assert [each.name for each in tmp_path.iterdir()] == ["a.zip"]


def nested(depth, data=b"Beja"):
    return nested(depth - 1, zipped({"a": data})) if depth else data


def packed_with_bzip2():
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("a", "Beja")
    return data.getvalue()


BOMBS = {
    "lie over 10 deep": lambda: nested(11),
    "would expand over 200 times": lambda: zipped(
        {"a": zipped({str(each): bytes(10**7) for each in range(8)})}
    ),
    "expand over 200": lambda: zipped({str(each): gzip.compress(bytes(10**7)) for each in range(8)}),
    "other than Deflate": packed_with_bzip2,
}


@pytest.mark.parametrize("cause", BOMBS)
def test_what_is_past_a_limit_is_refused_in_little_memory(cause):
    data = BOMBS[cause]()
    tracemalloc.start()
    last = read("a.zip", data)[-1]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert cause in (last if isinstance(last, str) else last.extra["unread"])
    assert peak < 100 * 10**6
    assert one("a.zip", nested(10)).text == "Beja"


def properties(header, numbers=(), **streams):
    """By [MS-OXMSG]. A stream's name ends in its property's id and type."""
    listed = b"".join(struct.pack("<HH4xQ", kind, key, value) for kind, key, value in numbers)
    encoded = {
        key: each.encode("utf-16-le") if isinstance(each, str) else each for key, each in streams.items()
    }
    return {"__properties_version1.0": bytes(header) + listed} | {
        f"__substg1.0{key}": each for key, each in encoded.items()
    }


def test_outlook_gives_its_body_its_files_and_the_messages_in_it():
    forwarded = properties(24, _0037001F="Old", _10090102=compressed_rtf.compress(rb"{\rtf1 Faro}"))
    numbers = [(0x40, 0x0039, 126911592000000000), (3, 0x3FFD, 1250), (3, 0x3FDE, 28592)]
    message = properties(
        32,
        numbers,
        _0037001E="Łódź".encode("cp1250"),
        _0C1A001F="João",
        _0C1F001F="/O=EXCHANGE/CN=J",
        _5D01001F="j@example.org",
        _1000001F="Łomża <http://example.org>",
        _10130102="<p>Łomża ś".encode("iso-8859-2"),
    )
    message["__attach_version1.0_#00000000"] = properties(8, _3707001F="a.pdf", _37010102=pdf(lines("Beja")))
    message["__attach_version1.0_#00000001"] = properties(8, _3001001F="Old", _3701000D=forwarded)
    assert found("a", data := compound_file(message)) == [
        ("a", None, "Łomża ś"),
        ("a/a.pdf", "a", "Beja"),
        ("a/Old", "a", "Faro"),
    ]
    assert read("a.msg", data)[0].extra == {
        "title": "Łódź",
        "date": "2003-03-03T10:00:00+00:00",
        "from": "João <j@example.org>",
        "attachments": ["a.pdf", "Old"],
    }
    assert "a.msg is damaged" in one("a.msg", data[:8] + bytes(600) + data[608:])
