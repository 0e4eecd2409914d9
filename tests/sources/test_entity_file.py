import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from denota.build.sources.entity_file import EntityFile
from denota.errors import DenotaError

CLEAN = 'id,name,aliases,type,lat,lon,population\n007,São João,"SJ|Joca, o",LOC,38.5,-9.25,41200\nb,Müller & Filhos,,,,,\n'
SEMICOLONS = (
    "id;name;aliases;type;lat;lon;population\r\n"
    "007;São João;SJ|Joca, o;LOC;38,5;-9,25;41.200\r\nb;Müller & Filhos;;;;;\r\n"
)
EXPECTED = [
    {
        "id": "007",
        "name": "São João",
        "aliases": ["SJ", "Joca, o"],
        "type": "LOC",
        "lat": 38.5,
        "lon": -9.25,
        "population": 41200,
    },
    {"id": "b", "name": "Müller & Filhos"},
]


def read(folder, content, name="entities.csv"):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(EntityFile(folder / name))


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("ã", "a\u0303"),
        CLEAN.replace("id,name", " ID , Name").replace("lon", "Longitude").replace("LOC", "place"),
        "Our clients, 2026\n,,\n" + CLEAN.replace("\nb", "\n\n,,,,,,\nb"),
        CLEAN.replace("38.5,-9.25,41200", '38.5° N,9.25 W,"41,200"'),
        SEMICOLONS.encode("cp1252"),
        "sep=;\n" + SEMICOLONS.replace("41.200", "41\u00a0200,00"),
        SEMICOLONS.replace(";", "\t").encode("utf-16"),
    ],
)
def test_files_as_people_save_them(tmp_path, content):
    assert read(tmp_path, content) == EXPECTED


def test_json_lines(tmp_path):
    content = '{"id": 7, "Name": "Acme", "aliases": ["A|B"], "lat": null, "note": 1}\n\n'
    assert read(tmp_path, content, "e.jsonl") == [
        {"id": "7", "name": "Acme", "aliases": ["A|B"], "columns": {"note": "1"}}
    ]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (",Nobody,,,,,", "line 4: it has no id"),
        ("b,Again,,,,,", "line 4: the id 'b' is also on line 3"),
        ("c,Far,,,123,5,", "line 4: the latitude '123'"),
        ("c,Half,,,12,,", "line 4: it has only one of lat and lon"),
        ("c,Comma,,,38,5,-9,25,1", "line 4: it has 9 cells"),
        ("c,Odd,,client,,,", "line 4: the type 'client'"),
        ("c,Few,,,,,1.5", "line 4: the population '1.5'"),
        ('c,"Open,,,,,\nd,Lost,,,,,', "line 4: a quote"),
    ],
)
def test_a_bad_row_is_named(tmp_path, row, message):
    with pytest.raises(DenotaError, match=message):
        read(tmp_path, CLEAN + row)


@given(
    st.lists(st.sampled_from([*',;"\n\r|.-1e\0é', "LOC", "nan", "\ufeff"]), max_size=30).map("".join),
    st.sampled_from(["a.csv", "a.jsonl"]),
)
def test_anything_is_read_or_refused(tmp_path, rows, name):
    with contextlib.suppress(DenotaError):
        assert all(
            entry["id"] and abs(entry.get("lat", 0)) <= 90
            for entry in read(tmp_path, "id,name,lat,lon,population\n" + rows, name)
        )
