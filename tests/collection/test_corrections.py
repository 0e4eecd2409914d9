import pickle
import random
from pathlib import Path

import pytest
from helpers import json_lines, links

from denota import DenotaError, Document, Linker
from denota.collection.correcting import add_corrections, undo_corrections
from denota.collection.database import opened
from denota.collection.linking import Linking
from denota.collection.writer import Writer

LATER = {"z": ("2024-05-01", "Armstrong joined NASA in 1962, said Rui Brandt in Paris.")}


def test_a_name_is_corrected_in_one_document_or_all_and_in_later_batches(news):
    news.correct(
        "name,entity,document\nArmstrong,Neil Armstrong,c\nArmstrong,Lance Armstrong,\nParis,IGNORE,\n"
    )
    news.collect(LATER)
    assert news.answers("c")["Armstrong"] == "Neil Armstrong"
    assert news.answers("z")["Armstrong"] == "Lance Armstrong"
    assert news.sql("SELECT * FROM linked WHERE text = 'Paris'") == []
    news.correct("name,entity\nArmstrong,Louis Armstrong\n")
    assert news.answers("z")["Armstrong"] == "Louis Armstrong"


def test_two_are_merged_and_one_is_someone_else(news):
    okafor, brandt = news.answers("a")["Okafor"], news.answers("c")["Rui Brandt"]
    news.correct(f"name,entity,Doc ID\n{brandt},{okafor},\nMaria Okafor,NIL,a\n")
    news.collect(LATER)
    assert news.answers("z")["Rui Brandt"] == news.answers("b")["Maria Okafor"] == okafor
    assert news.answers("a")["Okafor"] == news.answers("a")["Maria Okafor"] != okafor
    assert news.report("--entity", brandt)[0]["cluster"] == okafor


def test_a_missed_span_is_added_and_follows_an_edit(news):
    assert "is 'Nothing', and not 'happened'" in news.correct("name,document,start,end\nhappened,d,0,7\n", 1)
    news.correct("name,entity,document,start,end,type\n,NIL,d,0,7,ORG\n")
    news.collect({"d": (None, "Then Nothing happened.")})
    assert news.sql("SELECT start, text, type FROM linked WHERE document = 'd'") == [(5, "Nothing", "ORG")]


def test_an_entity_has_one_type_unless_a_correction_says_otherwise(news):
    okafor, firm = (news.answers("b")[name] for name in ("Maria Okafor", "Redwater Freight"))
    types = "SELECT DISTINCT type FROM linked WHERE entity = ? ORDER BY 1"
    news.correct(f"name,entity\n{firm},{okafor}\n")
    assert news.sql(types, okafor) == [("PER",)]
    news.correct("name,document,type\nRedwater Freight,b,ORG\n")
    assert news.sql(types, okafor) == [("ORG",), ("PER",)]


def test_one_bad_row_changes_nothing_and_a_table_may_be_given_again(news):
    said = news.correct("name,entity,type\nParis,IGNORE,\nHouston,Hooston,\nNASA,,firm\n", status=1)
    assert "row 3: no entity has the id 'Hooston'" in said
    assert "row 4: there is no type 'firm'" in said
    assert "Paris" in news.answers("c")
    for stored in 1, 0:
        assert f"Stored {stored} correction" in news.correct("Name;Entity\r\nparis;ignore\r\n")


def test_each_can_be_undone(news):
    before = news.report("--of", "mentions"), news.report()
    news.correct(
        "name,entity,document,start,end,label\nParis,IGNORE\nMaria Okafor,NIL,b,,,Ms O\n,NASA,d,0,7\nHouston,Dallas\n"
    )
    assert len(news.denota("correct", "news.db", "--list").out.splitlines()) == 5
    assert "There is no correction 9" in news.denota("correct", "news.db", "--undo", 9, status=1).err
    for number in 2, 4, 1, 3:
        assert (news.report("--of", "mentions"), news.report()) != before
        news.denota("correct", "news.db", "--undo", number)
    assert (news.report("--of", "mentions"), news.report()) == before


def test_what_was_decided_exports_for_link_add_and_train(empty, kb):
    empty.kb = kb
    empty.collect()
    okafor = empty.answers("a")["Okafor"]
    empty.correct(
        f"name,entity,type,label,description\n{okafor},,PER,Maria N. Okafor,Haulier\nParis,Dallas\n"
    )
    assert [(row["name"], row["description"]) for row in empty.report("--entity", okafor)] == [
        ("Maria N. Okafor", "Haulier")
    ]
    empty.denota(
        "correct", "news.db", "--export", "all.xlsx", "--labels", "gold.jsonl", "--entities", "new.csv"
    )

    (labelled,) = json_lines(Path("gold.jsonl").read_text())
    assert [(each["text"], each["entity"]) for each in labelled["mentions"]] == [("Paris", "Dallas")]
    shown = empty.denota(
        "link", "batch.jsonl", "--kb", kb, "--corrections", "all.xlsx", "--format", "text"
    ).out
    assert "Maria N. Okafor" in shown
    empty.denota("add", kb, "new.csv")
    empty.denota("collect", "news.db", "--relink")
    assert empty.answers("b")["Maria Okafor"] == f"new:{okafor}"


def test_link_leaves_its_corrections_out_of_the_folder_that_it_reads(empty):
    Path("a.txt").write_text("He left Paris.")
    Path("fixes.csv").write_text("name,entity\nParis,Dallas\n")
    (linked,) = json_lines(empty.denota("link", ".", "--kb", empty.kb, "--corrections", "fixes.csv").out)
    assert [(each["entity"], each["confidence"], each["correction"]) for each in linked["mentions"]] == [
        ("Dallas", 1.0, 2)
    ]


def test_a_linker_obeys_rows_with_no_collection(example_kb):
    rows = [
        {"name": "Armstrong", "entity": "Lance Armstrong"},
        {"name": "NASA", "entity": "IGNORE", "document": 7},
    ]
    linker = pickle.loads(pickle.dumps(Linker(example_kb.folder, corrections=rows)))
    texts = [Document("Armstrong joined NASA.", key) for key in (7, 8)]
    expected = [{"Armstrong": "Lance Armstrong"}, {"Armstrong": "Lance Armstrong", "NASA": "NASA"}]
    assert list(map(links, linker.link_all(texts))) == list(map(links, linker.pipe(texts))) == expected
    with pytest.raises(DenotaError, match="no entity has the id"):
        Linker(example_kb.folder, corrections=[{"name": "NASA", "entity": "Nobody"}])


SUMS = """
SELECT id FROM entities e WHERE (mentions, demonyms, documents) != (
    SELECT total(NOT demonym), total(demonym), count(DISTINCT iif(demonym, NULL, document))
    FROM mentions WHERE entity = e.key
) OR mentions + demonyms != (SELECT total(mentions) FROM names WHERE entity = e.key)
OR mentions != (SELECT total(mentions) FROM appearances WHERE entity = e.key)"""


@pytest.mark.parametrize("seed", range(4))
def test_corrections_one_by_one_give_what_all_at_once_would(news, wiki, seed):
    chance = random.Random(seed)
    untouched = news.sql("SELECT * FROM linked")
    with opened(Path("news.db")) as database:
        for _ in range(60):
            texts, ids = zip(*(row[4:6] for row in untouched), strict=True)
            ids = [*ids, *(each for (each,) in news.sql("SELECT entity FROM linked"))]
            row = {
                "name": chance.choice([*texts, *ids, "trucks", "jazz forever"]),
                "entity": chance.choice([chance.choice(ids)] * 3 + ["NIL", "IGNORE", None]),
                "document": chance.choice([None, None, *"abc"]),
                "type": chance.choice([None, None, "ORG"]),
                "label": chance.choice([None, None, "Label"]),
            }
            numbers = [each for (each,) in news.sql("SELECT number FROM corrections")]
            if numbers and chance.random() < 0.35:
                undo_corrections(database, wiki, [chance.choice(numbers)])
            else:
                add_corrections(database, wiki, [row])
            database.execute("BEGIN")
            writer = Writer(database, wiki, Linking.of(database).stamp())
            assert [writer.correct_again(key) for key in range(1, 5)] == [0] * 4, row
            database.execute("ROLLBACK")
            assert news.sql(SUMS) == []
        undo_corrections(database, wiki, [each for (each,) in news.sql("SELECT number FROM corrections")])
    assert news.sql("SELECT * FROM linked") == untouched
