"""An edition in, and the same edition out."""

import re

import pytest
from helpers import denota
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from samples import one, read

from denota import DenotaError, LinkedDocument, Linker, Mention
from denota.formats.read.containers.opening import Held
from denota.formats.write.documents import write_documents

HEADER = """<teiHeader><fileDesc><titleStmt><title>A <hi>letter</hi></title></titleStmt>
<publicationStmt><date when="2020">Paris</date></publicationStmt></fileDesc>
<profileDesc><correspDesc><correspAction type="sent"><date when="1871-03"/></correspAction>
</correspDesc></profileDesc></teiHeader>"""
ADDED = re.compile(
    r'<standOff.*</standOff>|<anchor xml:id="denota[^>]*>|<(\w+) ref="[^"]*" cert=[^>]*>', re.S
)


def tei(body, prolog="", header=HEADER):
    return f"{prolog}<TEI xmlns='http://www.tei-c.org/ns/1.0'>{header}<text><body><p>{body}</p></body></text></TEI>\n"


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("to <choice>\n <sic>Lundon</sic> <corr>London</corr>\n</choice>, by", "to London, by"),
        (
            "<choice><abbr>Ld.</abbr><expan>Lord</expan></choice> <app><rdg>A</rdg><lem>Bute</lem></app>",
            "Lord Bute",
        ),
        ("in <subst> <del>Paris</del> <add>Leeds</add> </subst>.", "in Leeds."),
        (
            "in <restore><del>Leeds</del></restore><delSpan spanTo='#e'/> or <hi>Paris</hi><anchor xml:id='e'/>",
            "in Leeds",
        ),
        ("Lon-\n  <lb break='no'/>\n don and San<lb/>Juan", "London and San Juan"),
        ("Guinea-<pb break='no'/><fw>7</fw><lb/>Bissau", "Guinea-Bissau"),
        ("Vila<note>See <hi>Faro</hi></note> Real<!-- Paris --><?pi Paris?>", "Vila Real\n\nSee Faro"),
        ("A&amp;B &#xC9;vora <![CDATA[<Beja>]]>", "A&B Évora <Beja>"),
    ],
)
def test_the_text_is_what_the_edition_means(body, text):
    assert one("a.xml", tei(body)).text == text


def test_the_header_gives_only_a_title_and_the_date_of_writing():
    document = one("a.xml", tei("<pb/>Beja<note>Faro</note> <pb/>Braga"))
    assert document.extra == {"title": "A letter", "date": "1871-03"}
    assert [document.position_at(document.text.index(each)).page for each in ("Beja", "Braga", "Faro")] == [
        1,
        2,
        1,
    ]


def test_a_corpus_has_a_document_for_each_text():
    corpus = f"<teiCorpus>{HEADER}{tei('Beja')}{tei('Faro')}</teiCorpus>"
    assert [(each.id, each.text) for each in read("a.xml", corpus)] == [
        ("a.xml:1", "Beja"),
        ("a.xml:2", "Faro"),
    ]


def test_only_entities_of_plain_text_are_read():
    assert (
        one("a.xml", tei("&d;&eacute;", '<!DOCTYPE TEI SYSTEM "t.dtd" [<!ENTITY d "Bel&#233;m ">]>')).text
        == "Belém é"
    )
    for declared in '"&e;&e;"', 'SYSTEM "a.txt"', '"<hi/>"':
        assert "not plain text" in one("a.xml", tei("&d;", f"<!DOCTYPE TEI [<!ENTITY d {declared}>]>"))


def test_an_editors_names_stand_and_others_are_found(example_kb):
    body = "<persName>old <surname>Houston</surname></persName> met <rs>my father</rs> in Dallas, Texas."
    linked = Linker(example_kb.folder).link(one("a.xml", tei(body)))
    assert [(each.text, each.type) for each in linked.mentions] == [
        ("old Houston", "PER"),
        ("Dallas", "LOC"),
        ("Texas", "LOC"),
    ]


def written(tmp_path, sources, *names, encoding="utf-8"):
    """Each of the names is linked wherever it stands. One may also be a pair of offsets."""
    files = [Held(f"{number}.xml", source.encode(encoding)) for number, source in enumerate(sources)]
    linked = []
    for document in (one(file.name, file.data) for file in files):
        spans = [each for each in names if isinstance(each, tuple)]
        spans += [
            found.span()
            for each in names
            if isinstance(each, str)
            for found in re.finditer(each, document.text)
        ]
        mentions = tuple(
            Mention(*each, document.text[slice(*each)], "LOC", "x", 0.9) for each in sorted(spans)
        )
        linked.append(LinkedDocument(document.id, "en", document.text, mentions))
    write_documents(linked, tmp_path / "out.xml", "tei", None, {file.name: file for file in files})
    etree.parse(tmp_path / "out.xml")
    return (tmp_path / "out.xml").read_bytes().decode()


def without_additions(output):
    return ADDED.sub("", output).replace("</placeName>", "").replace("]]><![CDATA[", "")


@pytest.mark.parametrize(
    ("body", "marked"),
    [
        ("é San <lb/>Juan.", "é [San <lb/>Juan]."),
        ("<hi rend='a>b'>S</hi>an Juan", "[<hi rend='a>b'>S</hi>an Juan]"),
        ("<hi>San Juan</hi>", "<hi>[San Juan]</hi>"),
        ("<w>San</w> <w>Juan</w>", "[<w>San</w> <w>Juan</w>]"),
        (
            "<choice><abbr>S.J.</abbr><expan>San Juan</expan></choice>",
            "[<choice><abbr>S.J.</abbr><expan>San Juan</expan></choice>]",
        ),
        ("<hi>in San</hi> Juan", "<hi>in ^San</hi> Juan^"),
        ("<persName>San Juan</persName>", "^<persName>San Juan</persName>^"),
        ("<persName ref='#a'>San Juan</persName>", "<persName ref='#a'>San Juan</persName>"),
    ],
)
def test_a_name_is_tagged_where_it_nests_and_stands_off_where_not(tmp_path, body, marked):
    output = written(tmp_path, [tei(body)], "San Juan")
    shown = re.sub("<placeName [^>]*>", "[", re.sub("<anchor [^>]*>", "^", output)).replace(
        "</placeName>", "]"
    )
    assert f"<p>{marked}</p>" in shown
    root = etree.fromstring(output)
    pointers = {each[1:] for each in root.xpath("//@from | //@to | //@corresp | //*[@cert]/@ref")}
    assert pointers <= set(root.xpath("//@xml:id"))
    assert len(root.findall(".//{*}span")) == marked.count("^") // 2
    assert written(tmp_path, [output], "San Juan") == output


PIECES = [
    "Évora",
    " ",
    "\r\n",
    "&amp;",
    "&d;",
    "<lb/>",
    '<lb break="no" />',
    "<![CDATA[a<b]]>",
    "<!-- c -->",
    "𝔸",
]
WRAPS = [
    "<hi>{}</hi>",
    "<del>{}</del>",
    "<note>{}</note>",
    "<w>{}</w>",
    "<choice><sic>x</sic><corr>{}</corr></choice>",
]
BODIES = st.recursive(
    st.sampled_from(PIECES),
    lambda inner: (
        st.lists(inner, max_size=5).map("".join) | st.builds(str.format, st.sampled_from(WRAPS), inner)
    ),
    max_leaves=15,
)


@given(st.lists(BODIES, max_size=4).map(" ".join), st.randoms(use_true_random=False))
def test_nothing_of_the_file_changes_whatever_the_names(tmp_path_factory, body, chance):
    source = tei(f"a {body}", '<?xml version="1.0"?>\r\n<!DOCTYPE TEI [<!ENTITY d "San Juan">]>')
    text = one("a.xml", source).text
    letters = [at for at, each in enumerate(text) if not each.isspace()]
    edges = sorted(chance.sample(letters, min(len(letters), 6)))
    spans = [(start, last + 1) for start, last in zip(edges[::2], edges[1::2], strict=False)]
    output = written(tmp_path_factory.mktemp("tei"), [source], *spans)
    assert without_additions(output) == without_additions(source)
    assert one("a.xml", output).text == text


def test_another_encoding_becomes_utf_8_and_says_so(tmp_path):
    source = tei("Évora", '<?xml version="1.0" encoding="ISO-8859-1"?>')
    assert without_additions(written(tmp_path, [source], "Évora", encoding="latin-1")) == source.replace(
        "ISO-8859-1", "UTF-8"
    )


def test_editions_go_into_one_corpus_unless_their_ids_clash(tmp_path):
    output = written(tmp_path, [tei("<hi xml:id='a'>Beja</hi>"), tei("Beja")], "Beja")
    assert [each.text for each in etree.fromstring(output.encode()).iterfind("{*}TEI//{*}placeName")] == [
        "Beja"
    ] * 2
    with pytest.raises(DenotaError, match="one TEI file at a time"):
        written(tmp_path, [tei("<hi xml:id='a'>Beja</hi>")] * 2, "Beja")


def test_the_command_links_an_edition_to_its_own_list(tmp_path):
    people = "<listPerson><person xml:id='me'><persName>Marta Ellingham</persName></person></listPerson>"
    source = tei(
        "The lease was signed by Marta <lb/>Ellingham on Monday.",
        header=f"{HEADER}<standOff>{people}</standOff>",
    )
    (path := tmp_path / "a.xml").write_text(source)
    output = denota("link", path, "--kb", path, "--format", "tei").stdout
    assert re.sub(r' cert="[\d.]+"', "", output) == source.replace(
        "Marta <lb/>Ellingham", '<persName ref="#me">Marta <lb/>Ellingham</persName>'
    )
