"""Lists that are given as KBs, and the joins that a user can see and mend."""

import csv
import io
import json
import os
import pickle

import pytest
from helpers import denota, links, wiki_kb

from denota import DenotaError, Linker
from denota.collection.linking import Linking
from denota.kb.catalog import listed
from denota.kb.catalog.joins import join_rows
from denota.kb.catalog.naming import Address

PARIS_TEXAS = "geonames:4717560"


@pytest.fixture
def clients(tmp_path):
    (tmp_path / "clients.csv").write_text("id,name,type\nc1,Redwater Logistics,ORG\n")
    return tmp_path / "clients.csv"


def test_a_file_is_built_once_and_again_when_its_content_changes(clients, monkeypatch):
    text = "Ana Okafor works for Redwater Logistics."
    linker = Linker(clients)
    assert links(linker.link(text)) == {"Ana Okafor": None, "Redwater Logistics": "c1"}
    assert [each.name for each in clients.parent.iterdir()] == ["clients.csv"]
    with monkeypatch.context() as patch:
        patch.setattr(listed, "_build", lambda *_: pytest.fail("built again"))
        os.utime(clients, (1, 1))
        assert pickle.loads(pickle.dumps(linker)).match(["Redwater Logistics Ltd"])[0].entity == "c1"
    revision = Address.of(clients).revision()
    clients.write_text("id,name,type\nc2,Ana Okafor,PER\n")
    assert Address.of(clients).revision() != revision
    assert links(Linker(clients).link(text)) == {"Ana Okafor": "c2", "Redwater Logistics": None}


def test_a_collection_finds_the_file_from_any_folder(clients, monkeypatch):
    monkeypatch.chdir(clients.parent)
    linking = Linking().changed(["clients.csv"], None, None)
    monkeypatch.chdir(clients.parent.parent)
    assert linking.linker().entity("c1").name == "Redwater Logistics"
    clients.unlink()
    with pytest.raises(DenotaError, match="no list of entities at"):
        linking.linker()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("list.csv", "id,name\n1,Ana\n1,Rui\n", "line 3"),
        ("list.csv", "id,title\n1,Ana\n", "denota build"),
        ("dump.xml", "<mediawiki>", "nor a list of entities"),
    ],
)
def test_a_bad_file_is_refused(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(DenotaError, match=message):
        Linker(tmp_path / name)


def test_the_list_is_neither_overwritten_nor_added_to(clients):
    before = clients.read_text()
    assert "also an input" in denota("link", "--text", "Ana", "--kb", clients, "-o", clients).stderr
    assert "Edit the list itself" in denota("remove", clients, "c1").stderr
    assert clients.read_text() == before


@pytest.mark.parametrize("other", ["Paris, Texas", PARIS_TEXAS])
def test_not_same_as_parts_a_pair_through_a_third_layer(clients, example_kb, world, other):
    clients.write_text(f'id,name,lat,lon,same_as,not_same_as\nc1,Paris,33.7,-95.6,"Paris, Texas","{other}"\n')
    linker = Linker([clients, example_kb.folder, "default"])
    assert (linker.entity("c1").ids, linker.entity(PARIS_TEXAS).ids) == (
        ("c1",),
        ("Paris, Texas", PARIS_TEXAS),
    )


def test_an_addition_parts_a_page_from_a_place(kb, world, tmp_path):
    (tmp_path / "mend.jsonl").write_text(
        json.dumps({"id": "Dallas", "name": "Dallas", "not_same_as": ["geonames:4684888"]})
    )
    denota("add", kb, tmp_path / "mend.jsonl")
    page = Linker([kb, "default"]).entity("Dallas")
    assert (page.ids, page.links > 0) == (("Dallas",), True)


def test_only_a_sure_pair_is_joined_and_a_doubtful_entry_stays_a_runner_up(clients, tmp_path):
    pages = {
        "Michael Jordan": "Michael Jordan (born 1963) is an American basketball player, who played for Chicago.",
        "Boeing": "Boeing is an American company that makes aircraft.",
        "Neil Armstrong": "Neil Armstrong (born 1930) was an American astronaut, who walked on the Moon.",
    }
    pages |= {
        f"Story {number}": "[[Michael Jordan]] played basketball. [[Boeing]], [[Neil Armstrong]], [[Ondina Vasterling]]."
        for number in range(8)
    }
    clients.write_text(
        "id,name,aliases,description\n1,Michael Jordan,,\n2,THE BOEING COMPANY,,\n3,Neil Armstrong,,Plumber in Leeds\n"
        "4,ONDINA MARIA VASTERLING DA COSTA,ONDINA VASTERLING,\n"
    )
    linker = Linker([clients, wiki_kb(tmp_path / "wiki", pages).folder])
    stack = linker.stack
    rows = list(join_rows(stack.placed, stack.kb.layering, stack.parts[0]))
    assert [(row.id, row.status, row.other) for row in rows] == [
        ("1", "in doubt", "Michael Jordan"),
        ("2", "joined", "Boeing"),
        ("4", "joined", "Ondina Vasterling"),
    ]
    assert "a common name" in rows[0].reason and rows[0].probability < rows[1].probability
    # The surname with the article's own words, so that the entry's whole name does not decide.
    (mention,) = linker.link("Jordan played basketball for the team.", spans=[(0, 6)]).mentions
    assert [each.entity for each in mention.candidates] == ["Michael Jordan", "1"]


def test_joins_are_announced_once_and_listed(clients, example_kb, capfd):
    clients.write_text(
        "id,name,same_as,not_same_as\n1,=Pops,Satchmo,\n2,Ana Okafor,Nobody,\n3,Buzz Aldrin,,Buzz Aldrin\n4,Rui Brandt,,\n"
    )
    Linker([clients, example_kb.folder])
    assert capfd.readouterr().err == ""
    command = "info", "--kb", clients, "--kb", example_kb.folder, "--joins"
    first, second = denota(*command), denota(*command)
    assert "4 entries in clients.csv: 1 joined to another layer, 0 in doubt" in first.stderr
    assert "1 same_as matched nothing in these KBs: 'Nobody'" in first.stderr
    assert "clients.csv" not in second.stderr
    assert [
        (row["name"], row["status"], row["other"]) for row in csv.DictReader(io.StringIO(second.stdout))
    ] == [
        ("'=Pops", "joined", "Louis Armstrong"),
        ("Ana Okafor", "unmatched", "Nobody"),
        ("Buzz Aldrin", "parted", "Buzz Aldrin"),
    ]
