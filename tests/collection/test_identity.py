"""No document takes another's place, and none is counted twice."""

import os
from pathlib import Path

import pytest
from helpers import denota

from denota.collection.versions import is_edited_text

FIRST = "Maria Okafor flew to Houston, and met the board of Redwater Freight."
SECOND = "The painter Rui Brandt opened a show in Paris last night."


def write(name, *lines):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text("\n".join(lines), encoding="utf-8")
    return name


def collect(news, *arguments, status=0):
    return news.denota("collect", "news.db", *arguments, "--kb", news.kb, status=status).err


def texts(news):
    return dict(news.sql("SELECT id, text FROM documents JOIN texts ON texts.rowid = key"))


@pytest.mark.parametrize("second", ["b.csv", "a.csv"])
def test_two_tables_whose_ids_start_at_1_both_stay(empty, second):
    collect(empty, write("a.csv", "id,text", f'1,"{FIRST}"'))
    said = collect(empty, write(second, "id,text", f"1,{SECOND}"))
    assert "Both stay, and this one is 1~2" in said
    assert "1 unchanged" in collect(empty, second)
    edited = SECOND.replace("Paris", "Dallas")
    assert "1 replaced" in collect(empty, write("c.csv", "id,text", f"1,{edited}"))
    assert texts(empty) == {"1": FIRST, "1~2": edited}
    empty.correct("name,entity,document\nDallas,Houston,1~2\n")
    assert empty.answers("1~2")["Dallas"] == "Houston"


def test_so_they_do_in_one_run(empty):
    collect(empty, write("a.csv", "id,text", f'1,"{FIRST}"'), write("b.csv", "id,text", f"1,{SECOND}"))
    assert texts(empty) == {"1": FIRST, "1~2": SECOND}


def test_an_export_that_numbers_its_rows_anew_adds_only_the_new(empty):
    collect(empty, write("a.csv", "id,text", f'1,"{FIRST}"', f"2,{SECOND}"))
    collect(empty, write("a.csv", "id,text", "1,Nothing happened.", f'2,"{FIRST}"', f"3,{SECOND}"))
    assert sorted(texts(empty).values()) == sorted([FIRST, SECOND, "Nothing happened."])


def test_a_file_of_the_same_name_replaces_none_that_has_moved(empty):
    collect(empty, write("minutes.txt", FIRST))
    Path("2023").mkdir()
    Path("minutes.txt").rename("2023/minutes.txt")
    assert "this one is minutes.txt~2" in collect(empty, write("minutes.txt", SECOND))
    assert "2 documents: 2 unchanged" in collect(empty, "2023", "minutes.txt")
    assert texts(empty) == {"minutes.txt": FIRST, "minutes.txt~2": SECOND}


def test_a_renamed_folder_keeps_its_documents_and_their_corrections(empty):
    write("old/a.txt", FIRST), write("old/copy.txt", FIRST), write("old/b.txt", SECOND)
    write("old/rows.csv", "text", "She left Dallas.")
    collect(empty, "old")
    empty.correct("name,entity,document\nHouston,Dallas,old/a.txt\n")
    Path("old").rename("new")
    write("new/b.txt", SECOND + " It was full.")
    assert "4 documents: 1 replaced, 3 unchanged" in collect(empty, "new")
    write("new/a.txt", FIRST.replace("the board", "all the owners"))
    assert "4 documents: 1 replaced, 3 unchanged" in collect(empty, "new")
    assert empty.answers("old/a.txt")["Houston"] == "Dallas"


def test_a_rerun_with_lang_counts_nothing_twice(empty):
    french = "Le président de la République est arrivé hier soir à Paris, et il a parlé avec les ministres."
    write("posts.csv", "text", f'"{FIRST}"', f'"{french}"')
    assert "--lang" in collect(empty, "posts.csv", status=1)
    assert "2 documents: 1 added, 1 unchanged" in collect(empty, "posts.csv", "--lang", "en")
    assert "2 documents: 2 unchanged" in collect(empty, "posts.csv")
    assert "2 documents: 2 replaced" in collect(empty, "posts.csv", "--lang", "pt")


@pytest.mark.parametrize(
    ("name", "row", "count"),
    [
        ("a.csv", "2024-05-01,ana,1.2K,open", 1),
        ("b.csv", "01 May 2024,ana,9,open", 1),
        ("a.csv", "2024-05-01,ana,3,closed", 1),
        ("a.csv", "2024-05-01,rui,3,open", 2),
        ("b.csv", "2024-05-02,ana,3,open", 2),
    ],
)
def test_a_row_is_the_same_while_its_text_date_and_author_are(empty, name, row, count):
    header = "date,author,likes,status,text"
    collect(empty, write("a.csv", header, "2024-05-01,ana,3,open,She left Dallas."))
    collect(empty, write(name, header, f"{row},She left Dallas."), "--text-column", "text")
    assert len(texts(empty)) == count


def test_more_copies_of_a_text_than_are_compared_stay_as_many(empty):
    for name, likes in ("a.csv", 0), ("a.csv", 1000), ("b.csv", 2000):
        rows = (f"{likes + at},Thank you all." for at in range(250))
        assert "has 250 documents" in collect(empty, write(name, "likes,text", *rows))


def test_an_old_export_brings_no_earlier_version_back(empty):
    edited = FIRST.replace("Houston", "Dallas")
    write("days/1.csv", "id,text", f'a,"{FIRST}"'), write("days/2.csv", "id,text", f'a,"{edited}"')
    collect(empty, "days")
    assert "1 unchanged, 1 superseded" in collect(empty, "days")
    assert "1 superseded" in collect(empty, "days/1.csv")
    assert texts(empty) == {"a": edited}
    os.utime(write("days/3.csv", "id,text", f'a,"{FIRST}"'), (2**32, 2**32))
    collect(empty, "days")
    assert texts(empty) == {"a": FIRST}


def test_of_two_exports_in_one_run_the_newer_wins(empty):
    edited = FIRST.replace("Houston", "Dallas")
    write("days/export (1).csv", "id,text", f'a,"{edited}"')
    os.utime(write("days/export.csv", "id,text", f'a,"{FIRST}"'), (10**9, 10**9))
    for _ in range(2):
        assert "1 superseded" in collect(empty, "days")
        assert texts(empty) == {"a": edited}


def test_a_document_that_comes_again_blank_is_named(news):
    assert "the document b keeps its earlier text" in news.collect({"b": (None, " "), "z": (None, "")})
    assert "Houston" in news.answers("b")


def test_forms_that_share_most_of_their_words_are_versions_only_on_other_evidence():
    form = " ".join(f"clause{at}" for at in range(80))
    one, other = (f"{form} {' '.join(f'{who}{at}' for at in range(25))}" for who in ("ana", "rui"))
    evidence = [(True, None), (False, True), (False, None), (True, False), (False, False)]
    said = [is_edited_text(one, other, in_same_file=file, of_same_day=day) for file, day in evidence]
    assert said == [True, True, False, False, False]
    assert is_edited_text(form, one, in_same_file=False, of_same_day=None)
    assert not is_edited_text(one, "clause1 clause2 clause3", in_same_file=True, of_same_day=True)


def test_piped_texts_have_no_name_to_replace_each_other_by(empty):
    for text in FIRST, FIRST.replace("Houston", "Dallas"), FIRST:
        denota("collect", "news.db", "-", "--kb", empty.kb, stdin=text.encode())
    assert len(texts(empty)) == 2


def test_a_moved_file_is_not_replaced_by_a_like_one_of_its_name_in_the_same_run(empty):
    collect(empty, write("old/minutes.txt", FIRST))
    Path("old").rename("2023")
    like = FIRST.replace("Houston", "Dallas")
    collect(empty, "2023", write("2024/minutes.txt", like))
    assert sorted(texts(empty).values()) == sorted([FIRST, like])
