import json
import zipfile

import pytest
from helpers import DATA, batch_of, build_kb, denota, links, needs_data

from denota import Document, Linker, Span
from denota.errors import UsageError
from denota.formats.labelled.corpora import read_gold
from denota.formats.labelled.toponyms import parse_position
from denota.kb.search import namesakes


def places(document):
    return {each.text: each.entity and (each.region, each.country) for each in document.mentions}


@pytest.mark.parametrize(
    ("name", "place"),
    [
        *[
            (name, "United States")
            for name in ("Estados Unidos", "EUA", "EE. UU.", "U.S.", "estadounidenses")
        ],
        *[(name, "Germany") for name in ("Alemanha", "Alemania", "Germans", "alemã", "alemanes")],
        *[
            ("W.Va.", "West Virginia"),
            ("Sask.", "Saskatchewan"),
            ("Texans", "Texas"),
            ("British", "United Kingdom"),
        ],
        *[("Europa", "Europe"), ("Médio Oriente", "Middle East"), ("Sudeste Asiático", "Southeast Asia")],
    ],
)
def test_the_gazetteer_knows_everyday_names(world, name, place):
    assert namesakes(world.kb, name, 1)[0].entity.name == place


@pytest.mark.parametrize(
    ("text", "name", "region"),
    [
        ("A fire broke out in Springfield, Mo., on Monday.", "Springfield", "Missouri"),
        ("The road runs from Springfield to Peoria and Decatur.", "Springfield", "Illinois"),
        ("Deputies in Washington County drove to Portland and Beaverton.", "Washington County", "Oregon"),
        ("He left Cambridge, Mass., for Cambridge, England.", "Cambridge", "England"),
        ("Ela partiu de Lisboa para o Porto e depois para São Paulo.", "São Paulo", "São Paulo"),
        ("O festival acontece em Santa Maria (RS) no sábado.", "Santa Maria", "Rio Grande do Sul"),
    ],
)
def test_the_other_places_decide(world, text, name, region):
    assert places(world.link(text))[name][0] == region


def test_a_demonym_is_misc_and_links_to_its_place(world):
    mention = world.link("The Russian minister resigned.").mentions[0]
    assert (mention.type, mention.name) == ("MISC", "Russia")


@pytest.mark.parametrize("text", ["Mr. Lincoln said nothing.", "Mrs. Jordan said nothing."])
def test_people_are_not_towns(world, text):
    (found,) = world.link(text).mentions
    (given,) = world.link(text, spans=[Span(found.start, found.end)]).mentions
    assert (found.type, found.entity) == (given.type, given.entity) == ("PER", None)


@pytest.mark.parametrize(
    "text",
    [
        "Mr. Lincoln said the plant in Lincoln, Neb. would close.",
        "Mrs. Houston flew from Houston to Dallas, and back to Houston.",
        "O Sr. Braga mora em Braga, perto do Porto.",
    ],
)
def test_a_title_marks_a_person_beside_the_town_of_that_name(world, text):
    person, town, *_ = world.link(text).mentions
    assert (person.type, person.entity, town.type, town.name) == ("PER", None, "LOC", town.text)


def test_a_place_that_the_gazetteer_lacks_is_not_its_namesake(world):
    assert links(world.link("Police in Kensington, Minn., made an arrest."))["Kensington"] is None


def test_a_city_is_meant_sooner_than_the_district_named_after_it(world):
    assert links(world.link("Costa visitou Lisboa."))["Lisboa"] == "geonames:2267057"
    assert links(world.link("Choveu em todo o distrito de Lisboa."))["Lisboa"] != "geonames:2267057"


def test_a_small_town_with_a_name_of_its_own_is_linked(world):
    assert places(world.link("The river floods near Xique-Xique.")) == {"Xique-Xique": ("Bahia", "Brazil")}


def test_a_given_type_holds(world):
    assert links(world.link("They met in Paris.", spans=[Span(12, 17, "PER")])) == {"Paris": None}


def test_near_says_where_a_text_comes_from(world):
    text = "The council of Paris met on Monday."
    assert places(world.link(text))["Paris"][1] == "France"
    assert places(Linker(near="Dallas").link(text))["Paris"][0] == "Texas"
    assert places(Linker(near="Dallas").link(Document(text, near="36.2,-88.1")))["Paris"][0] == "Tennessee"
    for wrong in "Nowhere Such", "138.7,-9.1":
        with pytest.raises(UsageError, match="near"):
            Linker(near=wrong)


def test_geojson_has_longitude_first_and_a_point_for_each_place(world):
    done = denota("link", "--format", "geojson", "--text", "Ana Okafor left Lisbon. She missed Lisbon.")
    collection = json.loads(done.stdout)
    (feature,) = collection["features"]
    assert (collection["type"], feature["type"], feature["geometry"]["type"]) == (
        "FeatureCollection",
        "Feature",
        "Point",
    )
    assert feature["geometry"]["coordinates"] == pytest.approx([-9.1, 38.7], abs=0.1)
    assert (feature["properties"]["count"], feature["properties"]["country"]) == (2, "Portugal")


def geonames_row(number, name, lat, lon, kind, codes, others=""):
    return "\t".join(
        [
            str(number),
            name,
            name,
            others,
            str(lat),
            str(lon),
            *kind.split(),
            "FJ",
            "",
            *codes,
            "",
            "",
            "50",
            "",
            "0",
            "X",
            "2020-01-01",
        ]
    )


@pytest.mark.parametrize("admin_table", [True, False])
def test_a_kb_from_geonames_files(tmp_path, admin_table):
    rows = [
        geonames_row(1, "Eastby", -17, 179.9, "P PPL", ["01", ""]),
        geonames_row(2, "Westby", -17, -179.9, "P PPL", ["01", ""]),
        geonames_row(3, "Wai Levu", -16.5, 179, "H STM", ["01", ""], "Big River,вай"),
        "4\tbroken row",
    ]
    if admin_table:
        (tmp_path / "admin1CodesASCII.txt").write_text("FJ.01\tDateline\tDateline\t9\n")
    else:
        rows.append(geonames_row(9, "Dateline", -17, 180, "A ADM1", ["01", ""]))
    with zipfile.ZipFile(tmp_path / "FJ.zip", "w") as archive:
        archive.writestr("readme.txt", "About this file. " * 500)
        archive.writestr("FJ.txt", "\n".join(rows))
    (tmp_path / "alternateNamesV2.txt").write_text(
        "1\t3\tpt\tRio Grandão\t\t\t\t\t\t\n2\t3\twkdt\tQ7\t\t\t\t\t\t\n3\t3\tlink\thttp://X\t\t\t\t\t\t\n",
        encoding="utf-8",
    )
    kb = build_kb([tmp_path], tmp_path / "kb")
    river, region = kb.entity(kb.find("geonames:3")), kb.entity(kb.find("geonames:9"))
    assert (river.region, river.country, river.qid, river.aliases) == (
        "Dateline",
        "Fiji",
        "Q7",
        ("Big River", "Rio Grandão"),
    )
    assert (round(region.lat), abs(region.lon)) == (-17, 180)
    assert kb.manifest.counts["skipped"] == 1


@pytest.mark.parametrize(
    "text", ["37.020°N 7.930°W", "37.020, -7.930", " (37.020 -7.930)x", "37°1'12\"N 7°55'48\"W"]
)
def test_spatialml_positions(text):
    assert parse_position(text) == pytest.approx((37.02, -7.93))


def test_spatialml_and_lgl_give_the_same_figures(tmp_path, world):
    (tmp_path / "a.xml").write_text(
        '<SpatialML><P>Rain &amp; wind hit <PLACE latLong="38.7°N 9.1°W">Lisbon</PLACE>, <PLACE>home</PLACE> and '
        '<PLACE latLong="0, 0">Madrid</PLACE>.</P></SpatialML>',
        encoding="utf-8",
    )
    toponym = "<toponym><start>{}</start><end>{}</end><gaztag><lat>{}</lat><lon>{}</lon></gaztag></toponym>"
    (tmp_path / "b.xml").write_text(
        '<articles><article docid="1"><text><![CDATA[Rain & wind hit Lisbon, home and Madrid.]]></text><toponyms>'
        f"{toponym.format(16, 22, 38.7, -9.1)}{toponym.format(33, 39, 0, 0)}"
        "<toponym><start>24</start><end>28</end></toponym>"
        "</toponyms></article></articles>"
    )
    first, second = map(
        json.loads, denota("evaluate", tmp_path / "a.xml", tmp_path / "b.xml", "--json").stdout.splitlines()
    )
    assert first["figures"] == second["figures"]
    assert first["figures"]["within 161 km, all"]["denota"]["value"] == 50


@needs_data
def test_lgls_xml_reads_as_its_json_lines():
    xml, lines = (read_gold(DATA / name) for name in ("native/lgl-half.xml", "gold/places-lgl.jsonl"))
    assert [label.entity for each in xml for label in each.labels] == [
        label.entity for each in lines for label in each.labels
    ]


@pytest.mark.parametrize(
    ("text", "in_list"),
    [
        ("We met in Moscow, Texas, and Jean-Paul Martin flew home.", 0),
        ("According to Helen Marsh, Moscow, Texas, is growing.", 0),
        ("She has lived in Moscow, Texas, and Berlin.", 2),
        ("She has lived in Berlin, Moscow, Texas and the Netherlands.", 3),
    ],
)
def test_only_places_make_a_list_of_a_town_and_its_region(world, text, in_list):
    queries = batch_of(world.kb, Document(text)).queries
    assert queries.region_in_list[queries.text == "Moscow"].tolist() == [in_list]
