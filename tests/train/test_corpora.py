import gzip
import json

import pytest

from denota.train.corpora import CORPORA, HAREM, for_training, harem_for_scoring, held_back


@pytest.fixture
def data(tmp_path):
    (tmp_path / "ner-train").mkdir()
    for corpus in CORPORA:
        write(tmp_path, corpus.file, "")
    return tmp_path


def write(data, file, text):
    (data / "ner-train" / file).write_bytes(gzip.compress(text.encode()))


def columns(sentence):
    return (
        "".join(f"{token.replace('|', ' ')}{'' if '|' in token else ' O'}\n" for token in sentence.split())
        + "\n"
    )


@pytest.mark.parametrize(
    ("file", "tagged", "text", "names"),
    [
        (
            "en-btc.conll.gz",
            '@|B-PER ann|B-PER I ca n\'t " see " #Leeds|B-LOC ( yet ) !',
            '@ann I can\'t "see" #Leeds (yet)!',
            [("Leeds", "LOC")],
        ),
        (
            "en-wnut17.conll.gz",
            "Dr.|B-person Marsh|I-person saw Jaws|B-creative-work at Acme|B-corporation",
            "Dr. Marsh saw Jaws at Acme",
            [("Marsh", "PER"), ("Jaws", "MISC"), ("Acme", "ORG")],
        ),
        (
            "pt-uner-bosque.iob2.gz",
            "Vive em o Rio|B-LOC Grande|I-LOC de|I-LOC o|I-LOC Sul|I-LOC .",
            "Vive no Rio Grande do Sul.",
            [("Rio Grande do Sul", "LOC")],
        ),
        (
            "pt-paramopama.conll.gz",
            "Ana|PESSOA Dias|PESSOA nasceu em|TEMPO 1950|TEMPO",
            "Ana Dias nasceu em 1950",
            [("Ana Dias", "PER")],
        ),
        (
            "pt-lener-br.conll.gz",
            "Ver art.|B-LEGISLACAO 5|I-LEGISLACAO do|I-LEGISLACAO Código|I-LEGISLACAO Civil|I-LEGISLACAO",
            "Ver art. 5 do Código Civil",
            [("Código Civil", "MISC")],
        ),
        (
            "es-ancora.conll.gz",
            "El Lugo|B-LOC ganó en Lugo|B-LOC , junto al Miño|B-LOC",
            "El Lugo ganó en Lugo, junto al Miño",
            [("Lugo", "ORG"), ("Lugo", "LOC"), ("Miño", "LOC")],
        ),
    ],
)
def test_corpora_become_natural_text_under_one_convention(data, file, tagged, text, names):
    write(data, file, columns(tagged))
    (document,) = for_training(data, file[:2]) + held_back(data, file[:2])
    assert document.text == text
    assert [(text[span.start : span.end], span.type) for span in document.spans] == names


def test_each_document_is_in_one_part(data):
    ids = [f"HAREM-{number}" for number in range(200)]
    write(data, HAREM.file, "\n".join(json.dumps({"id": each, "text": "Olá"}) for each in ids))
    parts = for_training(data, "pt"), held_back(data, "pt"), harem_for_scoring(data)
    assert sorted(each.id for part in parts for each in part) == sorted(ids)
    assert 4 * len(parts[1]) < len(parts[0]) < 9 * len(parts[1])
