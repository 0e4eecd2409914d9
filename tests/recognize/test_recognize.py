import json
import os
import subprocess
import sys
import tarfile
import textwrap
import unicodedata

import numpy as np
import pytest
import spacy
from helpers import EXAMPLES, ROOT, denota, json_lines, links, list_kb

from denota import DenotaError, Linker, Span
from denota.documents import Document
from denota.formats.read.conll import read_conll
from denota.models.archive import SHIPPED
from denota.pipeline.recognize.alternatives import pieces
from denota.pipeline.recognize.crf import crf_for
from denota.pipeline.tables import Texts


def names(linker, text, **options):
    return [(each.text, each.type) for each in linker.link(text, **options).mentions]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Obama's advisers left the U.S. on Monday, 3 May 2010.", [("Obama", "PER"), ("U.S.", "LOC")]),
        ("John F. Kennedy spoke in St. Louis.", [("John F. Kennedy", "PER"), ("St. Louis", "LOC")]),
        ('She said "Jean-Paul Martin" twice.', [("Jean-Paul Martin", "PER")]),
        ("He moved to New\nYork last year.", [("New\nYork", "LOC")]),
        (
            "O ministro João Pereira da Silva chegou a Brasília.",
            [("João Pereira da Silva", "PER"), ("Brasília", "LOC")],
        ),
        ("El técnico Luis de la Fuente llegó a Sevilla.", [("Luis de la Fuente", "PER"), ("Sevilla", "LOC")]),
        ("It rained on Tuesday, and 42 of the reading rooms were closed in March.", []),
    ],
)
def test_spans(world, text, expected):
    assert names(world, text) == expected


def test_a_possessive_that_belongs_to_the_name_stays(world):
    assert [name for name, _ in names(world, "She had lunch at McDonald's.")] == ["McDonald's"]


@pytest.mark.parametrize("case", [str.lower, str.upper, str.title])
def test_well_known_names_are_found_in_any_case(wiki, case):
    found = links(
        wiki.link(case("yesterday neil armstrong talked about his flight from new orleans to houston"))
    )
    assert list(found.values()) == ["Neil Armstrong", "New Orleans", "Houston"]


def test_an_article_on_an_ordinary_word_is_no_name(wiki):
    assert names(wiki, "the astronaut played jazz on a trumpet") == []


def test_the_longest_known_name_wins(wiki):
    assert links(wiki.link("He trained for the Tour de France.")) == {"Tour de France": "Tour de France"}


@pytest.mark.parametrize("lang", ["en", "pt", "es"])
@pytest.mark.parametrize(
    "change",
    [
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: "👨‍👩‍👧 " + text.replace(", ", ", 🎉"),
        lambda text: textwrap.fill(text, 50).replace("\n", "\r\n"),
    ],
)
def test_accents_emoji_and_line_ends_change_no_answer(world, lang, change):
    def answers(text):
        mentions = world.link(text).mentions
        assert all(text[each.start : each.end] == each.text for each in mentions)
        return [
            (" ".join(unicodedata.normalize("NFC", each.text).split()), each.type, each.entity)
            for each in mentions
        ]

    text = (EXAMPLES / f"{lang}.txt").read_text(encoding="utf-8")
    assert answers(change(text)) == answers(text)


def test_each_shipped_model_is_under_ten_megabytes():
    assert max(path.stat().st_size for path in SHIPPED.iterdir()) < 10e6


@pytest.mark.parametrize(
    "content",
    [
        "-DOCSTART- -X- O O\n\nAna NNP I-NP I-PER\nLuz NNP I-NP I-PER\nin IN I-PP O\nFaro NNP I-NP I-LOC\n",
        "# text = x\r\n1\tAna\tB-PER\t-\r\n2\tLuz\tI-PER\t-\r\n3\tin\tO\t-\r\n4\tFaro\tB-LOC\t-\r\n",
        "Ana B-PERSON\nLuz E-PERSON\nin O\nFaro S-GPE",
    ],
)
def test_conll_dialects(tmp_path, content):
    (tmp_path / "data").write_bytes(content.encode())
    (document,) = read_conll(tmp_path / "data")
    assert (document.text, document.spans) == ("Ana Luz in Faro\n", [Span(0, 7, "PER"), Span(11, 15, "LOC")])


def test_train_a_recogniser_and_use_it(tmp_path, example_kb):
    ships = ["Aurora", "Victoria", "Georgia", "Maria", "Sofia", "Helena"]
    texts = [(f"The crew of the vessel {ship} rested {n}.", ship) for ship in ships for n in range(4)]
    lines = [
        {"text": text, "mentions": [{"start": 23, "end": 23 + len(ship), "type": "ORG"}]}
        for text, ship in texts
    ]
    (tmp_path / "ships.jsonl").write_text("\n".join(map(json.dumps, lines)))
    done = denota("train", "recognizer", tmp_path / "ships.jsonl", "--folds", 3, "-o", tmp_path / "ships.npz")
    shipped, _, trained, _ = next(
        line for line in done.stdout.splitlines() if "recognition F1 " in line
    ).split()[2:]
    assert float(shipped) < 90 < float(trained)
    text = "The crew of the vessel Florence rested."
    assert names(Linker(example_kb.folder, recognizer=tmp_path / "ships.npz"), text) == [("Florence", "ORG")]
    scored = denota(
        "evaluate",
        tmp_path / "ships.jsonl",
        "--kb",
        example_kb.folder,
        "--recognizer",
        tmp_path / "ships.npz",
        "--json",
    )
    assert json_lines(scored.stdout)[0]["figures"]["recognition F1"]["denota"]["value"] == 100
    with pytest.raises(DenotaError, match="not a recogniser"):
        Linker(example_kb.folder, recognizer=tmp_path / "ships.jsonl")


def test_only_training_a_recogniser_needs_crfsuite(tmp_path, monkeypatch):
    with tarfile.open(ROOT / "tests" / "released" / "format-1.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    assert "crf" in np.load(tmp_path / "ships.npz")  # crfsuite's own file
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.modules['pycrfsuite'] = None")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    options = "--kb", list_kb(tmp_path / "list", "name\nAna Luz"), "--recognizer", tmp_path / "ships.npz"
    (linked,) = json_lines(denota("link", *options, "--text", "The Florence sailed at dawn.").stdout)
    assert [(each["text"], each["type"]) for each in linked["mentions"]] == [("Florence", "ORG")]
    refused = denota("train", "recognizer", tmp_path / "said.json", "--folds", 2)
    assert 'pip install ".[train]"' in refused.stderr


@pytest.fixture
def ruler():
    nlp = spacy.blank("en")
    patterns = {"satchmo": "PERSON", "Okafor": "PERSON", "1962": "DATE"}
    nlp.add_pipe("entity_ruler").add_patterns(
        [{"label": label, "pattern": text} for text, label in patterns.items()]
    )
    return nlp


def test_a_spacy_pipeline_as_the_recogniser(tmp_path, example_kb, ruler):
    ruler.to_disk(tmp_path)
    linker = Linker(example_kb.folder, recognizer=f"spacy:{tmp_path}")
    text = "x " * 15_000 + "🎺\r\nIn 1962 satchmo played jazz in Dallas."
    assert links(linker.link(text)) == {"satchmo": "Louis Armstrong", "Dallas": "Dallas"}


def test_denota_as_a_spacy_component(example_kb, ruler):
    ruler.add_pipe("denota", config={"kb": str(example_kb.folder)})
    doc = ruler("In 1962 satchmo played jazz with Okafor.")
    assert [entity.kb_id_ for entity in doc.ents] == ["NIL", "Louis Armstrong", "NIL"]
    assert doc.ents[2]._.denota["cluster"].startswith("NIL")


IN_SPAWNED_PROCESSES = """
import multiprocessing, sys, spacy
multiprocessing.set_start_method("spawn")
nlp = spacy.blank("en")
nlp.add_pipe("entity_ruler").add_patterns([{"label": "GPE", "pattern": "Dallas"}])
nlp.add_pipe("denota", config={"kb": sys.argv[1]})
for doc in nlp.pipe(["He left Dallas."] * 4, n_process=2, batch_size=1):
    print(doc.ents[0].kb_id_, doc.ents[0]._.denota["type"])
"""


def test_the_component_in_spawned_processes(example_kb):
    command = [sys.executable, "-c", IN_SPAWNED_PROCESSES, example_kb.folder]
    assert subprocess.check_output(command, text=True, timeout=120) == "Dallas LOC\n" * 4


def test_a_known_name_may_have_a_possessive_inside(tmp_path):
    linker = Linker(list_kb(tmp_path / "papers", "id,name,type\n1,Murphy's Gazette,ORG\n"))
    assert names(linker, "He wrote for Murphy's Gazette and for Murphy's son.") == [
        ("Murphy's Gazette", "ORG"),
        ("Murphy", "PER"),
    ]


def test_a_span_that_ends_its_sentence_with_a_conjunction_has_pieces():
    tokens = crf_for("en").tokenizer(Texts.of([Document("We met Johnson And")]))
    assert np.transpose(pieces(tokens, np.array([2]), np.array([3]))).tolist() == [[2, 2]]


def test_a_names_setting_is_told_without_the_name():
    crf = crf_for("en")

    def setting(text, word):
        at = np.array([text.split().index(word)])
        return crf.context_probabilities(crf.tokenizer(Texts.of([Document(text)])), at, at)[0].tolist()

    speaker = setting("Victoria said she was tired.", "Victoria")
    assert speaker == setting("Tesco said she was tired.", "Tesco")
    assert max(speaker) == speaker[0]
    assert max(goal := setting("We moved to Victoria last year.", "Victoria")) == goal[2]
