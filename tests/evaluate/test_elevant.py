import json

import pytest
from helpers import denota, list_kb

from denota import Linker
from denota.documents import LinkedDocument, Mention
from denota.errors import DenotaError
from denota.evaluate.raw_text import tally
from denota.formats.labelled.corpora import read_gold

TEXT = "Ada Byron saw Lyon Zoo, Oslo and the moon in May. Zed left."


def label(name, entity, **fields):
    start = TEXT.index(name)
    return {"span": [start, start + len(name)], "entity_id": entity, "name": name, **fields}


def written(folder, *lines):
    path = folder / "gold.jsonl"
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return path


@pytest.fixture(scope="module")
def things(tmp_path_factory):
    rows = "id,name,type,same_as\nada,Ada Byron,PER,Q1\nlyon,Lyon,LOC,Q2\nzoo,Lyon Zoo,LOC,Q3\noslo,Oslo (city),LOC,\n"
    return Linker(list_kb(tmp_path_factory.mktemp("things") / "kb", rows)).kb


ZOO = [label("Lyon Zoo", "Q3", id=0, children=[1]), label("Lyon", "Q2", id=1, parent=0)]


@pytest.mark.parametrize(
    ("labels", "links", "wanted_right_wrong"),
    [
        ([label("Ada Byron", "Q1")], {"Ada Byron": "ada"}, (1, 1, 0)),
        ([label("Ada Byron", "Q9")], {"Ada Byron": "ada"}, (1, 0, 1)),
        ([label("Ada Byron", "Q1")], {"Ada": "ada"}, (1, 0, 1)),
        ([label("Ada Byron", "Q1")], {"Ada Byron": None}, (1, 0, 0)),
        (ZOO, {"Lyon Zoo": "zoo"}, (1, 1, 0)),
        (ZOO, {"Lyon": "lyon"}, (1, 1, 0)),
        (ZOO, {"Lyon": "zoo"}, (1, 0, 1)),
        ([label("Lyon", "Q2", optional=True)], {"Lyon": "zoo"}, (0, 0, 0)),
        ([label("Lyon", "Q2", optional=True)], {"Lyon": "lyon"}, (0, 0, 0)),
        ([label("Lyon", "Q2", coref=True)], {}, (0, 0, 0)),
        ([label("Lyon", "Q2", desc=True)], {"Lyon": "zoo"}, (0, 0, 1)),
        *[([label("Zed", nil)], {"Zed": "ada"}, (0, 0, 1)) for nil in ("<NIL>", "Unknown1", "NIL", "")],
        *[([label("May", kind)], {"May": "ada"}, (0, 0, 0)) for kind in ("DATETIME", "<NO_MAPPING>")],
        ([label("moon", "Q4")], {"moon": "ada"}, (0, 0, 0)),
        ([label("Oslo", "Q5")], {"Oslo": "oslo"}, (1, 1, 0)),
        ([label("Oslo", "Q5") | {"name": "Os Lo"}], {"Oslo": "oslo"}, (1, 0, 1)),
        ([label("Lyon", "Q2")], {"Lyon": "oslo"}, (1, 0, 1)),
        ([label("Lyon", "http://www.wikidata.org/entity/Q2")], {"Lyon": "lyon"}, (1, 1, 0)),
        (
            [{"start_char": 0, "end_char": 3, "entity_reference": "http://dbpedia.org/resource/Ada_Byron"}],
            {"Ada": "ada"},
            (1, 1, 0),
        ),
    ],
)
def test_what_counts_as_right_and_wrong(tmp_path, things, labels, links, wanted_right_wrong):
    counted = counts(tmp_path, things, {"labels": labels}, links)
    assert (counted.wanted, counted.right, counted.wrong) == wanted_right_wrong


def counts(folder, kb, line, links, confidence=1.0):
    [gold] = read_gold(written(folder, {"text": TEXT, **line}), elevant=True)
    mentions = [
        Mention(TEXT.index(name), TEXT.index(name) + len(name), name, "LOC", entity, confidence)
        for name, entity in links.items()
    ]
    return tally(gold.benchmark, LinkedDocument(1, "en", TEXT, tuple(mentions)), kb)


def test_only_the_evaluation_span_counts(tmp_path, things):
    line = {"labels": [label("Ada Byron", "Q1"), label("Oslo", "Q5")], "evaluation_span": [10, 30]}
    counted = counts(tmp_path, things, line, {"Zed": "ada", "Oslo": "oslo"})
    assert (counted.wanted, counted.right, counted.wrong, counted.mistakes) == (1, 1, 0, [])


@pytest.mark.parametrize(("confidence", "sure"), [(0.9, (3, 2)), (0.89, (0, 0))])
def test_sure_links_and_those_compared_by_name_are_counted(tmp_path, things, confidence, sure):
    line = {"labels": [label("Ada Byron", "Q1"), label("Oslo", "Q5"), label("Lyon", "Q2")]}
    counted = counts(tmp_path, things, line, {"Ada Byron": "ada", "Oslo": "oslo", "Zed": "ada"}, confidence)
    assert (counted.sure, counted.sure_and_right) == sure
    assert (counted.compared, counted.by_name) == (2, 1)
    assert [each.cause for each in counted.mistakes] == ["wrong span, or no name", "name not found"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ({"labels": [[0, 3, "PER"]]}, "list of objects"),
        ({"labels": [{"span": [0, 300], "entity_id": "Q1"}]}, "past the text"),
        ({"labels": [{"span": "0-3", "entity_id": "Q1"}]}, "two whole numbers"),
        ({"labels": [{"span": [0, 3]}]}, "needs `entity_id`"),
        ({"labels": [label("Ada", "Q1", optional="false")]}, "true or false"),
        ({"labels": [label("Ada", "Q1", id=0, parent=7)]}, "`parent` 7"),
        ({"labels": [label("Ada", "Q1", id=0, parent=1), label("Ada", "Q1", id=1, parent=0)]}, "ancestor"),
        ({"labels": [label("da Byro", "Q1"), label("yon Zo", "Q3")]}, "cut a word"),
        ({"labels": [], "evaluation_span": [0, 300]}, "not within the text"),
    ],
)
def test_a_bad_line_is_named(tmp_path, line, message):
    with pytest.raises(DenotaError, match=f"line 1: .*{message}"):
        read_gold(written(tmp_path, {"text": TEXT, **line}), elevant=True)


def test_it_is_neither_trained_on_nor_mixed_with_other_gold(tmp_path):
    with pytest.raises(DenotaError, match="not trained on"):
        read_gold(written(tmp_path, {"text": TEXT, "labels": []}))
    with pytest.raises(DenotaError, match="mixes"):
        read_gold(
            written(tmp_path, {"text": TEXT, "labels": []}, {"text": TEXT, "mentions": []}), elevant=True
        )


def voyages(folder):
    """In each, the gazetteer has the first name and cannot have the second."""
    text = "She flew from the United States to Qwzxville <b>."
    labels = [
        {"span": [18, 31], "entity_id": "Q30", "name": "United States of America"},
        {"span": [35, 44], "entity_id": "Q999", "name": "<i>Qwzxville"},
    ]
    return written(folder, *({"id": f"{n}", "text": text, "labels": labels} for n in range(12)))


def test_the_command_links_from_raw_text_and_says_when_it_compared_names(tmp_path):
    done = denota("evaluate", voyages(tmp_path), "--json")
    printed = json.loads(done.stdout)
    figures = {name: each["denota"]["value"] for name, each in printed["figures"].items()}
    assert [figures[f"end-to-end {name}"] for name in ("precision", "recall", "F1")] == pytest.approx(
        [100, 50, 200 / 3]
    )
    assert printed["compared_by_name"] == 12
    assert "compared by name" in done.stderr


def test_the_halves_share_out_the_documents_and_the_scored_one_lists_no_errors(tmp_path):
    gold, pages = voyages(tmp_path), {}
    for half in "read", "scored":
        denota("evaluate", gold, "--half", half, "--report", tmp_path / f"{half}.html")
        pages[half] = (tmp_path / f"{half}.html").read_text("utf-8")
    sizes = [int(page.partition(" documents")[0].split()[-1]) for page in pages.values()]
    assert sum(sizes) == 12
    assert min(sizes) > 0
    assert "&lt;i&gt;Qwzxville" in pages["read"]
    assert "Qwzxville" not in pages["scored"]
