import json
import re

import pytest
from helpers import EXAMPLES, denota, dump_xml, json_lines


def test_build_then_link_json_lines(tmp_path):
    assert denota("build", EXAMPLES / "wiki.xml", "-o", tmp_path / "kb").returncode == 0
    document = {
        "id": "a1",
        "lang": "en",
        "text": "Okafor visited Dallas.",
        "mentions": [{"start": 0, "end": 6}, {"start": 15, "end": 21}],
    }
    (tmp_path / "in.jsonl").write_text(json.dumps(document))
    assert (
        denota("link", tmp_path / "in.jsonl", "--kb", tmp_path / "kb", "-o", tmp_path / "out.jsonl").stdout
        == ""
    )
    (linked,) = json_lines((tmp_path / "out.jsonl").read_text())
    assert all(0.5 < mention.pop("confidence") <= 1 for mention in linked["mentions"])
    cluster = linked["mentions"][0]["cluster"]
    assert re.fullmatch(r"NIL\d{18}", cluster)
    assert linked == {
        **document,
        "mentions": [
            {"start": 0, "end": 6, "text": "Okafor", "type": "PER", "entity": None, "cluster": cluster},
            {
                "start": 15,
                "end": 21,
                "text": "Dallas",
                "type": "LOC",
                "entity": "Dallas",
                "kind": "settlement",
                "country": "United States",
                "country_code": "US",
                "ids": ["Dallas"],
                "name": "Dallas",
                "url": "https://en.wikipedia.org/wiki/Dallas",
                "lat": 32.78333,
                "lon": -96.8,
            },
        ],
    }


def test_the_examples_link_against_the_default_kb(world):
    documents = json_lines(denota("link", *(EXAMPLES / f"{lang}.txt" for lang in ("en", "pt", "es"))).stdout)
    assert [document["lang"] for document in documents] == ["en", "pt", "es"]
    countries = {each["text"]: each.get("country") for document in documents for each in document["mentions"]}
    assert [countries[name] for name in ("Paris", "Porto", "Córdoba", "Keller")] == [
        "United States",
        "Portugal",
        "Argentina",
        None,
    ]


def test_the_terminal_view_passes_no_control_characters(example_kb):
    shown = denota(
        "link", "--kb", example_kb.folder, "--format", "text", "--text", "[red]\x1b[2J He left Dallas."
    ).stdout
    assert "[red]" in shown
    assert "\x1b" not in shown
    assert ["Dallas", "LOC", "Dallas,"] in [line.split()[:3] for line in shown.splitlines()]


def test_info_describes_a_kb_an_entity_and_a_name(example_kb):
    assert ["entities", "20"] in [
        line.split() for line in denota("info", example_kb.folder).stdout.splitlines()
    ]
    assert "24,476" in denota("info", example_kb.folder, "Paris, Texas").stdout
    assert denota("info", example_kb.folder, "armstrong").stdout.count("40%") == 2


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("link nothing.txt", 1, "no file nothing.txt"),
        ("build nothing.xml -o kb", 1, "no file or folder nothing.xml"),
        ("build cut.xml -o kb", 1, "cut short"),
        ("build empty.xml -o kb", 1, "no articles"),
        ("link --text Paris --kb .", 1, "is not a KB"),
        ("link --text Paris --lang xx", 2, "'xx' is not supported"),
        ("build empty.xml -o kb --lang xx", 2, "'xx' is not supported"),
    ],
)
def test_mistakes_get_one_clear_message(tmp_path, arguments, status, message):
    (tmp_path / "cut.xml").write_bytes(dump_xml({"A": "a", "B": "b"})[:-30])
    (tmp_path / "empty.xml").write_bytes(dump_xml({}))
    done = denota(*arguments.split(), cwd=tmp_path)
    (complaint,) = [line for line in done.stderr.splitlines() if line.startswith("denota:")]
    assert (done.returncode, done.stdout) == (status, "")
    assert message in complaint
    assert not (tmp_path / "kb").exists()
