import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from denota.collection import removing

SECRET = {
    "s": ("2024-06-01", "Zelda Quixworth met Maria Xylander Okafor and Ella Fitzgerald, about the bribe.")
}
WORDS = re.compile(rb"zelda|quixworth|xylander|fitzgerald|bribe|embezzl", re.I)


def words_in_files():
    return {each for path in Path().glob("news.db*") for each in WORDS.findall(path.read_bytes())}


@pytest.fixture
def secret(news):
    news.collect({"s": (SECRET["s"][0], SECRET["s"][1].replace("bribe", "embezzlement"))})
    news.collect(SECRET | {"t": (None, "Maria Okafor hired trucks.")})
    return news


def test_the_file_keeps_no_word_of_a_removed_document(secret):
    zelda, houston = secret.answers("s")["Zelda Quixworth"], {"document": "b", "start": 33, "end": 40}
    secret.decide(zelda, type="ORG")
    secret.decide("Zelda Quixworth", {"document": "s"}, entity="NIL", label="Zelda")
    both = secret.decide("Ella Fitzgerald", {"document": "s"}, houston | {"name": "Houston"}, entity="Dallas")
    kept = secret.sql(
        "SELECT * FROM linked WHERE document != 's' AND text != 'Maria Okafor' AND text != 'Okafor'"
    )
    # As the explorer does, another program has it open.
    with closing(sqlite3.connect("news.db")) as other:
        other.execute("SELECT 1 FROM documents").fetchall()
        assert "1 removed" in secret.denota("collect", "news.db", "--remove", "s").err
        assert words_in_files() == set()
    assert set(kept) < set(secret.sql("SELECT * FROM linked"))
    assert secret.sql("SELECT name, document FROM corrections WHERE number = ?", both) == [("Houston", "b")]
    secret.collect({"u": (None, "Maria Okafor has left Redwater Freight.")})
    assert secret.answers("u")["Maria Okafor"] == secret.answers("a")["Okafor"]


def test_a_correction_for_all_documents_stays_and_is_named(secret):
    secret.correct("name,entity\nZelda Quixworth,IGNORE\nParis,IGNORE\n")
    said = secret.denota("collect", "news.db", "--remove", "s").err
    assert re.findall(r"correction (\d) is for all documents", said) == ["1"]


def test_the_next_run_erases_what_a_killed_one_left(secret, monkeypatch):
    with monkeypatch.context() as killed:
        killed.setattr(removing, "erase", lambda _: None)
        secret.denota("collect", "news.db", "--remove", "s")
    assert words_in_files()
    secret.denota("collect", "news.db", "--remove", "s", status=1)
    assert words_in_files() == set()
