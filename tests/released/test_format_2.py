"""What the code of commit 7c991e3 stored opens whole. make_format_2.py wrote it, with that code's own answers."""

import json
import tarfile
from dataclasses import asdict
from pathlib import Path

import pytest
from helpers import denota, links

from denota import Linker


@pytest.fixture
def said(tmp_path, monkeypatch):
    with tarfile.open(Path(__file__).with_name("format-2.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DENOTA_HOME", str(tmp_path / "home"))
    return json.loads(Path("said.json").read_bytes())


def assert_has_entities(linker, said):
    for old in said["entities"]:
        new = json.loads(json.dumps(asdict(linker.entity(old["id"]))))
        assert {field: new[field] for field in old} == old


def test_the_kb_its_additions_and_its_models_open(said):
    linker = Linker("kb", lang="en")
    assert_has_entities(linker, said)
    for old, new in zip(said["linked"], linker.link_all(said["texts"]), strict=True):
        assert links(new) == {each["text"]: each["entity"] for each in old["mentions"]}
    (ship,) = Linker("kb", recognizer="ships.npz").link(said["ships"]["text"]).mentions
    assert (ship.text, ship.type) == ("Florence", "ORG")


def test_the_archive_installs(said):
    assert denota("get", "example.denota").returncode == 0
    assert_has_entities(Linker("example", lang="en"), said)
