import gzip
import zipfile
from datetime import date, datetime

import duckdb
import pytest
from openpyxl import Workbook

from denota import DenotaError
from denota.build.sources.entity_file import EntityFile
from denota.formats.read.paged.ocr import Ocr
from denota.formats.read.tables import open_table, without_errors
from denota.run.reading import read_each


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
    return list(open_table(path, lambda keys: "name" in keys, "the column name").rows)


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


PASSED_OVER = "Sheets of in.xlsx that were not read: 'hidden' (hidden), 'Q2' (another header)."


def test_sheets_that_are_passed_over_are_named(tmp_path):
    rows = [["name", "text"], ["Ana", None], ["Rui", "In Faro"], ["Eva", "In Beja"]]
    path = save_sheets(tmp_path / "in.xlsx", Q1=rows, Q2=[["nom"], ["Gil"]], empty=[], hidden=rows)
    assert [each.document.extra.get("unread") for each in read_each([path], "text", Ocr())] == [
        *(None, PASSED_OVER, None)
    ]
    assert EntityFile(path).note().endswith(PASSED_OVER)

    save_sheets(path, Q1=rows[:1], Q2=[["nom"], ["Gil"]], hidden=rows)
    (only,) = read_each([path], "text", Ocr())
    assert only.message.endswith(PASSED_OVER)
    with pytest.raises(DenotaError, match=r"no entities.*'hidden' \(hidden\)"):
        list(EntityFile(path))
    with pytest.raises(DenotaError, match=r"no header row.*'hidden' \(hidden\)"):
        names(save_sheets(path, Q2=[["nom"]], hidden=rows))


def test_a_code_keeps_its_zeros_and_an_amount_its_value(tmp_path):
    cases = [
        (2134, "00000", "02134"),
        (1310100, r"00000\-000", "01310-100"),
        (1234567890, r"000\.000\.000\-00", "012.345.678-90"),
        (7, '[$-409]"INV-"0000;@', "INV-0007"),
        (123456, "000", "123456"),
        (0, "000", "000"),
        ("21", "00000", "21"),
        (2.5, "00", "2.5"),
        (-3, "00", "-3"),
        (1234, "#,##0", "1234"),
        (5, "0.00", "5"),
        (1, "00%", "1"),
    ]
    book = Workbook()
    sheet = book.create_sheet("codes")
    sheet["C2"] = "name"
    for row, (value, code, _) in enumerate(cases, 3):
        sheet.cell(row, 3, value).number_format = code
    book.save(tmp_path / "in.xlsx")
    assert [row["name"] for _, row in names(tmp_path / "in.xlsx")] == [shown for *_, shown in cases]


def test_an_open_document_code_keeps_its_zeros(tmp_path):
    def number(value, shown, times=1):
        marks = f'office:value-type="float" office:value="{value}" table:number-columns-repeated="{times}"'
        return f"<table:table-cell {marks}><text:p>{shown}</text:p></table:table-cell>"

    spaces = " ".join(
        f'xmlns:{part}="urn:oasis:names:tc:opendocument:xmlns:{part}:1.0"'
        for part in ("office", "table", "text")
    )
    header = "".join(number(each, each) for each in range(1, 6))
    cells = number(2134, "02134", 2) + number(1234, "1,234") + number(0, "0.00") + number(9876543, "9876-543")
    rows = (
        f"<table:table-row><table:table-cell/>{header}</table:table-row>"
        f'<table:table-row table:number-rows-repeated="2"><table:table-cell/>{cells}</table:table-row>'
    )
    with zipfile.ZipFile(tmp_path / "in.ods", "w") as file:
        file.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        file.writestr("META-INF/manifest.xml", "<manifest/>")
        file.writestr(
            "content.xml",
            f'<office:document-content {spaces}><table:table table:name="a">{rows}</table:table></office:document-content>',
        )
    found = [list(row.values()) for _, row in open_table(tmp_path / "in.ods").rows]
    assert found == [["02134", "02134", "1234", "0", "9876-543"]] * 2


def test_an_error_is_passed_on_and_is_no_value(tmp_path):
    rows = [["id", "name", "text", "url"], ["#REF!", "Ana", "In Faro", "#DIV/0!"]]
    path = save_sheets(tmp_path / "in.xlsx", a=rows)
    (read,) = read_each([path], None, Ocr())
    assert (read.document.id, read.document.extra["url"]) == (f"{path}:2", "#DIV/0!")
    ((_, row),) = names(path)
    assert without_errors(row) == {"id": "", "name": "Ana", "text": "In Faro", "url": ""}
    with pytest.raises(DenotaError, match="line 2: it has no id"):
        list(EntityFile(path))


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
