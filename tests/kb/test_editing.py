import json

import pytest
from helpers import denota, links
from hypothesis import given
from hypothesis import strategies as st

from denota import Linker
from denota.build.sources.entity_columns import ENTRY_FIELDS
from denota.build.sources.entity_file import EntityFile
from denota.formats.write.rows import write_records
from denota.kb.additions import changing_additions, read_additions, undo_change
from denota.kb.identity import is_same_entity

REDWATER = 'id,name,aliases,type,description\n1,Redwater Logistics,RWL|Redwater,ORG,"Trucks, in Texas"\n'


def add(kb, content, *options):
    (kb.parent / "new.csv").write_text(content, encoding="utf-8")
    return denota("add", kb, kb.parent / "new.csv", *options)


def test_what_a_row_leaves_out_is_kept(kb):
    add(kb, REDWATER)
    before = read_additions(kb).entries["1"]
    assert add(kb, "id,name,url,type\n1,Redwater Logistics,https://example.org/,\n").returncode == 0
    assert read_additions(kb).entries["1"] == before | {"url": "https://example.org/"}
    add(kb, "id,name\n1,RWL\n")
    assert read_additions(kb).entries["1"]["aliases"] == ["Redwater Logistics", "Redwater"]
    add(kb, "id,name\n1,RWL\n", "--replace")
    assert read_additions(kb).entries["1"] == {"id": "1", "name": "RWL"}


def test_an_id_with_an_unrelated_name_changes_nothing_and_is_listed(kb):
    add(kb, REDWATER)
    second = "id,name\n1,Joan Okafor\n2,Rui Brandt\nParis,Paris Hilton\n"
    done = add(kb, second)
    assert done.returncode == 1
    assert "'1' belongs to 'Redwater Logistics', and came with 'Joan Okafor'" in done.stderr
    assert "'Paris Hilton'" in done.stderr

    def names():
        return [Linker(kb).entity(key).name for key in ("1", "2", "Paris")]

    assert names() == ["Redwater Logistics", "Rui Brandt", "Paris"]
    assert add(kb, second, "--replace").returncode == 0
    assert names() == ["Joan Okafor", "Rui Brandt", "Paris Hilton"]


@pytest.mark.parametrize(
    ("known", "other", "same"),
    [
        ("João Brandão", "JOAO BRANDAO", True),
        ("Brandão, João", "João Brandão", True),
        ("Redwater Logistics", "Redwater Logistics Inc.", True),
        ("Redwater Logistcs", "Redwater Logistics", True),
        ("Redwater", "Redwater Logistics", True),
        ("Ana Okafor", "Dr. Ana Maria Okafor", True),
        ("Ana Silva", "Rui Silva", False),
        ("Mario Costa", "Maria Costa", False),
        ("Fernando Costa", "Fernanda Costa", False),
        ("Banco do Norte", "Banco do Sul", False),
        ("Branch 1000001", "Branch 1000002", False),
        ("***", "???", False),
    ],
)
def test_which_names_are_one_entitys(known, other, same):
    first, second = ({"id": "7", "name": name} for name in (known, other))
    assert is_same_entity(first, second) == is_same_entity(second, first) == same


def test_namesakes_from_two_collections_are_both_kept(kb, tmp_path):
    for name, text in {"a": "John Smith baked the bread.", "b": "The judge was John Smith."}.items():
        denota("link", "--text", text, "--kb", kb, "--new-entities", tmp_path / f"{name}.csv")
    assert [denota("add", kb, tmp_path / f"{name}.csv").returncode for name in "ab"] == [0, 0]
    assert [entry["name"] for entry in read_additions(kb).entries.values()] == ["John Smith"] * 2

    add(kb, "id,name,contexts\nnew:john-smith,John Smith,He baked.\n")
    assert add(kb, "id,name,contexts\nnew:john-smith,John Smith,He judged.\n").returncode == 1
    assert read_additions(kb).entries["new:john-smith"]["contexts"] == ["He baked."]


def test_remove_takes_back_an_amendment_before_the_entity(kb):
    built = Linker(kb).entity("Dallas")
    add(kb, "id,name,type\nDallas,Rex,PER\n", "--replace")
    denota("remove", kb, "Dallas")
    assert Linker(kb).entity("Dallas") == built
    denota("remove", kb, "Dallas")
    assert links(Linker(kb).link("He left Dallas.")) == {"Dallas": None}
    add(kb, "id,name\nDallas,Dallas\n")
    assert (Linker(kb).entity("Dallas"), read_additions(kb).entries) == (built, {})


def test_undo_goes_back_a_change_at_a_time(kb):
    states = []
    for change in (
        lambda: add(kb, REDWATER),
        lambda: add(kb, "id,name\n1,Other\n", "--replace"),
        lambda: denota("remove", kb, "1", "Paris"),
    ):
        states.append(read_additions(kb))
        change()
    for state in reversed(states):
        assert denota("undo", kb).returncode == 0
        assert read_additions(kb) == state
    assert "no change to undo" in denota("undo", kb).stderr


def test_the_history_is_bounded_and_as_private_as_the_additions(tmp_path):
    for number in range(30):
        with changing_additions(tmp_path) as additions:
            additions.removed.add(str(number))
        (tmp_path / "additions.json").chmod(0o600)
    assert [path.stat().st_mode & 0o777 for path in tmp_path.glob("additions.history/*")] == [0o600] * 20
    assert len(undo_change(tmp_path)[1].removed) == 29


cells = st.lists(
    st.sampled_from([*"|\\\"',;=-@\0\x1bé", "a", "_x001B_", "_x005F_", "-9.14", " x ", "Ã©"]),
    min_size=1,
    max_size=6,
).map("".join)


@pytest.mark.parametrize("suffix", ["csv", "tsv", "jsonl"])
@given(st.lists(cells, min_size=5, max_size=5))
def test_an_export_reads_back_the_same(tmp_path, suffix, texts):
    key, name, description, *aliases = texts
    (tmp_path / "given.jsonl").write_text(
        json.dumps(
            {"id": key, "name": name, "description": description, "aliases": aliases, "lat": -9.5, "lon": 0}
        )
    )
    entries = list(EntityFile(tmp_path / "given.jsonl"))
    with (tmp_path / f"out.{suffix}").open("w", encoding="utf-8", newline="") as file:
        write_records(ENTRY_FIELDS, [list(map(entries[0].get, ENTRY_FIELDS))], suffix, file)
    assert list(EntityFile(tmp_path / f"out.{suffix}")) == entries


def test_odd_names_pass_through_add_export_and_build(kb, tmp_path):
    entry = {"id": "a\0b", "name": "Zorb\0latt Widgets", "aliases": ["A|B Freight", "\0"]}
    (tmp_path / "odd.jsonl").write_text(json.dumps(entry))
    denota("add", kb, tmp_path / "odd.jsonl")
    denota("export", kb, "-o", tmp_path / "out.csv")
    assert denota("build", tmp_path / "out.csv", "-o", tmp_path / "own", "--jobs", 1).returncode == 0
    built = Linker(tmp_path / "own").entity(entry["id"])
    assert (built.name, "A|B Freight" in built.aliases) == (entry["name"], True)


@pytest.mark.parametrize("name", ["additions.json", "denota.json", "models/out.csv", "tables"])
def test_no_output_goes_over_a_kbs_own_files(kb, name):
    add(kb, REDWATER)
    (kb / "models").mkdir()
    path = next(kb.glob("tables-*/*/facts.common")) if name == "tables" else kb / name
    assert "KB's own files" in denota("export", kb, "-o", path).stderr
    assert denota("link", "--text", "Dallas", "--kb", kb, "--format", "csv", "-o", path).returncode == 2
    assert Linker(kb).entity("1").name == "Redwater Logistics"


def test_an_export_of_nothing_replaces_no_file(kb, tmp_path):
    (tmp_path / "clients.csv").write_text(REDWATER)
    assert denota("export", kb, "-o", tmp_path / "clients.csv").returncode == 1
    assert (tmp_path / "clients.csv").read_text() == REDWATER
