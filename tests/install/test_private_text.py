import csv
import tarfile
import zipfile
import zlib

import pytest
from helpers import ROOT, build_kb, dump_xml, generated_pages, list_kb

from denota import DenotaError, Linker
from denota.kb.additions import read_additions
from denota.kb.built import BuiltKb
from denota.support.homes import installed_folder

LIST = """id,name,type,description,contexts
new:1,John Smith,PER,,John Smith embezzled from the orchard. | The orchard sued John Smith.
new:2,John Smith,PER,Accountant,John Smith was treated for leukaemia at the clinic.
c3,Neil Armstrong,PER,,Neil Armstrong unblocked the drains.
c4,Ana Reis,PER,,Braga
c5,Ana Reis,PER,,Funchal
"""
PRIVATE = ["embezzled", "orchard", "leukaemia", "drains", "Funchal"]
TEXTS = ["The orchard accused John Smith of embezzling.", "John Smith left the clinic, free of leukaemia."]


def found_in(path, words):
    """In any member, with its compressed blocks unpacked."""
    pieces = []
    with zipfile.ZipFile(path) as container:
        for name in container.namelist():
            pieces.append(data := container.read(name))
            while name.endswith(".zlib") and data:
                pieces.append((block := zlib.decompressobj()).decompress(data))
                data = block.unused_data
    return [word for word in words if any(word.encode() in piece for piece in pieces)]


def answers(kbs, texts):
    linker = Linker(kbs)
    return [
        (each.entity, each.confidence) for text in texts for each in linker.link(text, lang="en").mentions
    ]


@pytest.fixture
def shipped(run, tmp_path):
    def shipped(folder, *options):
        run("pack", folder, "-o", tmp_path / "team.denota", *options)
        run("get", tmp_path / "team.denota")
        return tmp_path / "team.denota", installed_folder("team")

    return shipped


def test_a_lists_contexts_are_hashed_and_serve_as_before(shipped, run, tmp_path, example_kb):
    own = list_kb(tmp_path / "own", LIST, lang="pt")
    path, installed = shipped(own, "--no-additions")
    assert found_in(path, [*PRIVATE, "Accountant"]) == ["Accountant"]
    assert answers(installed, TEXTS) == answers(own, TEXTS)
    # The wiki is in another language, so its stemmer reads the contexts. It also has a namesake.
    layers = [installed, example_kb.folder]
    assert [entity for entity, _ in answers(layers, TEXTS)] == ["new:1", "new:2"]
    assert "Neil Armstrong" not in Linker(layers).entity("c3").ids
    matched = [Linker(kb).match(["Ana Reis"] * 2, context=["Funchal", "Braga"]) for kb in (own, installed)]
    assert (matched[0], [each.entity for each in matched[1]]) == (matched[1], ["c5", "c4"])

    packed = path.read_bytes()
    assert "--with-text" not in run("pack", installed, "-o", path)
    assert path.read_bytes() == packed
    run("pack", own, "-o", path, "--with-text")
    assert found_in(path, PRIVATE) == PRIVATE


def test_so_are_those_of_additions(shipped, run, kb, tmp_path):
    (tmp_path / "new.csv").write_text(LIST)
    run("add", kb, tmp_path / "new.csv")
    path, installed = shipped(kb)
    assert found_in(path, PRIVATE) == []
    assert answers(installed, TEXTS) == answers(kb, TEXTS)
    assert Linker(installed).entity("new:1").description is None
    assert "orchard" in read_additions(kb).entries["new:1"]["contexts"][0]

    run("export", installed, "-o", tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        assert (
            next(csv.DictReader(file))["contexts"]
            == read_additions(installed).entries["new:1"]["contexts"][0]
        )
    run("add", installed, tmp_path / "new.csv")
    assert read_additions(installed) == read_additions(kb)


@pytest.mark.parametrize(
    ("base", "is_private"),
    [("https://wiki.example.org/w/Home", True), (None, True), ("https://en.wikipedia.org/wiki/Home", False)],
)
def test_a_wikis_articles_stay_behind_unless_it_is_wikipedia(shipped, tmp_path, base, is_private):
    site = f"<siteinfo><base>{base}</base></siteinfo>" if base else ""
    (tmp_path / "dump.xml").write_bytes(
        dump_xml(generated_pages(40)).replace(b"<page>", f"{site}<page>".encode(), 1)
    )
    own = build_kb([tmp_path / "dump.xml"], tmp_path / "own")
    path, installed = shipped(own.folder)
    words = ["is known", "songa"]
    assert found_in(path, words) == ([] if is_private else words)
    sample = list(own.sample())
    assert (bool(sample), list(BuiltKb(installed).layers[0].sample())) == (True, [] if is_private else sample)
    texts = ["The songa and songb of Silva is known.", "The lawa and lawc of Silva is known."]
    assert answers(installed, texts) == answers(own.folder, texts)


def test_a_list_of_format_1_may_be_described_by_its_contexts(shipped, tmp_path):
    with tarfile.open(ROOT / "tests" / "released" / "format-1.tar.xz") as old:
        old.extractall(tmp_path, filter="data")
    assert found_in(shipped(tmp_path / "kb")[0], ["Trucks in Texas", "depot"]) == []


def test_an_amendment_takes_no_context_for_its_description(shipped, run, tmp_path):
    own = list_kb(tmp_path / "own", "name,contexts\nJohn Smith,John Smith embezzled.\n")
    (tmp_path / "more.csv").write_text("name,aliases\nJohn Smith,Jack\nAna Reis,\n")
    run("add", own, tmp_path / "more.csv")
    assert found_in(shipped(own)[0], ["embezzled", "Jack"]) == ["Jack"]


def test_damaged_cards_get_no_new_checksum(run, tmp_path):
    own = list_kb(tmp_path / "own", LIST)
    cards = next(own.glob("tables-*/list/cards.zlib"))
    cards.write_bytes(cards.read_bytes()[::-1])
    with pytest.raises(DenotaError, match=r"damaged \(list/cards.zlib"):
        run("pack", own, "-o", tmp_path / "team.denota")
