import csv
import io
import json
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest
from helpers import EXAMPLES, build_kb, dump_xml

from denota.cli import main
from denota.collection.correcting import decide
from denota.collection.database import opened
from denota.collection.linking import Linking

STORIES = {
    "a": (
        "2024-01-05",
        "Maria Okafor of Redwater Freight flew to Houston. Okafor met Neil Armstrong at NASA.",
    ),
    "b": ("2024-02-11", "Redwater Freight hired trucks in Houston, said Maria Okafor."),
    "c": ("2024-02-20", "Armstrong changed jazz forever, said Rui Brandt in Paris."),
    "d": (None, "Nothing happened."),
}


class News:
    """A collection in the working folder, and the command line in this process."""

    def __init__(self, kb, monkeypatch, capsys):
        self.kb, self._monkeypatch, self._capsys = kb, monkeypatch, capsys

    def denota(self, *arguments, status=0):
        self._monkeypatch.setattr(sys, "argv", ["denota", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        out, err = self._capsys.readouterr()
        assert ended.value.code == status, err
        return SimpleNamespace(out=out, err=err)

    def collect(self, stories=STORIES, *options, status=0):
        with open("batch.jsonl", "w", encoding="utf-8") as file:  # noqa: PTH123
            for key, (date, text) in stories.items():
                print(json.dumps({"id": key, "date": date, "text": text}), file=file)
        return self.denota(
            "collect", "news.db", "batch.jsonl", *(options or ["--kb", self.kb]), status=status
        ).err

    def correct(self, table, status=0):
        with open("fixes.csv", "w", encoding="utf-8") as file:  # noqa: PTH123
            file.write(table)
        return self.denota("correct", "news.db", "fixes.csv", status=status).err

    def decide(self, name, *places, **answer):
        """As the explorer does. Without a place, for all documents."""
        with opened(Path("news.db")) as database:
            rows = [{"name": name, **place, **answer} for place in places or [{}]]
            return decide(database, Linking.of(database).linker(), rows).numbers[0]

    def report(self, *options):
        out = self.denota("report", "news.db", "--format", "csv", *options).out
        return list(csv.DictReader(io.StringIO(out.removeprefix("\ufeff"))))

    def sql(self, query, *arguments):
        with closing(sqlite3.connect("news.db")) as database, database:
            return database.execute(query, arguments).fetchall()

    def answers(self, document):
        return dict(self.sql("SELECT text, entity FROM linked WHERE document = ?", document))


@pytest.fixture(scope="session")
def famous_kb(tmp_path_factory):
    """The example wiki, and a famous namesake for each private person of the stories."""
    folder, names = tmp_path_factory.mktemp("famous"), ("Maria Okafor", "Rui Brandt", "Helena Vasques")
    pages = {
        name: f"{{{{Infobox person}}}}'''{name}''' (born 1970) flew, hired trucks, and said so."
        for name in names
    }
    pages |= {f"Story {at}": " met ".join(f"[[{name}]]" for name in names) for at in range(30)}
    (folder / "famous.xml").write_bytes(dump_xml(pages, first_id=1000))
    return build_kb([EXAMPLES / "wiki.xml", folder / "famous.xml"], folder / "kb").folder


@pytest.fixture
def empty(example_kb, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    return News(example_kb.folder, monkeypatch, capsys)


@pytest.fixture
def news(empty):
    empty.collect()
    return empty
