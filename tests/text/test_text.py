import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from denota.errors import UsageError
from denota.text.detection import detect
from denota.text.languages import language, language_code
from denota.text.normalize import CleanText, fold, name_key
from denota.text.terms import terms_for
from denota.text.tokens import sentences


def test_keys_ignore_case_accents_punctuation_and_spaces():
    assert fold("São João d'El-Rei") == "sao joao del rei"
    assert {name_key(name) for name in ("U.S.", "U. S.", "us")} == {"us"}
    assert name_key("Łódź") == name_key(unicodedata.normalize("NFD", "LÓDZ")) == "lodz"
    assert name_key("!!!") == "!!!"


def test_clean_text_maps_offsets_both_ways():
    given = "🎉🎉 Ola\u0301\r\nSa\u0303o Jose\u0301!"
    clean = CleanText(given)
    assert clean.text == "  Olá\nSão José!"
    start = clean.text.index("São")
    span = clean.to_given(start, start + 8)
    assert given[slice(*span)] == "Sa\u0303o Jose\u0301"
    assert clean.to_clean(*span) == (start, start + 8)


@given(st.text("ab \r\n\u0301\u00ad🎉", min_size=1), st.data())
def test_a_clean_span_cleans_to_itself(text, data):
    clean = CleanText(text)
    start = data.draw(st.integers(0, len(clean.text)))
    end = data.draw(st.integers(start, len(clean.text)))
    first, last = clean.to_given(start, end)
    assert 0 <= first <= last <= len(text)
    if start < end and "\u0301" not in text:
        assert CleanText(text[first:last]).text == clean.text[start:end]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("She drove from Los Angeles to Las Vegas.", "en"),
        ("Costa visitou Lisboa e o Porto no verão.", "pt"),
        ("El presidente viajó a São Paulo con su ministro.", "es"),
        ("Costa visitou Lisboa.", "pt"),
        ("Costa visitó Lisboa.", "es"),
        ("O MINISTRO NÃO VAI AO PORTO", "pt"),
    ],
)
@pytest.mark.parametrize("default", ["en", "pt", "es"])
def test_detects_language(text, expected, default):
    assert detect(text, default=default) == expected


def test_text_too_short_to_tell_takes_the_default():
    assert [detect("Lisboa", default=code) for code in ("en", "pt")] == ["en", "pt"]


def test_language_tags():
    assert language_code("PT-br") == "pt"
    with pytest.raises(UsageError, match="'xx'"):
        language_code("xx")


def test_terms_are_stems_and_stop_words_are_zero():
    the, rivers, river = terms_for("en", "en").of("The Rivers, river")
    assert the == 0
    assert rivers == river != 0


def test_full_stops_inside_names_end_no_sentence():
    found = sentences("Mr. J. Smith left St. Louis for the U.S. Navy. He's in W.Va. now.", language("en"))
    assert [sentence.words for sentence in found] == [
        ["Mr.", "J.", "Smith", "left", "St.", "Louis", "for", "the", "U.S.", "Navy", "."],
        ["He", "'s", "in", "W.Va.", "now", "."],
    ]
