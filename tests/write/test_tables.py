import csv
import gzip
import io
import json
from datetime import date, datetime

import duckdb
import openpyxl
import pytest

from denota.errors import DenotaError, UsageError
from denota.formats.write import xlsx
from denota.formats.write.formats import RECORD_FORMATS
from denota.formats.write.tables import write_table


def sheet_cells(source):
    return list(openpyxl.load_workbook(source).active.iter_rows())


def parquet(path):
    table = duckdb.read_parquet(str(path))
    return dict(zip(table.columns, map(str, table.types), strict=True)), table.fetchall()


def test_excel_keeps_text_as_text_and_numbers_as_numbers(tmp_path):
    texts = ["=1+1", "{=A1}", "007", "https://example.org", "<r><t>x</t></r>", " São Tomé "]
    others = [3, 0.25, True, datetime(2020, 5, 17, 9, 30), None]
    awkward = [10**17 + 1, date(1850, 1, 2), ["a", "b"], float("nan"), "a\ud800"]
    row = [*texts, *others, *awkward]
    write_table([f"={at}" for at in range(len(row))], iter([row]), tmp_path / "t.xlsx")
    header, cells = sheet_cells(tmp_path / "t.xlsx")
    shown = ["100000000000000001", "1850-01-02", "a | b", None, "a\ufffd"]
    assert [cell.value for cell in cells] == [*texts, *others, *shown]
    assert {cell.data_type for cell in [*header, *cells[: len(texts)]]} == {"s"}


def test_parquet_columns_have_the_types_of_all_their_values(tmp_path):
    header = ["name", "Name", 'a "b"', "", "mixed", "huge", "day", "lat", "sure"]
    rows = [
        ["=x\0", "007", 1, 1, 1, 2**70, date(1850, 1, 2), None, True],
        ["", None, 2, 0.1, "b", 1, None, None, False],
    ]
    write_table(header, iter(rows), tmp_path / "t.parquet", types={"lat": float})
    types, found = parquet(tmp_path / "t.parquet")
    assert list(types) == ["name", "Name_2", 'a "b"', "column", *header[4:]]
    assert " ".join(types.values()) == "VARCHAR VARCHAR BIGINT DOUBLE VARCHAR VARCHAR DATE DOUBLE BOOLEAN"
    assert found == [
        ("=x\0", "007", 1, 1.0, "1", str(2**70), date(1850, 1, 2), None, True),
        ("", None, 2, 0.1, "b", "1", None, None, False),
    ]


def test_a_table_without_rows_has_its_columns(tmp_path):
    write_table(["a", "n"], [], tmp_path / "t.parquet", types={"n": int})
    write_table(["a", "n"], [], tmp_path / "t.xlsx")
    assert parquet(tmp_path / "t.parquet") == ({"a": "VARCHAR", "n": "BIGINT"}, [])
    assert [[cell.value for cell in row] for row in sheet_cells(tmp_path / "t.xlsx")] == [["a", "n"]]


def test_json_lines_lose_no_column_of_a_repeated_name(tmp_path):
    write_table(["a", "a", "a_2"], [[date(2020, 1, 2), float("nan"), ["x"]]], tmp_path / "t.jsonl")
    assert json.loads((tmp_path / "t.jsonl").read_text()) == {"a": "2020-01-02", "a_3": None, "a_2": ["x"]}


@pytest.mark.parametrize(
    ("rows", "cause"), [([["a"], ["b"], ["c"]], "holds 3 rows"), ([["😀" * 16_384]], "'text' in row 2")]
)
def test_what_excel_cannot_hold_is_saved_as_csv(tmp_path, monkeypatch, rows, cause):
    monkeypatch.setattr(xlsx, "MAX_ROWS", 3)
    path = tmp_path / "t.xlsx"
    write_table(["text"], [["x" * 32_767], ["y"]], path)
    before = path.read_bytes()
    with pytest.raises(DenotaError, match=rf"{cause}.*t\.whole\.csv"):
        write_table(["text"], iter(rows), path)
    assert path.read_bytes() == before
    assert list(csv.reader((tmp_path / "t.whole.csv").read_text("utf-8-sig").splitlines())) == [
        ["text"],
        *rows,
    ]


@pytest.mark.parametrize("suffix", RECORD_FORMATS)
def test_a_table_is_written_whole_or_not_at_all_and_always_alike(tmp_path, suffix):
    def failing():
        yield [2]
        raise DenotaError("bad row")

    path, packed = tmp_path / f"t.{suffix}", tmp_path / f"t.{suffix}.gz"
    write_table(["n"], [[1]], path)
    write_table(["n"], [[1]], packed)
    with pytest.raises(DenotaError, match="bad row"):
        write_table(["n"], failing(), path)
    assert path.read_bytes() == gzip.decompress(packed.read_bytes())
    assert set(tmp_path.iterdir()) == {path, packed}


def test_a_workbook_goes_to_a_pipe_but_not_to_a_terminal(capsysbinary, monkeypatch):
    write_table(["n"], [[1]], None, "xlsx")
    assert sheet_cells(io.BytesIO(capsysbinary.readouterr().out))[1][0].value == 1
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    with pytest.raises(UsageError, match="-o"):
        write_table(["n"], [[1]], None, "xlsx")
