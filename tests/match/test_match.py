import csv
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from helpers import denota, list_kb, numbered
from hypothesis import given
from hypothesis import strategies as st

from denota import DenotaError, Linker
from denota.formats.read.own_outputs import is_own_output
from denota.resolve.match import answers
from denota.resolve.match.answers import Wanted
from denota.resolve.match.model import shipped_matcher
from denota.run.column import NameColumn, match_table
from denota.train.matching.probe import fingerprint

HERE = Path(__file__).parent
MORE = """n1,William Okafor,,PER,Plumber in Leeds
n2,Francisco Ruiz Gil,,PER,
n3,Ana Reis,,PER,Dentist in Braga
n4,Ana Reis,,PER,Lawyer in Faro
n5,"Silva, José da (1901-1970)",,PER,
n6,"Silva, José da (1850-1912)",,PER,
n7,Morgan Stanley,,ORG,
n8,Morgan Stanley,,PER,
"""


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def clients(tmp_path_factory):
    return list_kb(tmp_path_factory.mktemp("clients") / "kb", (HERE / "master.csv").read_text("utf-8") + MORE)


@pytest.fixture(scope="module")
def linker(clients):
    return Linker(clients)


def entities(found):
    return [each.entity for each in found]


def matched(linker, folder, content, column="name", context=(), name="in.csv"):
    if content is not None:
        (folder / name).write_text(content, encoding="utf-8")
    notes = []
    match_table(
        NameColumn(folder / name, column, context),
        linker,
        Wanted(),
        folder / "out.csv",
        "csv",
        notes.append,
    )
    return rows_of(folder / "out.csv"), notes


def test_the_command_gives_a_row_for_each_row(clients, linker, tmp_path):
    done = denota(
        "match", HERE / "messy.csv", "--column", "Vendor", "--kb", clients, "-o", tmp_path / "out.csv"
    )
    given_rows, rows = rows_of(HERE / "messy.csv"), rows_of(tmp_path / "out.csv")
    assert done.returncode == 0
    assert "Matched 16 of 22 rows" in done.stderr
    assert [{key: row[key] for key in given_rows[0]} for row in rows] == given_rows
    assert [row["entity"] for row in rows] == [row["expected"] for row in rows]
    assert rows[0]["entity_name"] == "International Business Machines Corporation"
    assert (rows[19]["runner_up_1"], rows[19]["runner_up_1_name"]) == ("p2", "John A. Smith")
    assert [(row["confidence"], row["cluster"]) for row in rows[20:]] == [("", "")] * 2
    in_python = linker.match(row["vendor"] for row in rows)
    assert [str(each.confidence or "") for each in in_python] == [row["confidence"] for row in rows]


def test_nicknames_and_second_surnames(linker):
    assert entities(linker.match(["Bill Okafor", "OKAFOR, WILLIAM", "Paco Ruiz Gil", "Francisco Ruiz"])) == [
        "n1",
        "n1",
        "n2",
        "n2",
    ]


def test_namesakes_are_left_open_until_something_tells_them_apart(linker):
    (open_one,) = linker.match(["Ana Reis"])
    assert open_one.entity is None
    assert {each.entity for each in open_one.runners_up} == {"n3", "n4"}
    assert entities(linker.match(["Ana Reis"] * 2, context=["Faro", ["Braga", None]])) == ["n4", "n3"]
    assert entities(linker.match(["José da Silva"] * 2, context=[1931, "1880-05-02"])) == ["n5", "n6"]
    assert entities(linker.match(["Silva, J. da, 1850-1912"])) == ["n6"]
    assert [linker.match(["Morgan Stanley"], type=kind)[0].entity for kind in ("ORG", "person")] == [
        "n7",
        "n8",
    ]


def test_places_by_their_context(gazetteer):
    names = ["Springfield", "Springfield", "Paris, TX", "PARIS", "Ft. Worth", "Porto", "Obama, Barack"]
    found = gazetteer.match(names, context=[("Illinois", "US"), "Norway", *[None] * 5])
    assert [each.entity and gazetteer.entity(each.entity).label for each in found] == [
        "Springfield, Illinois, United States",
        None,
        "Paris, Texas, United States",
        "Paris, Île-de-France, France",
        "Fort Worth, Texas, United States",
        "Porto, Porto, Portugal",
        None,
    ]


@pytest.mark.parametrize("batch", [2, 500])
def test_rows_that_match_nothing_are_clustered(linker, monkeypatch, batch):
    monkeypatch.setattr(answers, "BATCH", batch)
    names = [
        *(
            "Harrowgate Plumbing Ltd",
            "HARROWGATE PLUMBING LIMITED",
            "Harowgate Plumbing",
            "Harrowgate Dental",
        ),
        *("F. Quintanilha", "Fernando Quintanilha", "Fernanda Quintanilha", "Quintanilha, Fernando"),
    ]
    clusters = numbered([each.cluster for each in linker.match(names)])
    assert clusters[:4] == [1, 1, 1, 2]
    assert clusters[5] == clusters[7] != clusters[6]


def test_other_context_keeps_equal_names_apart(linker):
    found = linker.match(["Rui Brandt"] * 3, context=["Leeds", "York", "LEEDS"])
    assert numbered([each.cluster for each in found]) == [1, 2, 1]


def test_a_frames_column_with_gaps(linker):
    column = pd.Series(["IBM", None, np.nan, pd.NA, 12], dtype=object)
    assert entities(linker.match(column)) == ["c1", None, None, None, None]
    with pytest.raises(DenotaError, match="a list or a column"):
        linker.match("IBM")
    with pytest.raises(DenotaError, match="ends at index 1"):
        linker.match(["IBM", "P&G"], context=["Armonk"])
    with pytest.raises(DenotaError, match="not a type"):
        linker.match(["IBM"], type="firm")


def test_a_negative_number_of_runners_up_is_refused(linker):
    with pytest.raises(DenotaError, match="runners_up"):
        linker.match(["IBM"], runners_up=-1)


@given(
    st.lists(
        st.lists(st.sampled_from([*"aS.,()#&- \n\ud800", "Keller", "Inc", "de", "12", "1901-", "東"])).map(
            "".join
        )
    )
)
def test_any_cell_gets_an_answer_that_its_neighbours_do_not_change(linker, names):
    found = linker.match([*names, "M. Keller"])
    assert [each.name for each in found[:-1]] == names
    assert found[-1] == linker.match(["M. Keller"])[0]


def test_every_alias_is_found_and_context_reaches_any_namesake(tmp_path):
    aliases = "|".join(
        f"{word} Freight"
        for word in [
            "Alder",
            "Birch",
            "Cedar",
            "Elm",
            "Fir",
            "Hazel",
            "Larch",
            "Maple",
            "Oak",
            "Pine",
            "Rowan",
            "Spruce",
            "Teak",
            "Willow",
            "Hornbeam",
        ]
    )
    crowd = "".join(f"s{at},John Smith,,PER,Client of branch b{at}\n" for at in range(1000))
    own = Linker(
        list_kb(tmp_path / "kb", f"id,name,aliases,type,description\nf,Timberline,{aliases},ORG,\n{crowd}")
    )
    assert entities(own.match(["Hornbeam Freigth"])) == ["f"]
    assert entities(own.match(["John Smith"] * 3, context=["b3", "b517", "b999"])) == ["s3", "s517", "s999"]


def test_no_row_is_lost(linker, tmp_path):
    rows, notes = matched(
        linker, tmp_path, "name,entity,note\nIBM,mine,=1+1\n,,\n\nP&G,a,b,c\nWalmart,,\n,,\n"
    )
    assert [row["entity"] for row in rows] == ["c1", "", "", "c9"]
    assert (rows[0]["input_entity"], rows[0]["note"]) == ("mine", "'=1+1")
    assert "line 5: it has 4 cells" in notes[0]


def test_one_column_needs_no_name_and_no_quotes(linker, tmp_path):
    rows, _ = matched(linker, tmp_path, "Nome\nKeller, Maria\n\nIBM\n", column=None)
    assert [(row["Nome"], row["entity"]) for row in rows] == [
        ("Keller, Maria", "p1"),
        ("", ""),
        ("IBM", "c1"),
    ]


def test_a_workbook_with_a_title(linker, tmp_path):
    book = openpyxl.Workbook()
    for row in ["Vendors, 2026"], [], ["Name", "City"], ["Ana Reis", "Faro"], [], ["IBM"]:
        book.active.append(row)
    book.save(tmp_path / "in.xlsx")
    rows, _ = matched(linker, tmp_path, None, context=["city"], name="in.xlsx")
    assert [row["entity"] for row in rows] == ["n4", "", "c1"]


@pytest.mark.parametrize(("column", "context"), [("nmae", ()), ("name", ["town"]), (None, ())])
def test_a_wrong_column_lists_the_right_ones(linker, tmp_path, column, context):
    with pytest.raises(DenotaError, match="'name', 'city'"):
        matched(linker, tmp_path, "name,city\nIBM,Armonk\n", column, context)


def test_the_shipped_matcher_is_no_older_than_its_features(world):
    """If this fails, run `make matcher`."""
    model = shipped_matcher()
    assert fingerprint(model) == pytest.approx(model.fingerprint, rel=1e-5)


def test_amounts_stay_numbers_in_a_workbook(linker, tmp_path):
    (tmp_path / "in.csv").write_text("name,amount,code\nIBM,-12.5,007\n")
    match_table(
        NameColumn(tmp_path / "in.csv", "name", ()),
        linker,
        Wanted(),
        tmp_path / "out.xlsx",
        "xlsx",
        print,
    )
    assert list(openpyxl.load_workbook(tmp_path / "out.xlsx").active.values)[1][:4] == (
        "IBM",
        -12.5,
        "007",
        "c1",
    )


def test_batches_with_nothing_new(linker, monkeypatch):
    monkeypatch.setattr(answers, "BATCH", 1)
    assert entities(linker.match(["", "Johnson &amp; Johnson", "Johnson &amp; Johnson"])) == [
        None,
        "c4",
        "c4",
    ]
    assert linker.match([]) == []


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "xlsx", "parquet"])
def test_a_matched_table_is_known_as_denotas_own_output(clients, tmp_path, suffix):
    given, out = tmp_path / "given.csv", tmp_path / f"matched.{suffix}"
    given.write_text("who,city\nAna Reis,Braga\n", encoding="utf-8")
    denota("match", given, "--column", "who", "--kb", clients, "-o", out)
    assert (is_own_output(given), is_own_output(out)) == (False, True)


def test_a_placeholder_is_a_name_where_the_kb_has_it(tmp_path, linker):
    own = Linker(
        list_kb(tmp_path / "kb", "id,name,aliases,type\n1,Nan,,PER\n2,Nordic Air,NA,ORG\n3,TBA,,\n4,Nil,,\n")
    )
    named = ["Nan", "NAN", "NA", "TBA", "Nil"]
    assert entities(own.match(named)) == ["1", "1", "2", "3", "4"]
    blanks = [*own.match(["nan", "NaN", "n/a", "#N/A", "None"]), *own.match(["Nan"], type="ORG")]
    assert {(each.confidence, each.cluster) for each in [*blanks, *linker.match(named)]} == {(None, None)}


def test_a_workbook_keeps_its_codes_and_errors_and_its_other_sheets_are_named(tmp_path, clients):
    book = openpyxl.Workbook()
    for row in ["name", "zip", "rate"], ["William Okafor", 2134, "#DIV/0!"], ["#REF!", 12345, 2]:
        book.active.append(row)
    book.active["B2"].number_format = "00000"
    book.create_sheet("Old").sheet_state = "hidden"
    book.save(tmp_path / "in.xlsx")
    done = denota("match", "in.xlsx", "--column", "name", "--kb", clients, "-o", "out.xlsx", cwd=tmp_path)
    assert (done.returncode, "not read: 'Old' (hidden)" in done.stderr) == (0, True)
    _, first, second = openpyxl.load_workbook(tmp_path / "out.xlsx").active.values
    assert first[:4] == ("William Okafor", "02134", "#DIV/0!", "n1")
    assert second[:7] == ("#REF!", 12345, 2, None, None, None, None)
