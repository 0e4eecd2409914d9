import subprocess
import sys
import threading
from itertools import count, islice

import pandas as pd
import polars as pl
import psutil
import pytest

from denota import DenotaError, Linker

FRENCH = "Le gouvernement a annoncé hier que les nouvelles mesures seront appliquées dans toutes les régions du pays."
BODIES = ["Maria Okafor left Dallas.", None, "", "MARIA OKAFOR saw Houston."]


def test_pipe_reads_no_further_than_it_is_asked(wiki):
    numbers = count()
    documents = wiki.pipe({"id": number, "text": "Ana Okafor left Dallas."} for number in numbers)
    first, second = islice(documents, 2)
    assert (first, second.id, next(numbers)) == (wiki.link({"id": 0, "text": first.text}), 1, 2)
    assert "Dallas" in first.entities


def test_pipe_in_processes_keeps_order_stays_near_and_leaves_none_behind(wiki):
    def workers():
        return [each for each in psutil.Process().children() if "LokyProcess" in " ".join(each.cmdline())]

    numbers = count()
    texts = [f"Ana Okafor left Dallas {number} times." for number in range(50)]
    documents = wiki.pipe((texts[number % 50] for number in numbers), jobs=2)
    assert list(islice(documents, 50)) == list(wiki.pipe(texts))
    assert (len(workers()), next(numbers) < 1000) == (2, True)
    del documents
    assert workers() == []


FROM_STDIN = """
import sys
from denota import DenotaError, Linker, Span

class FirstWord:
    def find(self, text, lang):
        if text == "bad":
            raise DenotaError("no good")
        return [Span(0, 6, "LOC")]

print("started")
try:
    for document in Linker(sys.argv[1], recognizer=FirstWord()).pipe(["dallas", "dallas", "bad", None], jobs=2):
        print(document.mentions[0].entity)
except DenotaError as error:
    print(error)
"""


def test_pipe_in_processes_from_code_with_no_file_and_no_main_guard(example_kb):
    done = subprocess.run(
        [sys.executable, "-", example_kb.folder],
        input=FROM_STDIN,
        text=True,
        capture_output=True,
        timeout=120,
    )
    assert (done.stdout, done.stderr) == ("started\nDallas\nDallas\nThe document at index 2: no good\n", "")


def test_a_recogniser_that_cannot_be_sent_or_fails_is_named(example_kb):
    class Broken:
        lock = threading.Lock()

        def find(self, text, lang):
            raise KeyError(text)

    linker = Linker(example_kb.folder, recognizer=Broken())
    with pytest.raises(DenotaError, match="your own recogniser"):
        linker.link_all(["Dallas"], jobs=2)
    with pytest.raises(KeyError, match="index 0"):
        linker.link_all(["Dallas"])


@pytest.mark.parametrize("bad", [None, {"text": "x", "mentions": [(0, 9)]}, {"text": "x", "near": "Zzqx"}])
def test_an_error_names_its_row_and_comes_in_its_turn(wiki, bad):
    documents = wiki.pipe(["Dallas", bad])
    assert next(documents).text == "Dallas"
    for go_on in lambda: next(documents), lambda: wiki.link_all(["Dallas", bad]):
        with pytest.raises(DenotaError, match=r"^The document at index 1: "):
            go_on()


@pytest.mark.parametrize(("texts", "jobs"), [("Dallas", 1), (pd.DataFrame({"a": ["Dallas"]}), 1), ([], 0)])
def test_wrong_arguments_are_refused_at_the_call(wiki, texts, jobs):
    with pytest.raises(DenotaError):
        wiki.pipe(texts, jobs=jobs)


def test_pipe_goes_on_past_another_language_with_one_warning(wiki):
    with pytest.warns(UserWarning, match="index 0") as warned:
        errors = [bool(each.error) for each in wiki.pipe([FRENCH, FRENCH, "Dallas"])]
    assert (errors, [each.filename for each in warned]) == ([True, True, False], [__file__])


@pytest.mark.parametrize("kind", [pd.DataFrame, pl.DataFrame])
def test_a_frame_gives_a_frame_of_mentions(wiki, kind):
    frame = kind({"id": [10, 11, 12, 13], "body": BODIES})
    mentions = wiki.link_frame(frame, "body")
    assert type(mentions) is kind
    assert list(zip(*(mentions[name] for name in ("row", "id", "text", "name")), strict=True)) == [
        (0, 10, "Maria Okafor", "Maria Okafor"),
        (0, 10, "Dallas", "Dallas"),
        (3, 13, "MARIA OKAFOR", "Maria Okafor"),
        (3, 13, "Houston", "Houston"),
    ]
    nothing = wiki.link_frame(kind({"id": [1], "body": [float("nan")]}), "body")
    assert (len(nothing), list(nothing.columns), list(nothing.dtypes)) == (
        0,
        list(mentions.columns),
        list(mentions.dtypes),
    )
    with pytest.raises(DenotaError, match=r"no column 'text'\. It has 'id', 'body'"):
        wiki.link_frame(frame, "text")


def test_mentions_have_their_rows_index_in_pandas(wiki):
    frame = pd.DataFrame({"body": pd.array(BODIES, "string"), "year": range(4)}, index=list("dcba"))
    mentions = wiki.link_frame(frame, "body").join(frame["year"])
    assert (list(mentions.index), list(mentions["year"])) == (list("ddaa"), [0, 0, 3, 3])
    assert list(mentions["entity"].isna()) == [True, False, True, False]
    with pytest.raises(DenotaError, match=r"Row 1 \(index y\): 'body' holds int"):
        wiki.link_frame(pd.DataFrame({"body": ["Dallas", 3]}, index=["x", "y"]), "body")


def test_a_frames_row_in_another_language_gives_a_warning(wiki):
    frame = pl.DataFrame({"body": ["Dallas", FRENCH, "Dallas"], "lang": ["fr", None, "pt"]})
    with pytest.warns(UserWarning) as warned:
        assert wiki.link_frame(frame, "body").select("row", "lang").rows() == [(2, "pt")]
    assert [(str(each.message)[:5], each.filename) for each in warned] == [
        ("Row 0", __file__),
        ("Row 1", __file__),
    ]
