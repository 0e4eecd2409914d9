"""Text with markup, broken lines, abbreviations, addresses and tables."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from denota.names.headings import natural_order
from denota.text.languages import language
from denota.text.normalize import CleanText
from denota.text.tokens import is_address, sentences


def split(text, lang="en"):
    return [" ".join(sentence.words) for sentence in sentences(CleanText(text).text, language(lang))]


@pytest.mark.parametrize(
    ("text", "clean", "name", "written"),
    [
        ("to Bogot&aacute;.", "to Bogotá.", "Bogotá", "Bogot&aacute;"),
        ("&Eacute;vora&nbsp;e", "Évora e", "Évora", "&Eacute;vora"),
        ("S&#227;o Jos&#xE9;", "São José", "São José", "S&#227;o Jos&#xE9;"),
        ("AT&amp;amp;T", "AT&T", "AT&T", "AT&amp;amp;T"),
        ("Copen-\nhagen", "Copenhagen", "Copenhagen", "Copen-\nhagen"),
        ("Copen\u00ad\r\n  hagen", "Copenhagen", "Copenhagen", "Copen\u00ad\r\n  hagen"),
        ("COPEN-\nHAGEN", "COPENHAGEN", "COPENHAGEN", "COPEN-\nHAGEN"),
        ("Guinea-\nBissau", "Guinea-Bissau", "Guinea-Bissau", "Guinea-\nBissau"),
        ("Guiné-\n-Bissau", "Guiné-Bissau", "Guiné-Bissau", "Guiné-\n-Bissau"),
        ("Stoke-\non-Trent", "Stoke-on-Trent", "Stoke-on-Trent", "Stoke-\non-Trent"),
        ("Leeds-\nbased", "Leeds-based", "Leeds", "Leeds"),
        ("in **Madrid**, _Lisbon_.", "in Madrid, Lisbon.", "Madrid", "Madrid"),
        ("~~Oslo~~ or `Bergen`", "Oslo or Bergen", "Bergen", "Bergen"),
        ('[Bonn](https://a.org/Paris_(Texas) "Rome") is', "Bonn is", "Bonn", "Bonn"),
        ("[Bonn](/a) [Köln](/b)", "Bonn\tKöln", "Köln", "Köln"),
        ("Lima¹, Quito[12][a], Cali† and Rio*.", "Lima, Quito, Cali and Rio.", "Quito", "Quito"),
        ("Lima[[1]](#note)²and", "Lima and", "Lima", "Lima"),
        ("\x1b[1;31mPorto\x1b[0m!", "Porto!", "Porto", "Porto"),
        ("She\ufb03eld\u2009now", "Sheffield now", "Sheffield", "She\ufb03eld"),
    ],
)
def test_a_name_is_found_again_in_the_given_text(text, clean, name, written):
    cleaned = CleanText(text)
    assert cleaned.text == clean
    span = clean.index(name), clean.index(name) + len(name)
    assert text[slice(*cleaned.to_given(*span))] == written
    assert cleaned.to_clean(*cleaned.to_given(*span)) == span


@pytest.mark.parametrize(
    "text",
    ["AT&T; R&D &notice;", "snake_case_name", "M*A*S*H, 2 * 3", "40 km²", "[2019] UKSC", "[t]he", "a -\nb"],
)
def test_what_only_looks_like_a_mark_stays(text):
    assert CleanText(text).text == text


@given(st.lists(st.sampled_from([*"aB -\n*_[]()`¹\u0301\u00ad\ufb01", "&amp;", "[1]", "\x1b[0m", "Z"])))
def test_a_plain_letter_keeps_its_place_among_any_marks(pieces):
    text = "".join(pieces)
    clean = CleanText(text)
    for at in (at for at, letter in enumerate(clean.text) if letter == "Z"):
        start, end = clean.to_given(at, at + 1)
        assert text[start:end].rstrip("\u0301") == "Z"
        assert clean.to_clean(start, end)[0] == at


@pytest.mark.parametrize(
    ("lang", "text"),
    [
        ("pt", "Foi de Sto. André a Pres. Prudente e a V. N. de Gaia com o dr. Silva"),
        ("pt", "Mora em STO. ANDRÉ com a Sr.ª Costa"),
        ("es", "Fue de Cd. Juárez a Gral. Roca y a Bs. As. en mayo"),
        ("en", "Chanel No. 5 came up in Roe v. Wade and in Smith vs. The Queen"),
        ("en", "Jackson , Miss. ( AP ) and Troy , N.C. and Fargo , N.Dak. and Cleveland Hts. Police"),
        ("en", "ST. LOUIS"),
    ],
)
def test_an_abbreviation_keeps_its_stop_and_its_sentence(lang, text):
    assert split(text, lang) == [text]


def test_a_word_that_is_also_an_abbreviation_still_ends_a_sentence():
    assert split("They went to Mass. Smith said no. Jones left.") == [
        "They went to Mass .",
        "Smith said no .",
        "Jones left .",
    ]


@pytest.mark.parametrize(
    "address",
    [
        "@Florence",
        "@ana@example.social",
        "Paris.Smith@example.co.uk",
        "https://example.com/London?q=Paris",
        "www.Paris.fr",
        "example.com/London",
        "visit-london.co.uk",
        "/usr/London/x",
        "~/Paris",
        "photos/Paris/Rome.jpg",
        r"C:\Users\Paris",
        r"C:\Program Files\Paris\a.txt",
        r"\\server\Berlin",
    ],
)
def test_an_address_is_one_token(address):
    first, second = sentences(f"See {address}. Then ({address}) too", language("en"))
    assert (first.words, second.words) == (["See", address, "."], ["Then", "(", address, ")", "too"])
    assert is_address(address)


def test_names_with_signs_are_no_addresses():
    assert split("Curitiba/PR, Valença-RJ, Lisboa/Porto/Faro #Natal", "pt") == [
        "Curitiba / PR , Valença - RJ , Lisboa / Porto / Faro # Natal"
    ]
    assert not any(map(is_address, ["Amazon.com", "U.S.", "St.", "W.Va.", "AT&T", "@", "/", "3.5", "Paris"]))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("London\tParis    Berlin", ["London", "Paris", "Berlin"]),
        ("| London | Paris |", ["London", "Paris"]),
        ("paid\tParis\nBerlin\tunpaid", ["paid", "Paris", "Berlin", "unpaid"]),
        ("in New  York and the   Isle of   Man", ["in New York and the Isle of Man"]),
        ("we flew to New   \n    York today", ["we flew to New York today"]),
        ("## A week in Paris\nLondon came next", ["A week in Paris", "London came next"]),
        ("- Lima\n- Quito\nCali", ["Lima", "Quito", "Cali"]),
    ],
)
def test_only_a_sure_gap_parts_names(text, expected):
    assert split(text) == expected


@pytest.mark.parametrize(
    ("name", "natural"),
    [
        ("Darwin, Charles", "Charles Darwin"),
        ("Beethoven, Ludwig van, 1770-1827", "Ludwig van Beethoven"),
        ("García Márquez, Gabriel", "Gabriel García Márquez"),
        ("King, Martin Luther, Jr.", "Martin Luther King Jr."),
        ("Congo, Democratic Republic of the", "Democratic Republic of the Congo"),
        ("Charles Darwin", None),
        ("Darwin, a naturalist", None),
        ("Lima, Quito, Cali", None),
    ],
)
def test_a_surname_first_is_put_last(name, natural):
    assert natural_order(name) == natural


@pytest.mark.parametrize("read_as", ["cp1252", "latin-1"])
def test_utf_8_that_was_once_read_as_a_western_encoding_is_mended(read_as):
    text = "João’s flight from Belém to São Paulo – and Málaga."
    misread = text.encode().decode(read_as)
    clean = CleanText(misread)
    assert clean.text == text
    start = text.index("Belém")
    assert misread[slice(*clean.to_given(start, start + 5))] == "BelÃ©m"


@pytest.mark.parametrize("text", ["SÃO PAULO", "“ATÉ AMANHÃ”", "A IRMÃ… e Â"])
def test_capitals_with_a_tilde_are_not_taken_for_that(text):
    assert CleanText(text).text == text
