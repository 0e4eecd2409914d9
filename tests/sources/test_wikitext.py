import bz2
import re
from collections import Counter

import mwparserfromhell
import pytest
from helpers import DATA, needs_data
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from denota.build.sources.records import Record
from denota.build.sources.wikipedia.infobox import Infoboxes
from denota.build.sources.wikipedia.titles import Titles
from denota.build.sources.wikipedia.wikitext import Scanner

MARKUP = re.compile(
    r"\[\[|\]\]|\{\{|\}\}|\{\||\|\}|'''|</?[a-z]+[ >]|&[a-z]+;|^=|thumb\||^[|!*]|\[http", re.M
)


def test_keeps_prose_and_places_its_links():
    page = Scanner("en").scan(
        "{{Infobox|a={{b|[[Inner]]}}}}\n'''Foo''' ({{IPA|x}}) is a [[river_bank#Top|bank]] of [[stone]]s"
        "<ref>[[Cited]]</ref><!-- [[Hidden]] -->, {{convert|3|km}} &amp; [http://x.org more].\n"
        "[[File:A.jpg|thumb|A [[caption]]]]\n{|\n| [[Cell]]\n|}\n== Next ==\n* <nowiki>[[no]]</nowiki>\n"
        "[[Category:Banks]][[fr:Rive]]"
    )
    assert page.text == "Foo is a bank of stones, 3 km & more.\n\nNext\n\n[[no]]"
    in_text = [(link.target, page.text[link.start : link.end]) for link in page.links if link.start >= 0]
    assert in_text == [("River bank", "bank"), ("Stone", "stones")]
    assert {link.target for link in page.links if link.start < 0} == {"Inner", "Cited", "Caption", "Cell"}
    assert (page.bold, page.categories) == (["Foo"], ["Banks"])


@pytest.mark.parametrize(
    ("lang", "target", "title"),
    [
        ("en", " new_york\u00a0 city#x", "New york city"),
        ("en", "AT&amp;T", "AT&T"),
        ("en", "Ali: The Film", "Ali: The Film"),
        ("en", ":en:Lisbon", "Lisbon"),
        ("en", "ßeta", "ßeta"),
        ("en", ":Category:X", None),
        ("en", "wikt:word", None),
        ("en", "User talk:X", None),
        ("en", "#Section", None),
        ("en", "../up", None),
        ("es", "Anexo:Ríos", None),
        ("pt", "imagem : a.png", None),
    ],
)
def test_link_targets(lang, target, title):
    assert Titles(lang).article(target) == title


def test_link_trail_is_the_languages_own():
    assert [Scanner(lang).scan("[[na]]ção").links[0].anchor for lang in ("pt", "en")] == ["nação", "na"]


@pytest.mark.parametrize(
    ("lang", "wikitext", "text"),
    [
        ("pt", "{{Japonês|Tóquio|東京|Tōkyō}} e {{japonês||東京|Tōkyō}}", "Tóquio e Tōkyō"),
        ("pt", "no {{séc|XIX}} e no {{-séc|V}}", "no século XIX e no século V a.C."),
        ("es", "el {{siglo|XX||s}} y el siglo {{siglo|XIX}}", "el siglo XX y el siglo XIX"),
        ("en", "{{lang-de|Köln}}, {{langx|fr|Cologne}}, {{lang-zh-hant|x}}", "Köln, Cologne, x"),
        ("en", "{{flag|Spain}} {{flag|USA|name=America}} {{flagicon|Peru}}", "Spain America"),
        ("en", "{{nowrap|1=a {{lang|fr|b}}{{cn}}}}{{snd}}{{formatnum:12}}", "a b – 12"),
    ],
)
def test_templates_that_carry_text(lang, wikitext, text):
    assert Scanner(lang).scan(wikitext).text == text


@pytest.mark.parametrize(
    ("wikitext", "names"),
    [
        ("'''NEX''' ('''N'''ew '''Ex'''periment '''X''') or '''Nex One'''", ["NEX", "Nex One"]),
        ("'''''Zorb''''' and '''[[A|O'Quin]]''''s ra'''dar'''", ["Zorb", "O'Quin"]),
        ("{{nihongo|'''Zorb'''|ゾ}} is '''unclosed", ["Zorb"]),
    ],
)
def test_bold_names_are_whole_words(wikitext, names):
    assert Scanner("en").scan(wikitext).bold == names


@pytest.mark.parametrize(
    ("lang", "wikitext", "kind", "position"),
    [
        ("en", "{{Infobox river}}{{coord|8|30|S|35|6|W|type:city|display=title}}", "LOC", (-8.5, -35.1)),
        ("en", "{{coord|1|2|globe:moon|display=title}}", None, (None, None)),
        ("en", "It is near {{coord|1|2}}.", None, (None, None)),
        (
            "pt",
            "{{Info/Município do Brasil|latG=8|latM=30|latP=S|lonG=35|lonM=6|lonP=O}}",
            "LOC",
            (-8.5, -35.1),
        ),
        ("es", "{{Ficha de autoridad}}", "PER", (None, None)),
        ("en", "{{Infobox musical artist|birth_date=1950}}", "PER", (None, None)),
        ("en", "{{Infobox musical artist|birth_date=|origin=Leeds}}", "ORG", (None, None)),
        ("en", "[[Category:1950 births]]", "PER", (None, None)),
    ],
)
def test_types_and_positions(lang, wikitext, kind, position):
    record = Record("x", "x")
    Infoboxes(lang).describe(record, Scanner(lang).scan(wikitext))
    assert (record.type, (record.lat, record.lon)) == (kind, position)


PIECES = [
    "[[",
    "]]",
    "{{",
    "}}",
    "{|",
    "|}",
    "|",
    "\n",
    "<ref>",
    "</ref>",
    "<!--",
    "-->",
    "<nowiki>",
    "'''",
    "=",
    "a",
    "B",
    "File:",
    "&amp;",
    "&#",
    "[//x",
    "]",
    "*",
    "nowrap",
    "coord",
]


@given(st.lists(st.sampled_from([*PIECES, " ", "Infobox "]), max_size=60).map("".join))
def test_any_markup_gives_links_that_match_the_text(wikitext):
    page = Scanner("en").scan(wikitext)
    Infoboxes("en").describe(Record("x", "x"), page)
    assert all(page.text[link.start : link.end] == link.anchor for link in page.links if link.start >= 0)


@needs_data
def test_agrees_with_mwparserfromhell_on_real_wikitext():
    expected = missed = 0
    for path in (DATA / "native" / "dumps").iterdir():
        scanner = Scanner(next((lang for lang in ("es", "pt") if f"-{lang}." in path.name), "en"))
        with bz2.open(path) as file:
            texts = [node.text or "" for node in etree.parse(file).iterfind("{*}page/{*}revision/{*}text")]
        for text in texts:
            page = scanner.scan(text)
            theirs = Counter(
                scanner.article(str(link.title)) for link in mwparserfromhell.parse(text).filter_wikilinks()
            )
            del theirs[None]
            expected += theirs.total()
            missed += (theirs - Counter(link.target for link in page.links)).total()
            assert not MARKUP.search(page.text)
    assert expected > 30_000
    assert missed / expected < 0.005
