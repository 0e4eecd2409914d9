from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from denota.build.sources.wikipedia.page_types import PageTypes

kinds = cache(PageTypes)


@pytest.mark.parametrize(
    ("lang", "kind", "titles"),
    [
        (
            "en",
            "PER",
            "Peter Zorbman; Zorb (footballer, born 1980); Peter Zorbman (baseball); Zorb (rugby league born 1981)",
        ),
        ("en", "ORG", "Zorb (band); Zorb F.C.; University of California, Zorb; Lake Zorb College"),
        ("en", "LOC", "Zorb, Texas; Zorb River; Mount Zorb; Zorb Township, Bucks County, Pennsylvania"),
        ("en", "MISC", "Peter Zorbman (1994 film); Battle of the Zorb River; 2008 Zorb season"),
        (
            "en",
            None,
            "Zorb; History of Zorb University; School district; Zorb (The Lion King); Education in Zorb, Texas",
        ),
        ("en", None, "Peter Zorbman (disambiguation); Peter Zorbman (Kentucky); Zorb (surname); Taxi Driver"),
        ("es", "PER", "Zorb (futbolista); Zorb (escritora); Javier Zorbez"),
        ("es", "ORG", "Zorb (banda); Universidad de Zorb"),
        ("es", "LOC", "Río Zorb; Zorb (Texas)"),
        ("es", None, "Zorb (música); Partido político; Zorb (España)"),
        ("pt", "ORG", "Universidade de Zorb; Zorb Futebol Clube"),
        ("pt", "MISC", "Zorb (banda sonora); Batalha de Zorb"),
    ],
)
def test_types_by_title(lang, kind, titles):
    assert {title: kinds(lang).type_of(title, None) for title in titles.split("; ")} == dict.fromkeys(
        titles.split("; "), kind
    )


@pytest.mark.parametrize(
    ("title", "description", "kind"),
    [
        ("Zorb", "American ice hockey player (born 1969)", "PER"),
        ("Zorb Quin", "Czech painter and zorbist", "PER"),
        ("Zorb", "city in Quebec, Canada", "LOC"),
        ("Zorb", "American rock and roll band", "ORG"),
        ("Peter Zorbman", "1994 film directed by Ann Quin", "MISC"),
        ("Peter Zorbman", "Fictional British spy", "MISC"),
        ("Peter Zorbman", "Topics referred to by the same term", None),
        ("Zorb Steel Company", "Dutch steel producer", None),
        ("Baker", "Person who bakes bread", None),
        ("Mayor of Zorb", "Chief executive of Zorb", None),
    ],
)
def test_types_by_description(title, description, kind):
    assert kinds("en").type_of(title, description) == kind


@pytest.mark.parametrize(
    ("lang", "title", "text", "categories", "kind"),
    [
        ("en", "Bill Zorb", "William J. Zorb (born 1950) is a Welsh poet who sings.", [], "PER"),
        ("en", "Al Zorb", "Al Zorb (born 1950) is a National Football League running back.", [], "PER"),
        ("en", "Zorb", "Zorb is one of the largest cities in Peru.", [], "LOC"),
        ("en", "Zorbist", "A zorbist is a musician who plays the zorb.", [], None),
        ("en", "Economy of Zorb", "Zorb is a country with many mines.", [], None),
        ("en", "Zorb", "", ["English rock music groups", "Companies based in Leeds"], "ORG"),
        ("en", "Zorb", "", ["Cities in Peru"], None),
        ("es", "Ana Zorb", "Ana Zorb es una escritora de ciencia ficción.", [], "PER"),
        ("es", "Zorb", "Zorb es un término militar.", [], None),
        ("es", "Zorb", "", ["Municipios de Soria", "Localidades de España"], "LOC"),
        ("pt", "Zorb", "A Zorb é uma antiga rede de televisão.", [], "ORG"),
        ("pt", "Rui Zorb", "Rui Zorb é um ex-futebolista português.", [], "PER"),
        ("pt", "Zorb", '"Zorb" é uma canção do cantor Rui.', [], "MISC"),
    ],
)
def test_types_of_articles(lang, title, text, categories, kind):
    assert kinds(lang).type_of_article(title, text, categories) == kind


@pytest.mark.parametrize(
    ("lang", "title", "description", "expected"),
    [
        ("en", "Zorb", "Topics referred to by the same term", True),
        ("en", "Zorb", "Name list", True),
        ("es", "Zorb (desambiguación)", None, True),
        ("en", "Zorb", "Town in Kent", False),
        ("pt", "Zorb", None, False),
    ],
)
def test_disambiguation_pages_without_text(lang, title, description, expected):
    assert kinds(lang).is_disambiguation(title, description) == expected


WORDS = st.lists(
    st.sampled_from([*"(),.-; ", " (", ", ", " is ", " é ", "of ", "Peter ", "River", "ex-", "Texas"])
).map("".join)


@settings(deadline=None)
@given(st.sampled_from(["en", "pt"]), WORDS, WORDS)
def test_any_words_are_read(lang, title, text):
    kinds(lang).type_of(title, text)
    kinds(lang).type_of_article(title, text, [text])
