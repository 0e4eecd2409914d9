import zipfile

import airportsdata
import numpy as np
import pytest
from helpers import build_kb

from denota import DenotaError, Linker
from denota.build.sources.discover import find_sources
from denota.build.sources.gazetteer.natural import natural_places
from denota.build.sources.gazetteer.tables import divisions
from denota.build.sources.gazetteer.world import World
from denota.kb.schema import ENTITY, KINDS, Level, NameKind
from denota.text.languages import all_languages
from denota.text.normalize import name_key


def called(world, name):
    """The id of each place with this name, and the kinds of name that it is."""
    postings = world.kb.named(name_key(name))
    return {world.kb.entity(int(row[ENTITY])).id: NameKind(int(row[KINDS])) for row in postings}


@pytest.mark.parametrize(
    ("place", "names"),
    [
        ("sea:pacific-ocean", ["Pacific Ocean", "Pacific", "Oceano Pacífico", "Pacífico"]),
        ("sea:strait-of-hormuz", ["Strait of Hormuz", "Estreito de Ormuz", "Estrecho de Ormuz"]),
        ("island:aleutian-islands", ["Aleutians", "Ilhas Aleutas", "Islas Aleutianas"]),
        ("region:lesser-antilles", ["Lesser Antilles", "Pequenas Antilhas", "Antillas Menores"]),
        ("iata:LHR", ["Heathrow", "Heathrow Airport", "Aeropuerto de Heathrow", "LHR"]),
        ("iata:JFK", ["JFK Airport", "Kennedy Airport", "John F. Kennedy International Airport"]),
        ("iata:GRU", ["Aeroporto de Guarulhos", "Aeroporto Internacional de São Paulo"]),
        ("iata:LIS", ["Lisbon Airport", "Aeroporto de Lisboa"]),
        ("geonames:2951839", ["Bavaria", "Baviera"]),
        ("geonames:703883", ["Crimea", "Crimeia"]),
        ("geonames:3522542", ["Nuevo León", "N.L."]),
        ("geonames:5128581", ["NYC"]),
        ("geonames:3530597", ["CDMX"]),
    ],
)
def test_places_have_the_names_that_news_gives_them(world, place, names):
    assert [name for name in names if place not in called(world, name)] == []


@pytest.mark.parametrize(
    ("town", "names"),
    [
        ("Angra do Heroísmo", ["Azores", "Açores", "Islas Azores"]),
        ("Funchal", ["Madeira", "Ilha da Madeira"]),
        ("Telde", ["Canary Islands", "Ilhas Canárias", "Islas Canarias"]),
        ("Manacor", ["Balearics", "Ilhas Baleares", "Islas Baleares"]),
        ("Lerwick", ["Shetland", "Ilhas Shetland"]),
    ],
)
def test_islands_that_are_a_region_hold_their_towns(world, town, names):
    above = world.kb.ancestors(world.kb.named(name_key(town))[:, ENTITY].astype(np.int64))
    for name in names:
        assert np.isin(world.kb.named(name_key(name))[:, ENTITY], above).any(), name


def test_every_state_of_a_federation_has_its_code(world):
    states = [
        row
        for row in divisions()
        if row.country in ("AU", "BR", "CA", "MX", "US") and row.iso_code and row.number
    ]
    assert len(states) > 130
    for state in states:
        assert f"geonames:{state.number}" in called(world, state.iso_code[3:]), state.name


def test_no_airport_has_the_name_of_its_town(world):
    for code, airport in airportsdata.load("IATA").items():
        if "Airport" not in airport["city"] and name_key(airport["city"]) != name_key(code):
            assert f"iata:{code}" not in called(world, airport["city"])


def test_an_airport_does_not_have_the_bare_name_of_a_person_or_an_airstrips_code(world):
    for name in "Charles de Gaulle", "John F. Kennedy", "Kennedy", "NBA", "County":
        assert not [place for place in called(world, name) if place.startswith("iata:")]
    assert called(world, "JFK")["iata:JFK"] == NameKind.CODE


def test_no_airport_is_called_by_a_mere_particle(world):
    names = {
        form.format(word)
        for lang in all_languages()
        for form in lang.airport_names
        for word in ("de", "do", "of")
    }
    assert [name for name in names if called(world, name)] == []
    assert world.link("Chegou ao Aeroporto de Lisboa.").mentions[0].entity == "iata:LIS"


def test_an_airport_lies_in_its_region(world):
    airport = world.entity("iata:ORD")
    assert (airport.region, airport.country, airport.population) == ("Illinois", "United States", None)


def test_no_continent_lies_in_another():
    regions = World().regions.values()
    assert [each.parent for each in regions if each.id.startswith("geonames:")] == [None] * 7


def test_the_tables_name_only_places_that_exist():
    top = World()
    areas = top.regions | top.countries
    areas |= {row.iso_code: areas["PT"] for row in divisions()}
    natural = {record.id: record for record, _ in natural_places(areas)}
    assert {code for lang in all_languages() for code in lang.places} <= {*areas, *natural}
    assert all(record.level in (Level.FEATURE, Level.WORLD_REGION) for record in natural.values())


def test_a_sea_or_an_island_is_aligned_from_anywhere_within_its_size(tmp_path):
    entries = tmp_path / "places.csv"
    entries.write_text(
        "id,name,type,lat,lon\n"
        "island,Borneo,LOC,-1,112\n"
        "ocean,Pacific Ocean,LOC,-10,-150\n"
        "town,Pacific,LOC,38.48,-90.74\n"
        "far,Mindanao,LOC,40,-4\n"
    )
    linker = Linker([build_kb([entries], tmp_path / "kb").folder, "default"])
    assert [linker.entity(name).ids[1:] for name in ("island", "ocean", "town", "far")] == [
        ("island:borneo",),
        ("sea:pacific-ocean",),
        ("geonames:4402300",),
        (),
    ]


@pytest.mark.parametrize(("members", "fault"), [([], "is an empty"), (["cities500.txt"], "is locked")])
def test_a_zip_that_is_empty_or_locked_is_refused(tmp_path, members, fault):
    with zipfile.ZipFile(tmp_path / "places.zip", "w") as archive:
        for name in members:
            archive.writestr(name, "1")
            archive.getinfo(name).flag_bits |= 1  # encrypted
    with pytest.raises(DenotaError, match=fault):
        find_sources([tmp_path / "places.zip"], None)
