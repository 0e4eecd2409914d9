import pytest
from helpers import build_kb, wiki_kb

from denota import Linker
from denota.kb.countries import code_named_in
from denota.kb.kinds import kind_of


@pytest.mark.parametrize(
    ("lang", "entity_type", "description", "kind"),
    [
        ("en", "PER", "Ann Lee (born 1950) is an American lawyer and politician who sang.", "politician"),
        ("en", "PER", "Ann Lee was a British military historian.", None),
        ("en", "PER", "Ann Lee is a lawyer best known as the wife of a footballer, and painter.", None),
        ("en", "PER", "Kenyan long-distance runner", "athlete"),
        ("en", "ORG", "Zorb is an English association football club based in Kent.", "team"),
        ("en", "LOC", "Zorb is a river in the town of Ayr.", "natural"),
        ("en", "MISC", "Zorb is a fictional language.", None),
        ("pt", "PER", "Ana Luz é uma economista, professora e política brasileira.", "politician"),
        ("pt", "PER", "Ana Luz é uma cientista política.", "scientist"),
        ("pt", "ORG", "A Zorb é uma escola de samba do Rio.", "association"),
        ("es", "LOC", "Zorb es una de las provincias de Perú.", "region"),
        ("es", "MISC", "Los zorbos son un pueblo de Asia.", "people"),
        ("es", "LOC", "Zorb es un pueblo de Soria.", "settlement"),
    ],
)
def test_a_description_tells_the_kind(lang, entity_type, description, kind):
    assert kind_of({"description": description}, "Zorb", entity_type, 0, lang) == kind


def test_an_infobox_or_categories_tell_what_the_text_does_not(tmp_path):
    pages = {
        "Ann Lee": "{{Infobox officeholder}}'''Ann Lee''' was born in Kent.",
        "Bo Ek": "'''Bo Ek''' lives. [[Category:1950 births]][[Category:Swedish painters]][[Category:Irish sculptors]]",
        "Cy Fu": "{{Infobox person}}'''Cy Fu''' lives. [[Category:Swedish painters]]",
        "Zorb Bureau": "{{Infobox person}}The '''Zorb Bureau''' is a government agency.",
        "Zorb Party": "The '''Zorb Party''' is a political party. [[Category:1908 births]]",
    }
    linker = Linker(wiki_kb(tmp_path, pages).folder)
    assert [linker.entity(title).kind for title in pages] == [
        "politician",
        "artist",
        None,
        "government",
        "party",
    ]


@pytest.mark.parametrize(
    ("lang", "text"),
    [
        ("en", "The Reverend '''Bo Ek''' lived here. [[Category:1908 births]]"),
        ("es", "El príncipe '''Bo Ek''' vivió aquí. [[Categoría:Nacidos en 1908]]"),
    ],
)
def test_a_person_may_open_with_an_article_and_a_title(tmp_path, lang, text):
    assert Linker(wiki_kb(tmp_path, {"Bo Ek": text}, lang).folder).entity("Bo Ek").type == "PER"


def test_places_have_a_kind_and_a_code_and_a_country_is_its_own(world):
    found = world.link("She flew from Chicago to France, and over the Baltic Sea.").mentions
    assert [(each.kind, each.country, each.country_code) for each in found] == [
        ("settlement", "United States", "US"),
        ("country", "France", "FR"),
        ("natural", None, None),
    ]
    chicago, france = (world.entity(each.entity) for each in found[:2])
    assert chicago.description.startswith("City in") and france.label == "France"


@pytest.mark.parametrize(
    ("lang", "description", "code"),
    [
        ("en", "Zorb is a stadium in Austin, Texas. It is not in France.", "US"),
        ("en", "Zorb is a hill in New Mexico.", "US"),
        ("en", "Zorb is a hill in Georgia.", None),
        ("en", "Zorb is a lake near the border of Peru.", None),
        ("en", "Zorb is a river of Spain and Portugal.", None),
        ("pt", "Zorb é uma comuna francesa.", "FR"),
    ],
)
def test_a_place_that_no_gazetteer_has_is_in_the_country_that_it_names(lang, description, code):
    assert code_named_in(description, lang) == code


def test_a_state_is_not_its_own_country(tmp_path):
    rows = "name,type,description\nTexas,LOC,\nFrance,LOC,\nFlorida,LOC,Ours in Uruguay\n"
    (tmp_path / "a.csv").write_text(rows)
    linker = Linker(build_kb([tmp_path / "a.csv"], tmp_path / "kb").folder)
    found = [linker.entity(f"name:{name}") for name in ("Texas", "France", "Florida")]
    assert [(each.country, each.country_code) for each in found] == [
        ("United States", "US"),
        ("France", "FR"),
        (None, None),
    ]


def test_a_settlements_infobox_makes_no_state_a_settlement(tmp_path):
    pages = {
        "Ohio": "{{Infobox settlement}}'''Ohio''' is a state in the United States.",
        "Zorb": "{{Infobox settlement}}'''Zorb''' is a village in Ohio.",
    }
    linker = Linker([wiki_kb(tmp_path, pages).folder, "gazetteer"])
    assert [linker.entity(title).kind for title in pages] == ["region", "settlement"]


def test_a_lists_kind_is_any_word(tmp_path):
    (tmp_path / "a.csv").write_text("id,name,type,kind,country\n1,Zorb Mill,LOC,supplier,Portugal\n")
    entity = Linker(build_kb([tmp_path / "a.csv"], tmp_path / "kb").folder).entity("1")
    assert (entity.kind, entity.country_code) == ("supplier", "PT")
