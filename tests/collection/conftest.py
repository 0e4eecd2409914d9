import csv
import io
import json
import sqlite3
import sys
from contextlib import closing
from types import SimpleNamespace

import pytest

from denota.cli import main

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

    def report(self, *options):
        out = self.denota("report", "news.db", "--format", "csv", *options).out
        return list(csv.DictReader(io.StringIO(out.removeprefix("\ufeff"))))

    def sql(self, query, *arguments):
        with closing(sqlite3.connect("news.db")) as database, database:
            return database.execute(query, arguments).fetchall()

    def answers(self, document):
        return dict(self.sql("SELECT text, entity FROM linked WHERE document = ?", document))


@pytest.fixture
def empty(example_kb, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    return News(example_kb.folder, monkeypatch, capsys)


@pytest.fixture
def news(empty):
    empty.collect()
    return empty
