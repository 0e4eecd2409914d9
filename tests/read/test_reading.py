import csv
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from denota import DenotaError, Document
from denota.build.sources.entity_file import EntityFile
from denota.formats.read.decoding import decode
from denota.formats.read.tables import open_table
from denota.formats.read.text_files import read_lines


def rows_of(path, content):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(open_table(path, lambda keys: "text" in keys, "text").rows)


@pytest.mark.parametrize(("name", "delimiter"), [("in.tsv", "\t"), ("in.csv", ","), ("in.csv", ";")])
@pytest.mark.parametrize("last", [12, 61])
def test_two_stray_quotes_do_not_swallow_the_rows_between(tmp_path, name, delimiter, last):
    texts = [f"Story {number}" for number in range(1, 101)]
    texts[10], texts[last - 1] = '"Great news from Dallas', 'A screen of 32"'
    lines = [f"{number}{delimiter}{text}\n" for number, text in enumerate(texts)]
    rows = rows_of(tmp_path / name, f"id{delimiter}text\n{''.join(lines)}")
    assert [line for line, _ in rows] == list(range(2, 102))
    read = [row if isinstance(row, str) else row["text"] for _, row in rows]
    if delimiter != "\t":
        assert "quote" in read.pop(10)
        texts.pop(10)
    assert read == texts


def test_a_quotation_that_opens_a_cell_is_text(tmp_path):
    rows = rows_of(tmp_path / "in.csv", 'id,text\n3,"Great" said the mayor\n4,Next\n')
    assert [row["text"] for _, row in rows] == ['"Great" said the mayor', "Next"]


def test_an_entity_file_with_stray_quotes_keeps_every_row(tmp_path):
    (tmp_path / "in.tsv").write_text('id\tname\n1\t"Big Al\n2\tRui Brandt\n3\tTV 32"\n')
    assert [each["name"] for each in EntityFile(tmp_path / "in.tsv")] == ['"Big Al', "Rui Brandt", 'TV 32"']


prose = st.lists(
    st.sampled_from(["He left", ", and", '"so"', '32"', ".\n", "\r\n\r\n", " é "]), min_size=1
).map("".join)


@pytest.mark.parametrize("delimiter", ",;\t")
@given(st.lists(prose.filter(str.strip), min_size=1, max_size=5))
def test_a_well_quoted_table_of_prose_reads_as_written(tmp_path, delimiter, texts):
    with (tmp_path / "in.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows([["id", "text"], *enumerate(texts)])
    rows = open_table(tmp_path / "in.csv", lambda keys: "text" in keys, "text").rows
    assert [row["text"] for _, row in rows] == texts


def test_a_table_is_not_held_in_memory(tmp_path):
    (tmp_path / "in.csv").write_text("id,text\n" + f'1,"{"Some words, and more. " * 50}"\n' * 10_000)
    tracemalloc.start()
    count = sum(1 for _ in open_table(tmp_path / "in.csv", lambda keys: "text" in keys, "text").rows)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert (count, peak < (tmp_path / "in.csv").stat().st_size / 5) == (10_000, True)


def test_a_line_past_the_limit_is_refused_with_its_number(tmp_path, monkeypatch):
    monkeypatch.setattr("denota.formats.read.text_files._LONGEST_LINE", 200_000)
    (tmp_path / "in.jsonl").write_bytes(b"a\r\n" + b"b" * 150_000 + b"\n" + b"c" * 400_000)
    lines = read_lines(tmp_path / "in.jsonl")
    assert [next(lines), next(lines)] == ["a\r\n", "b" * 150_000 + "\n"]
    with pytest.raises(DenotaError, match="line 3: the line is over"):
        next(lines)


def test_one_stray_byte_leaves_the_rest_of_a_utf8_file_right(tmp_path):
    data = "São Paulo é grande. ".encode() + b"Caf\xe9 \x93Rio\x94\n" + "São João\n".encode()
    (tmp_path / "in.txt").write_bytes(data)
    expected = "São Paulo é grande. Café “Rio”\nSão João\n"
    assert decode(data, "file") == "".join(read_lines(tmp_path / "in.txt")) == expected


def test_a_byte_that_is_no_letter_is_refused_with_its_place(tmp_path):
    with pytest.raises(DenotaError, match="line 2, the byte 0x81 at column 5"):
        decode("São\nSão ".encode() + b"\x81", "file")
    rows = rows_of(tmp_path / "in.csv", b"text\nOne\nT\x81o\nThree\n")
    assert [(line, isinstance(row, str)) for line, row in rows] == [(2, False), (3, True), (4, False)]


@pytest.mark.parametrize(
    ("start", "end"), [(16, 22), (12, 18), (11, 16)], ids=["bytes", "UTF-16", "end included"]
)
def test_offsets_in_another_unit_are_refused(start, end):
    text = "🎉 João, em Lisboa, falou de novo."
    assert Document.from_dict({"text": text, "mentions": [{"start": 11, "end": 17, "text": "Lisboa"}]}).spans
    with pytest.raises(DenotaError, match="its `text` is 'Lisboa'"):
        Document.from_dict({"text": text, "mentions": [{"start": start, "end": end, "text": "Lisboa"}]})


def test_a_mentions_text_may_be_the_users_own_label():
    mentions = [{"start": 0, "end": 5, "text": "António Costa", "type": "Organizacao"}]
    assert (
        Document.from_dict({"text": "Costa falou. António Costa saiu.", "mentions": mentions}).spans[0].type
        == "ORG"
    )
