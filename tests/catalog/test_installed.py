"""Installed KBs: by their names, and as the default's Wikipedias."""

import json
import pickle
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor

import anyio
import pytest
from helpers import build_kb, dump_xml, json_lines, links, list_kb

from denota import DenotaError, Linker, Span
from denota.cli import main
from denota.errors import DamagedKb
from denota.formats.write.html import view_data
from denota.kb.catalog import opening
from denota.kb.catalog.opening import Stack
from denota.run import job
from denota.serve import api
from denota.serve.service import Watcher
from denota.support.homes import installed_folder

DALLAS, LEEDS, PARIS_TEXAS = "geonames:4684888", "geonames:2644688", "geonames:4717560"
EN = "Neil Armstrong left Dallas with the others."
PT = "Neil Armstrong saiu de Dallas com os outros."
ES = "Neil Armstrong salió de Dallas con los demás."
PT_PAGES = {
    "Neil Armstrong": "'''Neil Armstrong''' foi um astronauta. Viveu em [[Dallas (Texas)|Dallas]].",
    "Dallas (Texas)": "{{coord|32.78|-96.80|display=title}}'''Dallas''' é uma cidade.",
    "Torre Zorblatt": "{{coord|36.2|-88.1|display=title}}A '''Torre Zorblatt''' é de [[Neil Armstrong]].",
    "1": "O '''1''' é um número.",
}


@pytest.fixture(scope="module")
def wikis(tmp_path_factory, example_kb, world):
    """Aligned in advance, as `denota get` leaves them."""
    folder = tmp_path_factory.mktemp("wikis")
    (folder / "pt.xml").write_bytes(dump_xml(PT_PAGES, "pt"))
    shutil.copytree(example_kb.folder, folder / "en")
    build_kb([folder / "pt.xml"], folder / "pt")
    for code in "en", "pt":
        Stack([folder / code, None])
    return folder


@pytest.fixture
def install(tmp_path, own_home, wikis, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def installing(*codes):
        for code in codes:
            shutil.copytree(wikis / code, installed_folder(code))

    return installing


@pytest.fixture
def command(monkeypatch, capsys):
    """In this process. Gives all that it printed."""

    def running(*arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["denota", *map(str, arguments)])
        monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
        with pytest.raises(SystemExit) as stopped:
            main()
        printed = "".join(capsys.readouterr())
        assert stopped.value.code == status, printed
        return printed

    return running


def write_lines(path, documents):
    path.write_text("\n".join(map(json.dumps, documents)))
    return path


def answers(linker, *texts):
    return [list(links(each).values()) for each in linker.link_all(texts)]


def spoil(code):
    next(installed_folder(code).glob("tables-*/*/cards.zlib")).write_bytes(b"")


def test_each_document_gets_its_own_languages_wikipedia(install, world, monkeypatch):
    Linker().link(ES)  # `denota get` also prepares the well-known names.
    install("en", "pt")
    monkeypatch.setattr(opening, "twins_between", lambda *_, **__: pytest.fail("aligned again"))
    linker = Linker()
    expected = [
        ["Neil Armstrong", "Dallas"],
        ["Neil Armstrong", "Dallas (Texas)"],
        ["Neil Armstrong", DALLAS],
    ]
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(lambda text: answers(linker, text)[0], [EN, PT, ES] * 2)) == expected * 2
    assert answers(pickle.loads(pickle.dumps(linker)), EN, PT, ES) == expected
    assert linker.link(ES) == world.link(ES)
    assert answers(Linker("pt"), "He left Leeds.") == [[None]]


def test_the_gazetteer_has_a_name_of_its_own(gazetteer, install, tmp_path):
    install("en")
    pickled = pickle.dumps(Linker("gazetteer"))
    shutil.copytree(installed_folder("en"), tmp_path / "gazetteer")
    assert pickle.loads(pickled).link(EN) == gazetteer.link(EN)
    assert Linker("gazetteer").link(EN) == Linker("en").link(EN)


@pytest.mark.parametrize(
    ("names", "english", "portuguese"),
    [
        (["en", "default"], "en over gazetteer", "en over pt over gazetteer"),
        (["default", "en"], "en over gazetteer", "pt over gazetteer over en"),
        (["gazetteer", "default"], "gazetteer over en", "gazetteer over pt"),
    ],
)
def test_a_kb_that_is_named_twice_counts_once(install, names, english, portuguese):
    install("en", "pt")
    stacks = Linker(names).stacks
    assert [str(stacks.for_language(code)) for code in ("en", "pt")] == [english, portuguese]


def test_a_text_that_does_not_tell_leans_to_what_is_installed(install, tmp_path):
    install("pt")
    rows = "id,name,description\nz,Zorblatt Widgets,The firm that makes all of our widgets\n"
    for names in None, [list_kb(tmp_path / "clients", rows), "default"]:
        assert links(Linker(names).link("Dallas")) == {"Dallas": "Dallas (Texas)"}
    install("en")
    assert Linker().link("Dallas").lang == "en"


def test_a_damaged_wikipedia_stops_only_its_own_language(install, command):
    install("en", "pt")
    spoil("pt")
    linker = Linker(near="Leeds")
    assert answers(linker, EN) == [["Neil Armstrong", "Dallas"]]
    with pytest.raises(DamagedKb, match="denota get"):
        linker.link(PT)
    listed = [line.split() for line in command("info").splitlines()]
    assert [row[:2] for row in listed[2:5]] == [["en", "en"], ["pt", "damaged"], ["gazetteer", "any"]]


def test_one_title_is_each_languages_own_entity(install, command, tmp_path):
    install("en", "pt")
    linker = Linker()
    linked = linker.link_all([EN, PT])
    pages = [f"https://{code}.wikipedia.org/wiki/Neil_Armstrong" for code in ("en", "pt")]
    assert [each.entities["Neil Armstrong"].url for each in linked] == pages
    assert [each["url"] for each in view_data(linked)["entities"] if each["id"] == "Neil Armstrong"] == pages
    assert [linker.entity("Neil Armstrong", lang=lang).url for lang in (None, "pt")] == pages
    assert linker.entity("Torre Zorblatt")
    assert linker.entity("Torre Zorblatt", lang="en") is None

    command("link", write_lines(tmp_path / "in.jsonl", [{"text": EN}, {"text": PT}]), "--summary", "s.jsonl")
    summary = json_lines((tmp_path / "s.jsonl").read_text())
    assert [row["url"] for row in summary if row["entity"] == "Neil Armstrong"] == pages
    assert all(page in command("info", "Neil Armstrong") for page in pages)
    assert pages[0] not in command("info", "Neil Armstrong", "--lang", "pt")


def test_a_nil_is_one_cluster_in_every_language(install, command, tmp_path):
    install("en", "pt")
    texts = [
        "Maria Okafor bakes sourdough bread, rye loaves, fruit cakes, buttery pastries and seeded rolls "
        "in the wood oven of her village shop every morning.",
        "Maria Okafor coze pão caseiro, broas de milho, bolos de fruta, pastéis folhados e biscoitos "
        "no forno a lenha da sua loja na aldeia todas as manhãs.",
    ]
    documents = [{"text": text, "mentions": [{"start": 0, "end": 12, "type": "PER"}]} for text in texts]
    (cluster,) = {each.mentions[0].cluster for each in Linker().link_all(documents)}
    linked = command("link", write_lines(tmp_path / "in.jsonl", documents), "--new-entities", "new.csv")
    assert linked.count(cluster) == 2
    command("add", "new.csv")
    (added,) = {each.mentions[0].entity for each in Linker().link_all(documents)}
    assert added.startswith("new:maria-okafor")


def test_near_may_be_a_place_that_only_a_wikipedia_has(install):
    install("pt")
    (paris,) = Linker(near="Torre Zorblatt").link("He drove to Paris.", lang="en").mentions
    assert paris.region == "Tennessee"


def test_additions_lie_over_both(install, command, tmp_path):
    install("en", "pt")
    (tmp_path / "new.csv").write_text(
        "id,name,aliases,same_as\nNeil Armstrong,Neil Armstrong,Moonman,\n"
        "hq,Head office,,Dallas|Dallas (Texas)\n1,Redwater Logistics,,\nNASA,Northern Soap,,\n"
    )
    assert "(1, such as 'NASA'" in command("add", "default", "new.csv")
    linker = Linker()
    assert answers(linker, EN, PT) == [["Neil Armstrong", "hq"]] * 2
    assert linker.entity("hq", lang="pt").ids == ("hq", "Dallas (Texas)", DALLAS)
    (nicknamed,) = linker.link("Moonman", lang="pt", spans=[Span(0, 7)]).mentions
    assert nicknamed.url == "https://pt.wikipedia.org/wiki/Neil_Armstrong"
    printed = command("remove", "default", "1", "Neil Armstrong")
    assert "'Neil Armstrong' is back" in printed
    assert "Removed 1 " in printed


@pytest.mark.parametrize("same_as", ["Paris, Texas", PARIS_TEXAS])
def test_an_addition_does_not_make_two_places_one(install, command, tmp_path, same_as):
    install("en")
    (tmp_path / "new.csv").write_text(f'id,name,type,same_as\nc1,Paris,LOC,"{same_as}"\n')
    command("add", "new.csv")
    assert Linker().entity("c1").ids == ("c1", "Paris, Texas", PARIS_TEXAS)


@pytest.mark.parametrize(("key", "in_spanish"), [("Dallas", DALLAS), (DALLAS, None)])
def test_what_is_removed_from_the_default_goes_from_both(install, command, key, in_spanish):
    install("en")
    command("remove", "default", key)
    assert answers(Linker(), EN, ES) == [["Neil Armstrong", None], ["Neil Armstrong", in_spanish]]
    command("undo", "default")
    assert answers(Linker(), EN) == [["Neil Armstrong", "Dallas"]]


def test_a_model_serves_only_the_layers_that_it_was_trained_on(install, world, tmp_path):
    install("en")
    stored = tmp_path / "data" / "gazetteer" / "models" / "linker-default.npz"
    stored.parent.mkdir(parents=True)
    stored.write_bytes(b"not a model")
    linker = Linker()
    assert answers(linker, EN) == [["Neil Armstrong", "Dallas"]]
    with pytest.raises(DenotaError, match=r"linker-default\.npz"):
        linker.link(ES)
    assert linker.stack.trained_model_path("default") == Stack(["en", None]).trained_model_path("default")


def test_gold_labels_are_read_in_each_documents_layers(install, command, tmp_path):
    install("en", "pt")
    gold = [
        {"text": text, "mentions": [{"start": (at := text.index("Dallas")), "end": at + 6, "entity": DALLAS}]}
        for text in (EN, PT)
    ]
    figures = json.loads(command("evaluate", write_lines(tmp_path / "gold.jsonl", gold), "--json"))["figures"]
    assert [each["value"] for each in figures["accuracy"].values()] == [100, 100]


def test_a_stopped_run_notices_a_new_wikipedia(install, command, tmp_path, monkeypatch):
    arguments = "link", write_lines(tmp_path / "in.jsonl", [{"text": EN}]), "-o", "out.jsonl"

    def stop(*_):
        raise DenotaError("stopped")

    def stopped_run():
        with monkeypatch.context() as patch:
            patch.setattr(job, "write_documents", stop)
            return command(*arguments, status=1)

    stopped_run()
    install("en")
    assert "starts again" in stopped_run()
    assert "resuming" in stopped_run()
    (installed_folder("en") / "denota.json").touch()
    assert "starts again" in command(*arguments)


def test_a_server_picks_up_a_wikipedia_and_looks_in_all(install):
    watcher = Watcher([])

    def ask(route, *arguments):
        return json.loads(route(anyio.run(watcher.current), *arguments).body)

    assert ask(api.entity, DALLAS)["id"] == DALLAS
    install("en", "pt")
    assert [ask(api.entity, DALLAS, lang)["id"] for lang in (None, "pt", "es")] == [
        "Dallas",
        "Dallas (Texas)",
        DALLAS,
    ]
    assert [each["id"] for each in ask(api.search_entities, "Torre Zorb")] == ["Torre Zorblatt"]
    assert [each["id"] for each in ask(api.search_entities, "Dallas", None, 2)] == [
        "Dallas",
        "Dallas (Texas)",
    ]
    assert [each["id"] for each in ask(api.search_entities, "Leeds")].count(LEEDS) == 1


def test_names_and_their_errors(install, command, tmp_path, wikis):
    install("en")
    installed_folder(".pt.building").mkdir()
    for folder in "en", "pt":
        (tmp_path / folder).mkdir()
    assert str(installed_folder("en")) in command("info", "en")
    for missing in "pt", "es":
        assert f"denota get {missing}" in command("info", missing, status=1)
    with pytest.raises(DenotaError, match=r"\(installed: en\)"):
        Linker("clients")
    shutil.copytree(wikis / "pt", tmp_path / "en", dirs_exist_ok=True)
    assert Linker("en").kb.lang == "pt"


def test_a_terminal_is_told_once_which_wikipedia_is_missing(install, command, tmp_path, monkeypatch):
    install("en")
    mixed = write_lines(tmp_path / "in.jsonl", [{"text": text} for text in (EN, PT, PT)])
    assert "denota get" not in command("link", mixed)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    printed = command("link", mixed, "-o", "out.csv")
    assert (printed.count("denota get"), printed.split()[-1]) == (1, "pt")
    assert "denota get" not in command("link", "--text", EN) + command("link", mixed, "--kb", "gazetteer")
