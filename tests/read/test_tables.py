import gzip
from datetime import date, datetime

import duckdb
import pytest
from openpyxl import Workbook

from denota import DenotaError
from denota.read.tables import open_table, read_table


def save_sheets(path, **sheets):
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "hidden" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def names(path):
    return list(read_table(path, lambda keys: "name" in keys, "the column name"))


def test_a_sheet_reads_as_its_user_sees_it(tmp_path):
    rows = [[], [None, "Fundo Silva"], [], [None, "id", "Name", None, "born", "share"]]
    rows += [[None, 12.0, "José", "x", date(1901, 3, 2), 0.1 + 0.2], []]
    rows += [[None, 123456789012345, "Ana", None, datetime(1931, 3, 3, 10, 30), True]]
    path = save_sheets(tmp_path / "LIST.XLSX", notes=[["Read me"]], empty=[], people=rows, hidden=[["name"]])
    assert names(path) == [
        (5, {"id": "12", "Name": "José", "column 3": "x", "born": "1901-03-02", "share": "0.3"}),
        (
            7,
            {
                "id": "123456789012345",
                "Name": "Ana",
                "column 3": "",
                "born": "1931-03-03T10:30:00",
                "share": "TRUE",
            },
        ),
    ]


def test_several_sheets_with_the_header_are_named(tmp_path):
    with pytest.raises(DenotaError, match=r"several sheets .*'a', 'b'"):
        names(save_sheets(tmp_path / "in.xlsx", a=[["name"], ["Ana"]], b=[["name"], ["Rui"]]))


def test_parquet_reads_as_text_whatever_its_name(tmp_path):
    select = "12.0::DOUBLE id, 'Ana' AS name, NULL::INT n, 0.1::FLOAT f, '2020-01-02 03:04:05Z'::TIMESTAMPTZ t, ['a'] l"
    duckdb.sql(f"SELECT {select}").write_parquet(str(tmp_path / "a1.parquet"))
    data = (tmp_path / "a1.parquet").read_bytes()
    (tmp_path / "a1.parquet").write_bytes(data[:-20])
    (tmp_path / "a[1].parquet").write_bytes(data)
    (tmp_path / "b.parquet.gz").write_bytes(gzip.compress(data))
    row = {"id": "12", "name": "Ana", "n": "", "f": "0.1", "t": "2020-01-02T03:04:05+00:00", "l": '["a"]'}
    assert names(tmp_path / "a[1].parquet") == names(tmp_path / "b.parquet.gz") == [(1, row)]
    with pytest.raises(DenotaError, match="damaged"):
        names(tmp_path / "a1.parquet")


@pytest.mark.parametrize(
    ("content", "header"),
    [
        ("id,name\n1,Ana\n", ["id", "name"]),
        (",name,city\n0,Ana,Faro\n", ["column 1", "name", "city"]),
        ("Clients, 2020\n\nid;name\n1;Silva, Ana\n2;Rui\n3;Eva\n", ["id", "name"]),
        ("Clients,,\nid,name,city\n1,Ana,Faro\n", ["id", "name", "city"]),
        ("name\nSilva, Ana\nCosta, Rui\n", ["name"]),
        ('id,text\n1,"One\ntwo\nthree\nfour"\n', ["id", "text"]),
    ],
)
def test_a_header_is_found_when_no_column_is_wanted(tmp_path, content, header):
    (tmp_path / "in.csv").write_text(content)
    assert open_table(tmp_path / "in.csv").header == header
