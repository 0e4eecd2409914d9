import csv
import json
import subprocess
import sys

from helpers import EXAMPLES, build_kb, denota, json_lines, links

from denota import Linker
from denota.kb.additions import read_additions

BAKER = 'id,name,type,description\nb1,Joan Armstrong,PER,"Baker in Leeds, known for her sourdough bread and her bakery"\n'


def add(kb, content, name="new.csv"):
    (kb.parent / name).write_text(content, encoding="utf-8")
    return denota("add", kb, kb.parent / name)


def test_an_added_entity_wins_only_where_its_description_fits(kb):
    assert (
        add(kb, BAKER + "b2,Neil Armstrong,PER,Plumber in Leeds who repairs boilers and pipes\n").returncode
        == 0
    )
    linker = Linker(kb)
    assert links(linker.link("Armstrong sold sourdough bread at her bakery."))["Armstrong"] == "b1"
    assert links(linker.link("Armstrong joined NASA in 1962"))["Armstrong"] == "Neil Armstrong"
    assert (
        links(linker.link("Neil Armstrong came to repair the boiler and the pipes."))["Neil Armstrong"]
        == "b2"
    )
    assert links(linker.link("Neil Armstrong walked on the Moon."))["Neil Armstrong"] == "Neil Armstrong"


def test_an_own_name_is_found_in_lower_case_or_misspelt(kb):
    add(kb, "id,name,type\nz,Zorblatt Widgets,ORG\n")
    linker = Linker(kb)
    assert links(linker.link("We still owe zorblatt widgets for the parts.")) == {"zorblatt widgets": "z"}
    assert links(linker.link("We still owe Zorblat Widgets for the parts.")) == {"Zorblat Widgets": "z"}


def test_a_known_id_is_amended_and_keeps_its_links(kb):
    add(kb, "id,name,aliases\nLouis Armstrong,Louis Armstrong,Pops\n")
    entity = Linker(kb).entity("Louis Armstrong")
    assert (entity.links, entity.aliases[0], entity.type) == (5, "Pops", "PER")


def test_a_removed_entitys_name_is_nil_and_not_its_namesake(kb):
    add(kb, BAKER)
    assert denota("remove", kb, "b1", "Nobody").returncode == 1
    assert Linker(kb).entity("b1") is not None
    denota("remove", kb, "b1", "Paris")
    linker = Linker(kb)
    assert linker.entity("b1") is None
    assert links(linker.link("Paris is the capital of France.")) == {"Paris": None, "France": "France"}


def test_a_bad_row_changes_nothing(kb):
    done = add(kb, BAKER + ",Nameless,,\n")
    assert (done.returncode, read_additions(kb).entries) == (1, {})
    assert "line 3" in done.stderr


def test_additions_survive_a_rebuild_and_can_be_exported(kb, tmp_path):
    add(kb, BAKER + "=cmd,-Minus,,\n")
    (tmp_path / "more.csv").write_text("id,name\nm,More\n")
    build_kb([EXAMPLES / "wiki.xml", tmp_path / "more.csv"], kb)
    assert Linker(kb).entity("b1").name == "Joan Armstrong"
    before = read_additions(kb).entries
    for name in "out.csv", "out.jsonl":
        denota("export", kb, "-o", tmp_path / name)
        (kb / "additions.json").unlink()
        denota("add", kb, tmp_path / name)
        assert read_additions(kb).entries == before


WRITER = """
import os, sys
from pathlib import Path
from denota.kb.additions import changing_additions
for number in range(25):
    with changing_additions(Path(sys.argv[1])) as additions:
        additions.entries[f"{sys.argv[2]}{number}"] = {"id": f"{sys.argv[2]}{number}", "name": "X"}
        if sys.argv[2] == "killed" and number == 5:
            os.fsync = lambda _: os.kill(os.getpid(), 9)
"""


def test_writers_take_turns_and_a_kill_loses_only_its_own_change(kb):
    for writer in [
        subprocess.Popen([sys.executable, "-c", WRITER, kb, name]) for name in ("a", "b", "killed")
    ]:
        writer.wait()
    assert len(read_additions(kb).entries) == 55


def test_the_default_kbs_additions_are_not_in_the_cache(tmp_path, home, own_home):
    (tmp_path / "new.csv").write_text(BAKER)
    assert denota("add", "default", tmp_path / "new.csv").returncode == 0
    assert list(read_additions(tmp_path / "data" / "gazetteer").entries) == ["b1"]
    assert not list((home / "cache").rglob("additions*"))
    assert links(Linker().link("Joan Armstrong bakes in Leeds.")) == {
        "Joan Armstrong": "b1",
        "Leeds": "geonames:2644688",
    }


def test_link_see_who_is_missing_add_them_and_link_again(kb, tmp_path):
    texts = [
        "Maria Okafor opened a depot in Dallas.",
        "The depot is busy, said Ms. Okafor.",
        "Miles Davis played jazz.",
    ]
    (tmp_path / "in.jsonl").write_text("\n".join(json.dumps({"text": text}) for text in texts))
    denota("link", tmp_path / "in.jsonl", "--kb", kb, "--new-entities", tmp_path / "new.csv")
    with (tmp_path / "new.csv").open(encoding="utf-8-sig") as file:
        okafor, davis = csv.DictReader(file)
    assert [okafor[column] for column in ("name", "aliases", "type", "count")] == [
        "Maria Okafor",
        "Okafor",
        "PER",
        "2",
    ]
    assert (okafor["contexts"], davis["name"]) == (f"{texts[0]} | {texts[1]}", "Miles Davis")
    denota("add", kb, tmp_path / "new.csv")
    again = json_lines(denota("link", tmp_path / "in.jsonl", "--kb", kb).stdout)
    assert [each["mentions"][0]["entity"] for each in again] == [okafor["id"], okafor["id"], davis["id"]]


def test_a_kb_of_ones_own(tmp_path):
    (tmp_path / "own.csv").write_text(
        "id;nome;descrição;links\n1;Ana Silva;Médica de cardiologia no hospital;3\n"
        "2;Ana Silva;Treinadora de futebol do clube;\n"
        "3;Rui Brandão;Diretor do hospital;1|nobody\n",
        encoding="cp1252",
    )
    kb = build_kb([tmp_path / "own.csv"], tmp_path / "kb")
    assert (kb.lang, kb.counts["entities"]) == ("pt", 3)
    linker = Linker(kb.folder)
    assert links(linker.link("A treinadora Ana Silva ganhou o jogo de futebol.")) == {"Ana Silva": "2"}
    assert links(linker.link("Ana Silva operou o doente no hospital de Pedro Matos."))["Ana Silva"] == "1"
