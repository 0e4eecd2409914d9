"""What the code of commit 7c991e3 stored opens whole. make_format_2.py wrote it, with that code's own answers."""

import json
import os
import sqlite3
import tarfile
from contextlib import closing
from dataclasses import asdict
from pathlib import Path

import pytest
from helpers import denota, json_lines, links, with_its_country

from denota import Linker
from denota.collection import format_1
from denota.collection.database import opened


@pytest.fixture
def said(tmp_path, monkeypatch):
    with tarfile.open(Path(__file__).with_name("format-2.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DENOTA_HOME", str(tmp_path / "home"))
    return json.loads(Path("said.json").read_bytes())


def assert_has_entities(linker, said):
    for old in said["entities"]:
        new = json.loads(json.dumps(asdict(linker.entity(old["id"]))))
        assert {field: new[field] for field in old} == with_its_country(old)


def test_the_kb_its_additions_and_its_models_open_and_stay_as_they_were(said):
    models = {path: path.read_bytes() for path in Path().rglob("*.npz")}
    linker = Linker("kb", lang="en")
    assert_has_entities(linker, said)
    for old, new in zip(said["linked"], linker.link_all(said["texts"]), strict=True):
        # The stored linker has no choice of spans. It uses the shipped one, which may drop a doubtful NIL.
        linked = {each["text"]: each["entity"] for each in old["mentions"] if each["entity"]}
        assert {name for name, entity in links(new).items() if entity} == linked.keys()
        # The shipped recogniser's types may tip an answer that it thought likelier wrong than right.
        tipped = {name for name in linked if links(new)[name] != linked[name]}
        assert all(each["confidence"] < 0.5 for each in old["mentions"] if each["text"] in tipped)
    (ship,) = Linker("kb", recognizer="ships.npz").link(said["ships"]["text"]).mentions
    assert (ship.text, ship.type) == ("Florence", "ORG")
    assert linker.model.settings.least_confidence == 0
    assert {path: path.read_bytes() for path in models} == models


def test_the_archive_installs(said):
    assert denota("get", "example.denota").returncode == 0
    assert_has_entities(Linker("example", lang="en"), said)


def rows(query, name="news.db"):
    with closing(sqlite3.connect(name)) as database:
        return database.execute(query).fetchall()


ANSWERS = 'SELECT document, start, "end", entity, name, type, confidence FROM linked ORDER BY 1, 2'


def test_the_collection_keeps_its_documents_and_corrections(said):
    rows("CREATE VIEW mine AS SELECT title FROM linked JOIN documents ON id = document")
    answers, corrections = rows(ANSWERS), rows("SELECT * FROM corrections")
    documents = json_lines(denota("report", "news.db", "--of", "documents").stdout)
    kinds = {each["text"]: each.pop("kind", None) for document in documents for each in document["mentions"]}
    assert (documents, kinds["Dallas"]) == (json_lines(said["documents"]), "settlement")
    assert [row[:10] for row in rows("SELECT * FROM corrections")][:10] == corrections
    assert len(rows("SELECT * FROM mine")) == len(answers)
    assert "Maria N. Okafor is not the same as Rui Okafor" in denota("correct", "news.db", "--list").stdout

    denota("get", "example.denota")
    assert "8 documents: 7 unchanged" in denota("collect", "news.db", "news.csv", "posts.csv").stderr
    assert "8 documents: 1 unchanged" in denota("collect", "news.db", "letter.txt").stderr
    assert rows("SELECT date FROM documents WHERE id IN ('c', 'd')") == [("2024-04-03",), ("2024-03-15",)]
    assert "8 relinked" in denota("collect", "news.db", "--relink", "--kb", "kb").stderr
    assert [row[:6] for row in rows(ANSWERS)] == [row[:6] for row in answers]
    assert "Undid 1 correction, which changed 1 mention" in denota("correct", "news.db", "--undo", 3).stderr


def test_a_migrated_collection_has_the_tables_of_a_new_one(said):
    def tables(name):
        with opened(Path(name), create=True):
            return rows(
                "SELECT m.name, c.* FROM sqlite_master m LEFT JOIN pragma_table_info(m.name) c ORDER BY 1, 2",
                name,
            )

    assert tables("news.db") == tables("new.db")


def test_a_read_only_collection_opens_and_a_stopped_migration_changes_nothing(said, monkeypatch):
    before, answers = Path("news.db").read_bytes(), rows(ANSWERS)
    with monkeypatch.context() as stopping, pytest.raises(ZeroDivisionError):
        stopping.setattr(format_1, "save_setting", lambda *_: 1 / 0)
        opened(Path("news.db")).__enter__()
    monkeypatch.setattr(os, "access", lambda *_: False)
    with opened(Path("news.db")) as database:
        assert database.execute(ANSWERS).fetchall() == answers
        assert database.execute("SELECT count(not_same_as) FROM corrections").fetchall() == [(1,)]
    assert Path("news.db").read_bytes() == before


def test_an_exported_table_of_corrections_is_obeyed(said):
    linked = Linker("kb", corrections="exported.csv").link("Armstrong left Paris.")
    assert links(linked) == {"Armstrong": "Lance Armstrong"}
