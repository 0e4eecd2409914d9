"""What the code of commit b43683f stored opens whole. make_format_1.py wrote it, with that code's own answers."""

import json
import subprocess
import sys
import tarfile
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest
from helpers import build_kb, denota, dump_xml, json_lines, links, with_its_country

from denota import DenotaError, Linker
from denota.errors import DamagedKb
from denota.kb.folder import read_manifest


@pytest.fixture
def stored(tmp_path):
    with tarfile.open(Path(__file__).with_name("format-1.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path / "kb", json.loads((tmp_path / "said.json").read_bytes())


def contents(folder):
    return {
        path: path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file() and "derived" not in path.parts
    }


def assert_whole(kb, said):
    linker = Linker(kb, lang="en")
    for old in said["entities"]:
        new = json.loads(json.dumps(asdict(linker.entity(old["id"]))))
        assert {field: new[field] for field in old} == with_its_country(old)
    for old, new in zip(said["linked"], linker.link_all(said["texts"]), strict=True):
        assert [(each.text, each.entity) for each in new.mentions] == [
            (each["text"], each["entity"]) for each in old["mentions"]
        ]


def test_the_kb_its_additions_and_its_models_open_and_stay_as_they_were(stored):
    kb, said = stored
    before = contents(kb)
    assert_whole(kb, said)
    linker = Linker(kb, recognizer=kb.parent / "ships.npz")
    assert (
        linker.model.right.slope
        == json.loads(np.load(kb / "models" / "linker-default.npz")["header"].tobytes())["calibration"][
            "right"
        ][0]
    )
    (ship,), (old,) = linker.link(said["ships"]["text"]).mentions, said["ships"]["mentions"]
    assert (ship.text, ship.type) == (old["text"], old["type"]) == ("Florence", "ORG")
    assert linker.entity("Q16557").id == "Dallas"
    for preset in "santos", "websail":
        assert links(Linker(kb, preset=preset).link(said["texts"][0]))["NASA"] == "NASA"
    assert contents(kb) == before
    assert denota("info", kb, "--verify").returncode == 0


def test_the_vectors_are_the_same(stored):
    (tables,) = stored[0].glob("tables-*")
    (layer,) = Linker(stored[0]).stack.parts[0].built.layers
    for name in "body", "lead", "title", "context", "outlinks", "inlinks":
        sizes = np.diff(np.fromfile(tables / f"{name}.offsets", "<i8"))
        old = np.arange(len(sizes)).repeat(sizes), np.fromfile(tables / f"{name}.keys", "<u4")
        new = layer.bags(name, np.arange(len(layer)))
        weights = dict(
            zip(zip(*old, strict=True), np.fromfile(tables / f"{name}.weights", "<f2").tolist(), strict=True)
        )
        assert dict(zip(zip(new.rows, new.keys, strict=True), new.weights, strict=True)) == pytest.approx(
            weights, abs=0.05
        )


@pytest.mark.parametrize("cache_too", [False, True])
def test_it_opens_from_a_read_only_folder(stored, tmp_path, monkeypatch, cache_too):
    kb, said = stored
    kb.chmod(0o555)
    # No folder can be made under a file.
    monkeypatch.setenv("DENOTA_HOME", str(kb / "denota.json" if cache_too else tmp_path / "home"))
    first, second = (denota("link", "--kb", kb, "--text", said["texts"][2]) for _ in range(2))
    entities = [each["entity"] for each in said["linked"][2]["mentions"]]
    assert [each["entity"] for each in json_lines(second.stdout)[0]["mentions"]] == entities
    assert ("Converting" in first.stderr, "Converting" in second.stderr) == (True, cache_too)
    assert not (kb / "derived").exists()


KILLED = """
import os, sys
from pathlib import Path
from denota.build.migrate import migrate
replace = Path.replace
def dying(self, target):
    if sys.argv[2] in Path(target).as_posix():
        os.kill(os.getpid(), 9)
    return replace(self, target)
Path.replace = dying
migrate(Path(sys.argv[1]))
"""


def test_a_migration_survives_a_kill_at_each_step(stored):
    kb, said = stored
    before = contents(kb)
    # While the copy is made, while it is put in the folder, and just before the switch.
    for moment in "scratch/kb/tables-", f"{kb}/tables-", f"{kb}/denota.json":
        assert (
            subprocess.run(
                [sys.executable, "-c", KILLED, kb, moment], check=False, capture_output=True
            ).returncode
            == -9
        )
        assert before.items() <= contents(kb).items()
    assert_whole(kb, said)
    assert "now in format 2" in denota("migrate", kb).stdout
    assert (read_manifest(kb).format, len(list(kb.glob("tables-*"))), list(kb.glob("derived/converted"))) == (
        2,
        1,
        [],
    )
    assert_whole(kb, said)


def test_old_damage_is_not_converted(stored):
    (facts,) = stored[0].glob("tables-*/facts.bin")
    facts.write_bytes(facts.read_bytes()[::-1])
    with pytest.raises(DamagedKb, match=r"facts\.bin"):
        Linker(stored[0])


def test_a_rebuild_knows_its_sources_and_keeps_what_the_user_made(stored, tmp_path):
    kb, _ = stored
    Linker(kb)
    (tmp_path / "newer.xml").write_bytes(dump_xml({"Leeds": "Text."}))
    with pytest.raises(DenotaError, match=r"would drop list\.csv; items\.json\."):
        build_kb([tmp_path / "newer.xml"], kb)
    build_kb([tmp_path / "newer.xml"], kb, replace=True)
    assert [Linker(kb).entity(key).name for key in ("Leeds", "b1")] == ["Leeds", "Joan Armstrong"]
    assert not (kb / "derived" / "converted").exists()
