import json

import pytest
from helpers import build_kb, denota, list_kb

from denota import DenotaError, Linker
from denota.build.sources.entity_file import EntityFile
from denota.kb.additions import read_additions, undo_change
from denota.kb.catalog import changing
from denota.kb.catalog.adding import add_file

FIRST, SECOND = "name:John Smith", "name:John Smith (2)"
HEADER = "name,description,aliases,type\n"
PLUMBER, PROFESSOR = "John Smith,Plumber in Leeds", "John Smith,Professor of physics"
OTHERS = ["Acme,Trucks", "Ana Reis,Dentist"]


def save(path, *rows):
    path.parent.mkdir(exist_ok=True)
    path.write_text(HEADER + "\n".join(rows))
    return path


@pytest.fixture
def add(kb, tmp_path, monkeypatch):
    """Returns each John Smith's description. The layer of the additions is not built, which takes time."""
    monkeypatch.setattr(changing, "Stack", lambda *_: None)

    def add(name, *rows, to=kb, replace=False):
        file = EntityFile(save(tmp_path / name, *rows))
        add_file(to, file, list(file), replace=replace)
        entries = read_additions(to).entries
        return {key: each.get("description") for key, each in entries.items() if each["name"] == "John Smith"}

    return add


BOTH = {FIRST: "Plumber in Leeds", SECOND: "Professor of physics"}


def test_a_second_list_brings_a_namesake_and_each_text_finds_its_own(kb, tmp_path):
    denota("add", kb, save(tmp_path / "a.csv", PLUMBER))
    done = denota("add", kb, save(tmp_path / "b.csv", PROFESSOR))
    assert (done.returncode, "Added 1 entity and amended 0" in done.stdout, SECOND in done.stderr) == (
        0,
        True,
        True,
    )
    texts = ["John Smith, a plumber, works in Leeds.", "John Smith is a professor of physics."]
    assert [Linker(kb).link(text).mentions[0].entity for text in texts] == [FIRST, SECOND]


@pytest.mark.parametrize("replace", [False, True])
def test_each_list_edits_only_its_own_entries(add, replace):
    for _ in range(2):
        add("a.csv", PLUMBER, replace=replace)
        assert add("other/a.csv", PROFESSOR, replace=replace) == BOTH
    assert add("other/a.csv", "John Smith,Dean", replace=replace) == BOTH | {SECOND: "Dean"}
    assert add("a.csv", *OTHERS, "John Smith,Retired", replace=replace) == {FIRST: "Retired", SECOND: "Dean"}


def test_an_edited_copy_is_the_same_list(add):
    add("a.csv", PLUMBER, *OTHERS)
    assert add("a-v2.csv", *OTHERS, "John Smith,Retired") == {FIRST: "Retired"}


def test_another_list_under_the_same_path_is_not(add):
    add("export.csv", PLUMBER, *OTHERS)
    assert add("export.csv", PROFESSOR, "Rui Gil,Judge") == BOTH
    assert add("export.csv", "John Smith,Dean", "Rui Gil,Judge") == BOTH | {SECOND: "Dean"}


def test_a_few_shared_rows_do_not_make_two_lists_one(add):
    add("a.csv", PLUMBER, *OTHERS, "Rui Gil,Judge", "Eva Sá,Cook")
    assert add("b.csv", PROFESSOR, *OTHERS) == BOTH


def test_namesakes_keep_their_ids_when_their_list_is_sorted_and_edited(add):
    add("a.csv", PLUMBER, PROFESSOR)
    assert add("a.csv", PROFESSOR, PLUMBER) == BOTH
    edited = {FIRST: "Roofer in Leeds", SECOND: "Dean of physics"}
    assert add("a.csv", "John Smith,Dean of physics", "John Smith,Roofer in Leeds") == edited


def test_lists_that_agree_make_one_entry_with_all_that_they_say(add, kb):
    add("a.csv", f"{PLUMBER},Jack", *OTHERS)
    for _ in range(2):
        add("b.csv", "John Smith,plumber,Johnny,PER", replace=True)
    assert read_additions(kb).entries[FIRST] == {
        "id": FIRST,
        "name": "John Smith",
        "description": "Plumber in Leeds",
        "aliases": ["Jack", "Johnny"],
        "type": "PER",
    }
    assert add("b.csv", PROFESSOR) == BOTH
    assert len(add("c.csv", f"{PLUMBER},,ORG")) == 3


def test_a_list_that_only_named_an_entry_cannot_overwrite_it(add):
    add("a.csv", "John Smith,", *OTHERS)
    add("b.csv", PLUMBER)
    assert add("a.csv", PROFESSOR, *OTHERS) == BOTH
    assert add("b.csv", "John Smith,Retired") == BOTH | {FIRST: "Retired"}


def test_additions_that_do_not_say_their_list(add, kb):
    add("a.csv", PLUMBER, *OTHERS)
    stored = json.loads((kb / "additions.json").read_text())
    del stored["lists"]
    (kb / "additions.json").write_text(json.dumps(stored))
    assert add("b.csv", PROFESSOR) == BOTH
    undo_change(kb)
    assert add("a.csv", "John Smith,Retired", *OTHERS) == {FIRST: "Retired"}


def test_a_list_that_was_built(add, tmp_path):
    built = build_kb([save(tmp_path / "a.csv", PLUMBER)], tmp_path / "built").folder
    assert add("b.csv", PROFESSOR, to=built) == {SECOND: "Professor of physics"}
    assert add("a.csv", "John Smith,Retired", to=built) == BOTH | {FIRST: "Retired"}
    with pytest.raises(DenotaError, match="ids that you added"):
        build_kb([save(tmp_path / "a.csv", PLUMBER, "John Smith,Judge")], built)


def described(linker, *ids):
    return [linker.entity(key).description for key in ids]


def test_two_lists_in_one_build(tmp_path):
    lists = [save(tmp_path / "a.csv", PLUMBER, "Acme,"), save(tmp_path / "b.csv", PROFESSOR, *OTHERS)]
    built = build_kb([*lists, save(tmp_path / "c.csv", PROFESSOR)], tmp_path / "built")
    assert built.manifest.counts["entities"] == 4
    assert described(Linker(built.folder), FIRST, SECOND, "name:Acme") == [*BOTH.values(), "Trucks"]


def test_two_lists_as_layers(tmp_path):
    lists = {"a": [PLUMBER, "Acme,"], "b": [PROFESSOR, *OTHERS]}
    linker = Linker([list_kb(tmp_path / name, HEADER + "\n".join(rows)) for name, rows in lists.items()])
    assert described(linker, FIRST, f"b:{FIRST}", "name:Acme") == [*BOTH.values(), "Trucks"]


def test_a_number_in_a_name_is_not_that_of_a_namesake(add, kb):
    add("a.csv", "Pier (2),")
    add("b.csv", "Pier,North", "Pier,South")
    names = {key: each["name"] for key, each in read_additions(kb).entries.items()}
    assert names == {"name:Pier (2)": "Pier (2)", "name:Pier": "Pier", "name:Pier (3)": "Pier"}
