from xml.sax.saxutils import escape

import pytest

from denota.build.sources.records import Record
from denota.build.sources.wikipedia.dump import Site, read_pages

TOWNS = {
    "en": "{{Infobox settlement|%s}}",
    "es": "{{Ficha de localidad|%s}}",
    "pt": "{{Info/Município do Brasil|%s}}",
}
POPULATION = {"en": "population_total", "es": "población", "pt": "populacao"}


def read(lang, wikitext, title="Zorb"):
    xml = f"<page><title>{title}</title><ns>0</ns><id>1</id><revision><text>{escape(wikitext)}</text></revision></page>"
    [record] = read_pages(xml.encode(), Site(lang, "", ()))
    assert isinstance(record, Record), record
    return record


@pytest.mark.parametrize(
    ("lang", "written", "people"),
    [
        ("en", "346 (2006)", 346),
        ("en", "9,887<ref>3,827 in 2000</ref>", 9887),
        ("en", "3,827 (2000)<br>9,887 (2010)", 3827),
        ("en", "16.814", 16814),
        ("en", "{{formatnum:55000}}", 55000),
        ("en", "{{increase}} {{nowrap|{{formatnum: 1234567}}}}", 1234567),
        ("en", "1,23,456", 123456),
        ("en", "1.2 million", 1_200_000),
        ("en", "1.234&nbsp;[[million]]", 1_234_000),
        ("en", "about 40 thousand", 40_000),
        ("en", "2.5M", 2_500_000),
        ("en", "3 lakh", 300_000),
        ("en", "c. 5,000", 5000),
        ("en", "c.5,000", 5000),
        ("en", "(2011) 4,500", 4500),
        ("en", "2020: 15,300", 15300),
        ("en", "2020: 1950", 1950),
        ("en", "2020 - 15,300", 15300),
        ("en", "2011 census 812", 812),
        ("en", "[[2010 United States Census|2010]] 812", 812),
        ("en", "31 December 2019: 640", 640),
        ("en", "July 1, 2019: 640", 640),
        ("en", "412 2006", 412),
        ("en", "1850 (2011)", 1850),
        ("en", "1850 in 2011", 1850),
        ("en", "12th, 4,500", 4500),
        ("en", "0", 0),
        ("en", "(2011)", None),
        ("en", "2011 census", None),
        ("en", "uninhabited since 1930", None),
        ("en", "2–3 million", None),
        ("en", "12.5", None),
        ("en", "45%", None),
        ("en", "120/km2", None),
        ("es", "95.855 hab. (2007)", 95855),
        ("es", "41&nbsp;200 (2020)", 41200),
        ("es", "{{esd|1 234 567}}", 1234567),
        ("es", "1,2 millones", 1_200_000),
        ("es", "2 mil millones", 2e9),
        ("es", "1 de enero de 2020: 730", 730),
        ("es", "1 millón 200 mil", None),
        ("es", "{{wikidata|1082}}", None),
        ("pt", "12 mil", 12_000),
        ("pt", "1,5 milhão", 1_500_000),
        ("pt", "{{fmtn|12345}}", 12345),
        ("pt", "est. 2019", None),
    ],
)
def test_populations(lang, written, people):
    assert read(lang, TOWNS[lang] % f"{POPULATION[lang]} = {written}").population == people


@pytest.mark.parametrize(
    ("lang", "field", "km2"),
    [
        ("en", "area_km2 = 41,200.5", 41200.5),
        ("en", "area_km2 = 1,740", 1740),
        ("en", "area_km2 = {{convert|10|sqmi|km2}}", 25.89988),
        ("pt", "area = 312.450", 312.45),
        ("pt", "área = {{fmtn|1234.5}}", 1234.5),
        ("pt", "área = 1.234,5 km<sup>2</sup>", 1234.5),
        ("pt", "área = 8,5 milhões km²", 8.5e6),
        ("pt", "área = 5000 m²", 0.005),
        ("es", "superficie = 250 ha", 2.5),
    ],
)
def test_areas(lang, field, km2):
    assert read(lang, TOWNS[lang] % field).area == pytest.approx(km2)


@pytest.mark.parametrize(
    ("lang", "fields", "position"),
    [
        ("en", "latitude = 20/15/00/S | longitude = 57/30/00/E", (-20.25, 57.5)),
        ("en", "latitude = 20.26 S | longitude = 57.47 W", (-20.26, -57.47)),
        ("en", "latitude = 20°15′00″S | longitude = 57°30′E", (-20.25, 57.5)),
        ("en", "latitude = &minus;0.5 | longitude = 57.47", (-0.5, 57.47)),
        ("en", "latd = 33 | latm = 57 | latNS = S | longd = 25 | longm = 36 | longEW = E", (-33.95, 25.6)),
        ("en", "coordinates = {{coord|−33.9|18.4}}", (-33.9, 18.4)),
        ("en", "coordinates = {{coord|0|15|S|78|30|W|region:EC_type:city(100)}}", (-0.25, -78.5)),
        ("en", "coordinates = {{coord|1|30||N|2|30||E}}", (1.5, 2.5)),
        ("en", "coordinates = N 10°30' W 20°15'", (10.5, -20.25)),
        ("en", "coordinates = 10.5, -20.25", (10.5, -20.25)),
        ("en", "coordinates = {{coord missing|Spain}}", (None, None)),
        ("en", "latitude = 95 | longitude = 10", (None, None)),
        ("en", "latitude = nan | longitude = inf", (None, None)),
        ("es", "latitud = 36,25 | longitud = -5,97", (36.25, -5.97)),
        ("es", "coor = 36_15_N_5_30_W", (36.25, -5.5)),
        ("es", "coor = 36_15_N_5_30_W_type:city(300)", (36.25, -5.5)),
        ("es", "latitud = 34º36′S | longitud = 58º30′ Oeste", (-34.6, -58.5)),
        ("es", "latitud = 40 | longitud = 120 km", (None, None)),
        ("pt", """latitude = 23° 30' 00" S | longitude = 46° 15' 00" O""", (-23.5, -46.25)),
        ("pt", "latP = S | latG = 08 | latM = 03 | lonP = L | lonG = 34 | lonM = 30", (-8.05, 34.5)),
        ("pt", "lat_deg = 8 | lat_min = 30 | lat_dir = S | lon_deg = 35 | lon_dir = W", (-8.5, -35)),
        ("pt", "coordenadas = {{Coor dms|8|30|0|S|35|6|0|O}}", (-8.5, -35.1)),
        ("pt", "mapa = {{geocoordenadas|8_30_S_35_6_W|8° 30' S 35° 6' O}}", (-8.5, -35.1)),
    ],
)
def test_positions(lang, fields, position):
    record = read(lang, TOWNS[lang] % fields)
    assert (record.lat, record.lon) == position


@pytest.mark.parametrize(
    ("lang", "kind", "boxes"),
    [
        ("pt", "ORG", "Rede de televisão|nome completo=Z, Emissora de rádio, Emissora de televisão"),
        ("pt", "PER", "Treinador de futebol, Tenista, Jogador de basquete"),
        ("pt", "LOC", "Condado dos Estados Unidos, Lago"),
        ("pt", "MISC", "Jogo eletrônico, Guerra"),
        ("es", "PER", "ciclista, entrenador, luchador, tenista, artista musical|fondo=solista"),
        ("es", "ORG", "canal de televisión, aerolínea, club deportivo, emisora de radio, artista musical"),
        ("es", "LOC", "barrio"),
        ("es", "MISC", "conflicto|coordenadas={{coord|40|N|3|W}}"),
        ("en", "ORG", "television channel, radio station, football league, sports league, UK school"),
        ("en", "ORG", "publisher, law firm, union"),
        ("en", "LOC", "protected area, airport"),
        ("en", "PER", "ice hockey player"),
        ("en", "MISC", "television episode, media player"),
    ],
)
def test_infobox_types(lang, kind, boxes):
    prefix = {"en": "Infobox ", "es": "Ficha de ", "pt": "Info/"}[lang]
    assert {read(lang, "{{" + prefix + box + "}}").type for box in boxes.split(", ")} == {kind}


@pytest.mark.parametrize("template", ["NF", "BD", "NM"])
@pytest.mark.parametrize(("lang", "box"), [("es", ""), ("es", "{{Ficha de artista musical}}"), ("pt", "")])
def test_life_dates_mark_a_person(lang, box, template):
    assert read(lang, box + "{{" + template + "|1950||Zorb}}").type == "PER"


@pytest.mark.parametrize(
    ("lang", "wikitext", "sure", "maybe"),
    [
        ("en", "{{Dab}}", True, False),
        ("en", "{{Airport disambiguation}}", False, True),
        ("en", "{{Italic disambiguation}}'''Zorb''' is a character.", False, False),
        ("en", "'''Zorb''' may refer to:\n* [[Zorb (film)]]", True, False),
        ("en", "Zorb may refer to two footballers:\n* [[A]]\n* [[B]]", True, False),
        ("en", "Zorb is a surname. Zorb may refer to:\n* [[Ann Zorb]]", True, False),
        ("es", "Zorb hace referencia a varios artículos: Zorb de Cali", True, False),
        ("es", "El término Zorb (del latín) puede referirse, en esta enciclopedia:", True, False),
        ("pt", "'''Zorb''' pode referir-se a:\n* [[A]]", True, False),
        ("en", "Zorb refers to a style of music.", False, False),
        ("en", "Zorb is a common name that may refer to several mammals.", False, False),
        ("en", "Zorb is a village in Kent. Zorb may also refer to:\n* its parish", False, False),
        ("en", "Zorb may refer to:\n* a\n* b\n\n" + "It has a long history. " * 50, False, False),
        ("es", "El término Zorb hace referencia a la cualidad de un disco.", False, False),
        ("pt", "Zorb refere-se ao conjunto de meios: os votos e as urnas.", False, False),
    ],
)
def test_disambiguation_pages(lang, wikitext, sure, maybe):
    record = read(lang, wikitext)
    assert (record.disambiguation, record.maybe_disambiguation) == (sure, maybe)


@pytest.mark.parametrize(
    "piece", ["(", "1 ", "1,", "{{lang|x|", "{{coord|", " is a ", "may refer ", "[[a", "a:"]
)
def test_long_fields_and_openings_end(piece):
    """At this size, anything quadratic would not finish."""
    long = piece * 40_000 + "}}" * piece.count("{{") * 40_000
    read("en", f"{{{{Infobox x|population={long}|coordinates={long}}}}}{long}[[Category:{long}]]")
