import json
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path, PureWindowsPath

import pytest
from helpers import ROOT, json_lines, start, wait_until

from denota import DenotaError
from denota.collection.database import address_of


def test_a_second_run_adds_replaces_and_skips(news):
    before = news.answers("a")
    said = news.collect(
        {
            "b": ("2024-02-11", "Redwater Freight hired trucks in Dallas, said Maria Okafor."),
            "d": (None, "Nothing happened."),
            "e": ("2024-03-01", "Maria Okafor has left Redwater Freight."),
        }
    )
    assert "5 documents: 1 added, 1 replaced, 1 unchanged" in said
    assert news.answers("a") == before
    assert "Houston" not in news.answers("b")
    assert news.answers("e")["Maria Okafor"] == news.answers("b")["Maria Okafor"] == before["Okafor"]
    assert news.sql("SELECT mentions, documents FROM entities WHERE name = 'Maria Okafor'") == [(4, 3)]
    news.denota("collect", "news.db", "--remove", "e")
    assert news.sql("SELECT mentions, documents FROM entities WHERE name = 'Maria Okafor'") == [(3, 2)]


def test_its_documents_are_those_that_link_gives(news):
    linked = json_lines(news.denota("link", "batch.jsonl", "--kb", news.kb).out)
    stored = json_lines(news.denota("report", "news.db", "--of", "documents").out)
    for mention in (each for document in stored for each in document["mentions"] if not each["entity"]):
        assert mention.pop("name")
    for mention in (each for document in linked for each in document["mentions"]):
        mention.pop("candidates", None)  # A collection stores none.
    assert stored == linked


def test_texts_without_ids_never_replace_others(empty):
    for texts in ["He left Dallas.", "He left Dallas."], ["She left Houston.", "He left Dallas."]:
        Path("export.csv").write_text("\n".join(["text", *texts]))
        empty.denota("collect", "news.db", "export.csv", "--kb", empty.kb)
    assert sorted(empty.sql("SELECT text FROM linked")) == [("Dallas",), ("Dallas",), ("Houston",)]


def test_a_file_is_one_document_from_any_folder_and_the_collection_is_none(empty):
    Path("letter.txt").write_text("He left Dallas.")
    empty.denota("collect", "news.db", "letter.txt", "--kb", empty.kb)
    empty.denota("report", "news.db", "-o", "entities.csv")
    empty.denota("report", "news.db", "-o", "report.html")
    empty.denota("report", "news.db", "-o", "pairs.graphml")
    Path("letter.txt").write_text("He left Houston.")
    assert "1 document: 1 replaced" in empty.denota("collect", "news.db", Path.cwd()).err


def test_a_bad_document_stops_no_other(empty):
    Path("batch.jsonl").write_text('{"id": 1, "text": "Dallas"}\n{"id": 1, "text": "Houston"}\nnonsense\n')
    said = empty.denota("collect", "news.db", "batch.jsonl", "--kb", empty.kb, status=1).err
    assert "its id, 1, is also that of" in said
    assert "1 added, 2 refused" in said


def test_it_remembers_its_kb_and_relinks_when_that_changes(empty, kb):
    empty.kb = kb
    empty.collect()
    unknown = empty.answers("a")["Okafor"]
    empty.correct("name,entity\nParis,IGNORE\n")
    assert "add --relink" in empty.collect({}, "--kb", "gazetteer", status=2)
    Path("firms.csv").write_text("id,name,type\nc1,Redwater Freight,ORG\n")
    empty.denota("add", kb, "firms.csv")
    assert "since 4 documents came" in empty.denota("collect", "news.db", "batch.jsonl").err
    assert "4 relinked" in empty.denota("collect", "news.db", "--relink").err
    assert empty.answers("b")["Redwater Freight"] == "c1"
    assert empty.answers("b")["Maria Okafor"] == unknown
    assert "Paris" not in empty.answers("c")


@pytest.mark.parametrize("content", [b"id,text\n1,Precious\n" * 20, None])
def test_another_file_is_left_alone(empty, content):
    if content:
        Path("news.db").write_bytes(content)
    else:
        empty.sql("CREATE TABLE own (x)")
    before = Path("news.db").read_bytes()
    assert "is no collection" in empty.collect(status=1)
    assert Path("news.db").read_bytes() == before


def test_a_newer_format_is_refused(news):
    news.sql("PRAGMA user_version = 99")
    assert "Upgrade Denota" in news.denota("report", "news.db", status=1).err


def test_a_kill_loses_nothing_and_readers_go_on(news):
    padding = "and so on, " * 2000
    lines = (json.dumps({"id": at, "text": f"Maria Okafor left Houston, {at} {padding}"}) for at in range(60))
    Path("many.jsonl").write_text("\n".join(lines))
    process = start("collect", "news.db", "many.jsonl")
    wait_until(lambda: news.sql("SELECT count(*) FROM documents") != [(4,)])
    process.kill()
    process.wait()
    assert news.sql("PRAGMA integrity_check") == [("ok",)]
    assert re.search(r"64 documents: .*\d+ unchanged", news.denota("collect", "news.db", "many.jsonl").err)
    assert news.sql("SELECT documents FROM entities WHERE id = 'Houston'") == [(62,)]

    with closing(sqlite3.connect("news.db")) as writer:
        writer.execute("DELETE FROM mentions")
        assert news.report("--top", 1)[0]["documents"] == "62"


def test_a_copy_of_the_one_file_is_whole(news):
    shutil.copy("news.db", "copy.db")
    assert "Houston" in news.denota("report", "copy.db").out


@pytest.mark.parametrize("path", [r"\\server\share\news.db", r"\\?\UNC\server\share\news.db"])
def test_a_windows_share_is_refused_in_words(path):
    with pytest.raises(DenotaError, match="network share"):
        address_of(PureWindowsPath(path))
    assert address_of(PureWindowsPath(r"C:\my news.db")) == "file:///C:/my%20news.db"


def test_the_manuals_tables_and_queries_are_true(news):
    manual = (ROOT / "docs" / "collections.md").read_text(encoding="utf-8")
    described = re.findall(r"^\| `(\w+)` \| [^|]+ \| (.*) \|$", manual.partition("## The tables")[2], re.M)
    assert len(described) >= 6
    for table, cell in described:
        news.sql(
            "SELECT {} FROM {}".format(", ".join(f"[{each}]" for each in re.findall(r"`(\w+)`", cell)), table)
        )
    assert all(map(news.sql, re.findall(r"```sql\n(.*?)```", manual, re.S)))
