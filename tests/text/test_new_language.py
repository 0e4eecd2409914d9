"""A fourth language, from data alone."""

import itertools
import json
import subprocess
import sys

import pytest
from helpers import denota, dump_xml, json_lines

SETTINGS = """
name = "Italiano"
stemmer = "italian"
locales = ["it"]

[words]
stop_words = "a che con della di e ha il in la nel per una è ieri"
particles = "di della"

[demonym_endings]
o = ["a", "i", "e"]

[wiki]
infobox_prefix = ""

[wiki.infoboxes]
PER = ["bio"]
"""
PEOPLE = ["Marco Rossi", "Giulia Bianchi", "Luca Ferrari", "Anna Romano", "Paolo Greco", "Sara Conti"]
TOWNS = ["Roma", "Milano", "Napoli", "Torino", "Genova"]
FRAMES = [
    "Ieri {} ha parlato con la stampa a {} per una ora .",
    "Il sindaco {} è arrivato a {} nel pomeriggio .",
    "Secondo {} la squadra di {} ha vinto la partita .",
]
PAGES = {
    "Giuseppe Verdi": "{{Bio}}'''Giuseppe Verdi''' è un compositore di opere, morto a [[Firenze]].",
    "Firenze": "'''Firenze''' è una città. [[Giuseppe Verdi|Verdi]] ha scritto opere a [[Roma]].",
}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("DENOTA_HOME", str(tmp_path))
    (tmp_path / "data" / "languages" / "it").mkdir(parents=True)
    (tmp_path / "data" / "languages" / "it" / "language.toml").write_text(SETTINGS, encoding="utf-8")
    return tmp_path / "data" / "languages" / "it"


def labelled():
    for frame, person, town in itertools.product(FRAMES, PEOPLE, TOWNS):
        text = frame.format(person, town)
        names = ((text.index(name), name, kind) for name, kind in ((person, "PER"), (town, "LOC")))
        yield json.dumps(
            {
                "text": text,
                "mentions": [{"start": at, "end": at + len(name), "type": kind} for at, name, kind in names],
            }
        )


def test_it_is_trained_and_linked_with(folder, tmp_path):
    (tmp_path / "dump.xml").write_bytes(dump_xml(PAGES, "it"))
    (tmp_path / "train.jsonl").write_text("\n".join(labelled()))
    assert denota("build", tmp_path / "dump.xml", "-o", tmp_path / "kb", "--jobs", 1).returncode == 0
    link = (
        "link",
        "--kb",
        tmp_path / "kb",
        "--text",
        "Ieri Giuseppe Verdi ha parlato con Elena Moretti a Firenze per una ora.",
    )
    assert "denota train recognizer" in denota(*link).stderr

    training = (
        "train",
        "recognizer",
        tmp_path / "train.jsonl",
        "--lang",
        "it",
        "--words",
        tmp_path / "dump.xml",
    )
    assert denota(*training, "-o", folder / "recognizer.npz").returncode == 0
    (linked,) = json_lines(denota(*link).stdout)
    assert linked["lang"] == "it"
    assert [(each["text"], each["entity"]) for each in linked["mentions"]] == [
        ("Giuseppe Verdi", "Giuseppe Verdi"),
        ("Elena Moretti", None),
        ("Firenze", "Firenze"),
    ]


NAMES_OF_GERMANY = """
from denota.kb.catalog.shipped import gazetteer_folder
from denota.build.sources.gazetteer.aliases import coded_names
print(gazetteer_folder().name, *(name for name, _ in coded_names("DE")), sep="\\n")
"""


def test_its_names_for_places_reach_a_new_gazetteer(folder):
    def names():
        return subprocess.check_output([sys.executable, "-c", NAMES_OF_GERMANY], text=True).splitlines()

    before = names()
    (folder / "places.tsv").write_text("DE\tRepubblica federale\tRFT\ttedesco\n")
    after = names()
    assert before[0] != after[0]
    assert set(after[1:]) - set(before) == {
        "Repubblica federale",
        "RFT",
        "tedesco",
        "tedesca",
        "tedesci",
        "tedesce",
    }


@pytest.mark.parametrize(
    ("settings", "cause"),
    [("name = ", "line 1"), ('name = "X"', "stop_words"), ("colour = 1\n" + SETTINGS, "colour")],
)
def test_a_faulty_language_names_its_file(folder, example_kb, settings, cause):
    (folder / "language.toml").write_text(settings + "\n", encoding="utf-8")
    said = denota("link", "--kb", example_kb.folder, "--text", "He left Dallas today.").stderr
    assert ("language.toml" in said, cause in said) == (True, True)
