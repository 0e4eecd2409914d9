import pytest

from denota import Span
from denota.names.variants import variants
from denota.pipeline.retrieve.completions import completions
from denota.text.languages import language
from denota.text.normalize import name_key


@pytest.mark.parametrize(
    ("lang", "short", "full"),
    [
        ("pt", "S. Paulo", "São Paulo"),
        ("pt", "S. Tirso", "Santo Tirso"),
        ("pt", "St.ª Comba Dão", "Santa Comba Dão"),
        ("pt", "V. N. de Famalicão", "Vila Nova de Famalicão"),
        ("pt", "N. Sra. do Socorro", "Nossa Senhora do Socorro"),
        ("es", "Cd. Obregón", "Ciudad Obregón"),
        ("es", "Bs. As.", "Buenos Aires"),
        ("en", "Sault Ste. Marie", "Sault Sainte Marie"),
        ("en", "Shaker Hts", "Shaker Heights"),
        ("en", "Pto. Vallarta", "Puerto Vallarta"),
        ("en", "Saint Paul", "St. Paul"),
        ("en", "Beethoven, Ludwig van", "Ludwig van Beethoven"),
        ("en", "Helens, Mt. St.", "Mount Saint Helens"),
    ],
)
def test_a_name_is_spelt_out(lang, short, full):
    assert name_key(full) in variants(short, None, language(lang)).same


def test_an_acronym_is_not_spelt_out():
    assert variants("N.S.W.", None, language("en")).same == ()


@pytest.mark.parametrize(
    ("lang", "short", "full"),
    [
        ("pt", "B. Horizonte", "Belo Horizonte"),
        ("pt", "S. J. dos Campos", "São José dos Campos"),
        ("pt", "Cach. de Itapemirim", "Cachoeiro de Itapemirim"),
        ("es", "Cdro. Rivadavia", "Comodoro Rivadavia"),
        ("en", "Colo. Springs", "Colorado Springs"),
    ],
)
def test_the_kb_completes_words_that_no_table_has(world, lang, short, full):
    assert name_key(full) in completions(short, language(lang), world.kb)


def test_initials_complete_no_person(wiki):
    assert wiki.kb.named(name_key("Louis Armstrong")).size
    assert completions("L. Armstrong", language("en"), wiki.kb) == []
    assert completions("Lou. Armstrong", language("en"), wiki.kb) == [name_key("Louis Armstrong")]


@pytest.mark.parametrize(
    ("lang", "short", "full"),
    [
        ("pt", "V. N. de Gaia", "Vila Nova de Gaia"),
        ("es", "Cd. Juárez", "Ciudad Juárez"),
        ("en", "Congo, Democratic Republic of the", "Democratic Republic of the Congo"),
    ],
)
def test_a_respelt_name_links(world, lang, short, full):
    assert world.link(short, lang=lang, spans=[Span(0, len(short), "LOC")]).mentions[0].name == full
