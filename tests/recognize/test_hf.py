import json
import pickle
import shutil
from concurrent.futures import ThreadPoolExecutor

import anyio
import numpy as np
import pytest
from helpers import denota, json_lines, links

from denota import Linker, errors
from denota.errors import DenotaError
from denota.pipeline.recognize.hf_ner import HfRecognizer
from denota.pipeline.recognize.tagged_pieces import Piece, TagSet
from denota.serve.service import Watcher


def names(text, spans):
    return [
        (text[each.start : each.end], max(each.probabilities, key=each.probabilities.get)) for each in spans
    ]


def decoded(text, tagged):
    """`tagged` has each piece's start, end, word and label."""
    labels = sorted({"PER", *(label for *_, label in tagged)})
    pieces = [Piece(*place, np.array(labels) == label) for *place, label in tagged]
    return names(text, TagSet(labels, "test").spans(text, pieces))


@pytest.mark.parametrize(
    "labels",
    [
        "B-PER I-PER B-PER O B-LOC O",
        "I-PER I-PER B-PER O I-LOC O",
        "B-PER L-PER U-PER O U-LOC U-DATE",
        "B-PERSON E-PERSON I-PERSON O S-GPE S-DATE",
        "B_person-actor I_person-actor B_person-other O B_location-GPE O",
        "PESSOA-B PESSOA-I PESSOA-B O LOCAL-B TEMPO-B",
    ],
)
def test_every_scheme_of_labels_gives_the_same_names(labels):
    tagged = [(4 * at, 4 * at + 3, at, label) for at, label in enumerate(labels.split())]
    assert decoded("Ana Paz Rui saw Rio May", tagged) == [("Ana Paz", "PER"), ("Rui", "PER"), ("Rio", "LOC")]


@pytest.mark.parametrize(
    ("text", "tagged", "found"),
    [
        ("Ana Paz Rio", [(0, 3, 0, "PER"), (4, 7, 1, "PER"), (8, 11, 2, "LOC")], ["Ana Paz", "Rio"]),
        ("Ana\n\nRui", [(0, 3, 0, "PER"), (5, 8, 1, "PER")], ["Ana", "Rui"]),
        ("Okafor", [(0, 2, 0, "B-PER"), (2, 4, 0, "O"), (4, 6, 0, "B-LOC")], ["Okafor"]),
        ("comparison", [(0, 3, 0, "O"), (3, 8, 0, "B-LOC"), (8, 10, 0, "O")], []),
        ("to Paris,", [(0, 2, 0, "O"), (2, 8, 1, "B-LOC"), (8, 9, 1, "O")], ["Paris"]),
        ("to Évora", [(0, 2, 0, "O"), (2, 3, 1, "B-LOC"), (3, 4, 1, "O"), (3, 8, 1, "O")], ["Évora"]),
        ("to\nRio -", [(0, 2, 0, "O"), (2, 3, 1, "O"), (3, 6, 2, "B-LOC"), (7, 8, 3, "B-LOC")], ["Rio"]),
        ("a" * 1001, [(0, 1001, 0, "B-PER")], []),
    ],
)
def test_names_are_whole_words(text, tagged, found):
    assert [name for name, _ in decoded(text, tagged)] == found


LABELS = ["O", "B-PER", "I-PER", "B-LOC"]
WORDS = {"Louis": "B-PER", "Arm": "I-PER", "##strong": "O", "Dallas": "B-LOC", "x": "O", "##x": "B-LOC"}


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    """A BERT with windows of 18 pieces and no layers, whose weights give each piece its label in WORDS."""
    torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")
    vocabulary = dict.fromkeys(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"], "O") | WORDS
    config = transformers.BertConfig(
        vocab_size=len(vocabulary),
        hidden_size=len(LABELS),
        num_hidden_layers=0,
        num_attention_heads=1,
        max_position_embeddings=20,
        id2label=dict(enumerate(LABELS)),
    )
    model, one_hot = transformers.BertForTokenClassification(config), torch.eye(len(LABELS))
    model.bert.embeddings.word_embeddings.weight.data = (
        9 * one_hot[list(map(LABELS.index, vocabulary.values()))]
    )
    model.classifier.weight.data = 2 * one_hot
    folder = tmp_path_factory.mktemp("tiny")
    model.save_pretrained(folder)
    numbers = {word: at for at, word in enumerate(vocabulary)}
    transformers.BertTokenizer(vocab=numbers, do_lower_case=False).save_pretrained(folder)
    return folder


def test_no_name_is_cut_lost_or_doubled_at_a_seam(tiny):
    recognizer = HfRecognizer(str(tiny))
    for shift in range(16):
        text = "x " * shift + "Louis Armstrong xxx Dallas " * 30
        assert (
            names(text, recognizer.find(text, "en")) == [("Louis Armstrong", "PER"), ("Dallas", "LOC")] * 30
        )


def test_a_type_is_a_guess_with_probabilities(tiny):
    recognizer = HfRecognizer(str(tiny))
    [span] = recognizer.find("\ud800 Dallas", "en")
    assert (span.start, span.end, span.type) == (2, 8, None)
    assert span.probabilities == pytest.approx({"PER": 0.019, "ORG": 0, "LOC": 0.971, "MISC": 0}, abs=0.005)
    assert [recognizer.find(text, "en") for text in ("", " \n", "\u200b")] == [[], [], []]


def test_it_serves_threads_and_survives_pickling(tiny, example_kb):
    linker = pickle.loads(
        pickle.dumps(Linker(example_kb.folder, lang="en", recognizer=HfRecognizer(str(tiny))))
    )
    with ThreadPoolExecutor(4) as threads:
        linked = list(threads.map(linker.link, ["x " * n + "Louis Armstrong in Dallas." for n in range(24)]))
    assert [list(links(each)) for each in linked] == [["Louis Armstrong", "Dallas"]] * 24


def test_the_server_uses_it(tiny, example_kb):
    service = anyio.run(Watcher([str(example_kb.folder)], f"hf:{tiny}").current)
    assert list(links(service.linker.link("He saw Louis Armstrong and Okafor."))) == ["Louis Armstrong"]


def test_the_command_uses_it_in_worker_processes(tiny, example_kb, tmp_path):
    (tmp_path / "in.jsonl").write_text('{"text": "He saw Louis Armstrong and Okafor.", "lang": "en"}\n' * 3)
    options = "--kb", example_kb.folder, "--recognizer", f"hf:{tiny}", "--jobs", 2
    done = denota("link", tmp_path / "in.jsonl", *options, "-o", tmp_path / "out.jsonl")
    assert done.returncode == 0, done.stderr
    linked = json_lines((tmp_path / "out.jsonl").read_text())
    assert [[mention["text"] for mention in each["mentions"]] for each in linked] == [["Louis Armstrong"]] * 3


@pytest.mark.parametrize(
    ("config", "without", "message"),
    [
        ({"architectures": ["BertForMaskedLM"]}, None, "is a BertForMaskedLM, and not a token classifier"),
        ({"num_hidden_layers": 1}, None, "has no weights for"),
        ({"id2label": dict(enumerate(["NOUN", "VERB", "ADJ", "X"]))}, None, "its labels are NOUN, VERB"),
        ({"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}, None, "runs no code"),
        ({}, "tokenizer*", "has no tokenizer"),
        ({}, "*.safetensors", "Cannot load"),
    ],
)
def test_a_model_that_cannot_serve_is_refused(tiny, tmp_path, config, without, message):
    folder = shutil.copytree(tiny, tmp_path / "model", ignore=without and shutil.ignore_patterns(without))
    (folder / "config.json").write_text(json.dumps(json.loads((tiny / "config.json").read_text()) | config))
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    with pytest.raises(DenotaError, match=message):
        HfRecognizer(str(folder))
    assert not (tmp_path / "ran").exists()


def test_a_missing_folder_or_extra_is_named(tiny, tmp_path, monkeypatch):
    with pytest.raises(DenotaError, match=r"Cannot load hf:.*nowhere"):
        HfRecognizer(str(tmp_path / "nowhere"))
    monkeypatch.setattr(errors, "find_spec", lambda _: None)
    with pytest.raises(DenotaError, match="'hf' extra"):
        HfRecognizer(str(tiny))


def test_a_real_model(example_kb):
    pytest.importorskip("transformers")
    try:
        pytest.importorskip("huggingface_hub").hf_hub_download("dslim/bert-base-NER", "config.json")
    except OSError:
        pytest.skip("needs the Hugging Face hub")
    sentence = "The trumpeter Louis Armstrong met Chukwuemeka Okafor of Siemens in Dallas. "
    linked = Linker(example_kb.folder, recognizer="hf:dslim/bert-base-NER").link(sentence * 30)
    found = [("Louis Armstrong", "PER"), ("Chukwuemeka Okafor", "PER"), ("Siemens", "ORG"), ("Dallas", "LOC")]
    assert [(mention.text, mention.type) for mention in linked.mentions] == found * 30
    assert links(linked)["Louis Armstrong"] == "Louis Armstrong"
