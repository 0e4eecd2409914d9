import csv
import gzip
import io
import json
import signal
from itertools import pairwise
from subprocess import DEVNULL, PIPE

import pytest
from helpers import denota, json_lines, numbered, start, wait_until
from hypothesis import given
from hypothesis import strategies as st

from denota import DenotaError, Document, Span
from denota.documents import MAX_CHARACTERS
from denota.formats.read.decoding import decode

TEXT = "José Brandão left “Dallas” for Houston.\nHe met Louis Armstrong there.\n"
PIECES = [
    "Paris",
    "Neil Armstrong",
    "armstrong",
    "U.S.",
    "'s",
    " ",
    " ",
    ", ",
    ". ",
    "\r\n",
    "\n",
    "-",
    "(",
    "de",
    "É",
    "\u0301",
    "🎉",
    "\ud800",
    "\0",
    "\u200b",
    "1",
    "NASA",
    "ß",
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=25).map("".join)


@given(texts)
def test_recognised_spans_match_the_text_and_never_overlap(wiki, text):
    mentions = wiki.link(text).mentions
    assert all(each.text == text[each.start : each.end] != "" for each in mentions)
    assert all(first.end <= second.start for first, second in pairwise(mentions))
    assert all(
        (each.entity is None) != (each.cluster is None) and 0 < each.confidence < 1 for each in mentions
    )


@given(texts.filter(bool), st.data())
def test_any_given_spans_come_back(world, text, data):
    edges = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True).map(sorted)
    spans = data.draw(st.lists(edges, max_size=5))
    mentions = world.link(text, spans=[Span(*span) for span in spans]).mentions
    assert [[each.start, each.end, each.text] for each in mentions] == [
        [*span, text[slice(*span)]] for span in spans
    ]


@pytest.mark.parametrize(
    "text", ["", " \n", "x" * 200_000, "A." * 50_000, "(" * 50_000, "a@" * 50_000], ids=range(6)
)
def test_text_without_names_or_spaces(wiki, text):
    assert all(each.entity is None for each in wiki.link(text).mentions)


def test_one_name_over_and_over(wiki):
    assert {each.entity for each in wiki.link("Dallas, " * 50_000).mentions} == {"Dallas"}


def test_a_document_past_the_limit_is_refused():
    with pytest.raises(DenotaError, match="limit is 10,000,000"):
        Document("x" * (MAX_CHARACTERS + 1))


@pytest.mark.parametrize("text", [TEXT, "É", "Sá", "½ € “já”", "ÁÉÍÓÚ çãõñ ¿¡", "SÃO JOÃO"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(text, encoding):
    assert decode(text.encode(encoding), "file") == text


def link(kb, *arguments, **options):
    return denota("link", "--kb", kb.folder, *arguments, **options)


def test_a_folder_of_files_however_saved_gives_the_same_links(tmp_path, example_kb):
    for name, content in {
        "a.txt": TEXT.encode(),
        "b.txt": TEXT.replace("\n", "\r\n").encode("utf-16"),
        "c.txt": TEXT.replace("\n", "\r").encode("cp1252"),
        "d.txt.gz": gzip.compress(TEXT.encode("utf-8-sig")),
        "e.jsonl": json.dumps({"text": TEXT}, ensure_ascii=False).encode("utf-16"),
        "f.pdf": b"%PDF-1.7 Dallas",
        "g.bin": bytes(range(256)),
        ".hidden": b"Houston",
    }.items():
        (tmp_path / name).write_bytes(content)
    done = link(example_kb, tmp_path)
    answers = [
        [(each["text"], each["entity"], each["confidence"]) for each in linked["mentions"]]
        for linked in json_lines(done.stdout)
    ]
    assert answers == answers[:1] * 5
    assert [entity for _, entity, _ in answers[0]] == [None, "Dallas", "Houston", "Louis Armstrong"]
    assert done.returncode == 1
    assert "f.pdf is a PDF" in done.stderr
    assert "g.bin is a binary file" in done.stderr


def test_a_bad_line_stops_no_other(example_kb):
    lines = [
        '{"id": 7, "text": "In Dallas.", "tags": [1]}',
        "",
        "{oops",
        '{"text": 5}',
        '{"text": "x", "lang": "xx"}',
        '{"text": ""}',
    ]
    done = link(example_kb, stdin="\n".join(lines).encode())
    first, last = json_lines(done.stdout)
    assert (first["id"], first["tags"], last["id"], last["mentions"], done.returncode) == (
        7,
        [1],
        "-:6",
        [],
        1,
    )
    assert [line.split(":")[1] for line in done.stderr.splitlines()] == [
        " -, line 3",
        " -, line 4",
        " -, line 5",
    ]


def test_csv_in_and_out_keeps_text_as_text(tmp_path, example_kb):
    (tmp_path / "in.csv").write_text(
        'Report\nID;Body;name\n=1+1;"He left Dallas.\nDallas was hot.";@x\nb;Houston too;-2\n'
    )
    done = link(
        example_kb,
        tmp_path / "in.csv",
        "--text-column",
        "body",
        "--format",
        "csv",
        "--summary",
        tmp_path / "sum.csv",
    )
    rows = list(csv.DictReader(io.StringIO(done.stdout)))
    assert [(row["id"], row["entity"], row["input_name"]) for row in rows] == [
        *[("'=1+1", "Dallas", "'@x")] * 2,
        ("b", "Houston", "-2"),
    ]
    assert rows[0]["lon"] == "-96.8"
    assert (tmp_path / "sum.csv").read_text().splitlines()[1].startswith("Dallas,,Dallas,LOC,2,1,")


def test_the_output_never_replaces_an_input_or_a_good_file_with_nothing(tmp_path, example_kb):
    (tmp_path / "in.txt").write_text("Dallas")
    (tmp_path / "same").symlink_to("in.txt")
    (tmp_path / "bad.pdf").write_bytes(b"%PDF-")
    assert link(example_kb, "in.txt", "-o", "same", cwd=tmp_path).returncode == 2
    assert link(example_kb, "bad.pdf", "-o", "in.txt", cwd=tmp_path).returncode == 1
    assert (tmp_path / "in.txt").read_text() == "Dallas"


@pytest.fixture(scope="module")
def collection(tmp_path_factory, example_kb):
    path = tmp_path_factory.mktemp("collection") / "in.jsonl"
    lines = [
        json.dumps({"text": f"Maria Okafor{'abc'[n % 3]} met Armstrong in Dallas {n} times."})
        for n in range(300)
    ]
    path.write_text("\n".join([*lines[:5], "bad", *lines[5:]]))
    return path, link(example_kb, path).stdout


def test_jobs_change_nothing(example_kb, collection):
    assert link(example_kb, collection[0], "--jobs", 2).stdout == collection[1]


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_stopped_run_leaves_the_old_output_and_resumes(tmp_path, example_kb, collection, stop):
    out, spool = tmp_path / "out.jsonl", tmp_path / ".out.jsonl.partial" / "documents"
    out.write_text("old")
    process = start("link", "--kb", example_kb.folder, collection[0], "-o", out, stderr=PIPE)
    wait_until(lambda: spool.exists() and spool.read_bytes().count(b"\n") > 20)
    process.send_signal(stop)
    assert b"Traceback" not in process.communicate()[1]
    assert out.read_text() == "old"
    assert "have changed" in link(example_kb, collection[0], "-o", out, "--resume", "--top-k", 2).stderr
    done = link(example_kb, collection[0], "-o", out, "--resume")
    assert "resuming after" in done.stderr
    assert (done.returncode, out.read_text(), list(tmp_path.iterdir())) == (1, collection[1], [out])


def test_no_cluster_streams_and_a_closed_pipe_ends_quietly(example_kb):
    process = start(
        "link", "--kb", example_kb.folder, "--no-cluster", stdin=PIPE, stdout=PIPE, stderr=PIPE, bufsize=0
    )
    clusters = []
    for name in b"Maria Okafor", b"Jane Brandt", b"Maria Okafor":
        process.stdin.write(b'{"text": "%s spoke."}\n' % name)
        clusters.append(json.loads(process.stdout.readline())["mentions"][0]["cluster"])
    assert numbered(clusters) == [1, 2, 1]
    process.stdout.close()
    process.stdin.write(b'{"text": "More."}\n')
    process.stdin.close()
    assert process.stderr.read() == b""
    process.wait()


def test_help_loads_nothing_heavy():
    process = start("--help", stdout=DEVNULL, stderr=PIPE, env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = process.communicate()[1].decode()
    assert "typer" in imported
    assert "numpy" not in imported
