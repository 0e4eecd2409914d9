import gzip
import io
import json
import sys
import zlib
from pathlib import Path

import numpy as np
import pytest
from openpyxl import Workbook
from samples import (
    PICTURE,
    SENTENCE,
    WORD,
    attempt,
    docx,
    lines,
    mail,
    one,
    pdf,
    read,
    relations,
    run,
    zipped,
)

from denota import DenotaError, Document, Linker, Span
from denota.formats.read.containers.folders import input_files
from denota.formats.read.inputs import Inputs

OPEN = " ".join(
    f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "text", "style")
)
SRT = """1
00:00:01,000 --> 00:00:03,000
{\\an8}He left <font color="red">Dallas</font> to meet Louis

2
00:01:03,100 --> 00:01:06,000
- Who?

3
00:01:06,100 --> 00:01:07,000
- He met Louis

4
00:01:07,100 --> 00:01:09,000
<i>Armstrong</i> in Houston.
"""


def odt(body, manifest="<a/>"):
    content = f"<office:d {OPEN}><office:body><office:text>{body}</office:text></office:body></office:d>"
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.text",
            "META-INF/manifest.xml": manifest,
            "content.xml": content,
            "meta.xml": "<d><meta><title>Carta</title><creation-date>1931-03-03</creation-date></meta></d>",
        }
    )


def workbook(**sheets):
    book, data = Workbook(), io.BytesIO()
    for name, cells in sheets.items():
        sheet = book.create_sheet(name)
        for place, value in cells.items():
            sheet[place] = value
    book.save(data)
    return data.getvalue()


KINDS = {
    "a.docx": docx(f"<w:p>{run(SENTENCE)}</w:p>"),
    "a.odt": odt(f"<text:p>{SENTENCE}</text:p>"),
    "a.pdf": pdf(lines(SENTENCE)),
    "a.rtf": rb"{\rtf1\ansi{\fonttbl{\f0 Georgia;}}Ele saiu de \'c9vora de manh\u227?.}",
    "a.html": f"<!DOCTYPE html><p>{SENTENCE}".encode("utf-16"),
    "a.eml": bytes(mail()),
    "a.mbox": b"From j@example.org Mon Mar  3 10:00:00 2003\n" + bytes(mail()),
    "a.srt": f"1\r\n00:00:01,000 --> 00:00:02,000\r\n{SENTENCE}\r\n".encode("cp1252"),
    "a.vtt": f"WEBVTT\n\n00:01.000 --> 00:02.000\n{SENTENCE}".encode("utf-8-sig"),
    "a.xml": f'<?xml version="1.0"?><TEI><text><p>{SENTENCE}</p></text></TEI>'.encode("utf-16"),
    "a.emlx": b"%-10d\n%s<?xml version='1.0'?>\n<!DOCTYPE plist><plist/>"
    % (len(bytes(mail())), bytes(mail())),
    "a.zip": zipped({"a.txt": SENTENCE}),
    "a.json": json.dumps([{"text": SENTENCE}], indent=1).encode(),
    "a.xlsx": workbook(a={"A1": "Letters", "A3": "n", "B3": "carta", "A4": 1, "B4": SENTENCE}),
}


@pytest.mark.parametrize("name", KINDS)
def test_a_file_reads_alike_under_any_name_compressed_or_piped(name, monkeypatch):
    data = KINDS[name]
    found = [one(each, data) for each in (name, name.upper(), "a", "a.txt", "a.doc")]
    found.append(one(f"{name}.gz", gzip.compress(data)))
    for piped in data, gzip.compress(data):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(piped))))
        found += map(attempt, Inputs([Path("-")], None, None))
    assert [each.text for each in found] == [SENTENCE] * 8


@pytest.mark.parametrize("name", KINDS)
def test_a_file_that_is_cut_short_raises_nothing_but_its_own_error(name):
    for size in range(1, len(KINDS[name]), 97):
        for each in read(name, KINDS[name][:size]):
            assert name in (each if isinstance(each, str) else each.id)


@pytest.mark.parametrize("suffix", ["pdf", "docx", "eml", "srt", "rtf", "txt"])
def test_plain_text_under_another_suffix_is_still_read(suffix):
    assert one(f"a.{suffix}", f"Lisboa: {SENTENCE}").text == f"Lisboa: {SENTENCE}"


def test_html_gives_what_a_browser_shows():
    page = """<meta charset=iso-8859-2><title>O  arquivo</title><meta name=DC.date content=1931-03>
        <style>.gone, #x { display: none } .tab { display: none } .tab.on { display: block }
        @media print { .wide { display: none } }</style><script>"Paris"</script><!-- Paris -->
        <nav><a href=a>Braga</a> <a href=b>Faro</a></nav><p hidden>Paris<p class="a gone">Paris
        <p class="tab on wide">Jos&eacute;
        da <b>Sil</b>va<sup>2</sup><span style="DISPLAY: none">Paris</span><br>Łomianki
        <table><tr><td>Ana Costa<td>Porto<tr><td>Rui</table></html>Beja"""
    document = one("a.htm", page.encode("iso-8859-2"))
    assert document.text == "Braga\tFaro\n\nJosé da Silva²\nŁomianki\n\nAna Costa\tPorto\n\nRui\n\nBeja"
    assert document.extra == {"title": "O arquivo", "date": "1931-03"}
    assert one("a.htm", page).text == document.text
    assert one("a.htm", "<font>" * 3000 + "Beja").text == "Beja"


@pytest.mark.parametrize(
    ("style", "body", "text"),
    [
        (
            ".no{display:none!important}@media(min-width:9em){.md{display:block!important}}",
            "<p class='no md'>Beja<p class=no>Paris",
            "Beja",
        ),
        (
            ".tab>*{display:none}.tab>.on{display:block}",
            "<div class=tab><p class=on>Beja<p>Paris</div>",
            "Beja",
        ),
        (
            "#a p{display:none}p{display:block}a:hover p{display:block}",
            "Beja<div id=a><p>Paris</div>",
            "Beja",
        ),
        ("@media(max-width:9em){p{display:none}}@media print{b{display:block}}", "<p>B<b>ej</b>a", "Beja"),
        ("p{visibility:hidden}b{visibility:visible}", "<p>Paris<b>Beja</b>", "Beja"),
        ("", "<p hidden id='S:0'>Beja<p hidden id=b>Paris<script>$RC('B:0','S:0')</script>", "Beja"),
        ('p{display:url(a;margin:"x}b{display:none}', "<p>Beja", "Beja"),
        (
            "p{visibility:inherit}i{visibility:hidden}b{visibility:unset}",
            "<p>Beja<i><b>Paris</b></i>",
            "Beja",
        ),
        ("p{display:inline-flex}", "<p><b>BEJA</b><b>FARO</b>", "BEJA\tFARO"),
        ("b{margin:0 .5em}i{margin:1em 0}", "<b>BEJA</b><i>FA</i><i>RO</i>", "BEJA FARO"),
        ("", "<span>Beja</span><span>Faro</span> <b>Mac</b><b>Leod</b>", "Beja\tFaro MacLeod"),
        ("p{color:red;;}}} ?{display:none} @import url(http://127.0.0.1:9/a.css);", "<p>Beja", "Beja"),
    ],
)
def test_html_is_shown_and_parted_as_its_styles_say(style, body, text):
    assert one("a.html", f"<!doctype html><style>{style}</style>{body}").text == text


def test_a_chat_is_no_markup():
    assert one("log.txt", "<ana> Porto?\n<rui> Beja").text == "<ana> Porto?\n<rui> Beja"


def test_markdown_gives_its_text_and_front_matter():
    source = (
        "---\ntitle: 'Notas'\ndate: 1931-03-03\n---\n# Fundo\n**Ana** em [Évora](/Lisboa)[^1]\n\n[^1]: Beja\n"
    )
    document = one("a.md", source)
    assert document.text == "Fundo\n\nAna em Évora[^1]\n\n[^1]: Beja"
    assert document.extra == {"title": "Notas", "date": "1931-03-03"}


def test_mail_gives_its_body_once_and_names_its_attachments():
    message = mail(body="View this in a browser.")
    message.add_alternative(f"<style>p {{font: Georgia}}</style><p>{SENTENCE}", "html")
    message.add_attachment(b"%PDF-Paris", "application", "pdf", filename="relatório.pdf")
    message.add_attachment(mail(body="> Vila Nova\n> de Gaia"))
    document, attached, forwarded = read("a.eml", bytes(message))
    assert (document.text, forwarded.text) == (SENTENCE, "Vila Nova\nde Gaia")
    assert attached.extra == {"unread": "It is a PDF that is damaged or cut short.", "parent": "a.eml"}
    assert document.extra == {
        "title": "Espólio de José",
        "date": "2003-03-03T10:00:00+01:00",
        "from": "João <j@example.org>",
        "attachments": ["relatório.pdf", "attachment.eml"],
    }


@pytest.mark.parametrize("line_end", [b"\r", b"\r\n", b"  \n"])
def test_mail_reads_alike_whatever_ends_its_lines(line_end):
    body = " ".join([SENTENCE] * 9)
    assert one("a.eml", bytes(mail(body=body)).replace(b"\n", line_end)).text == body


def test_flowed_mail_is_unwrapped():
    source = "Content-Type: text/plain; format=flowed\n\nVila \nNova\n-- \nAna\n"
    assert one("a.eml", source).text == "Vila Nova\n-- \nAna"


def test_a_mailbox_is_a_document_a_message_and_a_bad_one_stops_no_other():
    separator = b"From - Mon Mar 03 10:00:00 2003\r\n"
    old = "Subject: Évora\r\nDate: soon\r\nTo: <<\r\n\r\n>From Évora\r\nFrom Beja too\r\n".encode("cp1252")
    sealed = b"Content-Type: application/pkcs7-mime\n\nAAAA\n"
    first, second, third = read("a.mbox", separator + separator.join([old, sealed, bytes(mail("html"))]))
    assert (first.text, first.extra) == ("From Évora\nFrom Beja too", {"title": "Évora", "to": "<<"})
    assert "a.mbox:2 is encrypted" in second
    assert (third.id, third.text) == ("a.mbox:3", SENTENCE)


def test_word_gives_every_visible_story_with_its_changes_accepted():
    box = f"<w:txbxContent><w:p>{run('Viseu')}</w:p></w:txbxContent>"
    body = f"""<w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr>{run("Vila No")}
        <w:r><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback><w:instrText>Paris</w:instrText></w:r>
        <w:del>{run("Paris")}</w:del><w:ins>{run("va")}</w:ins>{run("Paris", "<w:vanish/>")}
        {run("1", '<w:vertAlign w:val="superscript"/>')}{run(" é", '<w:vanish w:val="0"/>')}</w:p>
        <w:tbl><w:tr><w:tc><w:p>{run("Ana")}</w:p></w:tc><w:tc><w:p>{run("Porto")}</w:p></w:tc></w:tr></w:tbl>"""
    document = one("a.docx", docx(body, footnotes="Luanda", header="Braga"))
    assert document.text.split("\n\n") == ["Vila Nova¹ é", "Ana", "Porto", "Viseu", "Luanda", "Braga"]
    assert document.extra == {"title": "Carta", "date": "2019-05-04T10:11:12+00:00"}
    assert "date" not in one("a.docx", docx(body, created="2013-12-23T23:15:00Z")).extra


def test_word_gives_its_drop_downs_charts_diagrams_and_chunks_but_not_what_a_style_hides():
    entries = '<w:listEntry w:val="Paris"/><w:listEntry w:val="Beja"/>'
    body = f"""<w:p>{run("Em ")}<w:r><w:ddList><w:result w:val="1"/>{entries}</w:ddList></w:r>
        {run("Paris", '<w:rStyle w:val="Child"/>')}</w:p><w:altChunk w:id="c"/>"""
    styles = """<w:style w:styleId="Draft"><w:rPr><w:vanish/></w:rPr></w:style>
        <w:style w:styleId="Child"><w:basedOn w:val="Draft"/></w:style>"""
    related = relations(styles="s.xml", chart="c.xml", diagramData="d.xml")
    members = {
        "word/_rels/document.xml.rels": related.replace(
            "<Relationships>", '<Relationships><R Id="c" Target="a.htm"/>'
        ),
        "word/s.xml": f"<w:styles {WORD}>{styles}</w:styles>",
        "word/c.xml": "<c><strRef><f>A1</f><pt><v>Braga</v></pt></strRef><numRef><pt><v>7</v></pt></numRef></c>",
        "word/d.xml": "<d><pt><t><p><r><t>Ana</t></r></p></t></pt><pt><t><p><r><t>Rui</t></r></p></t></pt></d>",
        "word/a.htm": "<html><p>Faro",
    }
    assert one("a.docx", docx(body, members=members)).text.split("\n\n") == [
        "Em Beja",
        "Faro",
        "Ana",
        "Rui",
        "Braga",
    ]


def test_word_2003_gives_its_text():
    body = f'<w:fonts><w:font w:name="Georgia"/></w:fonts><w:body><w:p>{run("Be")}{run("ja")}</w:p></w:body>'
    assert one("a.xml", f'<?xml version="1.0"?><w:wordDocument {WORD}>{body}</w:wordDocument>').text == "Beja"


def test_odt_keeps_notes_out_of_their_sentence():
    body = """<text:tracked-changes><text:p>Paris</text:p></text:tracked-changes><text:p>José<text:note>
        <text:note-citation>1</text:note-citation><text:note-body><text:p>Luanda</text:p></text:note-body>
        </text:note><text:s/>da <text:span>Silva</text:span><text:tab/>Porto<office:annotation>
        <creator>Rui</creator><text:p>Beja</text:p></office:annotation></text:p>"""
    document = one("a.odt", odt(body))
    assert document.text == "José da Silva\tPorto\n\nLuanda\n\nBeja"
    assert document.extra == {"title": "Carta", "date": "1931-03-03"}


def test_rtf_keeps_notes_and_headers_and_drops_what_is_unseen():
    source = rb"""{\rtf1\ansi{\info{\title \'c9vora}{\author Rui}{\creatim\yr1999\mo5\dy4}}{\header Braga}
Jos\'e9{\footnote Luanda} da {\deleted Paris }{\v Paris }Silva{\super 2}{\pict\bin2 }}}\par
{\field{\*\fldinst{HYPERLINK "Paris"}}{\fldrslt Ana}}\cell Porto \{1\}\cell\row}"""
    document = one("a.rtf", source)
    assert document.text.split("\n\n") == ["José da Silva²", "Ana\tPorto {1}", "Braga", "Luanda"]
    assert document.extra == {"title": "Évora", "date": "1999-05-04"}


def test_a_pdf_joins_its_lines_and_pages_but_not_its_cells():
    cells = (
        "BT /F 11 Tf 50 700 Td (Ana Costa) Tj /F 7 Tf 0 Tc 4 Ts (2) Tj /F 11 Tf 0 Ts 200 0 Td (Porto) Tj ET"
    )
    first = lines(
        "She came from Coim-", "bra and Guinea-", "Bissau, where she met José", "Silva, who left Vila"
    )
    document = one("a.pdf", pdf(first, lines("Nova de Gaia.") + " " + cells))
    assert document.text == (
        "She came from Coimbra and Guinea-Bissau, where she met José Silva, who left Vila Nova de Gaia."
        "\n\nAna Costa²\tPorto"
    )
    assert [document.position_at(document.text.index(word)).page for word in ("She", "Vila", "Nova")] == [
        1,
        1,
        2,
    ]
    assert document.extra == {"title": "Report", "date": "2019-05-04T10:11:12+01:00"}


def test_a_pdfs_title_loses_what_word_puts_before_it():
    assert one("a.pdf", pdf(lines(SENTENCE), info="/Title (Microsoft Word - Carta)")).extra == {
        "title": "Carta"
    }


def test_a_scan_has_no_date_and_its_unread_pages_are_named(monkeypatch):
    monkeypatch.setenv("PATH", "")
    document = one("a.pdf", pdf(f"{PICTURE} 3 Tr {lines(SENTENCE * 2)}", PICTURE, ""))
    assert "date" not in document.extra
    assert "were not read: 2." in document.extra["unread"]


def test_webvtt_gives_only_what_is_said():
    source = """WEBVTT\n\nNOTE Paris\n\nParis\n00:01.000 --> 00:02.000 align:start\n<v Ana Costa>Vila <00:01.500><c>Nova</c>
\nNOTE Paris\n\nParis\n00:02.000 --> 00:03.000\nVila Nova\nde Gaia &amp; Beja\n\n00:03.000 --> 00:04.000\n<v Rui>Porto"""
    document = one("a.vtt", source)
    assert document.text == "Vila Nova de Gaia & Beja\n\nPorto"
    assert document.extra == {"speakers": ["Ana Costa", "Rui"]}


@pytest.mark.parametrize(
    ("cues", "text"),
    [
        (
            ["Ana Costa: I saw Rui", "Eva Lind: and I saw Ana"],
            "Ana Costa: I saw Rui\n\nEva Lind: and I saw Ana",
        ),
        (["I went to Buenos...", "...Aires in May"], "I went to Buenos Aires in May"),
        (["I said to Ana", "Costa: go home", "and she went"], "I said to Ana Costa: go home and she went"),
    ],
)
def test_a_name_goes_on_in_the_next_cue_but_not_into_its_speaker(cues, text):
    source = "".join(f"\n\n00:0{at}.000 --> 00:0{at + 1}.000\n{cue}" for at, cue in enumerate(cues))
    assert one("a.vtt", f"WEBVTT{source}").text == text


def test_a_line_that_is_said_twice_is_kept():
    source = "1\n00:00:01,000 --> 00:00:02,000\nAna!\n\n2\n00:00:02,000 --> 00:00:03,000\nAna!\n"
    assert one("a.srt", source).text.split() == ["Ana!", "Ana!"]


def test_pages_and_times_reach_the_mentions_and_outlast_a_second_linking(example_kb):
    linker = Linker(example_kb.folder)
    paged = linker.link(one("a.pdf", pdf(lines("He left Dallas."), "", lines("He lives in Houston."))))
    timed = linker.link(one("a.srt", SRT))
    assert [(each.text, each.page) for each in paged.mentions] == [("Dallas", 1), ("Houston", 3)]
    times = {each.text: each.time for each in timed.mentions}
    assert (times["Dallas"], times["Louis Armstrong"]) == ("00:00:01.000", "00:01:06.100")
    for linked in paged, timed:
        again = linker.link(one("a.jsonl", json.dumps(linked.to_dict())))
        assert [(each.page, each.time) for each in again.mentions] == [
            (m.page, m.time) for m in linked.mentions
        ]


def test_a_json_list_may_be_wrapped_or_be_lines_and_a_bad_item_stops_no_other():
    first, bad, last = read("a.json", json.dumps({"items": [{"id": 7, "text": "a"}, {"body": "b"}, "c"]}))
    assert (first.id, "`text` is missing" in bad, last.id, last.text) == (7, True, "a.json:3", "c")
    assert [each.text for each in read("a.json", '{"text": "a"}\n{"text": "b"}')] == ["a", "b"]


@pytest.mark.parametrize(
    ("content", "text"),
    [
        ("id,author,body,url\n1,José da Silva,He left for Dallas,http://a.example/b\n", "He left for Dallas"),
        ("title;Text\nA long day in town;Dallas\n", "Dallas"),
        ("n,place,day\n1,Dallas,2020-01-01\n", "Dallas"),
    ],
)
def test_a_table_gives_the_only_column_that_can_be_meant(content, text):
    assert one("a.csv", content).text == text


def test_every_sheet_with_the_column_is_read():
    data = workbook(a={"A1": "body", "A2": "One"}, notes={"A1": "Read me"}, b={"B2": "Body", "B3": "Two"})
    found = read("a.xlsx", data, "body")
    assert [(each.id, each.text) for each in found] == [("a.xlsx:a:2", "One"), ("a.xlsx:b:3", "Two")]


def test_a_folder_leaves_out_a_workbook_that_denota_wrote_and_the_lock_of_an_open_file(tmp_path):
    header = zip("ABCDEFGH", ["id", "lang", "start", "end", "text", "type", "entity", "name"], strict=True)
    (tmp_path / "out.xlsx").write_bytes(workbook(a={f"{column}1": name for column, name in header}))
    (tmp_path / "in.xlsx").write_bytes(KINDS["a.xlsx"])
    (tmp_path / "~$in.xlsx").write_bytes(bytes(165))
    assert input_files([tmp_path], [], print) == [tmp_path / "in.xlsx"]


LOCK = f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'11' * 32}>/U<{'22' * 32}>>>"
REPEATED = """<a xmlns:t="urn:oasis:names:tc:opendocument:xmlns:table:1.0"><t:table>
    <t:table-row t:number-rows-repeated="1000000"><c t:number-columns-repeated="90"><p/></c></t:table-row></t:table></a>"""
REFUSED = {
    "title', 'body'. Say which": lambda: ("a.csv", "title,body\nA long day out,He left for Dallas\n"),
    "seems to be 'He left Dallas.'": lambda: ("a.csv", "He left Dallas.\nShe came to Houston.\n"),
    "a.pdf has no text to read": lambda: ("a.pdf", pdf(PICTURE)),
    "PDF that is locked": lambda: ("a.pdf", pdf(lines("Dallas"), trailer=LOCK)),
    "a.odt is locked": lambda: ("a.odt", odt("", manifest="<a><encryption-data/></a>")),
    "Save it as .docx": lambda: ("a.doc", b"\xd0\xcf\x11\xe0" + "WordDocument".encode("utf-16-le")),
    "is a presentation": lambda: ("a.pptx", zipped({"[Content_Types].xml": "", "ppt/a.xml": "Dallas"})),
    "a.ics is markup": lambda: ("a.ics", "BEGIN:VCALENDAR\r\nLOCATION:Dallas"),
    "a.txt is markup": lambda: ("a.txt", '<?xml version="1.0"?><rss><title>Dallas</title></rss>'),
    "a is markup": lambda: ("a", "<DOC><TEXT>Dallas</TEXT></DOC>"),
    "has no text to read": lambda: ("a.html", "<script>Dallas</script>"),
    "nests over": lambda: ("a.html", "<div>" * 30_000),
    "declares XML entities": lambda: (
        "a.docx",
        docx(run("&a;"), prologue='<!DOCTYPE d [<!ENTITY a "Dallas">]>'),
    ),
    "would expand to 30 MB": lambda: ("a.docx", docx(" " * 30_000_000)),
    "would expand over": lambda: ("a.jsonl.gz", gzip.compress(b" " * 50_000_000)),
    "would expand to over": lambda: ("a.pdf", b"%PDF-1.4\nstream\n" + zlib.compress(bytes(10**8), 1)),
    "spans 81,000,000 cells": lambda: ("a.xlsx", workbook(a={"A1": "text", "CC1000000": "x"})),
    "spans 90,000,000 cells": lambda: (
        "a.ods",
        zipped({"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "content.xml": REPEATED}),
    ),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refusal_names_its_cause(cause):
    assert cause in one(*REFUSED[cause]())


def test_a_pdf_without_the_extra_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    assert 'pip install ".[documents]"' in one("a.pdf", KINDS["a.pdf"])


def test_spans_may_be_tuples_and_numpy_numbers():
    spans = [(0, 3), (np.int64(4), np.int32(9), "GPE"), np.array([0, 9]), Span(np.int64(0), np.int64(3))]
    given = Document("Ana Porto", spans=iter(spans)).spans
    assert given == [Span(0, 3), Span(4, 9, "LOC"), Span(0, 9), Span(0, 3)]
    assert {type(span.end) for span in given} == {int}
    for bad in (0,), (0.5, 3), "03", 3, (True, 3), (0, float("nan")):
        with pytest.raises(DenotaError, match="whole numbers"):
            Document("Ana Porto", spans=[bad])
