import csv
import gzip
import json
import os
import re
import signal
from subprocess import PIPE

import pytest
from helpers import denota, json_lines, start, wait_until

LINES = "".join(
    json.dumps({"text": f"Ana Okafor left Dallas {number} times."}) + "\n" for number in range(200)
)


@pytest.fixture
def link(tmp_path, example_kb):
    return lambda *arguments, **options: denota(
        "link", "--kb", example_kb.folder, *arguments, cwd=tmp_path, **options
    )


@pytest.mark.parametrize(
    ("name", "content"),
    [("in.jsonl.gz", gzip.compress(LINES.encode(), 0)[:5000]), ("in.jsonl", LINES[:5020].encode())],
)
def test_an_input_that_is_cut_short_replaces_no_good_output(tmp_path, link, name, content):
    (tmp_path / name).write_bytes(content)
    for earlier in "out.jsonl", "sum.csv":
        (tmp_path / earlier).write_text("good")
    done = link(name, "-o", "out.jsonl", "--summary", "sum.csv")
    assert (done.returncode, "out.partial.jsonl" in done.stderr) == (1, True)
    assert [(tmp_path / earlier).read_text() for earlier in ("out.jsonl", "sum.csv")] == ["good"] * 2
    assert 0 < len(json_lines((tmp_path / "out.partial.jsonl").read_text())) < 200


@pytest.mark.parametrize("arguments", [["in.jsonl"], ["in.txt"], ["in.csv", "--text-column", "text"], ["-"]])
def test_an_input_that_holds_nothing_replaces_no_good_output(tmp_path, link, arguments):
    for name, content in {"in.jsonl": "", "in.txt": " \n", "in.csv": "id,text\n", "out.csv": "good"}.items():
        (tmp_path / name).write_text(content)
    done = link(*arguments, "-o", "out.csv")
    assert (done.returncode, "held nothing" in done.stderr) == (1, True)
    assert (tmp_path / "out.csv").read_text() == "good"


def test_a_list_of_new_entities_that_was_edited_is_kept(tmp_path, link):
    arguments = "--text", "Ana Okafor left.", "--new-entities", "missing.csv"
    assert [link(*arguments).returncode for _ in range(2)] == [0, 0]
    fresh = (tmp_path / "missing.csv").read_bytes()
    (tmp_path / "missing.csv").write_bytes(fresh + b"mine,Rui Brandt\r\n")
    assert "missing.new.csv" in link(*arguments).stderr
    assert (tmp_path / "missing.csv").read_bytes().endswith(b"Rui Brandt\r\n")
    assert (tmp_path / "missing.new.csv").read_bytes() == fresh


def test_a_stopped_run_goes_on_by_itself(tmp_path, link, example_kb):
    (tmp_path / "in.jsonl").write_text(LINES * 2)
    process = start("link", "--kb", example_kb.folder, "in.jsonl", "-o", "out.jsonl", cwd=tmp_path)
    spool = tmp_path / ".out.jsonl.partial" / "documents"
    wait_until(lambda: spool.exists() and spool.read_bytes().count(b"\n") > 20)
    process.kill()
    process.wait()
    assert int(re.search(r"resuming after (\d+)", link("in.jsonl", "-o", "out.jsonl").stderr)[1]) >= 20
    assert (tmp_path / "out.jsonl").read_text() == link("in.jsonl").stdout


@pytest.mark.parametrize("option", ["-o", "--summary", "--new-entities"])
def test_a_suffix_that_is_not_written_is_refused(tmp_path, link, option):
    done = link("--text", "Dallas", option, "x.dta")
    assert (done.returncode, ".dta" in done.stderr, list(tmp_path.iterdir())) == (2, True, [])


def test_earlier_outputs_in_the_input_folder_are_not_read(tmp_path, link):
    (tmp_path / "a.txt").write_text("Ana Okafor left Dallas.")
    (tmp_path / "b.jsonl").write_text(json.dumps({"id": 1, "lang": "en", "text": "In Houston."}))
    for name in "jsonl", "csv.gz", "tsv", "xml", "html", "geojson", "txt", "tac", "tac13", "neleval":
        extras = ["--summary", f"s.{name}", "--new-entities", f"n.{name}"] if name in ("jsonl", "tsv") else []
        assert link("a.txt", "-o", f"out.{name}", *extras).returncode == 0
    done = link(".", "-o", "out.jsonl")
    assert (done.returncode, done.stderr.count("is an output of Denota")) == (0, 14)
    assert [each["id"] for each in json_lines((tmp_path / "out.jsonl").read_text())] == ["a.txt", 1]


def test_csv_opens_in_excel_with_its_accents_numbers_and_every_column(tmp_path, link):
    documents = [{"text": "José left Dallas.", "lon": "-9.14"}, {"text": "In Houston.", "note": "-2+3"}]
    link("-o", "out.csv", stdin="\n".join(map(json.dumps, documents)).encode())
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbfid,")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        rows = [(row["text"], row["input_lon"], row["note"]) for row in csv.DictReader(file)]
    assert rows == [("José", "-9.14", ""), ("Dallas", "-9.14", ""), ("Houston", "", "'-2+3")]


@pytest.mark.parametrize(
    "name", ["jsonl", "text", "csv", "tsv", "geojson", "xml", "tei", "html", "tac", "tac13", "neleval"]
)
def test_no_format_passes_a_terminals_codes_on(link, name):
    codes = "\x1b[2J\x9b31m\x07"
    document = {
        "id": codes,
        "text": f"Dallas{codes}",
        codes: codes,
        "mentions": [{"start": 0, "end": 6}, {"start": 0, "end": 15}],
    }
    done = link(
        "--format", name, stdin=f"{json.dumps(document)}\n{json.dumps({'text': '', 'lang': codes})}".encode()
    )
    assert "Dallas" in done.stdout
    assert not re.search("[\x1b\x9b\x07]", done.stdout + done.stderr)


@pytest.mark.parametrize("module", ["typer", "numpy", "denota.pipeline.pipeline", "multiprocessing.spawn"])
def test_ctrl_c_while_it_loads_is_quiet(tmp_path, example_kb, module):
    """Python says each module that it imports, in the workers too."""
    (tmp_path / "in.jsonl").write_text(LINES * 20)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPROFILEIMPORTTIME", "1")
        arguments = "link", tmp_path / "in.jsonl", "--kb", example_kb.folder, "--jobs", 2
        process = start(*arguments, stderr=PIPE, stdout=PIPE, text=True, start_new_session=True)
    seen = 0
    while seen < 1 + module.startswith("multiprocessing"):
        seen += f" {module}" in (line := process.stderr.readline())
        assert line
    os.killpg(process.pid, signal.SIGINT)
    said = [line for line in process.communicate()[1].splitlines() if "|" not in line]
    assert (process.returncode in (130, -signal.SIGINT), said) == (True, [])
